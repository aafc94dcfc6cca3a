import assert from 'node:assert/strict';
import fc from 'fast-check';
import { addEntries, removeFog, ticketLinesFor } from '../../src/format/write/list-edits';
import { setSection } from '../../src/format/write/map-edits';
import { protect, tidy } from '../../src/format/write/protect';
import { EditableText } from '../../src/markdown/editable-text';
import { escapeInline } from '../../src/markdown/inline';
import { map } from '../unit/reader/samples';
import { filesIn } from '../unit/writer/dialects';
import { read } from './in-memory';
import { oneOf, userText } from './texts';

const FILES = filesIn('plain');
const list = oneOf(
  '',
  '_(none yet)_',
  '- None.',
  '<!-- later -->',
  '- Staff',
  '1. Staff\n\n2. Hours',
  'Staff',
  'So far:\n\n* Staff',
);
const anyMap = fc
  .tuple(fc.record({ decisions: list, fog: list, out: list }), oneOf('\n', '\r\n'))
  .map(([lists, ending]) => map(lists).replaceAll('\n', ending));

function meaningOf({ raw }) {
  const { title, destination, notes, fog, outOfScope, indexed, problems } = read(FILES, raw).effort;
  const texts = (entries) => entries.map(({ text }) => text);
  return { title, destination, notes, fog: texts(fog), outOfScope: texts(outOfScope), indexed: [...indexed], problems };
}

const onAnyMap = (check) =>
  fc.property(anyMap, userText, (raw, written) => {
    const text = new EditableText(raw);
    check(text, meaningOf(text), tidy(written));
  });

export const MAP_EDITS = {
  'fog is added and removed, and nothing else': onAnyMap((text, before, written) => {
    const entry = escapeInline(`${written} rye`);
    addEntries(text, 'fog', [entry]);
    assert.deepEqual(meaningOf(text), { ...before, fog: [...before.fog, entry] });
    removeFog(text, { text: entry });
    assert.deepEqual(meaningOf(text), before);
  }),

  'entries added in one edit stand as they would after an edit each': fc.property(
    anyMap,
    oneOf('fog', 'decisions'),
    fc.array(fc.oneof(oneOf('rye'), userText), { minLength: 3, maxLength: 6 }),
    (raw, name, texts) => {
      const entries = texts.map((written) => escapeInline(`A ${tidy(written)}`));
      const [together, apart] = [new EditableText(raw), new EditableText(raw)];
      addEntries(together, name, entries);
      for (const entry of entries) addEntries(apart, name, [entry]);
      assert.equal(together.raw, apart.raw);
    },
  ),

  'a ticket is indexed under any title and answer': onAnyMap((text, before, written) => {
    addEntries(text, 'decisions', [
      ticketLinesFor(text)({ title: written, handle: 'issues/02-site.md', answer: written }),
    ]);
    assert.deepEqual(meaningOf(text), { ...before, indexed: ['issues/02-site.md'] });
  }),

  'any notes read back': onAnyMap((text, before, written) => {
    setSection(text, 'notes', protect(`${written} rye`));
    assert.deepEqual(meaningOf(text), { ...before, notes: `${written} rye` });
  }),
};
