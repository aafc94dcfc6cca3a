import assert from 'node:assert/strict';
import {
  addFog,
  addTicket,
  applyFix,
  editTicket,
  graduateFog,
  reopenTicket,
  ruleOutFog,
  ruleOutTicket,
  supersedeTicket,
} from '../../support/operations';
import { draft, onEveryBackend, READINESS, titles } from './bakery';

const CHAIN = [draft('Oven'), draft('Menu', { blockers: ['Oven'] }), draft('Prices', { blockers: ['Menu'] })];

onEveryBackend('Reshaping', (test) => {
  test('edits a ticket, but not over a change that was not seen, nor into a cycle', async (b) => {
    await b.chart(CHAIN);
    const seen = await b.ticket('Oven');
    await b.refuses(editTicket(b.tracker, seen, { blockers: ['Prices'] }), /cycle/, 'blockers');
    await b.refuses(editTicket(b.tracker, seen, { blockers: ['Oven'] }), /cycle/, 'blockers');
    await b.refuses(editTicket(b.tracker, seen, { mode: 'AFK' }), /needs a person/, 'mode');
    await editTicket(b.tracker, seen, { title: 'Stove', question: 'Which?', type: 'PREREQUISITE', mode: 'AFK' });
    const { handle, question, type, mode } = await b.ticket('Stove');
    assert.deepEqual([handle, question, type, mode], [seen.handle, 'Which?', 'PREREQUISITE', 'AFK']);
    await b.refuses(editTicket(b.tracker, seen, { question: 'Mine' }), /Someone else/, 'question');
    await editTicket(b.tracker, await b.ticket('Prices'), { blockers: [] });
    assert.deepEqual(await b.frontier(), ['Stove', 'Prices']);
  });

  test('adds tickets and fog, graduates fog, and rules fog out', async (b) => {
    await b.chart();
    await b.refuses(addTicket(b.tracker, draft('oven')), /already a ticket/);
    await addTicket(b.tracker, draft('Menu', { blockers: ['Oven'] }));
    for (const fog of ['Staff', 'Delivery', 'Staff']) await addFog(b.tracker, fog);
    await b.refuses(addFog(b.tracker, '(none)'), /no fog at all/);
    await b.refuses(graduateFog(b.tracker, 'Staff', []), /at least one/);
    await graduateFog(b.tracker, 'Staff', [draft('Wages', { blockers: ['Hours'] }), draft('Hours')]);
    await b.refuses(ruleOutFog(b.tracker, 'Delivery', ''), /why/, 'reason');
    await ruleOutFog(b.tracker, 'Delivery', 'No van.');
    const { tickets, fog, outOfScope } = await b.effort();
    assert.deepEqual([titles(tickets), fog], [['Oven', 'Menu', 'Hours', 'Wages'], []]);
    assert.deepEqual(titles(outOfScope), ['Cakes', 'Delivery — No van.']);
    assert.deepEqual(await b.frontier(), ['Oven', 'Hours']);
  });

  test('rules a ticket out, and takes that back', async (b) => {
    await b.chart(CHAIN, { outOfScope: ['Oven gloves'] });
    assert.deepEqual(titles((await ruleOutTicket(b.tracker, 'Oven', 'We buy in.')).unblocked), ['Menu']);
    assert.deepEqual(titles((await b.effort()).outOfScope), ['Oven gloves', 'Oven — We buy in.']);
    await reopenTicket(b.tracker, 'Oven');
    await b.advance('Oven');
    assert.deepEqual(
      [(await b.ticket('Oven')).status, titles((await b.effort()).outOfScope)],
      ['RESOLVED', ['Oven gloves']],
    );
  });

  test('reopens a decision, which then has one answer and one line in the index', async (b) => {
    await b.chart(CHAIN);
    await b.advance('Oven');
    await reopenTicket(b.tracker, 'Oven');
    assert.deepEqual([await b.frontier(), (await b.assess()).findings], [['Oven'], []]);
    await b.advance('Oven', 'decision', { value: 'A rack oven.' });
    assert.equal((await b.ticket('Oven')).answer, 'A rack oven.');
    assert.deepEqual(
      (await b.effort()).index.map(({ text }) => text.split(' — ')[1]),
      ['A rack oven.'],
    );
  });

  test('supersedes a decision, keeping its history and naming what rested on it', async (b) => {
    await b.chart([...CHAIN, draft('Fuel', { blockers: ['Oven'] })]);
    await b.advance('Oven');
    await b.advance('Menu');
    await b.refuses(supersedeTicket(b.tracker, 'Oven', ''), /why/, 'reason');
    await b.refuses(supersedeTicket(b.tracker, 'Oven', 'No gas.', draft('Stove', { blockers: ['Fuel'] })), /cycle/);
    const { restedOn, created } = await supersedeTicket(b.tracker, 'Oven', 'No gas.', draft('Stove'));
    assert.deepEqual(titles(restedOn), ['Menu', 'Prices', 'Fuel']);
    const { status, answer, reason, successor } = await b.ticket('Oven');
    assert.deepEqual([status, answer, reason, successor], ['SUPERSEDED', 'A deck oven.', 'No gas.', created[0].handle]);
    assert.match((await b.effort()).index[0].text, /^~~.*~~ \(superseded by \[Stove\]/);
    assert.deepEqual(await b.frontier(), ['Prices', 'Stove']);
    await b.refuses(supersedeTicket(b.tracker, 'Oven', 'Again.'), /already superseded/);
    const [finding] = (await b.assess()).findings;
    assert.equal(finding.code, 'rests-on-superseded');
    await applyFix(b.tracker, finding);
    assert.deepEqual((await b.assess()).findings, []);
  });

  test('makes an answer that rests on a superseded one the next step, before the acceptor is asked', async (b) => {
    await b.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] })]);
    await b.advance('Oven');
    await b.advance('Menu');
    await supersedeTicket(b.tracker, 'Oven', 'No gas.');
    const { next, findings } = await b.assess();
    assert.equal(next.message, 'Check that “Menu” still holds. Its answer rests on “Oven”, which is superseded.');
    await applyFix(b.tracker, findings[0]);
    assert.equal((await b.assess()).next.handle, (await b.ticket(READINESS)).handle);
  });

  test('leaves claimed tickets and the readiness ticket alone', async (b) => {
    await b.chart();
    const end = await b.begin('Oven');
    await b.refuses(ruleOutTicket(b.tracker, 'Oven', 'No.'), /claimed/);
    await end('decision');
    await b.refuses(ruleOutTicket(b.tracker, READINESS, 'No.'), /readiness/);
    await b.refuses(supersedeTicket(b.tracker, 'Oven', 'No.', READINESS), /readiness/);
    await b.refuses(addTicket(b.tracker, draft('Menu', { blockers: [READINESS] })), /Readiness/);
  });
});
