import * as vscode from 'vscode';
import type { App } from '../app';

/** Runs one of our commands as the terminal's own process, so that no shell sees its arguments. */
export async function openTerminal(app: App, name: string, cwd: string, ...args: string[]): Promise<vscode.Terminal> {
  const launcher = await (await app.dispatch.service()).dispatcher.launcher();
  const isSame = ({ creationOptions, exitStatus }: vscode.Terminal) =>
    !exitStatus && 'shellArgs' in creationOptions && String(creationOptions.shellArgs) === String(args);
  const terminal =
    vscode.window.terminals.find(isSame) ??
    vscode.window.createTerminal({
      name,
      cwd,
      shellPath: launcher,
      shellArgs: args,
      iconPath: new vscode.ThemeIcon('hubot'),
    });
  terminal.show();
  return terminal;
}
