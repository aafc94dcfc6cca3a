import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { execute } from '../../../src/app/operation';
import { finish } from '../../../src/app/operations/finish';
import { isFinishing, missingStatements, shownRoute } from '../../../src/model/finishing';
import { addFog, claimTicket, reopenTicket, ruleOutFog, stateBoundaries } from '../../support/operations';
import { AGENT, draft, onEveryBackend, READINESS, titles, withBakery } from './bakery';

const BARE = { scope: [], acceptance: [], outOfScope: [], acceptor: '' };
const typedBy = (b) => ({
  scope: ['Bread', 'Buns *and* rolls'],
  acceptance: ['A loaf is sold'],
  outOfScope: ['Cakes [for now]'],
  acceptor: [b.acceptor],
});

/** Shows the route now, and gives the button. */
async function look(b, typed = {}) {
  const seen = shownRoute((await b.assess()).route);
  return (more = {}, actor = b.person) =>
    execute(b.tracker, actor, finish, { seen, typed, outcome: 'READY_FOR_SPEC', ...more });
}

async function decided(b, input = {}) {
  await b.chart([draft('Oven')], input);
  await b.advance('Oven');
}

async function assertHandedOff(b, status = 'READY_FOR_SPEC') {
  const { effort, gate, next, healthy } = await b.assess();
  assert.deepEqual([effort.status, next.action, healthy], [status, 'none', true]);
  assert.ok(Object.values(gate).every(({ met }) => met));
  assert.deepEqual(titles(effort.tickets), ['Oven', READINESS]);
  return effort;
}

onEveryBackend('Finish', (test, backend) => {
  test('is the next step only while no ticket is left, and leaves the step its own action', async (b) => {
    const step = async () => {
      const assessment = await b.assess();
      return [assessment.next.action, isFinishing(assessment)];
    };
    await b.chart([draft('Oven')], { scope: [], fog: ['Staff'] });
    assert.deepEqual(await step(), ['advance', false]);
    await b.refuses((await look(b))(), /not settled/);
    await b.advance('Oven');
    assert.deepEqual(await step(), ['graduate-fog', true]);
    await b.refuses((await look(b))(), /fog remains/);
    await ruleOutFog(b.tracker, 'Staff', 'Just us.');
    assert.deepEqual(await step(), ['set-boundaries', true]);
    await b.refuses((await look(b))(), /Scope is not stated/, 'scope');
    await stateBoundaries(b.tracker, { scope: ['Bread'] });
    assert.deepEqual(await step(), ['advance', true]);
    await (
      await look(b)
    )({ outcome: 'DESTINATION_COMPLETE_WITHOUT_SPEC' });
    assert.deepEqual(await step(), ['none', false]);
    await assertHandedOff(b, 'DESTINATION_COMPLETE_WITHOUT_SPEC');
  });

  test('is only for the acceptor, and writes nothing for anyone else', async (b) => {
    await decided(b, BARE);
    const press = await look(b, typedBy(b));
    await b.refuses(press({}, AGENT), /Only a person/);
    await b.refuses(press({ typed: { ...typedBy(b), acceptor: ['Bo'] } }), /Only the product acceptor, Bo,/);
    await b.refuses(press({ typed: { ...typedBy(b), acceptance: ['TBD'] } }), /would read as/, 'acceptance');
    await press({ typed: { ...typedBy(b), outOfScope: ['none'] } });
    assert.deepEqual((await assertHandedOff(b)).outOfScope, []);
  });

  test('approves nothing that was not on show, and says what changed', async (b) => {
    await decided(b, BARE);
    let press = await look(b, typedBy(b));
    await stateBoundaries(b.tracker, { scope: ['Pies'] });
    await b.refuses(press(), /changed since it was shown\. Scope is new\./);
    await b.refuses((await look(b, typedBy(b)))(), /Scope has been stated meanwhile/, 'scope');

    press = await look(b, { ...typedBy(b), scope: [] });
    await reopenTicket(b.tracker, 'Oven');
    await b.advance('Oven', 'decision', { rationale: 'It is cheaper.' });
    await addFog(b.tracker, 'Staff');
    await b.refuses(press(), /“Oven” has changed\. The fog “Staff” is new\./);
  });

  test('leaves another’s claim on readiness alone, takes over a proposal, and approves again after a change', async (b) => {
    await decided(b);
    const end = await b.begin(READINESS, AGENT);
    await b.refuses((await look(b))(), /claimed by helper/);
    await end('readiness');
    await (
      await look(b)
    )();
    await assertHandedOff(b);

    await reopenTicket(b.tracker, 'Oven');
    await b.advance('Oven', 'decision', { value: 'A rack oven.' });
    await claimTicket(b.tracker, b.acceptor, READINESS);
    await (
      await look(b)
    )();
    await assertHandedOff(b);
  });

  it('states what is missing, and is finished by the same press wherever a write fails', async () => {
    const run = (failsFrom) =>
      withBakery(backend, async (b) => {
        await decided(b, BARE);
        assert.deepEqual(missingStatements(await b.effort()), Object.keys(typedBy(b)));
        const press = await look(b, typedBy(b));
        b.failWhen((at) => at >= failsFrom);
        await press().catch((error) => assert.match(error.message, /disk is full/));
        const count = b.writes.length;
        b.failWhen(() => false);
        if (failsFrom <= count) await press();
        const { scope, acceptance, acceptor, handoff } = await assertHandedOff(b);
        assert.deepEqual(
          { scope, acceptance, outOfScope: parse(handoff.text).out_of_scope, acceptor: [acceptor] },
          typedBy(b),
        );
        return count;
      });
    const count = await run(Infinity);
    assert.ok(count > 4);
    await Promise.all(Array.from({ length: count }, (_, at) => run(at + 1)));
  });
});
