import assert from 'node:assert/strict';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundledFiles, noticesFor } from '../../../scripts/lib/notices.mjs';
import { makeScratchFolder, removeFolder, writeFileWithFolders } from '../../../scripts/lib/scratch.mjs';

describe('the third-party notices', () => {
  let project;
  beforeEach(() => (project = makeScratchFolder()));
  afterEach(() => removeFolder(project));

  function install(folder, manifest, files = {}) {
    const all = {
      'package.json': JSON.stringify({ version: '1.0.0', sideEffects: false, ...manifest }),
      'index.js': 'export const value = Math.random();',
      ...files,
    };
    for (const [name, text] of Object.entries(all)) {
      writeFileWithFolders(join(project, 'node_modules', folder, name), text);
    }
  }

  async function noticesOfBundle(contents) {
    const options = { absWorkingDir: project, bundle: true, write: false, metafile: true, logLevel: 'error' };
    const { metafile } = await build({ ...options, stdin: { contents, resolveDir: project } });
    return noticesFor(bundledFiles(metafile).map((file) => join(project, file)));
  }

  const headings = (notices) => notices.match(/^\S+ \d+\.\d+\.\d+ \(.*\)$/gm);

  it('names each package that reached the output, at any depth, and none that was shaken out', async () => {
    const uses = "import { value as inner } from 'inner'; export const value = inner + 1;";
    install('@scope/outer', { name: '@scope/outer', license: 'MIT' }, { LICENSE: 'Outer terms', 'index.js': uses });
    install('@scope/outer/node_modules/inner', { name: 'inner', license: 'ISC' }, { 'licence.md': 'Inner\r\nterms' });
    install('inner', { name: 'inner', version: '2.0.0', license: 'Apache-2.0' }, { LICENSE: 'Terms', NOTICE: 'Kept' });
    install('unused', { name: 'unused', license: 'GPL-3.0-only' });

    const notices = await noticesOfBundle(
      "export { value } from '@scope/outer'; export { value as other } from 'inner'; import 'unused';",
    );

    assert.deepEqual(headings(notices), ['@scope/outer 1.0.0 (MIT)', 'inner 1.0.0 (ISC)', 'inner 2.0.0 (Apache-2.0)']);
    assert.match(notices, /\(MIT\)\n\nOuter terms\n/);
    assert.match(notices, /\(ISC\)\n\nInner\nterms\n/);
    assert.match(notices, /\(Apache-2\.0\)\n\nTerms\n\nKept\n/);
  });

  it('gives the standard terms, under its author, for an MIT package that includes none', async () => {
    install('bare', { name: 'bare', license: 'MIT', author: { name: 'The bare authors' } });
    const notices = await noticesOfBundle("export * from 'bare';");
    assert.match(notices, /Copyright \(c\) The bare authors\n\nPermission is hereby granted, free of charge/);
    assert.doesNotMatch(notices, /Wayfinder contributors/);
  });

  for (const [what, manifest, files, reason] of [
    ['no licence', {}, { LICENSE: 'Terms' }, /odd 1\.0\.0 cannot be bundled: it declares no licence/],
    ['a licence that is not known', { license: 'GPL-3.0-only' }, { LICENSE: 'Terms' }, /licence is "GPL-3\.0-only"/],
    ['no text of its licence', { license: 'ISC', author: 'Its authors' }, {}, /does not include the text/],
    ['an empty text and no author', { license: 'MIT' }, { LICENSE: '\n' }, /does not include the text/],
  ]) {
    it(`refuses a package with ${what}`, async () => {
      install('odd', { name: 'odd', ...manifest }, files);
      await assert.rejects(noticesOfBundle("export * from 'odd';"), reason);
    });
  }
});
