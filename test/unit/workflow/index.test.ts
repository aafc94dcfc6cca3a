import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { gistOf } from '../../../src/format/read/gist';
import { assess } from '../../../src/model/assessment';
import { MAX_TICKETS } from '../../../src/model/effort';
import { titleKey } from '../../../src/model/words';
import { fixFor } from '../../../src/app/operations/fix';
import {
  addFog,
  addTicket,
  applyFix,
  editTicket,
  handOff,
  previewReconcile,
  reconcile,
  reopenTicket,
  ruleOutTicket,
} from '../../support/operations';
import { checkDrafts } from '../../../src/app/drafts';
import { MAP, withEffort } from '../writer/effort-on-disk';
import { draft, onEveryBackend, READINESS } from './bakery';

const codes = ({ findings }) => findings.map(({ code }) => code);
const gists = ({ index }) => index.map(({ text }) => text.replace(/\]\([^)]*\)/, ']'));
const replaceIn = (bakery, old, replacement) =>
  bakery.editMap((text) => {
    const start = text.text.indexOf(old);
    assert.notEqual(start, -1);
    text.replace({ start, end: start + old.length }, replacement);
  });
const answerByHand = (bakery, answer) =>
  bakery.change('Oven', { kind: 'answer', answer, rationale: '', constraints: '' });

onEveryBackend('The index', (test) => {
  test('follows a changed answer or title, and says which lines it changed', async (bakery) => {
    await bakery.chart([draft('Oven'), draft('Menu'), draft('Van')]);
    await bakery.advance('Oven');
    await ruleOutTicket(bakery.tracker, 'Van', 'Too dear.');
    await answerByHand(bakery, 'A rack oven.');
    assert.deepEqual(codes(await bakery.assess()), ['index-outdated']);
    const before = await bakery.mapText();
    const foreseen = previewReconcile(await bakery.effort());
    assert.equal(await bakery.mapText(), before);
    assert.deepEqual(await reconcile(bakery.tracker), foreseen);
    assert.match(foreseen.join('\n'), /^Remove line \d+: .* — A deck oven\.\nAdd line \d+: .* — A rack oven\.$/);

    await editTicket(bakery.tracker, await bakery.ticket('Oven'), { title: 'The `big_oven`' });
    await editTicket(bakery.tracker, await bakery.ticket('Van'), { title: 'Lorry' });
    assert.deepEqual(gists(await bakery.effort()), ['[The `big_oven`] — A rack oven.']);
    assert.match((await bakery.effort()).outOfScope[1].text, /^\[Lorry\].* — Too dear\.$/);
    assert.deepEqual([codes(await bakery.assess()), await reconcile(bakery.tracker)], [[], []]);
  });

  test('keeps a person’s wording, and flags it once the answer changes', async (bakery) => {
    await bakery.chart([draft('Oven'), draft('Menu')]);
    await bakery.advance('Oven');
    await replaceIn(bakery, 'A deck oven.', 'Deck, for the crust.');
    assert.deepEqual(codes(await bakery.assess()), []);
    await answerByHand(bakery, 'A rack oven.');
    await reconcile(bakery.tracker);
    const { findings } = await bakery.assess();
    assert.match(findings[0].message, /has changed since this line was worded/);
    await applyFix(bakery.tracker, findings[0]);
    assert.deepEqual(
      [codes(await bakery.assess()), gists(await bakery.effort())],
      [[], ['[Oven] — Deck, for the crust.']],
    );

    await reopenTicket(bakery.tracker, 'Oven');
    await bakery.advance('Oven');
    assert.deepEqual(gists(await bakery.effort()), [
      '~~[Oven] — Deck, for the crust.~~ (not resolved)',
      '[Oven] — A deck oven.',
    ]);
  });

  test('replaces our own struck line when the ticket is answered again', async (bakery) => {
    await bakery.chart([draft('Oven'), draft('Menu')]);
    await bakery.advance('Oven');
    await reopenTicket(bakery.tracker, 'Oven');
    await bakery.advance('Oven', 'decision', { value: 'Gas.' });
    assert.deepEqual(gists(await bakery.effort()), ['[Oven] — Gas.']);
  });

  test('counts a plain bullet as a decision, in the approval and the handoff', async (bakery) => {
    await bakery.chart([draft('Oven')], { outOfScope: ['C# [later] or *never*', 'snake_case_ & <b>'] });
    await bakery.advance('Oven');
    await replaceIn(bakery, '- [Oven]', '- No nuts, [by law](https://example.com/a)\n- [Oven]');
    await bakery.advance(READINESS, 'readiness');
    const packet = parse((await handOff(bakery.tracker, 'READY_FOR_SPEC')).packet);
    assert.match(packet.decision_handles[0], /#decisions-so-far \(No nuts, by law \(https:\/\/example\.com\/a\)\)$/);
    assert.deepEqual(packet.out_of_scope, ['C# [later] or *never*', 'snake_case_ & <b>']);
    await replaceIn(bakery, 'No nuts', 'Nuts');
    const { gate, findings } = await bakery.assess();
    assert.deepEqual([gate.readiness.met, codes({ findings })], [false, ['stale-handoff']]);
  });

  test('tells titles apart by their symbols', async (bakery) => {
    await bakery.chart([draft('Support C#'), draft('Port', { blockers: ['Support C#'] })]);
    await addFog(bakery.tracker, 'Support C');
    await addTicket(bakery.tracker, draft('Support C++'));
    assert.deepEqual([codes(await bakery.assess()), await bakery.frontier()], [[], ['Support C#', 'Support C++']]);
    await bakery.refuses(() => addTicket(bakery.tracker, draft('support c++?')), /already a ticket/);
  });
});

describe('The index of a hand-written map', () => {
  const assessed = async (tracker) => assess(await tracker.read(), Date.now());
  const question = (title, header = '') => `# ${title}\n\n${header}\n\n## Question\n\nWhich?\n`;

  it('loses no line whose ticket states no status, nor one that only cites an open ticket', () => {
    const lists =
      '\n- [Oven](issues/01.md) — gas\n- No flue, until we hear from [Roof](issues/02.md)\n\n## Out of scope\n\n- [Van](issues/03.md) — too dear\n';
    const files = {
      'map.md': MAP + lists,
      'issues/01.md': question('Oven'),
      'issues/02.md': question('Roof', 'Status: open'),
      'issues/03.md': `${question('Van')}\n## Findings\n\nThe dealer's page says\n\nstatus: pending\n`,
    };
    return withEffort(files, async ({ tracker, text }) => {
      assert.deepEqual([await reconcile(tracker), text('map.md')], [[], files['map.md']]);
      const { route, findings, effort } = await assessed(tracker);
      assert.deepEqual(
        findings.filter((finding) => fixFor(route, finding)),
        [],
      );
      assert.deepEqual(
        effort.index.map(({ isMapDecision }) => isMapDecision),
        [false, true],
      );
    });
  });

  it('hands off an untyped ticket that is listed as a decision', () => {
    const resolved = (title) => `${question(title, 'Status: closed')}\n## Answer\n\nGas.\n`;
    const files = {
      'map.md': `${MAP}\n- [Oven](issues/01.md) — gas\n- **02 — gas**\n`,
      'issues/01.md': resolved('Oven'),
      'issues/02.md': resolved('Hob'),
    };
    return withEffort(files, async ({ tracker }) => {
      const packet = parse((await handOff(tracker, 'BLOCKED')).packet);
      assert.deepEqual([packet.decision_handles, packet.evidence_handles], [['issues/01.md', 'issues/02.md'], []]);
    });
  });

  it('knows a line of the first release by its words, and follows it from the next write on', () => {
    const oven = `${question('Oven', 'Status: resolved')}\n## Answer\n\nGas.\n\n## Rationale and sources\n\n- Decided at: 2026-01-05T09:20:00Z\n`;
    return withEffort(
      { 'map.md': `${MAP}\n- [Oven](issues/01.md) — Gas.\n`, 'issues/01.md': oven },
      async ({ tracker, path }) => {
        await addTicket(tracker, draft('Menu'));
        writeFileSync(path('issues/01.md'), readFileSync(path('issues/01.md'), 'utf8').replace('Gas', 'Wood'));
        await reconcile(tracker);
        assert.deepEqual(gists(await tracker.read()), ['[Oven] — Wood.']);
      },
    );
  });

  it('mends a dependent that names a title which was changed by hand', () => {
    const files = {
      'issues/01.md': question('Oven', 'Status: resolved'),
      'issues/02.md': question('Menu', 'Blocked by: Oven'),
    };
    return withEffort(files, async ({ tracker, path, text }) => {
      await reconcile(tracker);
      writeFileSync(path('issues/01.md'), question('Stove', 'Status: resolved'));
      await reconcile(tracker);
      assert.deepEqual(
        [text('issues/02.md'), gists(await tracker.read())],
        [question('Menu', 'Blocked by: 01'), ['[Stove]']],
      );
    });
  });

  it('is refused one ticket more than it can be read with', () => {
    const tickets = Array.from({ length: MAX_TICKETS }, (_, at) => ({ title: `Ticket ${at}` }));
    assert.throws(() => checkDrafts({ tickets }, [draft('One more')]), /at most 20,000 tickets/);
    assert.equal(checkDrafts({ tickets: tickets.slice(1) }, [draft('One more')]).length, 1);
  });
});

describe('A gist', () => {
  for (const answer of [
    'Guard __proto__ and view.__express.',
    'Pass *args, **kwargs.',
    'Match **/*.ts and **/*.js',
    '2**10 or 3**2',
    'Drop ~~Redis~~ Postgres',
    '> 5 users',
  ])
    it(`keeps ${answer}`, () => assert.equal(gistOf(answer), answer));

  it('drops real emphasis', () => assert.equal(gistOf('**Gas**, _not_ __a wood oven__.'), 'Gas, not a wood oven.'));
});

describe('Two titles', () => {
  for (const [a, b] of [
    ['C#', 'C'],
    ['C--', 'C'],
    ['string[]', 'string'],
    ['x?.y', 'x.y'],
    ['--force', 'force'],
    ['x²', 'x2'],
    ['a < b', 'a > b'],
    ['Under $5', 'Under €5'],
    ['At -5', 'At 5'],
    ['.NET', 'NET'],
    ['a != b', 'a = b'],
  ])
    it(`differ in ${a} and ${b}`, () => assert.notEqual(titleKey(a), titleKey(b)));

  it('are one in spite of case and punctuation', () =>
    assert.equal(titleKey('“Wood-fired” oven, or not?'), titleKey('wood fired oven or not.')));
});
