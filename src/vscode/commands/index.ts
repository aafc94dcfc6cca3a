import * as vscode from 'vscode';
import { InputError } from '../../model/errors';
import type { App } from '../app';
import { showFailure } from '../notices';
import { targetOfFile, type Target } from '../target';
import { watchOpenFiles } from './open-files';

type Command = (app: App, target: Target) => Promise<unknown>;

const maps = () => import('./maps');
const claims = () => import('./claims');
const tickets = () => import('./tickets');
const chart = () => import('../panels/chart-panel');
const reshape = () => import('./reshape');
const account = () => import('./github-account');
const github = () => import('./github-maps');
const dispatch = () => import('./dispatch');
const sessions = () => import('./sessions');
const workerFiles = () => import('./worker-files');
const agents = () => import('./agents');
const connect = () => import('./connect-agent');
const turns = () => import('./turns');
const picture = () => import('../panels/map-panel');
const firstSteps = () => import('./first-steps');
const revise = () => import('./revise');

/** Each command's code is loaded when it is first run. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  chart: async () => (await chart()).showChart,
  sketchRoute: () => Promise.resolve(async () => (await import('./sketch')).openSketch()),
  promoteSketch: async () => (await chart()).promoteSketch,
  advance: async () => (await claims()).advance,
  continueHere: async () => (await claims()).advance,
  releaseClaim: async () => (await claims()).release,
  openTicket: async () => (await tickets()).openTicket,
  editTicket: async () => (await tickets()).editTicket,
  addTicket: async () => (await reshape()).addTicket,
  addFog: async () => (await reshape()).addFog,
  graduateFog: async () => (await reshape()).graduateFog,
  setBoundaries: async () => (await reshape()).setBoundaries,
  setAcceptor: async () => (await reshape()).setAcceptor,
  supersedeMap: async () => (await reshape()).supersedeMap,
  ruleOut: async () => (await revise()).ruleOut,
  reopen: async () => (await revise()).reopen,
  supersede: async () => (await revise()).supersede,
  handOff: async () => (await import('./hand-off')).handOff,
  assess: async () => (await import('../panels/report-panel')).showReport,
  showMap: async () => (await picture()).showMap,
  copyMermaid: async () => (await picture()).copyMermaid,
  goToTicket: async () => (await import('./go-to-ticket')).goToTicket,
  getStarted: async () => (await firstSteps()).getStarted,
  tryExample: async () => (await firstSteps()).tryExample,
  reconcile: async () => (await maps()).reconcileMap,
  applyFix: async () => (await maps()).quickFix,
  openSource: async () => (await maps()).openSource,
  hideMap: async () => (await maps()).hideMap,
  unhideMap: async () => (await maps()).unhideMap,
  refresh: async () => (await maps()).refresh,
  signIn: async () => (await account()).signIn,
  setToken: async () => (await account()).setToken,
  setHost: async () => (await account()).setHost,
  revokeAccess: async () => (await account()).revokeAccess,
  openMapByUrl: async () => (await github()).openByUrl,
  openClosedMap: async () => (await github()).openClosed,
  removeMap: async () => (await github()).removeMap,
  chooseRepository: async () => (await github()).chooseRepository,
  addToMap: async () => (await github()).addToMap,
  makeBlockersNative: async () => (await github()).makeBlockersNative,
  toggleDispatch: async () => (await dispatch()).toggle,
  setUpDispatch: async () => (await dispatch()).setUpAgain,
  reconcileNow: async () => (await dispatch()).reconcileNow,
  openDispatchConfiguration: async () => (await dispatch()).openConfiguration,
  setPaseoPassword: async () => (await dispatch()).setPassword,
  checkPaseo: async () => (await dispatch()).checkConnection,
  useBuiltInInstructions: async () => (await dispatch()).useBuiltInInstructions,
  restoreLedger: async () => (await dispatch()).restore,
  mendDispatch: async () => (await dispatch()).mend,
  startSession: async () => (await sessions()).start,
  openSession: async () => (await sessions()).openSession,
  openWorktree: async () => (await sessions()).openWorktree,
  adoptSession: async () => (await sessions()).adopt,
  forgetBinding: async () => (await sessions()).forget,
  recoverBinding: async () => (await sessions()).recover,
  approveDispatch: async () => (await import('./approve')).approve,
  copyText: async () => (await sessions()).copyText,
  bringIntoCheckout: async () => (await workerFiles()).bringFiles,
  installCommand: async () => (await workerFiles()).installCommand,
  chartWithAgent: async () => (await agents()).chartWithAgent,
  workWithAgent: async () => (await agents()).workWithAgent,
  copyPrompt: async () => (await agents()).copyPrompt,
  connectAgent: async () => (await connect()).connectAgent,
  showLog: async () => (await turns()).showLog,
  stopTurn: async () => (await turns()).stopTurn,
  retryTurn: async () => (await turns()).retryTurn,
  cleanUpWorktrees: async () => (await turns()).cleanUp,
};

function isInRowMenu({ context }: App, name: string): boolean {
  const { contributes } = context.extension.packageJSON as {
    contributes: { menus: { 'view/item/context': { command: string }[] } };
  };
  return contributes.menus['view/item/context'].some(({ command }) => command === `wayfinder.${name}`);
}

export function registerCommands(app: App, mapsFound: Promise<void>): vscode.Disposable {
  const register = ([name, load]: [string, () => Promise<Command>]) =>
    vscode.commands.registerCommand(`wayfinder.${name}`, async (argument?: Target | vscode.Uri, ...rest: unknown[]) => {
      try {
        // A row's menu passes the row and the selection. The editor drops the row in a redraw, and
        // the command would then choose a ticket itself.
        if (!argument && rest.length > 0 && isInRowMenu(app, name))
          throw new InputError('The list changed as you clicked, so nothing was done. Try again.');
        await mapsFound;
        const target =
          argument instanceof vscode.Uri ? { ...targetOfFile(app.maps, argument), file: argument } : argument;
        await (
          await load()
        )(app, target ?? {});
      } catch (error) {
        showFailure(app, error);
      }
    });
  return vscode.Disposable.from(...Object.entries(COMMANDS).map(register), watchOpenFiles(app.maps));
}
