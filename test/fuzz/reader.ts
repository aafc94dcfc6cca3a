import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decodeText, encodeText } from '../../src/format/read/encoding';
import { withLineFeeds } from '../../src/markdown/editable-text';
import { fenced } from '../../src/markdown/inline';
import { map } from '../unit/reader/samples';
import { DIALECTS, filesIn, SUBJECT } from '../unit/writer/dialects';
import { meaningOf } from '../unit/writer/effort-on-disk';
import { read } from './in-memory';
import { cleanFiles, damage, oneOf, slips, soup } from './texts';

const MAP = map({ decisions: '- [Oven](issues/01-oven.md) — gas', fog: '- Staff', out: '- Cakes' });
const anyFiles = fc.oneof(
  fc.tuple(cleanFiles, slips).map(([files, chosen]) => ({ ...files, [SUBJECT]: damage(files[SUBJECT], chosen) })),
  fc.tuple(cleanFiles, soup(40)).map(([files, text]) => ({ ...files, [SUBJECT]: text })),
);
const anyMap = fc.oneof(
  slips.map((chosen) => damage(MAP, chosen)),
  soup(60),
);
const plainFiles = oneOf(...Object.keys(DIALECTS)).map((dialect) => filesIn(dialect));
const withoutPlaces = (ticket) => ({ ...meaningOf(ticket), question: '', problems: ticket.problems.length });

export const READER = {
  'any text reads, and what is reported is in the files': fc.property(anyFiles, anyMap, (files, mapText) => {
    const { effort, findings, subject, isFree } = read(files, mapText);
    assert.equal(effort.tickets.length, 3);
    for (const { handle, line = 1 } of findings) {
      assert.ok(line >= 1 && line <= withLineFeeds(files[handle] ?? mapText).split('\n').length);
    }
    for (const handle of subject.blockedBy) assert.ok(handle in files);
    if (subject.status === 'UNKNOWN' || subject.problems.some(({ holds }) => holds)) assert.ok(!isFree);
  }),

  'no answer or ending is invented': fc.property(anyFiles, (files) => {
    const { answer, status } = read(files).subject;
    const letters = files[SUBJECT].replace(/<!--[^]*?-->|[^a-z]/gi, '') + files[SUBJECT].replace(/[^a-z]/gi, '');
    if (answer) assert.match(letters, /answer|resol/i);
    if (status === 'RESOLVED') assert.match(letters, /answer|resol|closed/i);
    if (status === 'SUPERSEDED') assert.match(letters, /superseded/i);
  }),

  'line endings change nothing': fc.property(anyFiles, anyMap, oneOf('\r\n', '\r'), (files, mapText, ending) => {
    const saved = (text) => withLineFeeds(text).replaceAll('\n', ending);
    const other = Object.fromEntries(Object.entries(files).map(([handle, text]) => [handle, saved(text)]));
    assert.deepEqual(read(other, saved(mapText)).effort, read(files, mapText).effort);
  }),

  'bytes are written back as they were unless they are marked lossy, and text survives each encoding': fc.property(
    fc.uint8Array({ maxLength: 30 }),
    soup(12),
    oneOf(null, 'utf-8', 'utf-16le', 'utf-16be'),
    (bytes, written, mark) => {
      const read = decodeText(Buffer.from(bytes));
      assert.equal(encodeText(read.text, read.mark).equals(bytes), !read.isLossy);
      const text = `# é${written.replaceAll('\0', '')}`;
      assert.equal(decodeText(encodeText(text, mark)).text, text);
    },
  ),

  'an example in a fence says nothing about the ticket': fc.property(plainFiles, soup(20), (files, example) => {
    fc.pre(!example.includes('\r'));
    const text = files[SUBJECT].replace('Which café?', () => `Which café?\n\n${fenced(example)}`);
    assert.deepEqual(withoutPlaces(read({ ...files, [SUBJECT]: text }).subject), withoutPlaces(read(files).subject));
  }),

  'a merge conflict holds the ticket, wherever it is and however much of it is left': fc.property(
    plainFiles,
    fc.nat(),
    fc.nat(4),
    soup(6),
    oneOf('both', 'opening', 'closing'),
    (files, place, length, theirs, left) => {
      fc.pre(left !== 'closing' || !/```|~~~/.test(theirs));
      const lines = files[SUBJECT].split('\n');
      const at = place % lines.length;
      const conflict = [...lines.slice(at, at + length), '=======', theirs];
      if (left !== 'closing') conflict.unshift('<<<<<<< HEAD');
      if (left !== 'opening') conflict.push('>>>>>>> main');
      const { subject, isHeld } = read({ ...files, [SUBJECT]: lines.toSpliced(at, length, ...conflict).join('\n') });
      assert.ok(isHeld);
      assert.match(subject.problems[0].message, /merge conflict/);
    },
  ),
};
