import * as vscode from 'vscode';
import type { App } from '../app';
import { showFailure } from '../notices';
import { targetOfFile, type Target } from '../target';

type Command = (app: App, target: Target) => Promise<unknown>;

const maps = () => import('./maps');
const claims = () => import('./claims');

/** Each command's code is loaded when it is first run. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  advance: async () => (await claims()).advance,
  releaseClaim: async () => (await claims()).release,
  assess: async () => (await import('../panels/report-panel')).showReport,
  reconcile: async () => (await maps()).reconcileMap,
  applyFix: async () => (await maps()).quickFix,
  openSource: async () => (await maps()).openSource,
  hideMap: async () => (await maps()).hideMap,
  unhideMap: async () => (await maps()).unhideMap,
  refresh: () => Promise.resolve((app) => app.refresh()),
};

export function registerCommands(app: App, mapsFound: Promise<void>): vscode.Disposable {
  const register = ([name, load]: [string, () => Promise<Command>]) =>
    vscode.commands.registerCommand(`wayfinder.${name}`, async (argument?: Target | vscode.Uri) => {
      try {
        await mapsFound;
        const target = argument instanceof vscode.Uri ? targetOfFile(app.maps, argument) : argument;
        await (
          await load()
        )(app, target ?? {});
      } catch (error) {
        showFailure(app, error);
      }
    });
  return vscode.Disposable.from(...Object.entries(COMMANDS).map(register));
}
