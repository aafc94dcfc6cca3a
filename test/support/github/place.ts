/** A repository on the fake GitHub, with the tracker's way into it. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hostOf } from '../../../src/trackers/github/address';
import { GitHubClient } from '../../../src/trackers/github/client';
import { GitHubHome } from '../../../src/trackers/github/github-home';
import { GitHubTracker } from '../../../src/trackers/github/github-tracker';
import { startFakeGitHub } from '.';

export const LOGIN = 'ann';

/** An issue with its comments, less the markers that the tracker adds for its own use. */
export function asPreviewed(body, comments) {
  return (body + comments.map((comment) => `\n${comment.body}\n`).join('')).replace(/^<!-- wayfinder:.*-->\n/gm, '');
}

/** The page that a write's path is about. */
export const targetOf = (path) => path.replace(/^(?:\/api\/v3)?\/repos|(?<=\/issues\/\d+)\/.*/g, '');

/** A place for maps, as `BACKENDS` describes. `ann` owns it, `bob` may write to it, and `rita` may only read it. */
export async function openFakePlace(beforeWrite = () => {}, server = {}) {
  const github = await startFakeGitHub(server);
  const shop = github.addRepository('bakery/shop', { permissions: { [LOGIN]: 'admin', bob: 'write', rita: 'read' } });
  const checkout = realpathSync(mkdtempSync(join(tmpdir(), 'wayfinder-github-')));
  const host = hostOf(github.url);
  const repository = { host, owner: 'bakery', name: 'shop' };

  /** A new client, as in another process, whose user has given the grant. */
  const accessFor = (login = LOGIN, more = {}) => {
    const token = github.addUser(login);
    const client = new GitHubClient({ host, token: async () => token, writeGapMs: 0 });
    return { client, checkout, requireGrant: async () => {}, ...more };
  };
  const trackerOf = ({ number }, access = accessFor()) => new GitHubTracker(access, { ...repository, number });

  github.faults.intercept(
    ({ isWrite }) => isWrite,
    ({ path }, proceed) => {
      try {
        beforeWrite(github.url + targetOf(path));
      } catch ({ message }) {
        return { status: 503, body: { message } };
      }
      return proceed();
    },
  );

  return {
    github,
    shop,
    repository,
    accessFor,
    trackerOf,
    home: new GitHubHome(accessFor(), repository),
    reopen: async (title) => shop.titled(title) && trackerOf(shop.titled(title)),
    async written(where) {
      const { title, comments } = shop.issue(/new issue (\d+)/.exec(where)[1]);
      // The preview shows each issue as it is created, so the map still holds its plan.
      const { body } = github.requests.find((request) => request.body?.title === title).body;
      return asPreviewed(body, comments);
    },
    async close() {
      rmSync(checkout, { recursive: true });
      await github.close();
    },
  };
}
