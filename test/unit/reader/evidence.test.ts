import { itReads } from './helper';
import { answer, beside, done, indexed, map, open, question, ticket } from './samples';

const stateless = (title) => ticket('Type: grilling', '', title);
const table = (...rows) =>
  `# Fete\n\n## Tickets\n\n| id | type | blocked by | status |\n|---|---|---|---|\n${rows.join('\n')}\n`;
const dutch = (...more) =>
  `# Tuin\n\n## Bestemming\n\nEen tuin.\n\n## Besluiten\n\n- [Hek](issues/01-oven.md) — hout\n\n${more.join('\n\n')}\n`;

describe('what counts as a ticket', () => {
  itReads([
    {
      name: 'numbered tickets beside the map, but no specification, glossary or decision record',
      files: {
        '01-oven.md': done('Oven'),
        '02-site.md': open('01'),
        'spec.md': '# Spec\n\nStatus: draft\n\n## Questions\n\nSome.\n',
        'README.md': `# How tickets look\n\nType: research\nStatus: open\nParent: map\n\n${question}`,
        'glossary.md': '# Words\n',
        '03-use-gas.md': '# Use gas\n\n## Status\n\nAccepted\n',
      },
      count: 2,
      frontier: ['02'],
    },
    {
      name: 'no notes that lie beside a ticket',
      files: {
        'issues/01-oven.md': done('Oven'),
        'issues/01-oven.notes.md': `# Notes\n\n${question}`,
        'issues/01-prices.md': '# Prices that we saw\n\nHigh.\n',
      },
      count: 1,
      finished: true,
      clean: true,
    },
    {
      name: 'only the tickets of this map, where two share a folder; the others can still block',
      files: {
        'van.md': map({ decisions: '- [Van](issues/02-van.md) — blue' }),
        'issues/01-oven.md': open('03'),
        'issues/02-van.md': done('Van'),
        'issues/03-round.md': ticket('Type: grilling\nStatus: open\nMap: van.md'),
      },
      count: 1,
      frontier: [],
      clean: true,
    },
    {
      name: 'a linked ticket in a folder that is not read is reported, and keeps the gate shut',
      files: {
        'map.md': map({ decisions: `${indexed}\n\nSee [Site](choices/02-site.md) and [notes](research/03-x.md).` }),
        'issues/01-oven.md': done('Pick an oven'),
        'choices/02-site.md': open(),
        'research/03-x.md': open(),
      },
      findings: ['not-understood'],
      gate: { 4: false },
      finished: false,
    },
  ]);
});

describe('where a ticket’s state comes from', () => {
  itReads([
    {
      name: 'comments above its title, unless a visible field says otherwise',
      files: {
        'issues/01-a.md': `<!-- status: closed -->\n<!-- labels: wayfinder:research -->\n# A\n\n${question}`,
        'issues/02-b.md': `<!--\nstatus: closed\nblocked-by: 01\n-->\n# B\n\nStatus: open\n\n${question}`,
      },
      tickets: { '01': { status: 'RESOLVED', type: 'EVIDENCE' }, '02': { status: 'OPEN', blockedBy: ['01'] } },
    },
    {
      name: 'a label in its title, and a Type that holds only the mode',
      files: { 'issues/01-a.md': ticket('Type: AFK', '', 'Count shelves (wayfinder:task)') },
      tickets: { '01': { title: 'Count shelves', type: 'PREREQUISITE', mode: 'AFK' } },
    },
    {
      name: 'the index, by link, bare id or range, unless the ticket states a status',
      files: {
        'map.md': map({ decisions: `${indexed}\n- 02 · the corner\n- 03–04 — the hours\n- ~~05 — dropped~~` }),
        'issues/01-oven.md': stateless('Oven'),
        'issues/02-site.md': stateless('Site'),
        'issues/03-open.md': stateless('Opening'),
        'issues/04-shut.md': open(),
        'issues/05-sign.md': stateless('Sign'),
      },
      frontier: ['04', '05'],
      absent: ['resolved-not-indexed'],
    },
    {
      name: 'the map’s table',
      files: {
        'map.md': table(
          '| 1 | research | | ✅ |',
          '| 2 | task | 1 | open |',
          '| 3 | task | 2 | blocked |',
          '| 4 | task | | hmm |',
        ),
        ...Object.fromEntries([1, 2, 3, 4].map((id) => [`tickets/${id}-q.md`, `# Q${id}\n\nWhich?\n`])),
      },
      frontier: ['2'],
      tickets: { 1: { type: 'EVIDENCE', status: 'RESOLVED' }, 3: { blockedBy: ['2'] }, 4: { held: true } },
    },
  ]);
});

describe('headings that are not known', () => {
  const files = (text) => ({ 'map.md': text, 'issues/01-oven.md': done('Hek') });
  itReads([
    {
      name: 'are placed by their order',
      files: files(dutch('## Nog vaag\n\n- Vijver', '## Niet doen\n\n- Dak')),
      effort: { goal: 'Een tuin.', outOfScopeStated: true },
      fog: 1,
      absent: ['resolved-not-indexed', 'not-understood'],
    },
    {
      name: 'are reported where the order does not tell',
      files: files(dutch('## Overig\n\n- Vijver')),
      findings: ['not-understood'],
      absent: ['resolved-not-indexed'],
      finished: false,
    },
  ]);
});

describe('a remark among blockers', () => {
  const remark = (text, held) => ({
    name: `${text} ${held ? 'holds' : 'frees'} the ticket`,
    files: beside(open(text)),
    tickets: { '04': { held, blockedBy: ['01'] } },
  });
  itReads([
    ...[
      '01 (also needs 02)',
      '01 (see 02)',
      '01 — and we need #3',
      '01 (needs 2 first)',
      '01 (see [the site](02-site.md))',
    ].map((text) => remark(text, true)),
    ...['01 — gas; hours follow from it', '01 (needs 2 quotes)', '01 (resolved 02 May)', '01 (done 2026-02-03)'].map(
      (text) => remark(text, false),
    ),
  ]);
});

describe('a finished map', () => {
  const withFog = (fog, lead = '') => ({
    'map.md': lead + map({ decisions: indexed, fog }),
    'issues/01-oven.md': done('Pick an oven'),
  });
  itReads([
    { name: 'by its owner’s word', files: withFog('- Staff', 'Status: done\n\n'), finished: true, next: 'none' },
    ...[
      'Nothing left: all became tickets.',
      'The fog has lifted.',
      '- No remaining fog.',
      'None — see above',
      '_Empty, and it will stay so._',
      'No further in-scope fog is known.',
      '目前没有迷雾。',
    ].map((fog) => ({ name: `with the fog “${fog}”`, files: withFog(fog), finished: true })),
    ...['- Nothing is known about refunds', '- None of the mills deliver', '- Cleared stock: where it goes'].map(
      (fog) => ({ name: `not with the fog “${fog}”`, files: withFog(fog), fog: 1 }),
    ),
  ]);
});

describe('fields that follow a label', () => {
  itReads([
    {
      name: 'on a line of their own',
      files: beside(ticket('`wayfinder:research` · status: open · claimed: no · blocked-by: 02')),
      tickets: { '04': { type: 'EVIDENCE', status: 'OPEN', blockedBy: ['02'] } },
    },
    {
      name: 'in a comment',
      files: beside(`<!-- wayfinder:research | parent: map.md | blocked-by: 02, 03 -->\n# Hours\n\n${question}`),
      tickets: { '04': { type: 'EVIDENCE', blockedBy: ['02', '03'] } },
    },
    {
      name: 'a claim that names nobody',
      files: beside(ticket('`wayfinder:task` · status: open · claimed: yes')),
      tickets: { '04': { status: 'CLAIMED', owner: 'someone' } },
    },
  ]);
});

describe('a status that is a checklist', () => {
  const boxes = (list, status) => ({
    name: list.join(', '),
    files: beside(ticket('Type: task', `\n## Status\n\n${list.map((box) => `- ${box}\n`).join('')}`)),
    tickets: { '04': { status } },
  });
  itReads([
    boxes(['[x] Claimed', '[x] Resolved via a call'], 'RESOLVED'),
    boxes(['[x] Claimed', '[ ] Resolved'], 'CLAIMED'),
    boxes(['[ ] Done', '[ ] Reviewed'], 'OPEN'),
  ]);
});

describe('a label left from triage', () => {
  const labelled = (name, word, rest, decisions, status) => ({
    name,
    files: { 'map.md': map({ decisions }), 'issues/01-oven.md': ticket(`Type: task\nStatus: ${word}`, rest) },
    tickets: { '01': { status } },
  });
  itReads([
    labelled('yields to an answer and an index line', 'ready-for-agent', answer, indexed, 'RESOLVED'),
    labelled('not to an answer alone', 'ready-for-agent', answer, '', 'OPEN'),
    labelled('not to an index line alone', 'ready-for-agent', '', indexed, 'OPEN'),
    labelled('but “open” yields to neither', 'open', answer, indexed, 'OPEN'),
  ]);
});

describe('files that seem to share an id', () => {
  itReads([
    {
      name: 'a plan that names its ticket as its parent',
      files: { ...beside(open('02')), 'issues/02-steps.md': '# Steps\n\nStatus: open\nParent: 02-site.md\n' },
      count: 4,
      frontier: ['02-site', '03'],
      clean: true,
    },
    {
      name: 'a series whose prefix ends in a digit',
      files: { 'issues/v2-001-oven.md': open(), 'issues/v2-002-site.md': open('v2-001') },
      frontier: ['v2-001'],
      clean: true,
    },
    {
      name: 'the first of such a series, by its ID field',
      files: { 'issues/v2-001-oven.md': ticket('ID: v2-001\nType: task') },
      tickets: { v2: { id: 'v2-001' } },
    },
  ]);
});

describe('a blocker in another map of the folder', () => {
  const beyond = (name, other, frontier) => ({
    name,
    files: { 'kitchen.md': other, 'issues/01-oven.md': stateless('Oven'), 'issues/02-site.md': open('01') },
    count: 1,
    frontier,
  });
  const row = (status) => `${map()}\n| Ticket | Status |\n|---|---|\n| [Oven](issues/01-oven.md) | ${status} |\n`;
  itReads([
    beyond('is decided by that map’s index', map({ decisions: indexed }), ['02']),
    beyond('is decided by that map’s table', row('done'), ['02']),
    beyond('is open in that map’s table', row('open'), []),
  ]);
});

describe('a map with no ticket files', () => {
  const issue = '[Oven](https://github.com/example/bakery/issues/3)';
  itReads([
    {
      name: 'says that the issues which it lists were not read',
      files: { 'map.md': `${map()}\n## Tickets\n\n- #3 — ${issue}\n` },
      findings: ['not-understood'],
      next: 'none',
    },
    {
      name: 'says that the tickets in its own table were not read',
      files: { 'map.md': `${map()}\n## Tickets\n\n| Id | Status |\n|---|---|\n| T1 | open |\n` },
      findings: ['not-understood'],
    },
    {
      name: 'may have an empty list of tickets',
      files: { 'map.md': `${map()}\n## Tickets\n\n| Id | Status |\n|---|---|\n\n- None yet\n` },
      next: 'add-ticket',
    },
    {
      name: 'may cite an issue',
      files: { 'map.md': map({ decisions: `- [Gas](notes.md), as in ${issue}`, fog: `- ${issue} may come back` }) },
      clean: true,
    },
  ]);
});

describe('links as some agents write them', () => {
  const link = (effort) => `[Oven](file:///C:/Users/Ann/shop/.scratch/${effort}/issues/01-oven.md)`;
  const blocker = (name, text, read) => ({ name, files: beside(open(text)), tickets: { '04': read } });
  itReads([
    blocker('a file: link from another machine', link('bakery'), { blockedBy: ['01'], held: false }),
    blocker('a file: link into another effort', link('cafe'), { blockedBy: [], held: true }),
    blocker('a link in backticks', '`[Site](02-site.md)`', { blockedBy: ['02'], held: false }),
    {
      name: 'a path from the repository’s root gives a ticket to the map that has it',
      files: {
        'kitchen.md': map({ decisions: '- [Oven](.scratch/bakery/issues/01-oven.md) — gas' }),
        'issues/01-oven.md': done('Oven'),
      },
      count: 0,
    },
    {
      name: 'a run of links with Chinese commas rules out each ticket',
      files: {
        'map.md': map({ out: '- [Oven](issues/01-oven.md)、[Site](issues/02-site.md) — too dear' }),
        'issues/01-oven.md': done('Oven'),
        'issues/02-site.md': done('Site'),
      },
      tickets: { '02': { status: 'OUT_OF_SCOPE' } },
    },
    {
      name: 'a file: link gives a ticket to the map that has it',
      files: { 'kitchen.md': map({ decisions: `- ${link('bakery')} — gas` }), 'issues/01-oven.md': stateless('Oven') },
      count: 0,
    },
  ]);
});

describe('sections of a ticket', () => {
  const headed = (heading, status) => ({
    name: heading,
    files: { 'issues/01-oven.md': ticket('Type: task', `\n## ${heading}\n\nGas.\n`) },
    tickets: { '01': { status } },
  });
  itReads([
    headed('Resolution summary', 'RESOLVED'),
    headed('Resolution criteria', 'OPEN'),
    {
      name: 'one that names its map',
      files: { 'kitchen.md': map(), 'issues/01-oven.md': `${open()}\n## Parent map\n\n[Kitchen](../kitchen.md)\n` },
      count: 0,
    },
  ]);
});
