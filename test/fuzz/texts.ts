import fc from 'fast-check';
import { tidy } from '../../src/format/write/protect';
import { DIALECTS, filesIn } from '../unit/writer/dialects';

export const oneOf = (...choices) => fc.constantFrom(...choices);
export const joined = (piece, maxLength, separator = '') =>
  fc.array(piece, { minLength: 1, maxLength, size: 'max' }).map((pieces) => pieces.join(separator));

const MARKUP = [
  ...'[](){}<>"\'*_`~|:：,;.#%&=+?!\\/—–- \t\u00a0\u2028\ufeff\ue000é麦',
  ...'\n|\n|\n|\n\n|\n\n|\r\n|\r|\n# |\n## |\n### |\n- |\n  - |\n1. |\n> |\n    |\n---\n|\n===\n|\n+++\n'.split('|'),
  ...'```|\n```\n|\n~~~\n|<!--|-->|\n<!-- verbatim -->\n|](|~~|**|<br>|<del>|</del>|../|: | · |🥖|&#x9ea6;|$&'.split(
    '|',
  ),
];
const WORDS = [
  ...'Status: |Type: |Blocked by: |blocks: |Claim: |Assignee: |Labels: |ID: |Resolution: |Needs: |Scope: '.split('|'),
  ...'Question|Answer|Blocked by|Status|Rationale|Ruled out|Proposed resolution|Earlier answer'.split('|'),
  ...'Destination|Decisions so far|Not yet specified|Out of scope|Chart plan|Scope'.split('|'),
  ...'open|resolved|claimed|superseded by |task|AFK|none|TBD|rye|__proto__|constructor'.split('|'),
  ...'01|02|03|01-oven.md|[Oven](issues/01-oven.md)|2026-05-03T10:00:00Z|<<<<<<< a|>>>>>>> b'.split('|'),
];

const anyPiece = fc.oneof(
  { weight: 10, arbitrary: oneOf(...MARKUP) },
  { weight: 8, arbitrary: oneOf(...WORDS) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }) },
);
export const soup = (maxLength) => joined(anyPiece, maxLength);

/** What a person or an agent might hand in. */
export const userText = soup(10).filter((text) => tidy(text) !== '');

/** Three tickets in one dialect. The subject is open, and waits on a resolved one. */
export const cleanFiles = fc
  .tuple(oneOf(...Object.keys(DIALECTS)), oneOf('LF', 'CRLF', 'mixed endings', 'no final newline', 'an unclosed fence'))
  .map(([dialect, storage]) => filesIn(dialect, storage));

/** A few cuts and insertions, to apply with `damage`. */
export const slips = fc.array(fc.tuple(fc.nat(), fc.nat(6), soup(3)), { minLength: 1, maxLength: 4 });

export function damage(text, chosen) {
  return chosen.reduce((rest, [place, cut, added]) => {
    const at = place % (rest.length + 1);
    return rest.slice(0, at) + added + rest.slice(at + cut);
  }, text);
}
