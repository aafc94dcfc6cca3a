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
  ['src/app/a.ts', `import 'vscode';`, /may depend on vscode/],
  ['src/cli.ts', `import './vscode/tree';`, /may depend on vscode/],
  ['src/cli/a.ts', `export type { Uri } from 'vscode';`, /may depend on vscode/],
  ['webview/map/a.tsx', `export type Uri = import('vscode').Uri;`, /may depend on vscode/],
  ['src/model/a.ts', `import 'node:fs';`, /does no I\/O/],
  ['src/markdown/a.ts', `export * from 'fs/promises';`, /does no I\/O/],
  ['src/format/a.ts', `void import('node:child_process');`, /does no I\/O/],
  ['src/format/lazy.ts', `require('@octokit/rest');`, /does no I\/O/],
  ['src/model/a.ts', `void fetch('/');`, /does no I\/O/],
  ['src/model/a.ts', `import '../markdown/outline';`, /only from model\/\./],
  ['src/markdown/deep/a.ts', `import '../../model/ticket';`, /only from markdown\/\./],
  ['src/format/a.ts', `import '../system/lock';`, /only from format\/, model\/, markdown\/\./],
  ['src/app/a.ts', `import '../trackers/local/tracker';`, /only through their interface/],
  ['src/app/a.ts', `void import('../runners');`, /only through their interface/],
  ['src/dispatch/a.ts', `import '../runners/paseo/runner';`, /only through their interface/],
  ['src/dispatch/a.ts', `import '../trackers/github/tracker';`, /only through their interface/],
  ['src/cli/a.ts', `import '../trackers/local/layout';`, /the local tracker's own folders/],
  ['src/vscode/tree/a.ts', `import '../../trackers/github/address';`, /the github tracker's own folders/],
  ['src/vscode/a.ts', `void import('./github');`, /the github tracker's own folders/],
  ['src/vscode/local/a.ts', `import '../../trackers/github/address';`, /the github tracker's own folders/],
  ['src/trackers/github/a.ts', `import '../local/layout';`, /the local tracker's own folders/],
  ['src/model/a.ts', `export const isOurs = (name: string) => name === 'github';`, /names no tracker/],
  ['src/app/a.ts', `// On GitHub it only assigns.`, /names no tracker/],
  ['src/dispatch/a.ts', `export const isLocal = true;`, /names no tracker/],
  ['src/cli/a.ts', `void tracker.change(work);`, /only through execute/],
  ['src/mcp/a.ts', `void tracker.change(work);`, /only through execute/],
  ['src/vscode/a.ts', `void map.tracker.change(work);`, /only through execute/],
  ['src/vscode/a.ts', `export const isQuick = effort.backend === 'local';`, /only shown/],
  ['webview/ticket/a.tsx', `import '@vscode/webview-ui-toolkit/dist/toolkit';`, /archived upstream/],
  ['src/cli/a.ts', `export const load = (name: string) => import(name);`, /plain string/],
  ['src/cli/a.ts', `require('yaml');`, /require\(\)/],
];

const ALLOWED = [
  ['src/extension.ts', `import 'vscode'; import './vscode/tree'; import './trackers/local/tracker';`],
  ['src/vscode/deep/a.ts', `import 'vscode';`],
  ['src/format/a.ts', `import 'node:path'; import 'node:crypto'; import '../model/a'; import '../markdown/a';`],
  ['src/trackers/local/a.ts', `import 'node:fs'; import '../../app/tracker';`],
  ['src/cli.ts', `import './trackers/github/provider'; import './trackers/local/provider';`],
  ['src/vscode/github/a.ts', `import '../../trackers/github/address'; import './service';`],
  ['src/vscode/a.ts', `void configs.change(checkout, work);`],
  ['src/model/a.ts', `export const order = 'a'.localeCompare('b');`],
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

  it('has the check for exhaustive switches turned on', async () => {
    const eslint = new ESLint({ cwd: join(__dirname, '../..') });
    const { rules } = await eslint.calculateConfigForFile('src/model/a.ts');
    assert.equal(rules['@typescript-eslint/switch-exhaustiveness-check'][0], 2);
  });

  it('names the files of a cycle, through lazy and type imports too', async () => {
    const complaint = await lint({
      'src/cli/a.ts': `import './b';`,
      'src/cli/b.ts': `void import('./c');`,
      'src/cli/c/index.ts': `export type { A } from '../a';`,
    });
    assert.equal(complaint, 'Import cycle: src/cli/a.ts → src/cli/b.ts → src/cli/c/index.ts → src/cli/a.ts');
  });

  it('does not take two routes to one file for a cycle', async () => {
    const files = { 'src/a.ts': `import './b'; import './c';`, 'src/b.ts': `import './c';`, 'src/c.ts': '' };
    assert.equal(await lint(files), '');
  });
});
