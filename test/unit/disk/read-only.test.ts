import assert from 'node:assert/strict';
import { EFFORT } from '../worker/site';
import { withPermissions } from './disks';
import { describeShop, EVERY_WRITE, ON_A_TICKET } from './shop';

const READ_ONLY = /was not written: it (?:or its folder )?is read-only/;

describeShop('as a user whom permissions bind', withPermissions, (test) => {
  test('every write is done where it is allowed', async (shop) => {
    for (const write of EVERY_WRITE) {
      shop.reset();
      await shop.finish(write, '');
    }
  });

  test('read-only folders refuse every write', (shop) =>
    shop.refuses(EVERY_WRITE, READ_ONLY, () => {
      for (const name of ['..', '', 'issues']) shop.lock(name, 0o555);
    }));

  test('a read-only ticket refuses a claim or an answer', (shop) =>
    shop.recovers(
      ON_A_TICKET,
      READ_ONLY,
      ({ ticket }) => shop.lock(ticket, 0o444),
      () => shop.unlock(),
    ));

  test('a write that a read-only ticket folder stopped can be repeated', (shop) =>
    shop.recovers(
      ['add a ticket', 'resolve with files'],
      READ_ONLY,
      () => shop.lock('issues', 0o555),
      () => shop.unlock(),
    ));

  test('an answer or a packet is kept when only the map is read-only', (shop) =>
    shop.recovers(
      ['resolve', 'resolve with files', 'hand off'],
      /needs reconciling.*map\.md was not written: it is read-only/,
      () => shop.lock('map.md', 0o444),
      () => shop.unlock(),
    ));

  test('a folder that may not be entered is named', async (shop) => {
    await shop.refuses(['claim', 'hand off'], /bakery cannot be read: permission is denied/, () => shop.lock('', 0));
    await shop.refuses(['chart'], /permission is denied/, () => shop.lock('..', 0));
  });

  test('a ticket folder that cannot be listed stops new numbers and packets', async (shop) => {
    const cause = /The tickets in issues\/later\/ were not read: permission is denied/;
    await shop.refuses(['add a ticket', 'hand off'], cause, () => {
      shop.write({ 'issues/later/05.md': shop.files['issues/03.md'] });
      shop.lock('issues/later', 0);
    });
    assert.match((await shop.call('assess', { map: EFFORT })).text, cause);
  });
});
