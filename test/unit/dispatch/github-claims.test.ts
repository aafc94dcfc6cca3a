import assert from 'node:assert/strict';
import { resumeBinding } from '../../../src/dispatch/actions';
import { assess } from '../../../src/model/assessment';
import { markOf } from '../../../src/trackers/github/comments';
import { readStale } from '../../support/github/stale';
import { claimTicket } from '../../support/operations';
import { DONE, githubTest, handles } from './rig';

const posts = (what) => (request) => request.method === 'POST' && request.path.endsWith(`/${what}`);
const tokensOn = ({ comments }) =>
  comments.map(markOf).flatMap((mark) => (mark?.kind === 'claim' ? mark.datum.split(' ').at(-1) : []));

/** The comment that a dispatcher on another machine posts, with the same login. */
const claimElsewhere = (issue) =>
  issue.addComment(
    '<!-- wayfinder:claim 0123 Wayfinder%20dispatch%202026%2D01%2D01T00%3A00%3A00Z%20elsewhere -->\nClaimed.',
    'ann',
  );

/** The first request that passes `which` takes effect, and GitHub is then out of reach until the result is called. */
function outageAfter({ faults }, which) {
  let goOnline;
  faults.intercept(
    (request) => !goOnline && which(request),
    (_request, proceed) => proceed().finally(() => (goOnline = faults.goOffline())),
  );
  return () => goOnline();
}

describe('dispatch: claims on GitHub', () => {
  githubTest('yields to another machine whose comment is earlier, and leaves its assignee', async (r) => {
    const keys = r.add('Keys');
    r.github.faults.intercept(posts('comments'), (_request, proceed) => claimElsewhere(keys) && proceed());
    const { started, waiting } = await r.tick();
    assert.deepEqual([started, keys.assignees, tokensOn(keys)], [[], ['ann'], ['elsewhere']]);
    assert.match(waiting[0].message, /yielded/);
    // The other machine resolves it, and someone reopens it on the web.
    keys.touch({ comments: [] }).close();
    await r.tick();
    keys.reopen();
    await r.tick();
    assert.deepEqual([await r.binding(keys), r.paseo.workspaces], [undefined, []]);
  });

  githubTest('starts its worker though every write is followed by a stale read', async (r) => {
    const tickets = [r.add('Keys'), r.add('Flue')];
    readStale(r.github, { isStale: (n) => n === 1 || n === 3 });
    assert.deepEqual((await r.tick()).started, handles(...tickets));
  });

  githubTest('carries on by itself when its comment outlived an outage', async (r) => {
    const keys = r.add('Keys');
    const goOnline = outageAfter(r.github, posts('comments'));
    await r.tick();
    assert.equal(await r.standing(keys), 'needs-recovery claim');
    goOnline();
    assert.deepEqual((await r.tick()).started, handles(keys));
    assert.deepEqual(tokensOn(keys), [(await r.binding(keys)).dispatchId]);
  });

  githubTest('asks when only its assignment outlived an outage, unless another machine has won since', async (r) => {
    const [keys, flue] = [r.add('Keys'), r.add('Flue')];
    for (const issue of [keys, flue]) {
      const goOnline = outageAfter(r.github, posts('assignees'));
      await r.tick({ only: await r.keyText(issue) });
      goOnline();
    }
    claimElsewhere(flue);
    await r.tick();
    assert.deepEqual([await r.standing(keys), await r.standing(flue)], ['needs-recovery claim', undefined]);
    await resumeBinding(r.dispatcher, r.checkout, await r.key(keys));
    assert.deepEqual((await r.tick()).started, handles(keys));
  });

  githubTest('keeps a binding whose claim is an assignee alone, as version 0.1 made them', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    keys.touch({ comments: [] });
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'active']);
    r.edit(keys, 'Which one?', 'Which two?');
    assert.deepEqual(await r.deliveries(), ['Keys']);
    await r.report(keys, DONE);
    assert.equal(keys.state, 'closed');
  });

  githubTest('no longer holds a ticket that is reassigned', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    keys.touch({ assignees: ['bob'] });
    assert.match((await r.report(keys, DONE)).message, /not yet in the ticket.*now assigned to bob/);
    await r.tick();
    assert.deepEqual([await r.standing(keys), keys.state], ['needs-recovery claim-lost', 'open']);
  });

  githubTest('frees a ticket that is unassigned on the web, whose comment outranks no later claim', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    r.unclaimByHand(keys);
    const { token } = await claimTicket(r.tracker, 'An agent', 'Keys');
    assert.deepEqual(tokensOn(keys), [token]);
  });

  githubTest('has no claim left once a worker closes its issue with gh, and wakes it on a reopening', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    keys.addComment('## Resolution\n\nThey are cut.', 'ann');
    keys.close();
    assert.deepEqual([await r.deliveries(), await r.standing(keys)], [[], 'closed']);
    const { claim, answer } = await r.read(keys);
    assert.deepEqual([claim, answer], [undefined, 'They are cut.']);
    assert.doesNotMatch(JSON.stringify(assess(await r.tracker.read(), Date.now()).findings), /claim/i);
    keys.reopen();
    assert.deepEqual(await r.deliveries(), ['Keys']);
  });

  for (const isRaced of [false, true]) {
    githubTest(`comments again for a ticket reopened on the web, and ${isRaced ? 'yields' : 'wins'}`, async (r) => {
      const keys = r.add('Keys');
      await r.tick();
      await r.report(keys, DONE);
      await r.deliveries();
      keys.reopen();
      if (isRaced) r.github.faults.intercept(posts('comments'), (_request, go) => claimElsewhere(keys) && go());
      assert.deepEqual(await r.deliveries(), isRaced ? [] : ['Keys']);
      assert.deepEqual(tokensOn(keys), [isRaced ? 'elsewhere' : (await r.binding(keys)).dispatchId]);
    });
  }
});
