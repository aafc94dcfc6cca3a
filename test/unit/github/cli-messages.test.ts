import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claimTicket } from '../../support/operations';
import { BUILD } from '../worker/site';
import { mapTest } from './shop';

/** Hands in a result under a claim that was made before `change`, and gives all that the command said. */
async function resolveAfter({ github, map, child, tracker, accessFor }, change, ...args) {
  const oven = child('Oven');
  const { token } = await claimTicket(tracker, 'agent');
  const { checkout: cwd } = accessFor();
  writeFileSync(join(cwd, 'result.yaml'), 'kind: blocked\nreason: No gas.\n');
  change(oven);
  const env = { HOME: cwd, GH_HOST: github.url, GH_ENTERPRISE_TOKEN: github.addUser('ann') };
  const command = [join(BUILD, 'cli.js'), 'resolve', map.url, ...args, '--token', token, '--file', 'result.yaml'];
  return new Promise((resolve) => {
    execFile(process.execPath, [...command, '--state', 'state'], { cwd, env }, (_error, out, err) =>
      resolve(out + err),
    );
  });
}

describe('Resolving on the command line', () => {
  for (const args of [[], ['Oven']]) {
    const how = args.length > 0 ? 'a named ticket' : 'a token alone';
    mapTest(`says that write access was lost, for ${how}`, async (place) => {
      const said = await resolveAfter(place, () => (place.shop.permissions.ann = 'read'), ...args);
      assert.match(said, /^BLOCKED: ann has no write access to /);
    });

    mapTest(`says that the ticket was reassigned, for ${how}`, async (place) => {
      const said = await resolveAfter(place, (oven) => oven.touch({ assignees: ['bob'] }), ...args);
      assert.match(said, args.length > 0 ? /is now assigned to bob/ : /its ticket reassigned/);
    });
  }
});
