import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { writeFileWithFolders } from '../../../scripts/lib/scratch.mjs';
import { findBlockerSpans } from '../../../src/format/read/blocker-spans';
import { toMermaid } from '../../../src/model/mermaid';
import { Route } from '../../../src/model/route';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { layOut } from '../../../webview/map/layout';
import { searchFor } from '../../../webview/map/search';
import { ticketFile } from '../../support/drawn-maps';

const MAP = { 'map.md': '# Bakery\n\n## Destination\n\nOpen\n' };
const SPEC = { 'spec.md': '# The till\n\n## Problem Statement\n\nNo till.\n' };
const buildFile = (title, blockers) =>
  `# ${title}\n\n**What to build:** It.\n\n**Blocked by:** ${blockers}\n\n**Status:** ready-for-agent\n\n- [ ] It works\n`;

async function routeOf(tickets, entries = MAP) {
  const folder = mkdtempSync(join(tmpdir(), 'wayfinder-picture-'));
  try {
    for (const [name, text] of Object.entries(entries)) writeFileWithFolders(join(folder, name), text);
    for (const [name, text] of Object.entries(tickets)) writeFileWithFolders(join(folder, 'issues', name), text);
    return new Route(await new LocalTracker(folder).read());
  } finally {
    rmSync(folder, { recursive: true });
  }
}

describe('the layout of a map', () => {
  const groups = fc.constantFrom('decided', 'frontier', 'inProgress', 'needsYou', 'waiting', 'superseded');
  const graphs = fc.array(fc.record({ group: groups, blockers: fc.array(fc.nat(59), { maxLength: 3 }) }), {
    maxLength: 60,
    size: 'max',
  });
  const cardsOf = (graph, keeps) =>
    graph.map(({ group, blockers }, at) => ({
      handle: `${at}`,
      group,
      blockers: blockers.filter((other) => keeps(other, at)).map(String),
    }));
  const forAll = (check) => fc.assert(fc.property(graphs, check), { seed: 7 });

  it('gives every card a place of its own, even in cycles', () =>
    forAll((graph) => {
      const places = [...layOut(cardsOf(graph, () => true)).placed.values()].map(({ x, y }) => `${x} ${y}`);
      assert.equal(new Set(places).size, graph.length);
    }));

  it('puts what is decided to the left, and a waiting ticket to the right of its blockers', () =>
    forAll((graph) => {
      const { placed } = layOut(cardsOf(graph, (other, at) => other < at));
      for (const { card, x } of placed.values()) {
        assert.equal(x < 0, ['decided', 'superseded'].includes(card.group));
        if (card.group === 'waiting') for (const blocker of card.blockers) assert.ok(placed.get(blocker).x < x);
      }
    }));

  it('puts the spec beyond the destination, and every build ticket beyond the spec and its blockers', () =>
    forAll((graph) => {
      const cards = cardsOf(graph, (other, at) => other < at).map((card, at) => ({ ...card, isBuild: at % 3 === 0 }));
      const { placed, fog, destination, spec, right } = layOut(cards, { fog: [{}], destination: '', spec: {} });
      assert.ok(fog[0].x < destination.x && destination.x < spec.x);
      for (const { card, x } of placed.values()) {
        assert.ok(card.isBuild ? x > spec.x && x < right : x < fog[0].x);
        if (card.isBuild) for (const blocker of card.blockers) assert.ok(placed.get(blocker).x < x);
      }
    }));
});

describe('the search of a map', () => {
  it('finds tickets of any group, fog and the spec', () => {
    const picture = {
      cards: [
        { handle: 'a', id: '01', title: 'Oven', standing: 'Gas van', group: 'superseded' },
        { handle: 'b', id: '02', title: 'Flue', standing: 'after Van', group: 'waiting' },
      ],
      fog: [{ line: 7, title: 'Deliveries', text: 'Deliveries: by van?' }],
      spec: { handle: 'spec.md', title: 'The van' },
    };
    assert.deepEqual([...searchFor(picture, ' VAN ')], ['a', 'fog:7', 'spec.md']);
    assert.equal(searchFor(picture, ' '), undefined);
  });
});

describe('a map as Mermaid', () => {
  it('goes on from the destination to the spec and its tickets, and draws a spec with no map', async () => {
    const builds = { '01-drawer.md': buildFile('Drawer', 'None'), '02-receipt.md': buildFile('Receipt', '01') };
    const drawn = async (tickets, entries) =>
      toMermaid(await routeOf(tickets, entries))
        .split('\n')
        .slice(2, -5)
        .map((line) => line.trim());
    const spec = 'spec[["The till · spec"]]';
    assert.deepEqual(await drawn(builds, SPEC), [
      spec,
      't1["Drawer · frontier"]:::frontier',
      'spec -.-> t1',
      't2["Receipt · waiting"]',
      't1 --> t2',
    ]);
    const both = await drawn({ ...builds, '01-a.md': ticketFile('Oven', 'grilling', 'resolved') }, { ...MAP, ...SPEC });
    assert.deepEqual(
      both.filter((line) => line.includes('->')),
      ['goal --> spec', 't1 -.-> goal', 'spec -.-> t2', 't2 --> t3'],
    );
  });

  it('keeps a title as text, and leaves out what was ruled out', async () => {
    const route = await routeOf({
      '01-a.md': ticketFile('Say "hi"] --> x; 5% & 面包', 'grilling', 'resolved'),
      '02-b.md': ticketFile('Oven', 'grilling', 'open', ['01']),
      '03-c.md': ticketFile('Cafe', 'grilling', 'out of scope'),
    });
    assert.deepEqual(toMermaid(route).split('\n').slice(1, -5), [
      'flowchart LR',
      '  goal(["Open"])',
      '  t1["Say #34;hi#34;#93; --#62; x#59; 5#37; #38; 面包 · resolved"]:::decided',
      '  t2["Oven · frontier"]:::frontier',
      '  t1 --> t2',
      '  t2 -.-> goal',
    ]);
  });

  it('keeps the frontier of a map that Mermaid would refuse, and says what is missing', async () => {
    const chain = Array.from({ length: 600 }, (_, at) => [
      `${at + 1}-step.md`,
      ticketFile(`Step ${at + 1}`, 'task', at < 100 ? 'resolved' : 'open', at > 0 ? [at] : []),
    ]);
    const text = toMermaid(await routeOf(Object.fromEntries(chain)));
    assert.ok(text.match(/->/g).length <= 500);
    assert.match(text, /"Step 101 · frontier"/);
    assert.match(text, /```\n\nOnly \d+ of the 600 tickets fit in a diagram\.\n$/);
  });
});

describe('blockers in a ticket’s source', () => {
  const FORMS = {
    'a line': ['# Flue\n\nBlocked by: #1, 02\nStatus: open\n\n## Question\n\n1 or 2?\n', ['#1', '02']],
    'a section': [
      '# Flue\n\nStatus: open\n\n## Blocked by\n\n- 01-site.md\n- Oven\n\n## Question\n\n1?\n',
      ['01-site.md', 'Oven'],
    ],
    'front matter': ['---\nblocked_by:\n  - 01\n  - 2\nstatus: open\npriority: 1\n---\n# Flue\n', ['01', '2']],
  };
  for (const [form, [text, expected]] of Object.entries(FORMS)) {
    it(`are found in ${form}`, async () => {
      const route = await routeOf({
        '01-site.md': ticketFile('Site', 'grilling', 'open'),
        '02-heat.md': ticketFile('Oven', 'grilling', 'open'),
        '03-flue.md': text,
      });
      const [lines, flue] = [text.split('\n'), route.effort.tickets[2]];
      const spans = findBlockerSpans(lines, flue.lines.blockers - 1, route.blockersOf(flue));
      assert.deepEqual(
        spans.map(({ blocker, line, start, end }) => [blocker.title, lines[line].slice(start, end)]),
        [
          ['Site', expected[0]],
          ['Oven', expected[1]],
        ],
      );
    });
  }
});

describe('a card’s menu', () => {
  it('has every entry that a ticket or fog has in the tree', () => {
    const { menus } = JSON.parse(readFileSync('package.json', 'utf8')).contributes;
    const ofOtherRows = /^(map|changeable|writable|\w+Group|gate|shown|hidden|unbounded|stray|pinned)$/;
    const entries = (menu) =>
      menu
        .filter(({ group, when }) => !group.startsWith('inline') && !when.includes('wayfinder.sessions'))
        .flatMap(({ command, when }) =>
          /\((.*)\)/
            .exec(when)[1]
            .split('|')
            .filter((trait) => !ofOtherRows.test(trait))
            .map((trait) => `${trait} ${command}`),
        );
    assert.deepEqual(entries(menus['webview/context']), entries(menus['view/item/context']));
  });
});
