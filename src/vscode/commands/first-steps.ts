import { cp, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { App } from '../app';

export async function getStarted({ context }: App): Promise<void> {
  const isShowing = () => vscode.window.tabGroups.activeTabGroup.activeTab?.label.includes('Wayfinder');
  // The editor only registers an extension's walkthrough once one is asked for, and until then shows its own.
  for (let attempt = 0; attempt < 4; attempt++) {
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#gettingStarted`);
    await sleep(500);
    if (isShowing()) return;
  }
}

/** Opens a scratch copy, so that trying it changes none of the user's files. */
export async function tryExample({ context }: App): Promise<void> {
  const folder = join(await mkdtemp(join(tmpdir(), 'wayfinder-example-')), 'field-notes');
  await cp(join(context.extensionPath, 'media', 'example'), folder, { recursive: true });
  const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(folder), { forceNewWindow });
}
