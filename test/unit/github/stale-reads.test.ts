import assert from 'node:assert/strict';
import { outcomeSchema } from '../../../src/model/outcome';
import { readStale } from '../../support/github/stale';
import { addTicket, claimTicket, concludeTicket, releaseClaim } from '../../support/operations';
import { draft } from '../workflow/bakery';
import { mapTest } from './shop';

const ANN = { kind: 'person', name: 'ann' };
const GAS = outcomeSchema.parse({ kind: 'decision', value: 'Gas.', owner: 'ann', rationale: 'It is cheaper.' });
const postsComment = ({ method, path }) => method === 'POST' && path.endsWith('/comments');

describe('A stale read after a write to GitHub', () => {
  // The second read after a write is of the whole map, or of its comments, when the first confirmed the write.
  for (const nth of [1, 2]) {
    mapTest(`changes nothing about a ticket’s life when it is read ${nth} after each write`, async (place) => {
      const { github, shop, map, tracker, frontier } = place;
      const end = readStale(github, { isStale: (n) => n === nth });
      await addTicket(tracker, draft('Oven'));
      await addTicket(tracker, draft('Flue', { blockers: ['Oven'] }));
      const oven = shop.titled('Oven');
      const held = await claimTicket(tracker, 'ann', 'Oven');
      assert.deepEqual([oven.assignees, oven.comments.length], [['ann'], 1]);
      const { outcome } = await concludeTicket(tracker, { handle: oven.url, actor: ANN, by: held }, GAS);
      assert.deepEqual(
        [outcome, oven.state, oven.comments.length, shop.issues.length, await frontier()],
        ['TICKET_RESOLVED', 'closed', 1, 3, ['Flue']],
      );
      assert.equal(map.body.match(/Gas\./g).length, 1);
      assert.ok(end() >= 4);
    });
  }

  mapTest('leaves nothing behind on a release, even when it is older than the claim', async (place) => {
    const oven = place.child('Oven');
    const { ticket } = await claimTicket(place.tracker, 'ann');
    readStale(place.github, { isStale: (n) => n <= 2 });
    await releaseClaim(place.tracker, ticket);
    assert.deepEqual([oven.assignees, oven.comments], [[], []]);
  });

  mapTest('does not double a comment whose reply was lost too', async ({ github, child, tracker }) => {
    const oven = child('Oven');
    github.faults.loseReply(postsComment);
    readStale(github);
    const { token } = await claimTicket(tracker, 'ann');
    assert.deepEqual(
      oven.comments.map(({ body }) => body.includes(token)),
      [true],
    );
  });

  mapTest('that lasts is not blamed on a permission, and leaves no claim', async ({ github, child, tracker }) => {
    const oven = child('Oven');
    readStale(github, { which: postsComment, isStale: () => true });
    await assert.rejects(
      claimTicket(tracker, 'ann'),
      /accepted the comment on #2, but does not show it\. Try again\.$/,
    );
    assert.deepEqual([oven.assignees, oven.comments], [[], []]);
  });

  mapTest('is not mistaken for a teammate who undoes the write', async ({ child, tracker, frontier }) => {
    const oven = child('Oven');
    await claimTicket(tracker, 'ann');
    oven.touch({ comments: [], assignees: [] });
    assert.deepEqual(await frontier(), ['Oven']);
  });
});
