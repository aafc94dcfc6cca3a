// The extension host's half of memory.mjs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { eventually } from '../support/eventually';
import { liveHeap } from './live-heap.cjs';
import { heapAroundSaves } from './saves.cjs';

const { map, saves, results } = JSON.parse(process.env.WAYFINDER_BENCH);

describe('the extension host’s memory', () => {
  it('is measured around many saves', async function () {
    this.timeout(0);
    const { rows, mapsFound } = await vscode.extensions.getExtension('wayfinder.wayfinder').activate();
    await mapsFound;
    // The editor's own extensions share this heap. Git's keeps a record of the changed files, and all are still starting.
    await vscode.workspace.getConfiguration().update('git.enabled', false, vscode.ConfigurationTarget.Global);
    await vscode.commands.executeCommand('wayfinder.maps.focus');
    await sleep(5000);
    const home = join(vscode.workspace.workspaceFolders[0].uri.fsPath, 'bench');
    await fs.promises.rename(map.folder, home);
    await eventually(() => assert.ok(rows.getChildren()[0]));

    const path = join(home, map.frontier[0]);
    const text = fs.readFileSync(path, 'utf8');
    const save = (title) =>
      new Promise((resolve) => {
        const listener = rows.onDidChangeTreeData(() => {
          if (rows.getChildren(rows.getChildren()[0])[0].label === `Next: ${title}`) resolve(listener.dispose());
        });
        fs.writeFileSync(path, text.replace(/^# .*/m, `# ${title}`));
      });
    fs.writeFileSync(results, JSON.stringify(await heapAroundSaves(saves, save, liveHeap)));
  });
});
