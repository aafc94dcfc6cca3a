import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import {
  adoptSession,
  forgetBinding,
  leaveBlocked,
  restBinding,
  whileThereIsRoom,
} from '../../../src/dispatch/actions';
import { DispatchLoop } from '../../../src/dispatch/loop';
import { discardResult, restoreResult } from '../../../src/dispatch/lost-results';
import { whyItNeedsUser } from '../../../src/dispatch/needs';
import { runTick } from '../../../src/dispatch/tick';
import { eventually } from '../../support/eventually';
import { rejectProposal, releaseClaim, reopenTicket } from '../../support/operations';
import { bothTest, CHOSEN, DONE, gitIn, githubTest, localTest, PERSON, reasons } from './rig';

const kept = async (r) => (await r.dispatcher.reports.read()).waiting;
const needOf = async (r, ticket) => whyItNeedsUser(await r.binding(ticket), await r.read(ticket), await kept(r));
const woken = (r) => r.deliveries({ reminds: true });
const placeOf = (r, { handle }) => ({ checkout: r.checkout, map: r.tracker.location, handle });

function commit(r) {
  gitIn(r.checkout, 'add', '-A');
  gitIn(r.checkout, 'commit', '-m', 'Map');
}

async function started(r, more = {}) {
  const ticket = r.add('Keys', more);
  if (r.scope.kind === 'local') commit(r);
  await r.tick({ only: await r.keyText(ticket) });
  return ticket;
}

describe('A worker’s result', () => {
  localTest('is kept while another branch is checked out, but refused there if it is incomplete', async (r) => {
    const keys = await started(r);
    gitIn(r.checkout, 'switch', '-c', 'feature');
    await assert.rejects(r.report(keys, { ...DONE, evidence: '' }), /^Error: evidence:|evidence: Give/);
    assert.match((await r.report(keys, DONE)).message, /^Stored successfully.*feature is checked out/);
    assert.deepEqual([(await r.tick()).state, (await r.read(keys)).answer], ['paused', '']);
    gitIn(r.checkout, 'switch', 'main');
    assert.deepEqual(await woken(r), []);
    assert.deepEqual([(await r.read(keys)).answer, await kept(r)], [DONE.done, []]);
  });

  localTest('is kept during a stash, and applied when the stash is back', async (r) => {
    const keys = await started(r);
    gitIn(r.checkout, 'stash');
    assert.equal((await r.report(keys, DONE)).recorded, 'kept');
    assert.deepEqual([await woken(r), await needOf(r, keys)], [[], 'result to look at']);
    gitIn(r.checkout, 'stash', 'pop');
    await r.tick();
    assert.deepEqual([(await r.read(keys)).status, await r.standing(keys)], ['RESOLVED', 'closed']);
  });

  githubTest('is kept through an outage, and applied even with dispatch off', async (r) => {
    const keys = await started(r);
    const endOutage = r.github.faults.fail(() => true, 401, 'Bad credentials');
    assert.equal((await r.report(keys, DONE)).recorded, 'kept');
    endOutage();
    await r.configure({ enabled: false });
    assert.deepEqual([(await r.tick()).state, (await r.read(keys)).answer], ['off', DONE.done]);
  });

  bothTest('goes to the user whole after Release Claim, and can become a proposal', async (r) => {
    const keys = await started(r);
    await restBinding(r.dispatcher, await r.key(keys));
    await releaseClaim(r.tracker, await r.read(keys));
    await r.report(keys, DONE);
    await r.tick();
    assert.deepEqual([await needOf(r, keys), (await r.read(keys)).status], ['result to look at', 'OPEN']);
    await restoreResult(r.dispatcher, placeOf(r, keys));
    assert.match((await r.read(keys)).proposal, /It is done\..*The log shows it\./s);
    assert.deepEqual(await kept(r), []);
  });

  bothTest('is no news when repeated, and replaces nothing when it differs', async (r) => {
    const keys = await started(r);
    await r.report(keys, DONE);
    await r.report(keys, DONE);
    assert.deepEqual(await kept(r), []);
    assert.equal((await r.report(keys, { ...DONE, done: 'Half done.' })).recorded, 'kept');
    await restoreResult(r.dispatcher, placeOf(r, keys));
    const { answer, discussion } = await r.read(keys);
    assert.equal(answer, DONE.done);
    assert.match(discussion.at(-1).text, /done: Half done\./);
  });
});

describe('A ticket that git takes back', () => {
  async function stashed(r, result = DONE) {
    const keys = await started(r);
    const lock = r.add('Lock', { blockedBy: [keys] });
    await r.report(keys, result);
    r.endTurns();
    gitIn(r.checkout, 'stash');
    return { keys, lock, text: readFileSync(keys.path, 'utf8') };
  }

  localTest('starts and writes nothing, and carries on once git has put it back', async (r) => {
    const { keys, lock, text } = await stashed(r);
    const report = await r.tick();
    assert.deepEqual(
      [report.state, reasons(report), await needOf(r, keys)],
      ['paused', { Keys: 'rewound' }, 'went back in git'],
    );
    assert.deepEqual([readFileSync(keys.path, 'utf8'), (await r.agent(keys)).prompts.length], [text, 1]);
    gitIn(r.checkout, 'stash', 'pop');
    assert.deepEqual([(await r.tick()).started, await needOf(r, keys)], [[lock.handle], undefined]);
  });

  localTest('can have its answer restored, with its record, follow-ups and index line', async (r) => {
    const { keys } = await stashed(r, { ...DONE, follow_ups: { fog: ['Spare keys'] } });
    await restoreResult(r.dispatcher, placeOf(r, keys));
    const { status, answer, details, passedGate, followUps } = await r.read(keys);
    assert.match(followUps, /Spare keys/);
    assert.deepEqual([status, answer, passedGate], ['RESOLVED', DONE.done, true]);
    assert.match(details, /The log shows it\./);
    assert.match(readFileSync(r.scope.map, 'utf8'), /\[Keys\].*It is done/);
  });

  localTest('can be run again, in the same session', async (r) => {
    const { keys } = await stashed(r);
    await r.tick();
    await discardResult(r.dispatcher, placeOf(r, keys));
    assert.deepEqual([await woken(r), r.paseo.agents.length], [['Keys'], 1]);
  });

  async function stashedProposal(r) {
    const keys = await started(r, { type: 'grilling' });
    await r.report(keys, CHOSEN);
    r.endTurns();
    gitIn(r.checkout, 'stash');
    await r.tick();
    return keys;
  }

  localTest('can have its proposal restored, and its worker hears of a rejection', async (r) => {
    const keys = await stashedProposal(r);
    await restoreResult(r.dispatcher, placeOf(r, keys));
    assert.deepEqual([await woken(r), await needOf(r, keys)], [[], 'proposal to review']);
    await rejectProposal(r.tracker, await r.read(keys), 'Too dear.', PERSON);
    assert.deepEqual(await woken(r), ['Keys']);
  });

  localTest('can be run again without its proposal, in the same session', async (r) => {
    const keys = await stashedProposal(r);
    await discardResult(r.dispatcher, placeOf(r, keys));
    assert.deepEqual([await woken(r), await r.standing(keys), r.paseo.agents.length], [['Keys'], 'active', 1]);
  });

  localTest('gets its claim back with a result that came meanwhile', async (r) => {
    const keys = await started(r);
    gitIn(r.checkout, 'stash');
    await r.report(keys, DONE);
    await woken(r);
    await restoreResult(r.dispatcher, placeOf(r, keys));
    assert.deepEqual([await woken(r), await needOf(r, keys)], [[], 'proposal to review']);
  });

  localTest('is noticed though no worker had answered it, and a real reopening is not mistaken for one', async (r) => {
    const keys = r.add('Keys');
    commit(r);
    const answerByHand = () => r.edit(keys, /Status: open([^]*)/, 'Status: resolved$1\n## Answer\n\nBrass.\n');
    answerByHand();
    await r.tick();
    gitIn(r.checkout, 'reset', '--hard');
    assert.deepEqual(reasons(await r.tick()), { Keys: 'rewound' });
    answerByHand();
    await reopenTicket(r.tracker, 'Keys');
    assert.deepEqual((await r.tick()).started, [keys.handle]);
  });
});

describe('A binding that waits', () => {
  bothTest('with no result is reminded once, and then needs the user', async (r) => {
    const keys = await started(r);
    assert.deepEqual([await woken(r), await needOf(r, keys)], [['Keys'], undefined]);
    assert.match((await r.agent(keys)).prompts.at(-1), /^Your turn ended/);
    assert.deepEqual([await woken(r), await woken(r)], [[], []]);
    assert.equal(await needOf(r, keys), 'ended with no result');
    assert.match((await r.binding(keys)).diagnostic, /no result/);
  });

  bothTest('because its worker is blocked needs the user, until they leave it so', async (r) => {
    const keys = await started(r);
    await r.report(keys, { kind: 'blocked', reason: 'The office is shut.' });
    await woken(r);
    assert.deepEqual(
      [await needOf(r, keys), (await r.binding(keys)).diagnostic],
      ['reported itself blocked', '“The office is shut.”'],
    );
    await leaveBlocked(r.dispatcher, await r.key(keys));
    await r.tick();
    assert.equal(await needOf(r, keys), undefined);
  });

  localTest('in a turn needs the user after ten silent minutes', async (r) => {
    const keys = await started(r);
    const silentFor = async (minutes) => {
      const runner = await (await r.dispatcher.runnerFor(await r.dispatcher.configs.get(r.checkout))).connect();
      const turn = { startedAt: 0, lastOutputAt: Date.now() - minutes * 60_000, isAttended: false };
      const sessions = (await runner.sessions()).map((session) => ({ ...session, turn }));
      runner.sessions = async () => sessions;
      await runTick({ ...r.dispatcher, runnerFor: async () => ({ connect: async () => runner }) }, r.checkout);
      return needOf(r, keys);
    };
    assert.deepEqual(
      [await silentFor(9), await silentFor(11), await silentFor(0)],
      [undefined, 'silent for ten minutes', undefined],
    );
  });

  localTest('is followed while dispatch is off if the user started it, and nothing else starts', async (r) => {
    await r.configure({ enabled: false });
    const keys = await started(r, { type: 'grilling' });
    r.add('Lock');
    await r.report(keys, CHOSEN);
    await rejectProposal(r.tracker, await r.read(keys), 'Too dear.', PERSON);
    assert.deepEqual([await woken(r), r.paseo.agents.length], [['Keys'], 1]);
  });

  localTest('for its branch goes on by itself once that is back', async (r) => {
    const keys = r.add('Keys');
    gitIn(r.checkout, 'switch', '-c', 'feature');
    const loop = new DispatchLoop(r.dispatcher, r.checkout, () => {}, { pollMs: 50 });
    try {
      await loop.tick();
      gitIn(r.checkout, 'switch', 'main');
      await eventually(async () => assert.equal(await r.standing(keys), 'active'));
    } finally {
      loop.stop();
    }
  });

  localTest('is sent nothing when its session is adopted, though its ticket must be claimed again', async (r) => {
    const keys = await started(r);
    const { id } = await r.agent(keys);
    await forgetBinding(r.dispatcher, await r.key(keys));
    r.unclaimByHand(keys);
    await adoptSession(r.dispatcher, r.checkout, await r.key(keys), id);
    assert.deepEqual([await woken(r), await woken(r), await r.standing(keys)], [[], [], 'active']);
  });

  localTest('is not retried beyond the capacity', async (r) => {
    const keys = await started(r);
    await r.configure({ capacity: 1 });
    await assert.rejects(
      whileThereIsRoom(r.dispatcher, r.checkout, await r.key(keys), assert.fail),
      /places are taken/,
    );
  });
});
