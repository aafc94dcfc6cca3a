import assert from 'node:assert/strict';
import { parse } from 'yaml';
import {
  addFog,
  claimTicket,
  handOff,
  reconcile,
  reopenTicket,
  ruleOutFog,
  stateBoundaries,
  supersedeMap,
  supersedeTicket,
} from '../../support/operations';
import { AGENT, draft, draftOf, LONG_AGO, onEveryBackend, READINESS, titles } from './bakery';

const unmet = async (b) =>
  Object.values((await b.assess()).gate)
    .filter(({ met }) => !met)
    .map(({ condition }) => condition);
const state = async (b) => {
  const { effort, next } = await b.assess();
  return [effort.status, next.action];
};

onEveryBackend('The exit', (test) => {
  test('stays shut until all five conditions hold, and asks for readiness once', async (b) => {
    await b.chart([draft('Oven')], { scope: [], fog: ['Staff'] });
    for (const [left, step] of [
      [[1, 2, 3, 4, 5], () => b.advance('Oven')],
      [[1, 3, 5], () => ruleOutFog(b.tracker, 'Staff', 'Just us.')],
      [[1, 5], () => stateBoundaries(b.tracker, { scope: ['Bread'] })],
      [[5], () => reconcile(b.tracker)],
    ]) {
      assert.deepEqual(await unmet(b), left);
      assert.equal((await b.effort()).tickets.length, left.length === 1 ? 2 : 1);
      await b.refuses(handOff(b.tracker, 'READY_FOR_SPEC'), /gate is shut/);
      await b.refuses(handOff(b.tracker, 'DESTINATION_COMPLETE_WITHOUT_SPEC'), /gate is shut/);
      await step();
    }
    assert.deepEqual(titles((await b.effort()).tickets), ['Oven', READINESS]);
  });

  test('takes readiness only from the acceptor, for the route that they saw', async (b) => {
    await b.chart();
    assert.deepEqual(titles((await b.advance('Oven')).unblocked), [READINESS]);
    const end = await b.begin(READINESS);
    await b.refuses(end('readiness', { owner: 'Bo' }), /Only the product acceptor/, 'owner');
    await b.refuses(end('readiness', { route: 'sha256:0' }), /route has changed/, 'route');
    await b.refuses(end('decision'), /cannot end with/);
    await b.refuses(end('deferred', { non_blocking: true }), /always blocks/);
    assert.equal((await end('readiness', {}, { actor: AGENT })).recorded, 'proposal');
    assert.deepEqual(await unmet(b), [5]);
    await end('readiness');
    assert.deepEqual(await state(b), ['ACTIVE', 'hand-off']);
    await b.refuses(handOff(b.tracker, 'BLOCKED'), /not blocked/);
  });

  test('voids the approval when the route changes, and reopens the same ticket', async (b) => {
    await b.approved();
    await handOff(b.tracker, 'READY_FOR_SPEC');
    await addFog(b.tracker, 'Staff');
    assert.deepEqual([await state(b), (await b.ticket(READINESS)).status], [['ACTIVE', 'graduate-fog'], 'OPEN']);
    assert.match(await b.mapText(), /Out of date/);
    await b.refuses(claimTicket(b.tracker, 'bo', READINESS), /decided last/);
    await ruleOutFog(b.tracker, 'Staff', 'Just us.');
    await b.advance(READINESS, 'readiness');
    await handOff(b.tracker, 'READY_FOR_SPEC');
    const { effort, findings } = await b.assess();
    assert.deepEqual(
      [titles(effort.tickets), titles(effort.index)],
      [
        ['Oven', READINESS],
        ['Oven', READINESS],
      ],
    );
    assert.deepEqual([effort.status, findings], ['READY_FOR_SPEC', []]);
  });

  test('is no longer ready once the acceptor withdraws the approval', async (b) => {
    await b.approved();
    await handOff(b.tracker, 'READY_FOR_SPEC');
    await reopenTicket(b.tracker, READINESS);
    assert.deepEqual(await state(b), ['ACTIVE', 'advance']);
  });

  for (const outcome of ['READY_FOR_SPEC', 'DESTINATION_COMPLETE_WITHOUT_SPEC']) {
    test(`persists the exact ${outcome} packet`, async (b) => {
      const decisions = [
        { title: 'Site', handle: 'https://example.com/site' },
        { title: 'Flour', value: 'Rye.' },
      ];
      await b.chart([draft('Oven'), draftOf('evidence'), draft('Sign')], { decisions });
      await supersedeTicket(b.tracker, 'Flour', 'No rye.', 'Oven');
      await b.advance('Oven');
      await b.advance('Rent', 'evidence');
      await b.advance('Sign', 'deferred', { non_blocking: true });
      await b.advance(READINESS, 'readiness');
      await b.backdate();
      const done = await handOff(b.tracker, outcome);
      const { tickets, handoff } = await b.effort();
      const handle = Object.fromEntries(tickets.map(({ title, handle }) => [title, handle]));
      const packet = parse(handoff.text);
      const expected = {
        schema: 'wayfinder-to-spec-v1',
        outcome,
        destination: 'Open a bakery.',
        map_handle: b.tracker.mapHandle,
        decision_handles: ['https://example.com/site', handle.Oven, handle[READINESS]],
        scope: ['Bread'],
        out_of_scope: ['Cakes'],
        evidence_handles: [handle.Rent],
        assumptions_and_nonblocking_deferrals: [
          `${handle.Sign} (Sign) is deferred (non-blocking): Not before spring. Accepted as non-blocking by ${b.acceptor}.`,
        ],
        stale_or_superseded_handles: [handle.Flour],
        persistence: 'confirmed',
        readiness_owner: b.acceptor,
        timestamp: /^\d{4}-\d\d-\d\dT[\d:]{8}Z$/.exec(packet.timestamp)?.[0],
      };
      assert.deepEqual(Object.entries(packet), Object.entries(expected));
      assert.deepEqual([done.outcome, done.packet, await state(b)], [outcome, handoff.text, [outcome, 'none']]);
      assert.ok(!(await b.mapText()).includes(LONG_AGO));
      b.failWhen(() => false);
      await handOff(b.tracker, outcome);
      assert.deepEqual(b.writes, []);
    });
  }

  test('names the failed conditions and their owners in a BLOCKED packet', async (b) => {
    await b.chart([draftOf('evidence')]);
    await b.begin('Rent', AGENT);
    const { outcome, packet } = await handOff(b.tracker, 'BLOCKED');
    const [four, five, loose] = parse(packet).assumptions_and_nonblocking_deferrals;
    assert.match(four, /^Exit condition 4 .*“Rent”.* Owner: helper$/);
    assert.match(five, new RegExp(`^Exit condition 5 .* Owner: ${b.acceptor}$`));
    assert.match(loose, /\(Rent\) is claimed$/);
    assert.deepEqual([outcome, (await b.effort()).status], ['BLOCKED', 'BLOCKED']);
  });

  test('is no longer BLOCKED once the missing approval is given', async (b) => {
    await b.chart();
    await b.advance('Oven');
    await handOff(b.tracker, 'BLOCKED');
    await b.advance(READINESS, 'readiness');
    assert.deepEqual(await state(b), ['ACTIVE', 'hand-off']);
  });

  test('marks a map BLOCKED while nothing can move, and works no SUPERSEDED map', async (b) => {
    await b.chart();
    await b.advance('Oven', 'deferred');
    assert.deepEqual(await state(b), ['BLOCKED', 'unblock']);
    await reopenTicket(b.tracker, 'Oven');
    assert.deepEqual(await state(b), ['ACTIVE', 'advance']);
    await supersedeMap(b.tracker);
    await b.backdate();
    await reconcile(b.tracker);
    assert.deepEqual(await state(b), ['SUPERSEDED', 'none']);
    assert.ok((await b.mapText()).includes(LONG_AGO));
    await b.refuses(claimTicket(b.tracker, 'bo'), /superseded/);
  });
});
