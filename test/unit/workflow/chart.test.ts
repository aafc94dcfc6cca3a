import assert from 'node:assert/strict';
import { chart } from '../../../src/app/operations/chart';
import { stateBoundaries } from '../../support/operations';
import { draft, draftOf, onEveryBackend, titles } from './bakery';

const timeless = (text) => text.replace(/^Updated: .*$/m, '');

onEveryBackend('Chart', (test) => {
  test('needs only a name and a destination, and then asks for a question', async (b) => {
    await b.refuses(b.prepare({ name: ' ' }), /name/, 'name');
    await b.refuses(b.prepare({ destination: '' }), /ends/, 'destination');
    const { outcome } = await b.chart([], { scope: [], acceptance: [], acceptor: '', outOfScope: [] });
    const { effort, next, findings } = await b.assess();
    assert.deepEqual([outcome, effort.status, next.action, findings], ['MAP_READY', 'ACTIVE', 'add-ticket', []]);
  });

  test('writes blockers first, and claims and resolves nothing', async (b) => {
    await b.chart([draft('Oven', { blockers: ['Rent'] }), draftOf('evidence')], { fog: ['Staff *and* hours'] });
    const { effort, findings } = await b.assess();
    assert.deepEqual(
      effort.tickets.map(({ title, type, mode, status, claim }) => [title, type, mode, status, claim]),
      [
        ['Rent', 'EVIDENCE', 'AFK', 'OPEN', undefined],
        ['Oven', 'DECISION', 'HITL', 'OPEN', undefined],
      ],
    );
    assert.deepEqual(await b.frontier(), ['Rent']);
    assert.deepEqual(
      [effort.goal, effort.scope, effort.acceptance, effort.acceptor],
      ['Open a bakery.', ['Bread'], ['A loaf is sold'], b.acceptor],
    );
    assert.deepEqual([titles(effort.fog), findings], [['Staff *and* hours'], []]);
  });

  test('stays CHARTING with an empty index until every ticket is written', async (b) => {
    const map = await b.prepare({ decisions: [{ value: 'Sourdough only.' }], tickets: [draft('Oven')] });
    const stop = new AbortController();
    await assert.rejects(chart(b.place.home, map, { signal: stop.signal, report: () => stop.abort() }), /after 1 of 2/);
    const { effort, next } = await b.assess();
    assert.deepEqual(
      [effort.status, effort.index, effort.tickets.length, next.action],
      ['CHARTING', [], 1, 'resume-chart'],
    );
    const other = await b.prepare({ destination: 'Something else.' });
    await b.refuses(chart(b.place.home, other), /already a map/, 'name');
    await b.refuses(b.place.home.preview(other), /already/, 'name');
    await chart(b.place.home, map);
    assert.deepEqual(titles((await b.effort()).index), ['Sourdough only.']);
  });

  test('imports a pending decision exactly, and only references a durable one', async (b) => {
    const value = 'Rye first.\n\nStatus: open\n\n## Not a heading';
    const decisions = [
      { title: 'Flour', value, time: '2026-05-01T09:00:00Z' },
      { title: 'Site', handle: b.file('docs/site.md') },
    ];
    await b.chart([], { decisions });
    const { tickets, index } = await b.effort();
    assert.deepEqual(
      tickets.map(({ title, status, answer }) => [title, status, answer]),
      [['Flour', 'RESOLVED', value]],
    );
    assert.match(tickets[0].details, /2026-05-01T09:00:00Z/);
    assert.match(index[0].record, /docs\/site\.md$/);
    assert.equal(index[1].ticket, tickets[0].handle);
    await b.refuses(b.prepare({ decisions: [{ handle: 'docs/gone.md' }] }), /not a record/, 'decisions.0.value');
  });

  test('keeps what is given with a decision’s handle', async (b) => {
    const said = {
      value: 'The corner shop.',
      rationale: 'It is busy.',
      constraints: 'No gas.',
      owner: 'Bob',
      time: '2026-05-01',
    };
    const decisions = [
      { title: 'Site', handle: b.file('docs/site.md'), ...said },
      { title: 'Flour', handle: 'docs/gone.md', value: 'Rye.' },
    ];
    await b.chart([], { decisions });
    const { tickets, index } = await b.effort();
    assert.match(index[0].record, /docs\/site\.md$/);
    for (const text of Object.values(said)) assert.ok(index[0].text.includes(text), text);
    assert.match(tickets[0].details, /Evidence[^]*docs\/gone\.md/);
    await b.refuses(b.prepare({ decisions: [{ constraints: 'No gas.' }] }), /Give the value/, 'decisions.0.value');
  });

  test('refuses an entry that would not count, as set-boundaries does', async (b) => {
    const boundaries = { scope: ['Bread', 'TBD'], acceptance: ['(later)'], outOfScope: ['(none yet)'] };
    const others = { fog: ['(how refunds work)'], destination: '(to be agreed)', notes: '(see the wiki)' };
    for (const [field, given] of Object.entries({ ...boundaries, ...others }))
      await b.refuses(b.prepare({ [field]: given }), /would read as/, field);
    await b.chart([], { outOfScope: ['none'] });
    assert.equal((await b.effort()).outOfScopeStated, true);
    for (const [field, given] of Object.entries(boundaries))
      await b.refuses(stateBoundaries(b.tracker, { [field]: given }), /would read as/, field);
  });

  test('refuses tickets that could not all be written', async (b) => {
    await b.refuses(b.chart([draft('A', { blockers: ['B'] }), draft('B', { blockers: ['A'] })]), /itself/);
    await b.refuses(b.chart([draft('A', { blockers: ['Nobody'] })]), /not a ticket/, 'tickets.0.blockers');
    await b.refuses(b.chart([draft('Oven'), draft('oven!')]), /Two tickets/, 'tickets.1.title');
  });

  test('never overwrites a map', async (b) => {
    await b.chart();
    await b.refuses(b.chart(), /already a map/, 'name');
    await b.refuses(b.place.home.preview(await b.prepare()), /already/, 'name');
  });

  test('previews what it writes, and writes nothing to do so', async (b) => {
    const tickets = [draft('Oven'), draft('Menu', { blockers: ['Oven'] })];
    const map = await b.prepare({ tickets, decisions: [{ value: 'Sourdough only.' }] });
    const preview = await b.place.home.preview(map);
    assert.deepEqual([preview.length, b.writes], [4, []]);
    await chart(b.place.home, map);
    for (const { where, text } of preview) assert.equal(timeless(await b.place.written(where)), timeless(text));
  });
});
