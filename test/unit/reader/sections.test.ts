import assert from 'node:assert/strict';
import { Route } from '../../../src/model/route';
import { SUBJECT } from '../writer/dialects';
import { CLAIM_TEXT, withEffort } from '../writer/effort-on-disk';
import { assessFiles, itReads } from './helper';
import { beside, open, ticket } from './samples';

const reads = (name, text, expected) => ({ name, files: beside(text), tickets: { '04': expected } });

describe('fields below the header', () => {
  itReads([
    reads('are no part of the question', `## Question\n\nWhich?\n\nStatus: claimed\nClaim: ${CLAIM_TEXT}\n\nWhy?\n`, {
      question: 'Which?\n\nWhy?',
      status: 'CLAIMED',
    }),
    reads('are no answer', '## Question\n\nWhich?\n\n## Answer\n\nType: grilling\nBlocked by: 02\n', {
      answer: '',
      status: 'OPEN',
      blockedBy: ['02'],
    }),
    reads('are no part of the answer', '## Answer\n\nRye.\n\nStatus: resolved\nBlocked by:\n- 01\n', {
      answer: 'Rye.',
    }),
    reads('stay when they do not count', 'Status: open\n\n## Question\n\nStatus: done\n', { question: 'Status: done' }),
    reads('stay when they are a sentence', '## Question\n\nDepends on 02, but which?\n', {
      question: 'Depends on 02, but which?',
    }),
  ]);
});

describe('third-level sections', () => {
  const opening = '# Hours\n\nType: grilling\n\n### Question\n\nWhich?\n\n';
  const expected = { question: 'Which?', answer: 'Early.', status: 'RESOLVED' };
  itReads([
    reads('count before a second-level one', `${opening}### Answer\n\nEarly.\n\n## Comments\n\nHi\n`, expected),
    reads('count around the blockers', `${opening}## Blocked by\n\n- 01\n\n### Answer\n\nEarly.\n`, expected),
    reads('do not count inside another', `${opening}## Comments\n\n### Answer\n\nEarly.\n`, { status: 'OPEN' }),
  ]);
});

describe('a Status section', () => {
  const status = (text, expected) =>
    reads(`"${text}"`, ticket('Type: task', `\n## Status\n\n${text}\n`), {
      status: expected,
      held: expected === 'UNKNOWN',
    });
  itReads([
    status('marinating', 'UNKNOWN'),
    status('Status: marinating', 'UNKNOWN'),
    status('Status: resolved', 'RESOLVED'),
    status('Blocked until the council meets', 'BLOCKED'),
    status('Done with the first half', 'OPEN'),
    reads('yields to the header', ticket('Status: open', '\n## Status\n\nmarinating\n'), { status: 'OPEN' }),
  ]);
});

describe('a blocker added in brackets', () => {
  const names = (blockedBy) => (text) => reads(`"${text}"`, open(text), { blockedBy, held: false });
  itReads([
    ...['01 (and 02)', '01 (+02)', '01 (and maybe #2)', '01 (also [Site](02-site.md))'].map(names(['01', '02'])),
    ...['01 (and 02, 03)', '01 (and 02), 03'].map(names(['01', '02', '03'])),
    ...['01 (and 3 quotes)', '01 (and its size)'].map(names(['01'])),
    reads('must exist', open('01 (and 09)'), { held: true }),
  ]);
});

describe('editing blockers that Needs declares', () => {
  for (const [before, after] of [
    ['Needs: 02', 'Needs: none'],
    ['Needs: 02, a login', 'Needs: a login'],
    ['Needs: a login', 'Needs: a login'],
  ]) {
    it(`leaves "${after}" of "${before}"`, () =>
      withEffort({ 'issues/02-site.md': open(), [SUBJECT]: `Status: open\n${before}\n` }, async ({ change, text }) => {
        await change('03', { kind: 'blockers', blockers: [] });
        assert.equal(text(SUBJECT), `Status: open\n${after}\n`);
      }));
  }
});

describe('a chain of superseded tickets', () => {
  it('is walked once, however many tickets wait on it', async () => {
    const { effort } = await assessFiles({ 'issues/01-oven.md': open() });
    const [model] = effort.tickets;
    const count = 300;
    let steps = 0;
    const chain = Array.from({ length: count }, (_, at) => ({
      ...model,
      handle: `old-${at}`,
      status: 'SUPERSEDED' as const,
      get successor() {
        steps++;
        return at + 1 < count ? `old-${at + 1}` : model.handle;
      },
    }));
    const waiting = chain.map(({ handle }) => ({ ...model, handle: `after-${handle}`, blockedBy: [handle] }));
    const route = new Route({ ...effort, tickets: [model, ...chain, ...waiting] });
    for (const dependent of waiting) assert.deepEqual(route.blockersOf(dependent), [model]);
    assert.ok(steps < count * 10, `${steps} steps`);
  });
});
