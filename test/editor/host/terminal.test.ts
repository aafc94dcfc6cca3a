import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { leaveBrief } from '../../../src/runners/builtin/attended';
import { requireProgram } from '../../../src/system/programs';
import { openTerminal } from '../../../src/vscode/dispatch/terminal';
import { editorGitPaths } from '../../../src/vscode/editor-git';
import { eventually } from '../../support/eventually';

describe('what the editor gives an agent', () => {
  const cwd = join(vscode.workspace.workspaceFolders[0].uri.fsPath, '..');

  it('is a real terminal, which stays open after an error until a key is pressed', async () => {
    const { app } = await vscode.extensions.getExtension('wayfinder.wayfinder').activate();
    const [script, seen] = [join(cwd, 'agent.cjs'), join(cwd, 'seen.json')];
    const streams = 'JSON.stringify([0, 1, 2].map(require("tty").isatty))';
    writeFileSync(script, `require('fs').writeFileSync(process.argv[2], ${streams}); process.exit(3);`);
    const settings = {
      kind: 'builtin',
      agent: 'custom',
      command: [requireProgram('node'), script, seen],
      permissions: 'agent',
      models: {},
    };
    const brief = await leaveBrief(app.dispatch.stateFolder, { settings, cwd, prompt: 'Knead.' });
    const terminal = await openTerminal(app, 'Agent', cwd, 'agent', brief);
    try {
      await eventually(() => assert.equal(readFileSync(seen, 'utf8'), '[true,true,true]'));
      await sleep(2000);
      assert.equal(terminal.exitStatus, undefined);
      // A key that comes before the question is not an answer to it.
      await eventually(() => {
        if (!terminal.exitStatus) terminal.sendText('x', false);
        assert.ok(terminal.exitStatus);
      });
    } finally {
      terminal.dispose();
    }
  });

  it('is the git that its Git extension found', async () => {
    const git = await vscode.extensions.getExtension('vscode.git').activate();
    await eventually(() => assert.deepEqual(editorGitPaths(), [git.getAPI(1).git.path]));
  });
});
