import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readPlainTicket } from '../../../src/format/plain-ticket';
import { readTicketText } from '../../../src/format/ticket-reader';

/** Mostly the first, which is plain, so that a ticket is often one step away from plain. */
const usually = (plain, odd) =>
  fc.oneof({ weight: 7, arbitrary: fc.constantFrom(...plain) }, { weight: 1, arbitrary: fc.constantFrom(...odd) });
const linesOf = (line, minLength, maxLength) =>
  fc.array(line, { minLength, maxLength }).map((lines) => lines.map((text) => `${text}\n`).join(''));

const title = usually(
  ['Oven', 'Which *oven*?', 'Status: open', '03 — Flue'],
  ['A <!-- wayfinder:task --> b', 'Oven #', ''],
);
const fields = linesOf(
  usually(
    ['Type: task', 'type: grilling', 'Type: odd', 'Mode: AFK', 'Claim: none', 'Claim: Ann'].concat(
      ['open', 'RESOLVED', 'claimed', 'blocked', 'superseded', 'whatever'].map((status) => `Status: ${status}`),
    ),
    ['Status: open (blocked by 02)', 'Blocks: 02', 'Blocked by: 07', 'ID: T9', 'Answer: gas', ''],
  ),
  0,
  3,
);
const prose = linesOf(
  usually(
    ['Gas or electric?', 'It costs *half*, see [it](a.md).  ', 'Rye --- spelt ---', 'A `fence', 'Été\u00a0', ''],
    [
      'Blocked by 02',
      'depends on 03',
      'Status: open',
      '---',
      '===',
      '```',
      '<<<<<<< a',
      '- Blocked by 02',
      'TBD',
      'none',
      '  x',
      'a | b',
      '## Reason',
    ],
  ),
  1,
  3,
);
const ids = usually(['01', 'T-2, T-10', '3, 3', 'none', ''], ['01 and 02', '?', '#1']);
const tickets = fc
  .record({
    title,
    above: fields,
    below: fields,
    id: usually(['', 'ID: T-4\n'], ['ID: a b\n', 'ID: 4\n']),
    ids: fc.option(ids),
    question: prose,
    answer: fc.option(prose, { freq: 2 }),
    heading: usually(['Answer', 'Resolution'], ['Notes']),
    inFrontMatter: fc.boolean(),
  })
  .map(({ title, above, below, id, ids, question, answer, heading, inFrontMatter }) => {
    const header = inFrontMatter
      ? `---\n${above}${ids === null ? '' : `blocked_by: [${ids}]\n`}${below}---\n\n# ${title}\n`
      : `# ${title}\n\n${id}${above}${ids === null ? '' : `Blocked by: ${ids}\n`}${below}`;
    return `${header}\n## Question\n\n${question}${answer === null ? '' : `\n## ${heading}\n\n${answer}`}`;
  });

describe('the short cut for plain tickets', () => {
  it('reads a ticket exactly as the full reader does, or not at all', () => {
    let taken = 0;
    const agrees = (text) => {
      const read = readPlainTicket(text);
      if (read) assert.deepEqual(read, readTicketText(text));
      if (read) taken++;
    };
    fc.assert(fc.property(tickets, agrees), { seed: 11, numRuns: 10_000 });
    assert.ok(taken > 1000, `Only ${taken} took the short cut.`);
  });
});
