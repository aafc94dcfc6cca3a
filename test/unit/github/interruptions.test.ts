import assert from 'node:assert/strict';
import { Blocked } from '../../../src/model/errors';
import { claimTicket, concludeTicket, handOff, reconcile, releaseClaim } from '../../support/operations';
import { draft, READINESS, withBakery } from '../workflow/bakery';
import { countRequests, onGitHub } from './shop';

const RYE = { value: 'Rye.', time: '2026-05-01' };
const charting = async (b) => () =>
  b.chart([draft('Menu', { blockers: ['Oven'] }), draft('Oven')], { decisions: [RYE] });

/** Each sets a map up, and gives the operation that is to be interrupted, and then run again. */
const OPERATIONS = {
  Chart: { setUp: charting },
  'Chart on a server without sub-issues': { setUp: charting, server: { subIssues: false, dependencies: false } },
  Advance: {
    async setUp(b) {
      await b.chart();
      const outcome = await b.outcome('Oven', 'decision');
      let held;
      return async (afterOutage) => {
        if (afterOutage && !held) await releaseOrphan(b);
        held ??= await claimTicket(b.tracker, 'ann', 'Oven');
        return concludeTicket(b.tracker, { handle: held.ticket.handle, actor: b.person, by: held }, outcome);
      };
    },
  },
  'Hand Off': {
    async setUp(b) {
      await b.chart([], { decisions: [RYE] });
      await reconcile(b.tracker);
      await b.advance(READINESS, 'readiness');
      return () => handOff(b.tracker, 'READY_FOR_SPEC');
    },
  },
};

/** An outage that outlasts the attempt to withdraw a claim leaves it for the user to release. */
async function releaseOrphan(b) {
  const ticket = await b.ticket('Oven');
  if (ticket.claim) await releaseClaim(b.tracker, ticket);
}

function outage(faults, n) {
  let seen = 0;
  faults.fail(() => ++seen > n);
  faults.loseReply(n);
}

/** Each arranges for request `n` to go wrong. A read whose reply is lost is just one that failed. */
const FAULTS = {
  fails: (faults, n) => faults.fail(n),
  'loses its reply': (faults, n) => faults.loseReply(n),
  'loses its reply, and all after it fail': outage,
};

/** Everything that GitHub stores, less what differs between two runs. */
function stored({ github, shop }) {
  const issues = shop.issues.map((issue) => ({
    ...Object.fromEntries(
      ['title', 'body', 'state', 'stateReason', 'labels', 'assignees'].map((key) => [key, issue[key]]),
    ),
    parent: issue.parent?.number,
    blockedBy: issue.blockedBy.map(({ number }) => number),
    comments: issue.comments.map(({ body }) => body),
  }));
  const text = JSON.stringify(issues).replaceAll(github.url, '');
  return JSON.parse(text.replace(/<!--.*?-->|\d{4}-\d\d-\d\dT[\d:]+Z|sha256:\w+|#issuecomment-\d+/g, ''));
}

const refusal = (error) => assert.ok(error instanceof Blocked, error.stack);

describe('An interrupted request to GitHub', () => {
  for (const [name, { setUp, server }] of Object.entries(OPERATIONS)) {
    let requests, expected;
    const inBakery = (work) => withBakery(onGitHub(server), async (b) => work(b, await setUp(b)));

    before(() =>
      inBakery(async (b, run) => {
        const count = await countRequests(b.place.github, run);
        [requests, expected] = [b.place.github.requests.slice(-count), stored(b.place)];
      }),
    );

    for (const [fault, arrange] of Object.entries(FAULTS)) {
      it(`doubles and loses nothing when any request of ${name} ${fault}`, async () => {
        for (const [at, { isWrite, method, path }] of requests.entries()) {
          if (!isWrite && arrange === FAULTS['loses its reply']) continue;
          await inBakery(async (b, run) => {
            const { faults } = b.place.github;
            arrange(faults, at + 1);
            const completion = await run().catch(refusal);
            faults.clear();
            const where = `request ${at + 1} of ${requests.length}, ${method} ${path}`;
            if (!completion) await run(arrange === outage).catch(refusal);
            const tracker = await b.place.reopen('Bakery');
            const isDone = completion && completion.outcome !== 'RECONCILE_REQUIRED';
            if (!isDone && (await b.assess()).next.action === 'reconcile') await reconcile(tracker);
            assert.deepEqual({ where, issues: stored(b.place) }, { where, issues: expected });
          });
        }
      });
    }
  }
});
