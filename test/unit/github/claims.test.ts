import assert from 'node:assert/strict';
import { Blocked } from '../../../src/model/errors';
import { claimTicket, releaseClaim } from '../../support/operations';
import { mapTest } from './shop';

const NO_LOCK = { lock: (_name, work) => work() };
const postsComment = ({ method, path }) => method === 'POST' && path.endsWith('/comments');

/** Runs two claimants, each on its own machine, letting `choose()` say whose request goes next when both wait. */
async function race({ github, map, trackerOf, accessFor }, ticket, choose) {
  const gate = github.faults.hold();
  const runners = [];
  for (const owner of ['first', 'second']) {
    const access = accessFor('ann', NO_LOCK);
    const token = [...github.tokens.keys()].at(-1);
    const claim = claimTicket(trackerOf(map, access), owner, ticket.url).catch((error) => {
      assert.ok(error instanceof Blocked, error.stack);
    });
    const next = () => Promise.race([gate.next((request) => request.token === token), claim.then(() => undefined)]);
    runners.push({ claim, next });
  }
  for (;;) {
    const waiting = (await Promise.all(runners.map(({ next }) => next()))).filter(Boolean);
    if (waiting.length === 0) break;
    await (waiting.length === 1 ? waiting[0] : waiting[choose()]).release();
  }
  gate.open();
  return (await Promise.all(runners.map(({ claim }) => claim))).filter(Boolean);
}

describe('Claims on GitHub', () => {
  mapTest('have one winner among two with the same login, in every order of their requests', async (place) => {
    const oven = place.child('Oven');
    // Depth first: each run repeats the choices of the last, up to the latest one that has an untried side.
    let choices = [];
    let orders = 0;
    do {
      oven.touch({ comments: [], assignees: [] });
      let at = 0;
      const winners = await race(place, oven, () => (choices[at++] ??= 0));
      const left = oven.comments.map(({ body }) => body.includes(winners[0]?.token));
      assert.deepEqual([winners.length, left, oven.assignees], [1, [true], ['ann']], `in order ${choices.join('')}`);
      orders++;
      choices = choices.includes(0) ? [...choices.slice(0, choices.lastIndexOf(0)), 1] : [];
    } while (choices.length > 0);
    assert.ok(orders > 100, `Only ${orders} orders were tried.`);
  });

  for (const [moment, isMoment] of Object.entries({
    'the comment': postsComment,
    'the assignment': ({ method, path }) => method === 'POST' && path.endsWith('/assignees'),
  })) {
    mapTest(`yield to someone who assigns themselves just before ${moment}`, async ({ github, child, tracker }) => {
      const oven = child('Oven');
      github.faults.intercept(isMoment, (_request, proceed) => oven.assignees.push('bob') && proceed());
      await assert.rejects(claimTicket(tracker, 'ann', 'Oven'), /claimed “Oven” first/);
      assert.deepEqual([oven.assignees, oven.comments], [['bob'], []]);
    });
  }

  mapTest('leave nothing behind when released', async ({ child, tracker, frontier }) => {
    const oven = child('Oven');
    await releaseClaim(tracker, (await claimTicket(tracker, 'ann')).ticket);
    assert.deepEqual([oven.assignees, oven.comments, await frontier()], [[], [], ['Oven']]);
  });

  mapTest('are withdrawn when the assignee is dropped silently', async ({ github, child, tracker }) => {
    const oven = child('Oven');
    github.faults.intercept(
      ({ path }) => path.endsWith('/assignees'),
      async (_request, proceed) => {
        const reply = await proceed();
        oven.assignees = [];
        return reply;
      },
    );
    await assert.rejects(claimTicket(tracker, 'ann'), /did not keep the assignee/);
    assert.deepEqual(oven.comments, []);
  });
});
