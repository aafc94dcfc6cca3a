import * as vscode from 'vscode';

export function foldersOnDisk(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}

export function workspaceRoots(): string[] {
  return foldersOnDisk().map(({ uri }) => uri.fsPath);
}

/** Sets the `wayfinder.*` keys that the manifest's `when` clauses read. */
export function setContext(keys: Record<string, boolean | string[]>): void {
  for (const [key, value] of Object.entries(keys))
    void vscode.commands.executeCommand('setContext', `wayfinder.${key}`, value);
}
