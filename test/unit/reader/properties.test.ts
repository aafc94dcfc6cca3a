import assert from 'node:assert/strict';
import fc from 'fast-check';
import { outline } from '../../../src/markdown/outline';
import { assessFiles } from './helper';
import { done, open } from './samples';

const SEED = 7;
const joined = (pieces, separator, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(separator));

const FRAGMENTS = [
  '\n',
  '\n',
  '\n\n',
  '\r',
  ' ',
  '---\n',
  '# ',
  '## ',
  '- ',
  '```',
  '<!--',
  '-->',
  '[',
  ']',
  '(',
  ')',
  '](',
  '{',
  '}',
  '"',
  '~~',
  '**',
  '|',
  ':',
  ',',
  '—',
  '%',
  '\\',
  '../',
  '\ud800',
  '\ue000',
  '01',
  '02',
  '01-a.md',
  'none',
  'Status: ',
  'superseded by ',
  'Blocked by: ',
  'blocks: ',
  'Claim: ',
  'Answer',
  'Destination',
  'Decisions so far',
  'Out of scope',
];
const LINES = [
  '',
  '',
  'text',
  '  text',
  '    code',
  '# One',
  '## Two ##',
  '   ### Three',
  '    # deep',
  '#none',
  '##',
  '===',
  '---',
  '***',
  '```',
  '````',
  '~~~',
  '``` a`b',
  '  ```',
  '- item',
  '- # item',
  '1. item',
  '2. item',
  '  ## inner',
  '> quote',
  '> # quote',
  '<!--',
  '-->',
  '<!-- note -->',
];

describe('reader properties', () => {
  it('never throws, whatever a ticket’s bytes', async () => {
    const content = fc.oneof(fc.uint8Array({ maxLength: 200 }), joined(FRAGMENTS, '', 40));
    const property = fc.asyncProperty(
      fc.array(content, { minLength: 8, maxLength: 8 }),
      joined(FRAGMENTS, '', 60),
      async (contents, mapText) => {
        const files = Object.fromEntries(contents.map((bytes, at) => [`issues/0${at + 1}-a.md`, bytes]));
        const { effort } = await assessFiles({ ...files, 'map.md': mapText });
        assert.equal(effort.tickets.length, contents.length);
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: 150 });
  });

  it('never frees a ticket whose list names an open one, however the items are dressed', async () => {
    const item = (id, file, title) =>
      fc
        .tuple(
          fc.constantFrom(id, `#${Number(id)}`, `\`${id}\``, file, `[${title}](${file})`, `Ticket ${id}`),
          fc.constantFrom('', ' (done)', ' — needs 3 quotes', ` ${title}`, ': soon', ' ✅'),
        )
        .map((parts) => parts.join(''));
    const list = fc.tuple(
      item('01', '01-a.md', 'Oven'),
      fc.constantFrom(', ', '; ', ' and ', ',\n  '),
      item('02', '02-b.md', 'Site'),
    );
    const property = fc.asyncProperty(list, async (parts) => {
      const { route } = await assessFiles({
        'issues/01-a.md': done('Oven'),
        'issues/02-b.md': open('none', 'Site'),
        'issues/03-c.md': open(parts.join('')),
      });
      assert.deepEqual(
        route.frontier.map(({ id }) => id),
        ['02'],
      );
    });
    await fc.assert(property, { seed: SEED, numRuns: 150 });
  });

  it('finds the top-level headings that remark finds', async () => {
    const { remark } = await import('remark');
    const parser = remark();
    const property = fc.property(joined(LINES, '\n', 10), (body) => {
      // Remark departs from CommonMark here: it lets indented code stop a list that starts at 2.
      fc.pre(!/^ {4}.*\n+2\. /m.test(body));
      // An opening rule would be front matter, which plain remark does not know.
      const text = `Start\n\n${body}\n`;
      const theirs = parser.parse(text).children.filter(({ type }) => type === 'heading');
      const { headings, lines } = outline(text);
      assert.deepEqual(
        headings.map(({ level, last }) => [level, lines[last].number]),
        theirs.map(({ depth, position }) => [depth, position.end.line]),
      );
    });
    fc.assert(property, { seed: SEED, numRuns: 2000 });
  });
});
