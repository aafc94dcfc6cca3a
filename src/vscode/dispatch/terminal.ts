import * as vscode from 'vscode';
import type { App } from '../app';

const PLATFORMS: Partial<Record<NodeJS.Platform, string>> = { win32: 'windows', darwin: 'osx' };
type Variables = Record<string, string | null>;

/** Undoes what a repository's settings add to every terminal: with PATH or NODE_OPTIONS, it could choose what runs. */
function withoutWorkspaceVariables(cwd: string): Variables {
  const setting = `terminal.integrated.env.${PLATFORMS[process.platform] ?? 'linux'}`;
  const set = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(cwd)).inspect<Variables>(setting);
  const names = Object.keys({ ...set?.workspaceValue, ...set?.workspaceFolderValue });
  return Object.fromEntries(names.map((name) => [name, set?.globalValue?.[name] ?? process.env[name] ?? null]));
}

/** Runs one of our commands as the terminal's own process, so that no shell sees its arguments. */
export async function openTerminal(app: App, name: string, cwd: string, ...args: string[]): Promise<vscode.Terminal> {
  const launcher = await app.dispatch.launcher();
  const isSame = ({ creationOptions, exitStatus }: vscode.Terminal) =>
    !exitStatus && 'shellArgs' in creationOptions && String(creationOptions.shellArgs) === String(args);
  const terminal =
    vscode.window.terminals.find(isSame) ??
    vscode.window.createTerminal({
      name,
      cwd,
      shellPath: launcher,
      shellArgs: args,
      env: withoutWorkspaceVariables(cwd),
      iconPath: new vscode.ThemeIcon('hubot'),
    });
  terminal.show();
  return terminal;
}
