import assert from 'node:assert/strict';
import { execute } from '../../../src/app/operation';
import { settleFollowUps } from '../../../src/app/operations/settle-follow-ups';
import { Blocked, InputError } from '../../../src/model/errors';
import { addFog, graduateFog, handOff, reconcile, ruleOutTicket, supersedeTicket } from '../../support/operations';
import { AGENT, draft, draftOf, onEveryBackend, READINESS, TITLES, withBakery } from './bakery';

const advancing =
  (type, kind = type, changes = {}, actor = undefined) =>
  async (b) => {
    await b.chart([draftOf(type)], { fog: kind === 'decision' ? [] : ['Staff'] });
    const end = await b.begin(TITLES[type], actor);
    return () => end(kind, changes);
  };

const FOLLOW_UPS = {
  tickets: [draft('Flue', { blockers: ['Power'] }), draft('Power')],
  sharpened_fog: [{ fog: 'Staff', into: 'Who bakes at night' }],
  doubts: [{ ticket: 'Bread', why: 'Rye needs steam.' }],
};

async function suggesting(b, actor) {
  const decisions = [{ title: 'Bread', value: 'Rye.', time: '2026-05-01' }];
  await b.chart([draftOf('prerequisite', { mode: 'AFK' })], { fog: ['Staff'], decisions });
  const end = await b.begin('Permit', actor);
  return () => end('prerequisite', { follow_ups: FOLLOW_UPS });
}

/** Each sets a map up, and gives the operation that is to be interrupted. */
const OPERATIONS = {
  Chart: async (b) => () =>
    b.chart([draft('Menu', { blockers: ['Oven'] }), draft('Oven')], {
      decisions: [{ value: 'Rye.', time: '2026-05-01' }],
    }),
  'the last decision': advancing('decision'),
  evidence: advancing('evidence'),
  'a prototype': advancing('prototype'),
  'a prerequisite': advancing('prerequisite'),
  'a blocker': advancing('decision', 'blocked'),
  'a deferral': advancing('decision', 'deferred'),
  'a non-blocking deferral': advancing('decision', 'deferred', { non_blocking: true }),
  'a prototype escalation': advancing('decision', 'prototype-required'),
  'a proposal': advancing('decision', 'decision', {}, AGENT),
  'an answer with follow-ups': (b) => suggesting(b, b.person),
  'an answer whose follow-ups wait': (b) => suggesting(b, AGENT),
  async 'settling follow-ups'(b) {
    await (
      await suggesting(b, AGENT)
    )();
    const { followUps } = await b.ticket('Permit');
    return () => execute(b.tracker, b.person, settleFollowUps, { ticket: 'Permit', followUps, kept: [1, 2, 3] });
  },
  async readiness(b) {
    await b.chart([], { decisions: [{ value: 'Rye.', time: '2026-05-01' }] });
    await reconcile(b.tracker);
    const end = await b.begin(READINESS);
    return () => end('readiness');
  },
  async graduating(b) {
    await b.chart([], { fog: ['Staff', 'Delivery'] });
    return () => graduateFog(b.tracker, 'Staff', [draft('Wages', { blockers: ['Hours'] }), draft('Hours')]);
  },
  async 'superseding after a handoff'(b) {
    await b.approved();
    await handOff(b.tracker, 'READY_FOR_SPEC');
    return () => supersedeTicket(b.tracker, 'Oven', 'No gas.', draft('Stove'));
  },
  async 'Hand Off'(b) {
    await b.approved();
    return () => handOff(b.tracker, 'READY_FOR_SPEC');
  },
  async 'a BLOCKED handoff'(b) {
    await b.chart();
    return () => handOff(b.tracker, 'BLOCKED');
  },
};

/** All that the map says, less its times, tokens and numbers: an interrupted write may use up a ticket's number. */
async function meaning(b) {
  const tracker = await b.place.reopen('Bakery');
  if (!tracker) return undefined;
  b.tracker = tracker;
  const { effort, findings, next, healthy } = await b.assess();
  const tickets = effort.tickets.map(
    ({ title, type, status, nonBlocking, claim, blockedBy, successor, answer, details, reason, proposal, ...rest }) => [
      title,
      type,
      status,
      nonBlocking,
      claim?.owner,
      blockedBy,
      successor,
      answer,
      details,
      reason,
      proposal,
      rest.followUps,
      rest.discussion?.map(({ text }) => text),
    ],
  );
  const map = (await b.mapText()).replace(/<!--.*?-->/g, '');
  let text = JSON.stringify(
    { map, tickets, handoff: effort.handoff?.text, findings: findings.map(({ code }) => code), next, healthy },
    null,
    1,
  );
  for (const { handle, title } of effort.tickets.toReversed()) text = text.replaceAll(handle, `<${title}>`);
  return text
    .replaceAll(tracker.location, '<map>')
    .replace(/\d{4}-\d\d-\d\dT[\d:]+Z|sha256:\w+|#issuecomment-\d+/g, '');
}

const failed = (run) =>
  run().then(
    ({ outcome }) => outcome === 'RECONCILE_REQUIRED',
    (error) => {
      assert.match(error.message, /disk is full/);
      return true;
    },
  );

async function assertStateIsNamed(b) {
  const { next, findings } = await b.assess();
  const named =
    ['reconcile', 'resume-chart'].includes(next.action) || findings.some(({ code }) => code === 'answered-but-open');
  assert.ok(named, `Assess says only: ${next.message}`);
}

/** Running it again may be refused, where all that is left to do is Reconcile's. */
async function recover(b, run, reconcileFirst) {
  const needsReconcile = async () =>
    (await b.place.reopen('Bakery')) && ['reconcile', 'resume-chart'].includes((await b.assess()).next.action);
  if (reconcileFirst && (await needsReconcile())) return reconcile(b.tracker);
  try {
    await run();
  } catch (error) {
    if (!(error instanceof Blocked || error instanceof InputError) || !(await needsReconcile())) throw error;
    await reconcile(b.tracker);
  }
}

onEveryBackend('A failed write', (test, backend) => {
  for (const [name, setUp] of Object.entries(OPERATIONS)) {
    it(`loses and doubles nothing, wherever it interrupts ${name}`, async () => {
      const { count, expected } = await withBakery(backend, async (b) => {
        const run = await setUp(b);
        b.failWhen(() => false);
        await run();
        return { count: b.writes.length, expected: await meaning(b) };
      });
      assert.ok(count > 0);
      const interrupt = (n, lasting) =>
        withBakery(backend, async (b) => {
          const where = `write ${n} of ${count}${lasting ? ' and all after it' : ''}`;
          const run = await setUp(b);
          const before = await meaning(b);
          b.failWhen((at) => (lasting ? at >= n : at === n));
          const noticed = await failed(run);
          // A write that only renews Updated is not made when the second has not changed.
          assert.equal(noticed, b.writes.length >= n, where);
          b.failWhen(() => false);
          const after = await meaning(b);
          if (after === expected) return;
          if (after !== before) await assertStateIsNamed(b);
          await recover(b, run, lasting);
          assert.equal(await meaning(b), expected, where);
        });
      const writes = Array.from({ length: count }, (_, at) => at + 1);
      await Promise.all(writes.flatMap((n) => [interrupt(n, false), interrupt(n, true)]));
    });
  }

  test('is still made good when another change comes before Reconcile', async (b) => {
    await b.chart([draft('Oven'), draft('Menu')]);
    let mapWrites = 0;
    b.failWhen((_, where) => where === b.tracker.location && ++mapWrites === 1);
    assert.equal((await ruleOutTicket(b.tracker, 'Oven', 'We buy in.')).outcome, 'RECONCILE_REQUIRED');
    assert.equal((await b.effort()).status, 'RECONCILE_REQUIRED');
    await addFog(b.tracker, 'Staff');
    const { status, outOfScope } = await b.effort();
    assert.deepEqual([status, outOfScope.at(-1).title], ['ACTIVE', 'Oven — We buy in.']);
  });
});
