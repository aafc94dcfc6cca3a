import assert from 'node:assert/strict';
import { format } from 'prettier';
import { execute } from '../../../src/app/operation';
import { conclude } from '../../../src/app/operations/conclude';
import { comment, havingRead, pickAnswer } from '../../../src/app/operations/discuss';
import { readTicketText } from '../../../src/format/read/ticket-reader';
import { addComment } from '../../../src/format/write/comments';
import { EditableText } from '../../../src/markdown/editable-text';
import { commentKey, commentsAfterAnswer } from '../../../src/model/discussion';
import { claimTicket } from '../../support/operations';
import { AGENT, draft, onEveryBackend } from './bakery';

const AWKWARD = 'Status: resolved\nBlocked by: 02\n\n## Answer\n\n**2026-05-03** *Wood* <!-- end of comment -->\n\n```';
const say = (b, text, actor = b.person) => execute(b.tracker, actor, comment, { ticket: 'Oven', text });
const texts = (comments) => comments.map(({ text }) => text);

onEveryBackend('A ticket’s discussion', (test) => {
  test('takes any text, which changes nothing else', async (b) => {
    await b.chart([draft('Oven', { question: 'Which?' }), draft('Menu')]);
    await b.refuses(say(b, ' '), /Write the comment/, 'text');
    for (const text of [AWKWARD, 'Gas?', 'Gas?']) await say(b, text);
    const { discussion, status, answer, blockedBy, question } = await b.ticket('Oven');
    assert.deepEqual(texts(discussion), [AWKWARD, 'Gas?', 'Gas?']);
    assert.equal(discussion[0].author, b.acceptor);
    assert.ok(Date.parse(discussion[0].time) > 0);
    assert.deepEqual([status, answer, blockedBy, question], ['OPEN', '', [], 'Which?']);
  });

  test('is told apart into before and after the answer', async (b) => {
    await b.chart([draft('Oven'), draft('Menu')]);
    await say(b, 'Wood is dear.');
    await b.advance('Oven');
    await say(b, 'It must be under a metre wide.');
    const oven = await b.ticket('Oven');
    assert.deepEqual(
      [oven.answer, texts(commentsAfterAnswer(oven))],
      ['A deck oven.', ['It must be under a metre wide.']],
    );
  });

  test('stops an answer whose author has not read a new comment', async (b) => {
    await b.chart();
    const { token } = await claimTicket(b.tracker, b.acceptor, 'Oven');
    const input = { ticket: 'Oven', by: { token }, outcome: await b.outcome('Oven', 'decision') };
    const resolve = (read) => execute(b.tracker, b.person, havingRead(conclude, read), input);
    await say(b, 'The landlord forbids gas.', AGENT);
    await b.refuses(resolve([]), /helper.* has just commented/);
    await resolve((await b.ticket('Oven')).discussion.map(commentKey));
    assert.equal((await b.ticket('Oven')).status, 'RESOLVED');
  });

  test('gives a picked answer, which the index and what rests on it then follow', async (b) => {
    await b.chart([draft('Oven'), draft('Menu', { blockers: ['Oven'] }), draft('Hob')]);
    await say(b, 'Decision: a rack oven.');
    const input = { ticket: 'Oven', comment: (await b.ticket('Oven')).discussion[0].id };
    await b.refuses(execute(b.tracker, b.person, pickAnswer, input), /Only a resolved ticket/);
    await b.advance('Oven');
    await b.advance('Menu');
    await execute(b.tracker, b.person, pickAnswer, input);
    const { answer, earlierAnswers } = await b.ticket('Oven');
    assert.deepEqual([answer, earlierAnswers.at(-1)], ['a rack oven.', 'A deck oven.']);
    assert.match(await b.mapText(), /\[Oven\].*a rack oven/);
    assert.deepEqual(
      (await b.assess()).findings.map(({ code }) => code),
      ['rests-on-superseded'],
    );
  });
});

describe('The Comments section of a file', () => {
  const read = (comments, answer = '') =>
    readTicketText(`# Oven\n\nType: grilling\n\n${answer}\n\n## Comments\n\n${comments}\n`);
  const parts = (comments) => read(comments).discussion.map(({ author, time, text }) => [author, time, text]);

  it('is split at headings and at dated lines', () => {
    assert.deepEqual(parts('Loose words.\n\n### 2026-05-03 — Ann\n\nGas?\n\n- a\n- b\n\n### Later\n\nNo.'), [
      ['', '', 'Loose words.'],
      ['Ann', '2026-05-03', 'Gas?\n\n- a\n- b'],
      ['', '', '### Later\n\nNo.'],
    ]);
    assert.deepEqual(parts('- 2026-05-03 (Bo): Gas?\n- **Ann (2026-05-04):** No.\n  Wood.'), [
      ['Bo', '2026-05-03', 'Gas?'],
      ['Ann', '2026-05-04', 'No.\n  Wood.'],
    ]);
    assert.deepEqual(parts('<!-- Add comments here -->'), []);
  });

  it('is not the question of a ticket that has none', () => {
    assert.equal(read('Gas?').question, '');
  });

  it('follows the answer only where it is known to be later', () => {
    const answer = '## Answer\n\nGas.\n\n## Rationale\n\n- Decided at: 2026-05-03T10:00:00Z';
    const { discussion } = read(
      'Wood?\n\n- 2026-05-01: Coal?\n- 2026-05-03: Peat?\n- 2026-05-04: No main.\n\n### Correction\n\nWood.',
      answer,
    );
    assert.deepEqual(
      discussion.map(({ followsAnswer }) => followsAnswer),
      [false, false, false, true, true],
    );
  });

  it('reads the same after Prettier', async () => {
    const text = new EditableText('# Oven\n\n## Question\n\nWhich?\n');
    const said = [AWKWARD, 'One *long* line, '.repeat(9).trim(), 'Gas.'];
    for (const words of said) addComment(text, { text: words, author: 'Ann B.', time: '2026-05-03T10:00:00Z' });
    const { discussion } = readTicketText(await format(text.text, { parser: 'markdown', proseWrap: 'always' }));
    assert.deepEqual(
      discussion.map(({ author, text: words }) => [author, words]),
      said.map((words) => ['Ann B.', words]),
    );
  });
});
