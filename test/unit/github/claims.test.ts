import assert from 'node:assert/strict';
import { DISPATCH_OWNER } from '../../../src/dispatch/binding';
import { Blocked } from '../../../src/model/errors';
import { claimTicket, releaseClaim } from '../../support/operations';
import { readStale } from '../../support/github/stale';
import { withBakery } from '../workflow/bakery';
import { mapTest, onGitHub, withMap } from './shop';

const NO_LOCK = { lock: (_name, work) => work() };
const postsComment = ({ method, path }) => method === 'POST' && path.endsWith('/comments');

/** Each gives the token of its claim if it won. */
const CLAIMANTS = {
  agent: async (tracker, owner, { url }) => (await claimTicket(tracker, owner, url)).token,
  dispatcher: (tracker, token, { url }) =>
    tracker.change(async (writer) => {
      const ticket = (await writer.read()).tickets.find(({ handle }) => handle === url);
      const claim = { owner: DISPATCH_OWNER, time: '2026-01-01T00:00:00Z', token };
      return ticket.status === 'OPEN' && (await writer.claimForDispatch(ticket, claim)) && token;
    }),
};

/** Runs two claimants, each on its own machine, letting `choose()` say whose request goes next when both wait. */
async function race({ github, map, trackerOf, accessFor }, ticket, kinds, choose) {
  const gate = github.faults.hold();
  const runners = [];
  for (const [at, kind] of kinds.entries()) {
    const access = accessFor('ann', NO_LOCK);
    const token = [...github.tokens.keys()].at(-1);
    const claim = CLAIMANTS[kind](trackerOf(map, access), `claimant${at}`, ticket).catch((error) => {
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

/** Races them in every order of their requests, and calls `check` after each. Returns how many there were. */
async function inEveryOrder(place, kinds, check) {
  const oven = place.child('Oven');
  // Depth first: each run repeats the choices of the last, up to the latest one that has an untried side.
  const choices = [];
  for (let orders = 1; ; orders++) {
    oven.touch({ comments: [], assignees: [] });
    let at = 0;
    const winners = await race(place, oven, kinds, () => (choices[at++] ??= 0));
    const left = oven.comments.map(({ body }) => body.includes(winners[0]));
    check([winners.length, left, oven.assignees], `in order ${choices.join('')}`);
    const untried = choices.lastIndexOf(0);
    if (untried < 0) return orders;
    choices.splice(untried, Infinity, 1);
  }
}

const oneWins = (found, where) => assert.deepEqual(found, [1, [true], ['ann']], where);

describe('Claims on GitHub', () => {
  const PAIRS = {
    'have one winner among two agents': { kinds: ['agent', 'agent'], check: oneWins, fewest: 100 },
    'have one winner among two dispatchers': { kinds: ['dispatcher', 'dispatcher'], check: oneWins, fewest: 50 },
    // The agent yields to the assignee while the dispatcher yields to the comment, which leaves it to the user.
    'never have two winners among an agent and a dispatcher': {
      kinds: ['agent', 'dispatcher'],
      check: (found, where) =>
        found[0] === 0 ? assert.deepEqual(found, [0, [], ['ann']], where) : oneWins(found, where),
      fewest: 50,
    },
  };
  for (const [title, { kinds, check, fewest }] of Object.entries(PAIRS)) {
    it(`${title} with the same login, in every order of their requests`, function () {
      const [began, limit] = [Date.now(), this.timeout()];
      return withBakery(onGitHub(), async ({ place }) => {
        const orders = await inEveryOrder(withMap(place), kinds, (found, where) => {
          check(found, where);
          // There are hundreds of orders, so the time limit is on each and not on their sum.
          this.timeout(Date.now() - began + limit);
        });
        assert.ok(orders > fewest, `Only ${orders} orders were tried.`);
      });
    });
  }

  for (const kind of Object.keys(CLAIMANTS)) {
    mapTest(`have one winner among two ${kind}s whose reads lag behind their writes`, async (place) => {
      const oven = place.child('Oven');
      readStale(place.github);
      for (const turn of [1, 2, 3]) {
        oven.touch({ comments: [], assignees: [] });
        let at = 0;
        const winners = await race(place, oven, [kind, kind], () => Math.floor(at++ / turn) % 2);
        oneWins([winners.length, oven.comments.map(({ body }) => body.includes(winners[0])), oven.assignees]);
      }
    });
  }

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
