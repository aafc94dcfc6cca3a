import assert from 'node:assert/strict';
import { execute } from '../../../src/app/operation';
import { decide } from '../../../src/app/operations/decide';
import { editMap } from '../../../src/app/operations/edit-map';
import { editTicket } from '../../../src/app/operations/edit-ticket';
import { dropFog } from '../../../src/app/operations/fog';
import { reopen, ruleOut } from '../../../src/app/operations/restate';
import { accept } from '../../../src/app/operations/review';
import { supersede } from '../../../src/app/operations/supersede';
import { supersedeTicket } from '../../support/operations';
import { AGENT, draft, draftOf, onEveryBackend, titles } from './bakery';

const GAS = { ticket: 'Oven', value: 'Gas, at 250 °C.', why: 'It heats fast.' };

onEveryBackend('operations', (test) => {
  const as = (bakery, actor) => (operation, input) => execute(bakery.tracker, actor, operation, input);

  test('an agent’s limit is checked on the map as it is under the lock', async (bakery) => {
    await bakery.chart([draftOf('evidence')]);
    const { tracker } = bakery;
    const overtaken = {
      async change(work) {
        await bakery.change('Rent', { kind: 'type', type: 'DECISION', mode: 'HITL' });
        return tracker.change(work);
      },
    };
    await assert.rejects(execute(overtaken, AGENT, ruleOut, { ticket: 'Rent', reason: 'No.' }), /person’s to settle/);
    assert.equal((await bakery.ticket('Rent')).status, 'OPEN');
  });

  test('the person’s agreement covers only the words that they saw', async (bakery) => {
    await bakery.chart();
    const input = { ticket: 'Oven', reason: 'We buy bread in.' };
    const { wish } = await as(bakery, AGENT)(ruleOut, input).catch((error) => error);
    const agreed = as(bakery, { ...AGENT, agreedTo: wish });
    await bakery.refuses(() => agreed(ruleOut, { ...input, reason: 'Another reason.' }), /person’s to settle/);
    await bakery.change('Oven', { kind: 'question', question: 'Sell up?' });
    await bakery.refuses(() => agreed(ruleOut, input), /person’s to settle/);
    await bakery.change('Oven', { kind: 'question', question: 'Oven' });
    await agreed(ruleOut, input);
    assert.equal((await bakery.ticket('Oven')).status, 'OUT_OF_SCOPE');
  });

  test('decide records the person’s words, and unblocks what waited', async (bakery) => {
    await bakery.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] }), draftOf('evidence')]);
    const person = as(bakery, bakery.person);
    await bakery.refuses(() => as(bakery, AGENT)(decide, GAS), /Only a person/);
    await bakery.refuses(() => person(decide, { ...GAS, why: ' ' }), /Say why/);
    await bakery.refuses(() => person(decide, { ...GAS, ticket: 'Menu' }), /Oven/);
    await bakery.refuses(() => person(decide, { ...GAS, ticket: 'Rent' }), /evidence/i);
    assert.deepEqual(titles((await person(decide, GAS)).unblocked), ['Menu']);
    const { answer, details, claim, passedGate } = await bakery.ticket('Oven');
    assert.deepEqual([answer, claim ?? undefined, passedGate], [GAS.value, undefined, true]);
    assert.ok(details.includes(GAS.why) && details.includes(bakery.acceptor), details);
    await bakery.refuses(() => person(decide, GAS), /resolved/);
  });

  test('decide leaves another’s claim alone, and passes over their proposal', async (bakery) => {
    await bakery.chart();
    const end = await bakery.begin('Oven', AGENT);
    await bakery.refuses(() => as(bakery, bakery.person)(decide, GAS), /helper/);
    await end('decision');
    await as(bakery, bakery.person)(decide, GAS);
    const { answer, proposal } = await bakery.ticket('Oven');
    assert.deepEqual([answer, proposal], [GAS.value, '']);
  });

  test('only a person reopens an answer, and it can then be decided anew', async (bakery) => {
    await bakery.chart();
    const person = as(bakery, bakery.person);
    await bakery.refuses(() => person(reopen, GAS), /open already/);
    await person(decide, GAS);
    await bakery.refuses(() => as(bakery, AGENT)(reopen, GAS), /have a person reopen it/);
    await person(reopen, GAS);
    assert.equal((await bakery.ticket('Oven')).passedGate, false);
    await person(decide, { ...GAS, value: 'Wood.' });
    assert.equal((await bakery.ticket('Oven')).answer, 'Wood.');
  });

  test('decide lets no constraint of a reopened or replaced answer lapse unasked', async (bakery) => {
    await bakery.chart();
    const person = as(bakery, bakery.person);
    await person(decide, { ...GAS, constraints: '- At most 5 kW' });
    await person(reopen, GAS);
    await bakery.refuses(() => person(decide, GAS), /--constraints[^]*At most 5 kW/);
    await person(decide, { ...GAS, constraints: 'same' });
    assert.equal((await bakery.ticket('Oven')).constraints, '- At most 5 kW');
    await supersedeTicket(bakery.tracker, 'Oven', 'The main is cut.', draft('Stove'));
    await bakery.refuses(() => person(decide, { ...GAS, ticket: 'Stove' }), /At most 5 kW/);
    await person(decide, { ...GAS, ticket: 'Stove', constraints: 'none' });
    assert.equal((await bakery.ticket('Stove')).constraints, '');
  });

  test('an author cannot verify their own finding, whatever their name holds', async (bakery) => {
    await bakery.chart([draftOf('evidence')]);
    const author = { kind: 'agent', name: 'Dr. *X* --> It is not an answer' };
    const end = await bakery.begin('Rent', author);
    const { message } = await end('evidence', { parent_verification: 'pending' }, { onlyProposes: true });
    assert.match(message, /^Stored successfully\./);
    await bakery.change('Rent', { kind: 'release' });
    const { proposal, proposedBy } = await bakery.ticket('Rent');
    assert.equal(proposedBy, author.name);
    const review = { ticket: 'Rent', proposal, inspected: true };
    await bakery.refuses(() => as(bakery, author)(accept, review), /other than its author/);
    assert.equal((await as(bakery, AGENT)(accept, review)).outcome, 'TICKET_RESOLVED');
  });

  test('editing the destination keeps the scope, and never overwrites an unseen edit', async (bakery) => {
    await bakery.chart();
    const agent = as(bakery, AGENT);
    const whole = { destination: (await bakery.effort()).destination };
    await bakery.refuses(() => agent(editMap, whole), /without its scope/);
    const { changes } = await agent(editMap, { destination: 'Open two bakeries.', notes: 'Ask the *bank*.' });
    assert.deepEqual(changes, ['The destination was: Open a bakery.']);
    const { goal, scope, acceptance, notes } = await bakery.effort();
    assert.deepEqual(
      [goal, scope, acceptance, notes],
      ['Open two bakeries.', ['Bread'], ['A loaf is sold'], 'Ask the *bank*.'],
    );
    const stale = { destination: 'Open a café.', seen: { destination: 'Open a bakery.' } };
    await bakery.refuses(() => agent(editMap, stale), /Someone else changed/, 'destination');
    await bakery.refuses(() => agent(editMap, { destination: ' ' }), /Say where/);
  });

  test('a renamed ticket keeps its dependents and its line in the index', async (bakery) => {
    await bakery.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] })]);
    await as(bakery, bakery.person)(decide, GAS);
    await bakery.refuses(() => as(bakery, AGENT)(editTicket, { ticket: 'Menu', title: 'oven' }), /already a ticket/);
    await bakery.refuses(() => as(bakery, AGENT)(editTicket, { ticket: 'Oven', title: 'Stove' }), /Only a person/);
    await as(bakery, bakery.person)(editTicket, { ticket: 'Oven', title: 'Stove' });
    assert.deepEqual((await bakery.ticket('Menu')).blockedBy, [(await bakery.ticket('Stove')).handle]);
    assert.match(await bakery.mapText(), /\[Stove\]/);
  });

  test('an agent cannot change a proposal’s question, and nobody its type', async (bakery) => {
    await bakery.chart();
    await (
      await bakery.begin('Oven', AGENT)
    )('decision');
    await bakery.refuses(
      () => as(bakery, AGENT)(editTicket, { ticket: 'Oven', question: 'Sell up?' }),
      /Only a person/,
    );
    const retyped = { ticket: 'Oven', type: 'PREREQUISITE' };
    await bakery.refuses(() => as(bakery, bakery.person)(editTicket, retyped), /Accept or reject that first/);
  });

  test('an agent cannot free a ticket by ruling out its deferred blocker', async (bakery) => {
    await bakery.chart([draftOf('evidence'), draft('Oven', { blockers: ['Rent'] })]);
    await (
      await bakery.begin('Rent', AGENT)
    )('deferred');
    await bakery.refuses(() => as(bakery, AGENT)(ruleOut, { ticket: 'Rent', reason: 'No.' }), /let “Oven” go on/);
  });

  test('a ruled-out ticket that gets a successor leaves Out of scope', async (bakery) => {
    await bakery.chart([draft('Oven'), draft('Stove')]);
    await as(bakery, bakery.person)(ruleOut, { ticket: 'Oven', reason: 'We buy bread in.' });
    await as(bakery, bakery.person)(supersede, { ticket: 'Oven', reason: 'We bake.', successor: 'Stove' });
    assert.deepEqual(titles((await bakery.effort()).outOfScope), ['Cakes']);
  });

  test('dropping fog removes that entry alone, and says what it held', async (bakery) => {
    await bakery.chart(undefined, { fog: ['Staffing', 'Deliveries'] });
    await assert.rejects(as(bakery, AGENT)(dropFog, { fog: 'Parking' }), /no fog “Parking”.*“Staffing”/);
    assert.match((await as(bakery, AGENT)(dropFog, { fog: 'staffing' })).message, /Staffing/);
    const { fog, outOfScope } = await bakery.effort();
    assert.deepEqual([titles(fog), titles(outOfScope)], [['Deliveries'], ['Cakes']]);
  });
});
