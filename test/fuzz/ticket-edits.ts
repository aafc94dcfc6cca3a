import assert from 'node:assert/strict';
import fc from 'fast-check';
import { protect, tidy } from '../../src/format/write/protect';
import { oneLine } from '../../src/model/words';
import { SUBJECT } from '../unit/writer/dialects';
import { CLAIM, meaningOf } from '../unit/writer/effort-on-disk';
import { edit, read } from './in-memory';
import { cleanFiles, oneOf, userText } from './texts';

const status = (word) => ({ kind: 'status', status: word });
const reopened = { answer: '', details: '', reason: '', status: 'OPEN' };

/** For some text: a step's changes, all that they alter, and whether the text must stay in the file for good. */
const STEPS = {
  // One that started with an id would be read without it.
  title: (text) => [[{ kind: 'title', title: `A${text}` }], { title: oneLine(tidy(`A${text}`)) }],
  question: (text) => [[{ kind: 'question', question: text }], { question: tidy(text) }],
  propose: (text) => [[{ kind: 'propose', proposal: protect(text) }], { proposal: tidy(text) }, true],
  reject: (text) => [[{ kind: 'settle-proposal', rejection: protect(text) }], { proposal: '' }],
  resolve: (text) => [
    [
      { kind: 'archive' },
      { kind: 'answer', answer: text, rationale: protect(text), constraints: '' },
      status('RESOLVED'),
    ],
    { ...reopened, answer: tidy(text), details: tidy(text), status: 'RESOLVED' },
    true,
  ],
  block: (text) => [
    [{ kind: 'archive' }, { kind: 'reason', status: 'BLOCKED', reason: text }, status('BLOCKED')],
    { ...reopened, reason: tidy(text), status: 'BLOCKED' },
    true,
  ],
  reopen: () => [[{ kind: 'archive' }, status('OPEN')], reopened],
  retype: () => [[{ kind: 'type', type: 'PREREQUISITE', mode: 'AFK' }], { type: 'PREREQUISITE', mode: 'AFK' }],
  wait: (_, [oven, site]) => [
    [{ kind: 'blockers', blockers: [oven, site] }],
    { blockedBy: [oven.handle, site.handle] },
  ],
};
const steps = fc.array(fc.tuple(oneOf(...Object.keys(STEPS)), userText), { minLength: 1, maxLength: 4 });

const STYLES = {
  plain: (fields) => `# Menu\n\n${fields.map(([key, value]) => `${key}: ${value}`.trim()).join('\n')}\n`,
  bold: (fields) => `# Menu\n\n${fields.map(([key, value]) => `- **${key}:** ${value}`.trim()).join('\n')}\n`,
  shared: (fields) => `# Menu\n\n${fields.map(([key, value]) => `${key}: ${value}`.trim()).join(' · ')}\n`,
  table: (fields) =>
    `# Menu\n\n| Field | Value |\n|---|---|\n${fields.map((field) => `| ${field.join(' | ')} |\n`).join('')}`,
  yaml: (fields) => `---\n${fields.map(([key, value]) => `${key.toLowerCase()}: ${value}`.trim()).join('\n')}\n---\n`,
};
const optional = (key, ...values) => oneOf([], ...values.map((value) => [[key, value]]));
const openHeader = fc
  .tuple(
    oneOf([['Type', 'task']]),
    optional('Status', 'open', 'Open', 'OPEN', 'pending', 'needs-triage', '🟢 open', 'open (urgent)', ''),
    optional('Assignee', '', 'none', '—', '(unclaimed)'),
    optional('Claim', '', 'none', '—', 'unclaimed'),
  )
  .map((fields) => fields.flat());

export const TICKET_EDITS = {
  'each change reads back, alters nothing else and loses no history': fc.property(
    cleanFiles,
    steps,
    (start, chosen) => {
      let files = start;
      const expected = meaningOf(read(files).subject);
      const history = [];
      for (const [name, text] of chosen) {
        const [changes, alters, stays] = STEPS[name](text, read(files).effort.tickets);
        files = edit(files, (editor) => changes.forEach((change) => editor.apply(change)));
        assert.deepEqual(meaningOf(read(files).subject), Object.assign(expected, alters));
        if (stays) history.push(...tidy(text).split('\n'));
        for (const line of history) assert.ok(files[SUBJECT].includes(line), `Lost: ${line}`);
      }
    },
  ),

  'a claim reads back, and its release restores the bytes': fc.property(
    oneOf(...Object.keys(STYLES)),
    fc.array(openHeader, { minLength: 3, maxLength: 3 }),
    (style, headers) => {
      const handles = [SUBJECT, 'issues/01-oven.md', 'issues/02-site.md'];
      const files = Object.fromEntries(
        handles.map((handle, at) => [handle, `${STYLES[style](headers[at])}\n## Question\n\nWhich?\n`]),
      );
      const claimed = edit(files, (editor) => editor.header.claim(CLAIM));
      assert.deepEqual(meaningOf(read(claimed).subject), {
        ...meaningOf(read(files).subject),
        status: 'CLAIMED',
        claim: CLAIM,
      });
      assert.equal(edit(claimed, (editor) => editor.header.release())[SUBJECT], files[SUBJECT]);
    },
  ),
};
