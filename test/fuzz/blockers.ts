import assert from 'node:assert/strict';
import fc from 'fast-check';
import { done, open, ticket, yaml } from '../unit/reader/samples';
import { SUBJECT } from '../unit/writer/dialects';
import { read } from './in-memory';
import { joined, oneOf } from './texts';

const [OVEN, SITE] = ['issues/01-oven.md', 'issues/02-site.md'];
const beside = (text) => read({ [OVEN]: done('Pick an oven'), [SITE]: open('none', 'Pick a site'), [SUBJECT]: text });

/** The places where a list can stand. */
const PLACES = {
  field: (list) => open(list),
  bold: (list) => ticket(`**Status:** open\n**Blocked by:** ${list}`),
  shared: (list) => ticket(`Status: open · Blocked by: ${list}`),
  row: (list) => ticket(`| Status | open |\n| Blocked by | ${list.replaceAll('|', '\\|')} |`),
  quoted: (list) => yaml(`status: open\nblocked_by: ${JSON.stringify(list)}`),
  below: (list) => ticket('Status: open', `\nBlocked by: ${list}\n`),
  section: (list) => ticket('Status: open', `\n## Blocked by\n\n${list}\n`),
};
const anyPlace = oneOf(...Object.keys(PLACES));

const namesOf = (id, file, title) => [
  ...[id, id.slice(1), `#${id}`, `\`${id}\``, `**${id}**`, `"${id}"`, `Ticket ${id}`, `${id} ${title}`, title],
  ...[file, `./${file}`, `issues/${file}`, file.slice(0, -3), `[${title}](${file})`, `[[${file.slice(0, -3)}]]`],
];
const oven = oneOf(...namesOf('01', '01-oven.md', 'Pick an oven'));
const site = oneOf(...namesOf('02', '02-site.md', 'Pick a site'));
const stranger = oneOf('09', '#9', '09-gone.md', '[Gone](09-gone.md)', 'the permit', 'legal sign-off', '?');
const remarked = (name) =>
  fc
    .tuple(name, oneOf('', '', ' (done)', ' (a, b)', ' [soon]', ' ✅', '.', ' (see [notes](n.md))'))
    .map((p) => p.join(''));
const other = fc.oneof(remarked(oven), oneOf('~~04~~', '~~04~~ (dropped)', '<del>04</del>'));
const separator = oneOf(', ', ',', '; ', ' and ', ', and ', ' & ', ' + ', '、', '<br>');
/** At the start of a line, "01. " would number a bullet. */
const isNumbered = (list) => /^\d+[.)] /.test(list);
const listAround = (item) =>
  fc
    .tuple(
      fc.array(fc.tuple(other, separator), { maxLength: 2 }),
      item,
      fc.array(fc.tuple(separator, other), { maxLength: 2 }),
    )
    .map((parts) => parts.flat(2).join(''))
    .filter((list) => !isNumbered(list));

const PUNCTUATION = [...'()[]*_`"\'.,;&+/|#!?✅', ' ', ' ', ', ', ' and ', ' or ', ' then '];
const noise = joined(oneOf(...PUNCTUATION, '01', '02', 'rye', 'none', ' — ', ': ', '~~', '-', '](', '02-site.md'), 10);

export const BLOCKERS = {
  'a well-formed list gives exactly its tickets': fc.property(anyPlace, listAround(remarked(site)), (place, list) => {
    const { subject, isHeld } = beside(PLACES[place](list));
    assert.deepEqual(subject.blockedBy.toSorted(), /01|1|oven/.test(list) ? [OVEN, SITE] : [SITE]);
    assert.ok(!isHeld);
  }),

  'an item that names no ticket holds the ticket': fc.property(
    anyPlace,
    listAround(remarked(stranger)),
    (place, list) => {
      assert.ok(beside(PLACES[place](list)).isHeld);
    },
  ),

  'punctuation around the only blocker never frees the ticket': fc.property(
    anyPlace,
    joined(oneOf('', ...PUNCTUATION), 4),
    fc.oneof(site, stranger),
    joined(oneOf('', ...PUNCTUATION), 4),
    (place, before, name, after) => {
      // Empty brackets say "none", and what follows them is a remark.
      fc.pre(!/\[ *\]/.test(before));
      // These would make a heading, a fence or a bullet of the line.
      fc.pre(place !== 'section' || !(/^\s*(?:#|```)/.test(before) || isNumbered((before + name + after).trim())));
      assert.ok(!beside(PLACES[place](before + name + after)).isFree);
    },
  ),

  'no blocker is invented': fc.property(anyPlace, noise, (place, list) => {
    const { blockedBy } = beside(PLACES[place](list)).subject;
    for (const handle of blockedBy) assert.ok(list.includes(handle === OVEN ? '01' : handle === SITE ? '02' : '03'));
  }),
};
