import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reconcile } from '../../support/operations';
import { BACKENDS } from '../../support/backends';
import { READINESS, withBakery } from '../workflow/bakery';
import { withPermissions } from './disks';
import { describeShop, WRITES } from './shop';

const CONFLICT = '<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> theirs\n';

describeShop('a ticket that cannot be seen', withPermissions, (test, shop) => {
  test('an answer is told why its ticket cannot be read', async (shop) => {
    const writes = ['resolve', 'resolve with files'];
    await shop.refuses(writes, /merge conflict markers/, ({ ticket }) =>
      shop.write({ [ticket]: shop.files[ticket] + CONFLICT }),
    );
    await shop.refuses(writes, /symbolic link to nothing/, ({ ticket }) => shop.link(ticket, 'gone.md'));
    await shop.refuses([...writes, 'claim'], /permission is denied/, ({ ticket }) => shop.lock(ticket, 0));
  });

  it('a token that matches nothing is told which file could not be read', async () => {
    shop.through('the command line').write({ 'issues/02.md': shop.files['issues/02.md'] + CONFLICT });
    const { text } = await shop.call('resolve', { ...WRITES.resolve.input(), ticket: undefined });
    assert.match(text, /issues\/02\.md.*merge conflict markers/);
  });
});

describe('an approved route', () => {
  for (const name of ['map.md', 'tickets/T1.md']) {
    it(`is still approved once a merge conflict in ${name} has been undone`, () =>
      withBakery(BACKENDS[0], async (b) => {
        await b.approved();
        const path = join(b.tracker.roots[0], name);
        const text = readFileSync(path, 'utf8');
        writeFileSync(path, text.replace(/^## (?:Destination|Question)\n/m, `$&${CONFLICT}`));
        await reconcile(b.tracker).catch((error) => assert.match(error.message, /merge conflict/));
        writeFileSync(path, text);
        assert.equal((await b.ticket(READINESS)).status, 'RESOLVED');
      }));
  }
});
