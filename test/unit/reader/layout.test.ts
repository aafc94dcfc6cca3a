import { itReads } from './helper';
import { done, indexed, map, open, question, ticket, yaml } from './samples';

const bytes = (name, encode) => ({
  name: `bytes: ${name}`,
  files: {
    'map.md': encode(map({ fog: '- Crème supplier' })),
    'issues/01-oven.md': encode(yaml('type: research\nstatus: open').replace('A question', 'Café hours')),
    'issues/02-site.md': encode(yaml('type: task\nstatus: open\nblocked_by: [01]')),
  },
  tickets: { '01': { title: 'Café hours', type: 'EVIDENCE' }, '02': { blockedBy: ['01'] } },
  frontier: ['01'],
  fog: 1,
  clean: true,
});

describe('reading an effort’s files', () => {
  itReads([
    {
      name: 'MAP.md with no effort folder',
      dir: '.wayfinder',
      files: { 'MAP.md': map(), 'tickets/001-oven.md': open() },
      frontier: ['001'],
    },
    {
      name: 'spaces and accents in the path',
      dir: 'docs/my plans/café',
      files: { 'tickets/01-选炉.md': open() },
      frontier: ['01'],
    },
    {
      name: 'sub-folders',
      files: { 'issues/a/P1-x.md': open(), 'issues/b/P2-y.md': open('P1-x.md') },
      frontier: ['P1'],
    },
    {
      name: 'tickets beside the map',
      files: { 'ticket-T01-oven.md': `# Oven\n\n${question}`, 'spec.md': '# Spec\n' },
      count: 1,
      frontier: ['ticket-T01'],
    },
    {
      name: 'other files are not tickets',
      files: {
        'issues/01-oven.md': open(),
        'issues/README.md': '# About\n',
        'issues/_template.md': open(),
        'research/02-ovens.md': '# Notes\n',
      },
      count: 1,
      frontier: ['01'],
      clean: true,
    },
    { name: 'no tickets yet', files: {}, count: 0, frontier: [] },
    {
      name: 'unnumbered files',
      files: { 'tickets/oven.md': open(), 'tickets/site.md': open('oven') },
      frontier: ['oven'],
    },

    ...['app/.scratch/bakery', 'docs/wayfinder', '.plan/maps/bakery', 'wayfinder', '.scratch', '.hermes/wayfinder'].map(
      (dir) => ({ name: `a map in ${dir}`, dir, files: { 'tickets/01-a.md': open() }, frontier: ['01'], clean: true }),
    ),
    {
      name: 'an effort inside another keeps its tickets',
      files: { 'issues/01-a.md': open(), 'issues/inner/map.md': map(), 'issues/inner/tickets/01-b.md': open() },
      count: 1,
      clean: true,
    },
    {
      name: 'notes among the tickets',
      files: {
        'issues/01-a.md': open(),
        'issues/index.md': '# All',
        'issues/assets/03-x.md': '# X',
        'issues/prototypes/04-x.md': '# X',
        'issues/05-x.txt': 'x',
      },
      count: 1,
    },
    ...[
      ['03-oven', '03'],
      ['0003-oven', '0003'],
      ['00-oven', '00'],
      ['T3-oven', 'T3'],
      ['T-3', 'T-3'],
      ['P1b-02-oven', 'P1b-02'],
      ['ticket-T04-oven', 'T04'],
      ['pick-oven', 'pick-oven'],
      ['04-10-year-lease', '04'],
    ].map(([stem, id]) => ({
      name: `the id of ${stem}.md`,
      files: { [`issues/${stem}.md`]: open() },
      tickets: { [stem]: { id } },
    })),
    {
      name: 'the ID field serves where the name has no number',
      files: { 'issues/oven.md': ticket('ID: D7'), 'issues/site.md': open('D7') },
      frontier: ['oven'],
      clean: true,
    },
    {
      name: 'ids sort naturally',
      files: { 'issues/T10-a.md': open(), 'issues/T9-b.md': open() },
      frontier: ['T9', 'T10'],
    },
    {
      name: 'no title: the link text, else the slug',
      files: {
        'map.md': map({ decisions: indexed }),
        'issues/01-oven.md': 'Status: closed',
        'issues/02-pick-site.md': 'Status: open',
      },
      tickets: { '01': { title: 'Pick an oven' }, '02': { title: 'Pick site' } },
    },
    bytes('CRLF', (text) => text.replaceAll('\n', '\r\n')),
    bytes('UTF-8 with a BOM', (text) => `\ufeff${text}`),
    bytes('UTF-16 with a BOM', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')),
    bytes('blank lines first, trailing spaces', (text) => `\n\n${text.replaceAll('\n', ' \n')}`),
    {
      name: 'bad file: a binary ticket costs one row',
      files: {
        'issues/01-a.md': Buffer.from([0, 1, 2, 0, 255, 0]),
        'issues/02-b.md': open(),
        'issues/03-c.md': open('01'),
      },
      frontier: ['02'],
      findings: ['unreadable-file'],
    },
    {
      name: 'bad file: past the size limit',
      files: { 'issues/01-a.md': open() + 'x'.repeat(3 * 2 ** 20), 'issues/02-b.md': open() },
      frontier: ['02'],
      findings: ['unreadable-file'],
    },
    {
      name: 'bad file: script front matter is never run',
      files: {
        'issues/01-a.md': `---js\n{ status: (process.stdout.write("ran"), "open") }\n---\n${question}`,
        'issues/02-b.md': open(),
      },
      tickets: { '02': { status: 'OPEN' } },
    },

    bytes('no final newline', (text) => text.trimEnd()),
    bytes('no-break spaces', (text) => text.replace(/(?<=[:#-]) /g, '\u00a0')),
    {
      name: 'a file of exactly 2 MiB is read',
      files: { 'issues/01-a.md': open().padEnd(2 * 2 ** 20, 'x') },
      frontier: ['01'],
      clean: true,
    },
    { name: 'an empty file is held', files: { 'issues/01-a.md': '' }, frontier: [], findings: ['unreadable-file'] },
    {
      name: 'a merge conflict holds the ticket and its dependents',
      files: {
        'issues/01-a.md': ticket('<<<<<<< HEAD\nStatus: resolved\n=======\nStatus: open\n>>>>>>> other'),
        'issues/02-b.md': open('01'),
      },
      frontier: [],
      lines: { 'unreadable-file': 3 },
    },
    {
      name: 'conflict markers in a fence are text',
      files: { 'issues/01-a.md': open() + '\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n```\n' },
      frontier: ['01'],
      clean: true,
    },
    {
      name: 'a merge conflict in the map',
      files: { 'map.md': map({ fog: '<<<<<<< HEAD\n- A\n=======\n- B\n>>>>>>> other' }) },
      findings: ['unreadable-file'],
    },
  ]);
});

describe('reading through symbolic links', () => {
  before(function () {
    // Making one there needs a privilege that most accounts lack.
    if (process.platform === 'win32') this.skip();
  });
  const refused = (name, linkTo) => ({
    name,
    files: { '../outside.md': done(), 'issues/01-a.md': { linkTo }, 'issues/02-b.md': open('01') },
    frontier: [],
    findings: ['unreadable-file'],
  });
  itReads([
    {
      name: 'a link within the effort is followed',
      files: { 'drafts/a.md': open(), 'issues/01-a.md': { linkTo: '../drafts/a.md' } },
      frontier: ['01'],
      clean: true,
    },
    refused('a link out of the effort is not', '../../outside.md'),
    refused('a link to nothing', 'gone.md'),
    refused('a link to itself', '01-a.md'),
    {
      name: 'a linked ticket folder is reported',
      files: { '../all/01-a.md': open(), issues: { linkTo: '../all' } },
      count: 0,
      findings: ['unreadable-file'],
    },
    {
      name: 'a folder that links to its parent does not loop',
      files: { 'issues/01-a.md': open(), 'issues/loop': { linkTo: '.' } },
      count: 1,
    },
  ]);
});
