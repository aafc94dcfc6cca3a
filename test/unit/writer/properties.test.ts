import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decodeText } from '../../../src/format/read/encoding';
import { protect, tidy } from '../../../src/format/write/protect';
import { Blocked } from '../../../src/model/errors';
import { oneLine } from '../../../src/model/words';
import { DIALECTS, filesIn, STORAGE, SUBJECT } from './dialects';
import { CLAIM, meaningOf, withEffort } from './effort-on-disk';

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 60) };
const PIECES = [
  '## Question',
  '### Answer',
  '# Title',
  'Status: open',
  'Blocked by: 02',
  ' · Type: task',
  '```',
  '~~~',
  '<!--',
  '-->',
  '<!-- verbatim -->',
  '---',
  '===',
  '> ',
  '- ',
  '    ',
  '\n',
  '\n',
  '\n\n',
  '\r\n',
  '|',
  '\\',
  '*',
  '_',
  '`',
  '"',
  "'",
  '#',
  ': ',
  '[a](b)',
  'none',
  'TBD',
  'rye',
  ' ',
  '麦',
  '🥖',
  'é',
  '&#x9ea6;',
  '\0',
  '<<<<<<< a',
  '>>>>>>> b',
];
const anyText = fc
  .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...PIECES) }, fc.string({ unit: 'binary', maxLength: 3 })), {
    minLength: 1,
    maxLength: 8,
  })
  .map((pieces) => pieces.join(''))
  .filter((text) => tidy(text) !== '');
const anyDialect = fc.constantFrom(...Object.keys(DIALECTS));
const anyStorage = fc.constantFrom(...Object.keys(STORAGE));

const forAnyEffort = (check) => () =>
  fc.assert(
    fc.asyncProperty(anyDialect, anyStorage, anyText, (dialect, storage, text) =>
      withEffort(filesIn(dialect, storage), (effort) => check(effort, text)),
    ),
    RUNS,
  );

const resolve = { kind: 'status', status: 'RESOLVED' };

/** For some text: the changes that write it, and all that they alter. */
const WRITES = {
  answer: (text) => [
    [{ kind: 'answer', answer: text, rationale: 'So.', constraints: '' }, resolve],
    { answer: tidy(text), details: 'So.', status: 'RESOLVED' },
  ],
  rationale: (text) => [
    [{ kind: 'answer', answer: 'Rye.', rationale: protect(text), constraints: '' }, resolve],
    { answer: 'Rye.', details: tidy(text), status: 'RESOLVED' },
  ],
  reason: (text) => [[{ kind: 'reason', status: 'BLOCKED', reason: text }], { reason: tidy(text) }],
  proposal: (text) => [[{ kind: 'propose', proposal: protect(text) }], { proposal: tidy(text) }],
  question: (text) => [[{ kind: 'question', question: text }], { question: tidy(text) }],
  title: (text) => [[{ kind: 'title', title: text }], { title: oneLine(tidy(text)) }],
};

/** The lines of `before`, with their endings, that `after` no longer has in the same order. */
function linesLost(before, after) {
  const lines = (bytes) => decodeText(bytes).text.split(/(?<=\n)/);
  const kept = lines(after);
  let from = 0;
  return lines(before).filter((line) => {
    const at = kept.findIndex(
      (other, index) => index >= from && (line.endsWith('\n') ? other === line : other.trimEnd() === line),
    );
    if (at >= 0) from = at + 1;
    return at < 0;
  });
}

/** The only line that each write may replace. */
const SPANS = { answer: /status|estado/i, rationale: /status|estado/i, question: /Which café/, title: /Menu/ };

describe('in any dialect and encoding', () => {
  for (const [name, write] of Object.entries(WRITES)) {
    it(
      `any ${name} reads back, changes only its span, and is written once`,
      forAnyEffort(async ({ ticket, change, bytes }, text) => {
        const [changes, alters] = write(text);
        const [meaning, before] = [meaningOf(await ticket('03')), bytes(SUBJECT)];
        await change('03', ...changes);
        const after = bytes(SUBJECT);
        assert.deepEqual(meaningOf(await ticket('03')), { ...meaning, ...alters });
        assert.deepEqual(
          linesLost(before, after).filter((line) => !SPANS[name]?.test(line)),
          [],
        );
        await change('03', ...changes);
        assert.deepEqual(bytes(SUBJECT), after);
      }),
    );
  }

  it(
    'any owner reads back or is refused, and leaves no trace',
    forAnyEffort(async ({ ticket, claim, change, bytes }, text) => {
      const [meaning, before] = [meaningOf(await ticket('03')), decodeText(bytes(SUBJECT)).text];
      const mine = { ...CLAIM, owner: oneLine(text) };
      const refusal = await claim('03', mine).then(
        () => undefined,
        (error) => error,
      );
      if (refusal) assert.ok(refusal instanceof Blocked, refusal);
      else assert.deepEqual(meaningOf(await ticket('03')), { ...meaning, status: 'CLAIMED', claim: mine });
      await change('03', { kind: 'release' });
      assert.equal(decodeText(bytes(SUBJECT)).text, before);
    }),
  );

  it(
    'a new ticket has any title and question',
    forAnyEffort(async ({ create }, text) => {
      const { id, title, question, status, type, blockedBy } = await create({ title: text, question: text });
      assert.deepEqual(
        [id, title, question, status, type, blockedBy],
        ['04', oneLine(tidy(text)), tidy(text), 'OPEN', 'EVIDENCE', []],
      );
    }),
  );
});
