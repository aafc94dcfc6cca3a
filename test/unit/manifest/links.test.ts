import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root } from '../../../scripts/lib/project.mjs';
import { makeScratchFolder, removeFolder, writeFileWithFolders } from '../../../scripts/lib/scratch.mjs';
import { anchorsIn, nodesIn } from './markdown';

/** GitHub minds the case of a name, even where this disk does not. */
function existsExactly(folder, path) {
  const names = path.split('/').filter(Boolean);
  const holds = (parent, name) => existsSync(parent) && readdirSync(parent).includes(name);
  return names.every((name, at) => holds(join(folder, ...names.slice(0, at)), name));
}

function brokenLinks(folder, page) {
  return nodesIn(join(folder, page), 'link', 'image', 'definition')
    .map(({ url }) => url)
    .filter((url) => !/^[a-z]+:/.test(url))
    .filter((url) => {
      const [path, anchor] = url.split('#').map(decodeURIComponent);
      const target = path ? posix.join(posix.dirname(page), path) : page;
      return !existsExactly(folder, target) || (anchor && !anchorsIn(join(folder, target)).includes(anchor));
    });
}

describe('relative links', () => {
  const pagesIn = (folder) => readdirSync(join(root, folder)).filter((name) => name.endsWith('.md'));
  for (const folder of ['.', 'docs', 'media/walkthrough']) {
    for (const page of pagesIn(folder).map((name) => posix.join(folder, name))) {
      it(`all resolve in ${page}`, () => assert.deepEqual(brokenLinks(root, page), []));
    }
  }

  it('are reported for a missing file, a name in the wrong case, and a missing heading', () => {
    const good = ['#top', 'b.md#the-assess---json-reply', 'b.md#twice-1', '../docs/b.md', 'https://example.com/#x'];
    const bad = ['#bottom', 'c.md', 'B.md', 'b.md#twice-2', '../../outside.md'];
    const folder = makeScratchFolder();
    try {
      const links = [...good, ...bad].map((url) => `[a link](${url})`).join(' ');
      writeFileWithFolders(join(folder, 'docs/a.md'), `# Top\n\n${links} \`[code](no.md)\` ![a picture](no.png)`);
      writeFileWithFolders(join(folder, 'docs/b.md'), '# The `assess --json` reply\n\n## Twice\n\n## Twice\n');
      assert.deepEqual(brokenLinks(folder, 'docs/a.md'), [...bad, 'no.png']);
    } finally {
      removeFolder(folder);
    }
  });
});
