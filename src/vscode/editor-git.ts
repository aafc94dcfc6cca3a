import * as vscode from 'vscode';

interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): { git: { path: string } };
}

/** The git that the editor's own Git extension found, then those of the user's `git.path`. */
export function editorGitPaths(): string[] {
  const setting = vscode.workspace.getConfiguration('git').inspect<unknown>('path');
  const chosen = [setting?.globalValue].flat().filter((path) => typeof path === 'string');
  const extension = vscode.extensions.getExtension<GitExtension | undefined>('vscode.git');
  // An editor that lets a workspace set `git.path` may have found that workspace's program.
  const git = extension?.isActive && setting?.workspaceValue === undefined ? extension.exports : undefined;
  return git?.enabled ? [git.getAPI(1).git.path, ...chosen] : chosen;
}
