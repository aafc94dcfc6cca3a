import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LocalHome } from '../../src/trackers/local/local-home';
import { LocalTracker } from '../../src/trackers/local/local-tracker';
import { LOGIN, openFakePlace } from './github/place';

/**
 * The workflow's suites run once for each backend listed here. A backend has a `name`, the `acceptor` who is signed in,
 * on GitHub a `teammate`, and `open(beforeWrite)`, which makes an empty place for maps. `beforeWrite(where)` must be called before each real
 * write, and fails that write by throwing. The place has:
 *
 * - `home`: a MapHome, whose `checkout` is a real folder
 * - `reopen(title)`: a new Tracker, with nothing remembered, for the map of that title; nothing if there is none
 * - `written(where)`: the text now stored at a preview's `where`
 * - `close()`
 */
export const BACKENDS = [
  local('contract', '.hermes/wayfinder'),
  local('upstream', '.scratch'),
  { name: 'GitHub', acceptor: LOGIN, teammate: 'bob', open: openFakePlace },
];

function local(layout, folder) {
  return {
    name: `local files, ${layout} layout`,
    acceptor: 'Ann Baker',
    async open(beforeWrite) {
      const checkout = realpathSync(mkdtempSync(join(tmpdir(), 'wayfinder-workflow-')));
      return {
        home: new LocalHome(checkout, layout, beforeWrite),
        async reopen(title) {
          try {
            return new LocalTracker(join(checkout, folder, title.toLowerCase()), beforeWrite);
          } catch {
            return undefined;
          }
        },
        written: async (where) => readFileSync(join(checkout, where), 'utf8'),
        close: async () => rmSync(checkout, { recursive: true }),
      };
    },
  };
}
