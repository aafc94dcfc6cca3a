import * as vscode from 'vscode';
import { InputError } from '../../model/errors';
import type { App, OnMap } from '../app';
import { showFailure } from '../notices';
import { chooseChangeableMap, chooseMap, targetOfFile, type Target } from '../target';
import { watchOpenFiles } from './open-files';

type Command = (app: App, target: Target) => Promise<unknown>;

function onMap(run: (about: OnMap) => unknown, choose = chooseMap): Command {
  return async (app, target) => run({ app, map: await choose(app.maps, target), target });
}

const onChangeableMap = (run: (about: OnMap) => unknown) => onMap(run, chooseChangeableMap);

const maps = () => import('./maps');
const claims = () => import('./claims');
const tickets = () => import('./tickets');
const chart = () => import('../panels/chart-panel');
const reshape = () => import('./reshape');
const dispatch = () => import('./dispatch');
const sessions = () => import('./sessions');
const workerFiles = () => import('./worker-files');
const agents = () => import('./agents');
const talk = () => import('./talk');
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
  advance: async () => onMap((await claims()).advance),
  continueHere: async () => onMap((await claims()).advance),
  releaseClaim: async () => onMap((await claims()).releaseClaim),
  openTicket: async () => onMap((await tickets()).openTicket),
  editTicket: async () => onMap((await tickets()).editTicket),
  addTicket: async () => onChangeableMap((await reshape()).askAddTicket),
  addFog: async () => onChangeableMap((await reshape()).askAddFog),
  graduateFog: async () => onChangeableMap((await reshape()).askGraduateFog),
  dropFog: async () => onChangeableMap((await reshape()).askDropFog),
  editMap: async () => onChangeableMap((await reshape()).askEditMap),
  setBoundaries: async () => onChangeableMap((await reshape()).askBoundaries),
  setAcceptor: async () => onChangeableMap((await reshape()).askAcceptor),
  supersedeMap: async () => onMap((await reshape()).askSupersedeMap),
  ruleOut: async () => onChangeableMap((await revise()).askRuleOut),
  reopen: async () => onChangeableMap((await revise()).askReopen),
  supersede: async () => onChangeableMap((await revise()).askSupersede),
  stillHolds: async () => onChangeableMap((await revise()).askStillHolds),
  finish: async () => onMap((await import('../panels/finish-panel')).showFinish),
  handOff: async () => onChangeableMap((await import('./hand-off')).handOffMap),
  assess: async () => onMap((await import('../panels/report-panel')).showReport),
  showMap: async () => onMap((await picture()).showMap),
  showBrief: async () => onMap((await import('../panels/brief-panel')).showBrief),
  showTrace: async () => onMap((await import('../panels/trace-panel')).showTrace),
  copyMermaid: async () => onMap((await picture()).copyMermaid),
  goToTicket: async () => (await import('./go-to-ticket')).goToTicket,
  getStarted: async () => (await firstSteps()).getStarted,
  tryExample: async () => (await firstSteps()).tryExample,
  reconcile: async () => onMap((await maps()).reconcileMap),
  previewReconcile: async () => onMap((await maps()).previewReconcileMap),
  applyFix: async () => onMap((await maps()).quickFix),
  openSource: async () => (await maps()).openSource,
  hideMap: async () => (await maps()).hideMap,
  unhideMap: async () => (await maps()).unhideMap,
  refresh: async () => (await maps()).refresh,
  makeBlockersNative: async () => onChangeableMap((await import('./loose-blockers')).makeBlockersNative),
  toggleDispatch: async () => (await dispatch()).toggle,
  setUpDispatch: async () => (await dispatch()).setUpAgain,
  reconcileNow: async () => (await dispatch()).reconcileNow,
  openDispatchConfiguration: async () => (await dispatch()).openConfiguration,
  setPaseoPassword: async () => (await dispatch()).setPassword,
  checkPaseo: async () => (await dispatch()).checkConnection,
  useBuiltInInstructions: async () => (await dispatch()).useBuiltInInstructions,
  restoreLedger: async () => (await dispatch()).restore,
  mendDispatch: async () => (await dispatch()).offerRemedies,
  startSession: async () => (await sessions()).start,
  openSession: async () => (await sessions()).openSession,
  openWorktree: async () => (await sessions()).openWorktree,
  adoptSession: async () => (await sessions()).adopt,
  forgetBinding: async () => (await sessions()).forget,
  recoverBinding: async () => (await import('./recover')).recover,
  approveDispatch: async () => (await import('./approve')).approve,
  copyText: async () => (await sessions()).copyText,
  bringIntoCheckout: async () => (await workerFiles()).bringFiles,
  installCommand: async () => (await workerFiles()).installCommand,
  chartWithAgent: async () => (await talk()).chartWithAgent,
  talkItThrough: async () => onChangeableMap((await talk()).talkItThrough),
  writeSpec: async () => onChangeableMap((await import('./write-spec')).drafting('spec')),
  cutIntoTickets: async () => onChangeableMap((await import('./write-spec')).drafting('tickets')),
  answerNext: async () => (await talk()).answerNext,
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
        // A row's menu passes the row and the selection. If the row left the list while the menu was open
        // there is none, and the command would then choose a ticket itself.
        if (!argument && rest.length > 0 && isInRowMenu(app, name))
          throw new InputError('That row is no longer in the list, so nothing was done.');
        await mapsFound;
        const target =
          argument instanceof vscode.Uri ? { ...targetOfFile(app.maps, argument), file: argument } : argument;
        const run = await load();
        await run(app, target ?? {});
      } catch (error) {
        showFailure(app, error);
      }
    });
  const ofTrackers = app.trackers
    .flatMap(({ commands = {} }) => Object.entries(commands))
    .map(([name, run]) => register([name, () => Promise.resolve((_, target) => run(target))]));
  return vscode.Disposable.from(...Object.entries(COMMANDS).map(register), ...ofTrackers, watchOpenFiles(app.maps));
}
