import assert from 'node:assert/strict';
import { join } from 'node:path';
import { makeScratchFolder, removeFolder, writeFileWithFolders } from '../../../scripts/lib/scratch.mjs';
import { gapsIn, stampCitations } from '../../../src/app/citations';
import { citationReaderOf } from '../../../src/app/trace/citation-reader';
import { hasWords, splitConstraints, wordsOf } from '../../../src/format/read/constraints';
import { Route } from '../../../src/model/route';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';

const decided = (title, more = '') =>
  `# ${title}\n\nType: grilling\nStatus: resolved\n\n## Question\n\nWhich?\n\n## Answer\n\nThe usual ${title}.\n${more}`;
const FILES = {
  'map.md':
    '# Bakery\n\n## Destination\n\nOpen.\n\n## Decisions so far\n\n- **Prices**: always in whole euros\n' +
    '- [Lease](../../docs/adr/7-lease.md) — five years\n- ~~We open on Sundays~~\n',
  'issues/01-site.md': decided('Site'),
  'issues/02-oven.md': decided(
    'Oven',
    '\n## Earlier answer\n\nA wood fire.\n\n## Constraints and dependency effects\n\n- At most 5 kW.\n- No gas.\n',
  ),
  'issues/03-flue.md': decided(
    'Flue',
    '\n**Constraints:**\n\n- Steel only\n\nIt is cheap.\n\n## Constraints\n\nNo bends.\n\n## Notes\n\nSoon.\n',
  ),
  'issues/T4-name of shop.md': decided('Name'),
  'issues/01-counter.md': '# 01 — Counter\n\n**What to build:** A counter.\n\n**Status:** ready-for-agent\n',
  'spec.md': '# Bakery\n',
};

describe('citations', () => {
  let [folder, route] = [];
  before(async () => {
    folder = makeScratchFolder();
    for (const [name, text] of Object.entries(FILES)) writeFileWithFolders(join(folder, '.scratch/bakery', name), text);
    route = new Route(await new LocalTracker(join(folder, '.scratch/bakery')).read());
  });
  after(() => removeFolder(folder));
  const cited = (text, handle = 'spec.md') => citationReaderOf(route).citationsIn({ handle, text });
  const TICKET = 'issues/01-counter.md';

  for (const [text, titles, from] of [
    ['[a](issues/02-oven.md), [b](./issues/03-flue.md#answer "Flue")', 'Oven Flue'],
    ['[a](02-oven.md) [b](../issues/03-flue.md) [c](issues/01-site.md)', 'Oven Flue Site', TICKET],
    [
      'Renamed: [a](issues/02-stove.md "cited as 0123456789") [b](issues/09-flue.md "cited as 0123456789")',
      'Oven Flue',
    ],
    ['[Gone](issues/08-till.md "cited as 0123456789") [Far](old/02-stove.md "cited as 0123456789")', 'Gone Far'],
    ['[a](<issues/T4-name of shop.md> "x") [b](issues/T4-name%20of%20shop.md)', 'Name Name'],
    [
      'See [the\noven][o] and [Flue].\n\n[o]: issues/02-oven.md\n[flue]: <issues/03-flue.md>\n[unused]: issues/01-site.md',
      'Oven Flue',
    ],
    ['`.scratch/bakery/issues/02-oven.md`, `03-flue.md:12` and (issues/01-site.md).', 'Oven Flue Site'],
    ['https://example.com/a/b/blob/main/.scratch/bakery/issues/02-oven.md#L3.', 'Oven'],
    ['[a](../other/issues/02-oven.md) [b](issues/01-counter.md) [c](issues/02-stove.md)', ''],
    ['By decision 01, Decision #2 and map ticket 3.', 'Site Oven Flue'],
    ['It follows decisions 01–03, and decision 4.', 'Site Oven Flue Name'],
    ['**Decisions:** 01, 02 and T4', 'Site Oven Name'],
    ['As in T4, #2 and ticket 03.', 'Flue Name Oven'],
    ['As in ticket 01 and #1.', ''],
    [
      '# 02 — Shelves\n\n3 decisions, 2 ovens. The decision 02-03-2026, decision 3 days ago, decision 2.5, decision 1 May.',
      '',
    ],
    ['Decisions: 3\n\n### Decision 2: our own\n\nSee PR #2, story #3, T45 and a t4.micro.', ''],
    ['Under decision 02, 3 ovens fit.', 'Oven'],
    ['**Blocked by:** #2, [Flue](03-flue.md),\nT4\n**Status:** open, see decision 01', 'Site', TICKET],
    ['Blocked by:\n\n- #2\n\n## Blocked by\n\n- ticket 03\n\n## Parent\n\n#2\n\n## Notes\n\nT4', 'Name', TICKET],
    ['```\ndecision 02\n```\n\n<!-- decision 03 -->\n\nText <!-- T4 -->.', ''],
    ['Money. Prices: *always* in\nwhole euros.\n\nSee [the lease](../../docs/adr/7-lease.md).', 'Lease Prices'],
    ['[Prices](map.md), `docs/adr/7-lease.md`, [the map](map.md)', 'Prices Lease'],
    ['[Oven](issues/02-oven.md "cited as 1")\n\n> As decision 03 says.', 'Oven'],
  ]) {
    it(`finds ${titles || 'none'} in ${JSON.stringify(text)}`, () => {
      assert.equal(
        cited(text, from)
          .map((one) => /\w+/.exec(one.cited.title)[0])
          .join(' '),
        titles,
      );
    });
  }

  it('gives the line of each, whatever the line endings', () => {
    const lines = cited('---\r\na: b\r\n---\r\n\r\nOne\r\n[a\r\nb](issues/02-oven.md) and\r\ndecision 03').map(
      ({ line }) => line,
    );
    assert.deepEqual(lines, [6, 8]);
  });

  it('takes a plain one as stale only if it quotes a former answer and not the present', () => {
    const staleness = (text) => cited(text).map((one) => citationReaderOf(route).staleness(one));
    assert.deepEqual(staleness('We use a wood fire (decision 02).'), ['changed']);
    assert.deepEqual(staleness('The usual oven, not a wood fire (decision 02).'), [undefined]);
    assert.deepEqual(staleness('See decision 02.'), [undefined]);
    assert.deepEqual(staleness('We open on Sundays.'), ['superseded']);
    assert.deepEqual(staleness('[Tips](map.md#decision-123456 "cited as 1234560000")'), ['superseded']);
  });

  it('stamps plain links once, and checks a draft', () => {
    const spec = stampCitations(
      route,
      '[Oven](issues/02-oven.md): **at most**\n5 kW. [Flue](issues/03-flue.md "Mine") [x](x.md)',
    );
    assert.match(spec, /^\[Oven\]\(issues\/02-oven.md "cited as \w{10}"\)[^]*"Mine"\) \[x\]\(x.md\)$/);
    assert.equal(stampCitations(route, spec), spec);
    const absent = gapsIn(route, { spec }).filter(({ code }) => code !== 'decision-not-in-spec');
    assert.deepEqual(
      absent.map(({ code, constraint, line }) => [code, constraint, line]),
      [
        ['constraint-not-in-spec', 'No gas.', 18],
        ['constraint-not-in-spec', 'Steel only', 10],
        ['constraint-not-in-spec', 'No bends.', 10],
      ],
    );
    const [note, ...others] = gapsIn(route, { tickets: [{ title: 'A/B', text: 'Nothing.' }] });
    assert.deepEqual([note.code, note.handle, others], ['tickets-cite-nothing', 'A/B', []]);
  });
});

describe('constraints', () => {
  it('are each item, sentence, short line, row and block of code', () => {
    const text =
      'These hold:\n\n- One. Still one.\n  - Two\n\nNo gas, e.g. Propane. At most 2.5 kW.\nNever at night\nNo dogs\n\n' +
      '| What | Limit |\n| - | - |\n| Noise | 40 dB |\n\n```\nretries = 0\n```';
    assert.deepEqual(splitConstraints(text), [
      ...['One. Still one.', 'Two', 'No gas, e.g. Propane.', 'At most 2.5 kW.', 'Never at night', 'No dogs'],
      ...['| Noise | 40 dB |', '```\nretries = 0\n```'],
    ]);
    assert.deepEqual(splitConstraints('None.'), []);
  });

  for (const [constraint, spec, isThere] of [
    ['Never store the `raw_token`.', '> 1. **never** store\n>    the “raw\\_token”', true],
    ["Don't call [the API](a.md)", 'don’t call the API', true],
    ['p95 < 200 ms', 'p95 &lt; 200 ms', true],
    ['不得保存密码', '系统不得\n保存密码。', true],
    ['p95 < 200 ms', 'p95 > 200 ms', false],
    ['Keep at most 5', 'Keep at most 50', false],
    ['Keep at most 5', 'Keep at most 5.5', false],
    ['Store at -5 degrees', 'Store at 5 degrees', false],
    ['Must not retry', 'Should not retry', false],
    ['No gas', '<!-- No gas -->', false],
  ]) {
    it(`${isThere ? 'finds' : 'misses'} ${constraint} in ${JSON.stringify(spec)}`, () => {
      assert.equal(hasWords(wordsOf(spec), wordsOf(constraint)), isThere);
    });
  }
});
