import assert from 'node:assert/strict';
import * as lists from '../../../src/format/write/list-edits';
import * as edits from '../../../src/format/write/map-edits';
import { STORAGE } from './dialects';
import { withEffort } from './effort-on-disk';

const HEAD = '# Café\n\n## Destination\n\nBread.\n';
const map = (...sections) => [HEAD, ...sections.map((section) => `${section}\n`)].join('\n');
const decisions = (body) => `## Decisions so far\n\n${body}`;
const fog = (body) => `## Not yet specified\n\n${body}`;
const notes = (body) => `## Notes\n\n${body}`;
const header = (line) => HEAD.replace('\n\n', `\n\n${line}\n\n`);
const add = (text) => lists.addEntries(text, 'decisions', ['New']);
const index = (text) =>
  lists.addEntries(text, 'decisions', [
    lists
      .ticketLinesFor(text)({ title: 'A [b]', handle: 'issues/02 b.md', answer: '## So\n\n**Rye**,\nsour.\n\nMore.' })
      .replace(/ <!--.*/, ''),
  ]);

const EDITS = {
  'adds a missing section in its place': [map(fog('- Hours')), add, map(decisions('- New'), fog('- Hours'))],
  'follows the list’s bullet, after a wrapped entry': [
    map(decisions('* A\n  more')),
    add,
    map(decisions('* A\n  more\n* New')),
  ],
  'continues a loose numbered list': [map(decisions('1. A\n\n2. B')), add, map(decisions('1. A\n\n2. B\n\n3. New'))],
  'replaces a placeholder': [map(decisions('_None yet._')), add, map(decisions('- New'))],
  'replaces a placeholder bullet': [map(decisions('- (none)')), add, map(decisions('- New'))],
  'keeps a comment': [map(decisions('<!-- one line each -->')), add, map(decisions('<!-- one line each -->\n\n- New'))],
  'keeps code': [map(decisions('```\nx\n```')), add, map(decisions('```\nx\n```\n\n- New'))],
  'stays out of a superseded group': [
    map(decisions('- A\n\n### Superseded\n\n- ~~B~~')),
    add,
    map(decisions('- A\n- New\n\n### Superseded\n\n- ~~B~~')),
  ],
  'indexes a ticket in one line, linked like the others': [
    map(decisions('- [A](./issues/01.md)')),
    index,
    map(decisions('- [A](./issues/01.md)\n- [A \\[b\\]](./issues/02%20b.md) — Rye, sour.')),
  ],
  'adds fog as a paragraph among paragraphs': [
    map(fog('Hours.')),
    (text) => lists.addEntries(text, 'fog', ['Staff.']),
    map(fog('Hours.\n\nStaff.')),
  ],
  'removes fog with its continuation': [
    map(fog('- A\n  more\n- B')),
    (text) => lists.removeFog(text, { text: 'A\n  more' }),
    map(fog('- B')),
  ],
  'does not let a lead-in become fog': [
    map(fog('To do.\n\n- A')),
    (text) => lists.removeEntries(text, 'fog', [{ text: 'A' }]),
    map(fog('To do.\n\n- None.')),
  ],
  'strikes an entry': [
    map(decisions('- A\n- B')),
    (text) => lists.strikeDecisions(text, [{ text: 'A', note: 'gone' }]),
    map(decisions('- ~~A~~ (gone)\n- B')),
  ],
  'strikes several entries, each with its own note': [
    map(decisions('- A\n- B\n- C')),
    (text) =>
      lists.strikeDecisions(text, [
        { text: 'A', note: 'gone' },
        { text: 'C', note: 'late' },
      ]),
    map(decisions('- ~~A~~ (gone)\n- B\n- ~~C~~ (late)')),
  ],
  'removes several entries, and leaves one bullet under a lead-in': [
    map(fog('To do.\n\n- A\n- B\n- C')),
    (text) => lists.removeEntries(text, 'fog', [{ text: 'C' }, { text: 'A' }, { text: 'B' }]),
    map(fog('To do.\n\n- None.')),
  ],
  'sets a section that stood twice': [
    map(notes('A'), notes('B'), fog('- C')),
    (text) => edits.setSection(text, 'notes', 'D'),
    map(notes('D'), fog('- C')),
  ],
  'appends above a closing rule': [
    map(notes('A\n\n---'), fog('- C')),
    (text) => edits.appendToSection(text, 'notes', 'B'),
    map(notes('A\n\nB\n\n---'), fog('- C')),
  ],
  'drops a section': [map(notes('A'), fog('- C')), (text) => edits.dropSection(text, 'notes'), map(fog('- C'))],
  'sets the status': [
    header('**Status:** active'),
    (text) => edits.setMapStatus(text, 'RECONCILE_REQUIRED'),
    header('**Status:** reconcile_required'),
  ],
  'leaves a status that is not the protocol’s': [
    header('Status: open'),
    (text) => edits.setMapStatus(text, 'RECONCILE_REQUIRED'),
    header('Status: open'),
  ],
  'dates the map as precisely as it was': [
    header('Updated: 2026-01-01'),
    (text) => edits.setUpdated(text, '2026-05-03T10:00:00Z'),
    header('Updated: 2026-05-03'),
  ],
  'names the acceptor': [
    map(notes('A')),
    (text) => edits.setAcceptor(text, 'ann'),
    map('## Authority and persistence\n\nProduct acceptor: ann', notes('A')),
  ],
  'adds a boundary': [
    HEAD,
    (text) => edits.appendToSection(text, 'destination', edits.formatBoundary('Scope', ['a', 'b'])),
    map('Scope:\n\n- a\n- b'),
  ],
};

describe('editing a map', () => {
  for (const [name, [before, edit, after]] of Object.entries(EDITS)) {
    it(`${name}, once, however the file is stored`, async () => {
      for (const storage of ['LF', 'CRLF', 'UTF-8 with a BOM', 'UTF-16LE']) {
        await withEffort({ 'map.md': STORAGE[storage](before) }, async ({ editMap, bytes }) => {
          await editMap(edit);
          await editMap(edit);
          assert.equal(bytes('map.md').toString('latin1'), Buffer.from(STORAGE[storage](after)).toString('latin1'));
        });
      }
    });
  }
});
