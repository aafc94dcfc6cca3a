import assert from 'node:assert/strict';

const words = 'word '.repeat(18_000);

// Nothing here is timed. Remark needs many seconds, or all of the stack, for each of these.
const TANGLED = {
  'nested brackets': `${'['.repeat(1400)}${words}${']'.repeat(1400)}`,
  'nested images': `${'!['.repeat(1400)}a${'](b)'.repeat(1400)}`,
  'nested bullets': `${'- '.repeat(10_000)}a`,
  'nested quotations': `${'>'.repeat(2900)} a`,
  'nested emphasis': `${'*a '.repeat(300)}b${' a*'.repeat(300)}`,
  'open comments': 'a<!--'.repeat(15_000),
  'an address that trails off': `www.a${'.'.repeat(19_000)}b`,
  'a very wide table': `${'|a'.repeat(1000)}\n${'|-'.repeat(1000)}\n${'a\n'.repeat(1000)}`,
  'a very long list': '- a\n'.repeat(20_000),
};

describe('rendering Markdown', () => {
  let safeTree;
  before(async () => ({ safeTree } = await import('../../../src/markdown/safe-tree')));

  for (const [name, source] of Object.entries(TANGLED)) {
    it(`leaves ${name} as plain text`, () => assert.equal(safeTree(source), undefined));
  }

  it('renders a long answer with much code in it', () => {
    const part =
      '## Oven\n\n**Gas**, as [the quote](quote.md) says.\n\n- One\n  - Two\n\n| A | B |\n| - | - |\n| 1 | 2 |\n\n';
    const tags = safeTree(`${part.repeat(30)}\`\`\`\n${'a[0] = b[1] * c_d[2];\n'.repeat(1000)}\`\`\`\n`).children.map(
      ({ tagName }) => tagName,
    );
    assert.deepEqual([...new Set(tags.filter(Boolean))], ['h2', 'p', 'ul', 'table', 'pre']);
  });
});
