import assert from 'node:assert/strict';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { makeScratchFolder, removeFolder, writeFileWithFolders } from '../../scripts/lib/scratch.mjs';

/** What the project's own ESLint configuration says about the first of these files. */
async function lint(files) {
  const cwd = makeScratchFolder();
  try {
    for (const [path, text] of Object.entries({ ...files, 'package.json': '{}' })) {
      writeFileWithFolders(join(cwd, path), text);
    }
    const eslint = new ESLint({
      cwd,
      overrideConfigFile: join(__dirname, '../../eslint.config.mjs'),
      overrideConfig: typescript.configs.disableTypeChecked,
    });
    const [{ messages }] = await eslint.lintFiles(Object.keys(files)[0]);
    return messages.map(({ message }) => message).join('\n');
  } finally {
    removeFolder(cwd);
  }
}

const REFUSED = [
  ['src/workflow/a.ts', `import 'vscode';`, /may depend on vscode/],
  ['src/cli.ts', `import './vscode/tree';`, /may depend on vscode/],
  ['src/tools/a.ts', `export type { Uri } from 'vscode';`, /may depend on vscode/],
  ['webview/map/a.tsx', `export type Uri = import('vscode').Uri;`, /may depend on vscode/],
  ['src/model/a.ts', `import 'node:fs';`, /does no I\/O/],
  ['src/markdown/a.ts', `export * from 'fs/promises';`, /does no I\/O/],
  ['src/format/a.ts', `void import('node:child_process');`, /does no I\/O/],
  ['src/format/lazy.ts', `require('@octokit/rest');`, /does no I\/O/],
  ['src/model/a.ts', `void fetch('/');`, /does no I\/O/],
  ['src/model/a.ts', `import '../markdown/outline';`, /only from model\/\./],
  ['src/markdown/deep/a.ts', `import '../../model/ticket';`, /only from markdown\/\./],
  ['src/format/a.ts', `import '../system/lock';`, /only from format\/, model\/, markdown\/\./],
  ['src/workflow/a.ts', `import '../trackers/local/tracker';`, /only through their interface/],
  ['src/workflow/a.ts', `void import('../runners');`, /only through their interface/],
  ['src/dispatch/a.ts', `import '../runners/paseo/runner';`, /only through their interface/],
  ['src/dispatch/a.ts', `import '../trackers/github/tracker';`, /only through their interface/],
  ['webview/ticket/a.tsx', `import '@vscode/webview-ui-toolkit/dist/toolkit';`, /archived upstream/],
  ['src/tools/a.ts', `export const load = (name: string) => import(name);`, /plain string/],
  ['src/tools/a.ts', `require('yaml');`, /require\(\)/],
];

const ALLOWED = [
  ['src/extension.ts', `import 'vscode'; import './vscode/tree'; import './trackers/local/tracker';`],
  ['src/vscode/deep/a.ts', `import 'vscode';`],
  ['src/format/a.ts', `import 'node:path'; import 'node:crypto'; import '../model/a'; import '../markdown/a';`],
  ['src/trackers/local/a.ts', `import 'node:fs'; import '../../workflow/tracker';`],
  ['src/markdown/lazy.ts', `require('remark');`],
  ['webview/shared/controls.tsx', `import '@vscode/webview-ui-toolkit';`],
];

describe('layer rules', () => {
  for (const [file, text, complaint] of REFUSED) {
    it(`refuses ${file}: ${text}`, async () => assert.match(await lint({ [file]: text }), complaint));
  }

  for (const [file, text] of ALLOWED) {
    it(`allows ${file}: ${text}`, async () => assert.equal(await lint({ [file]: text }), ''));
  }

  it('names the files of a cycle, through lazy and type imports too', async () => {
    const complaint = await lint({
      'src/tools/a.ts': `import './b';`,
      'src/tools/b.ts': `void import('./c');`,
      'src/tools/c/index.ts': `export type { A } from '../a';`,
    });
    assert.equal(complaint, 'Import cycle: src/tools/a.ts → src/tools/b.ts → src/tools/c/index.ts → src/tools/a.ts');
  });

  it('does not take two routes to one file for a cycle', async () => {
    const files = { 'src/a.ts': `import './b'; import './c';`, 'src/b.ts': `import './c';`, 'src/c.ts': '' };
    assert.equal(await lint(files), '');
  });
});
