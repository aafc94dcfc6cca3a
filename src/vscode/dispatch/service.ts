import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { noteClosing } from '../../dispatch/actions';
import { CLOSING } from '../../dispatch/binding';
import { isAtRest } from '../../dispatch/board';
import type { Config } from '../../dispatch/config';
import { dispatchFindings } from '../../dispatch/findings';
import { DispatchLoop, type TickResult } from '../../dispatch/loop';
import { messageOf } from '../../model/errors';
import type { Finding } from '../../model/problem';
import { coalesce } from '../../system/coalesce';
import { isInside, launcherPath } from '../../system/paths';
import { isSamePath, spellingOf } from '../../system/same-path';
import { checkoutOf } from '../../trackers/local/checkout';
import { createDispatcher } from '../../wiring/dispatcher';
import type { GitHubMaps } from '../github/github-maps';
import type { GitHubService } from '../github/service';
import type { Maps, OpenMap } from '../maps';
import { workspaceRoots } from '../workspace';
import { guardWrite } from '../write-guard';
import { failuresOf, type DispatchState, type Station } from './state';

export interface Surroundings {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  maps: Maps;
  github: GitHubService;
  githubMaps: GitHubMaps;
}

export const passwordKey = (url: string) => `paseo password ${url}`;

/** The real path of the git checkout that a map belongs to, which is what a configuration is kept under. */
export function checkoutOfMap(map: Pick<OpenMap, 'tracker'>): string {
  return checkoutOf(spellingOf(map.tracker.roots.at(-1) ?? '.'));
}

/** A configuration that was written by hand may spell the checkout another way. */
export function isIn({ checkout }: Pick<Config, 'checkout'>, map: OpenMap): boolean {
  return isSamePath(checkout, checkoutOfMap(map));
}

export function isInScope(config: Config, map: OpenMap): boolean {
  const { scope } = config;
  if (scope.kind === 'local') return isSamePath(scope.map, map.location);
  const issue = map.assessment?.effort.issue;
  return issue !== undefined && isIn(config, map) && (scope.map ?? issue.number) === issue.number;
}

/** Runs the dispatcher for each of this window's checkouts where it is on. */
export class DispatchService implements vscode.Disposable {
  readonly dispatcher;
  readonly build: string;
  /** Reads the configurations and the ledger again, and starts or stops loops to match. */
  readonly sync = coalesce(() => this.follow());
  private readonly loops = new Map<string, { loop: DispatchLoop; config: string; polling?: vscode.Disposable }>();
  private readonly results = new Map<string, TickResult>();
  private readonly subscription: vscode.Disposable;
  private state: DispatchState = { stations: [], bindings: [] };
  private isDisposed = false;

  constructor(
    private readonly around: Surroundings,
    private readonly show: (state: DispatchState) => void,
  ) {
    const { context, github, maps, log } = around;
    const stateFolder = context.globalStorageUri.fsPath;
    this.build = join(context.extensionPath, 'dist');
    this.dispatcher = createDispatcher({
      stateFolder,
      build: this.build,
      accessFor: (host, checkout) => github.accessFor(host, checkout, { ask: false }),
      paseoPassword: async (url) => context.secrets.get(passwordKey(url)),
      guard: guardWrite,
    });
    this.subscription = maps.onDidChange((map) => {
      const station = this.state.stations.find(({ config }) => config?.enabled && isInScope(config, map));
      if (station && map.assessment)
        this.loops.get(station.checkout)?.loop.noticeMap(map.location, map.assessment.effort);
      else this.noteClosings(map);
    });
    // After an update of the extension or the editor, the launcher must point at the new one.
    if (existsSync(launcherPath(stateFolder))) {
      this.dispatcher.launcher().catch((error: unknown) => {
        log.warn(`The wayfinder command was not updated: ${messageOf(error)}`);
      });
    }
  }

  /** Resolves once every checkout where dispatch is on has been reconciled. */
  async tickNow(): Promise<void> {
    await this.sync();
    await Promise.all([...this.loops.values()].map(({ loop }) => loop.tick()));
  }

  findingsFor({ location, assessment }: OpenMap): Finding[] {
    const approved = this.state.stations.flatMap(({ config }) => config?.approved ?? []);
    return assessment ? dispatchFindings(location, assessment.effort, this.state.bindings, approved) : [];
  }

  dispose(): void {
    this.isDisposed = true;
    this.subscription.dispose();
    for (const checkout of [...this.loops.keys()]) this.stop(checkout);
  }

  private async follow(): Promise<void> {
    const { configs, ledger } = this.dispatcher;
    const state: DispatchState = { stations: [], bindings: [] };
    try {
      const checkouts = (await configs.checkouts()).filter(isInWindow);
      for (const checkout of checkouts) state.stations.push(await this.stationOf(checkout));
      state.bindings =
        checkouts.length === 0
          ? []
          : (await ledger.bindings()).filter(
              (binding) => checkouts.includes(binding.checkout) || this.isShown(binding.map),
            );
    } catch (error) {
      state.failure = error;
    }
    if (this.isDisposed) return;
    const running = state.stations.filter(({ config }) => config?.enabled && vscode.workspace.isTrusted);
    for (const checkout of [...this.loops.keys()])
      if (!running.some((station) => station.checkout === checkout)) this.stop(checkout);
    for (const { config } of running) if (config) this.run(config);
    const logged = failuresOf(this.state).map(messageOf);
    for (const failure of failuresOf(state).map(messageOf))
      if (!logged.includes(failure)) this.around.log.warn(`Dispatch has stopped: ${failure}`);
    this.show((this.state = state));
  }

  /** While dispatch is off no tick sees a ticket close, and its reopening would go untold. */
  private noteClosings({ location, assessment, error }: OpenMap): void {
    if (!assessment || error !== undefined || !vscode.workspace.isTrusted) return;
    const { route } = assessment;
    for (const binding of this.state.bindings) {
      const isOpen = binding.map === location && binding.phase === 'active' && binding.revision !== CLOSING;
      const ticket = isOpen ? route.ticket(binding.handle) : undefined;
      if (!ticket || !isAtRest({ route, ticket })) continue;
      noteClosing(this.dispatcher, binding).catch((failure: unknown) => {
        this.around.log.warn(messageOf(failure));
      });
    }
  }

  private isShown(map: string): boolean {
    return this.around.maps.get(map) !== undefined;
  }

  private async stationOf(checkout: string): Promise<Station> {
    try {
      const config = await this.dispatcher.configs.get(checkout);
      return { checkout, config, result: config?.enabled ? this.results.get(checkout) : undefined };
    } catch (error) {
      return { checkout, result: { error } };
    }
  }

  /** Any change to a configuration, such as an approval, is a reason to tick. */
  private run(config: Config): void {
    const { checkout } = config;
    const present = this.loops.get(checkout);
    if (present?.config === JSON.stringify(config)) return;
    const loop =
      present?.loop ?? new DispatchLoop(this.dispatcher, checkout, (result) => this.noteResult(checkout, result));
    present?.polling?.dispose();
    const polling = config.scope.kind === 'github' ? this.around.githubMaps.keepPolling() : undefined;
    this.loops.set(checkout, { loop, config: JSON.stringify(config), polling });
    void loop.tick();
  }

  private async noteResult(checkout: string, result: TickResult): Promise<void> {
    const { log, maps } = this.around;
    this.results.set(checkout, result);
    const started = 'report' in result ? result.report.started : [];
    for (const handle of started) log.info(`Started a session for ${handle}.`);
    // A local map shows the claims by itself.
    for (const map of maps.all)
      if (map.assessment?.effort.issue && started.some((handle) => map.assessment?.route.ticket(handle)))
        void map.refresh();
    await this.sync();
  }

  private stop(checkout: string): void {
    const { loop, polling } = this.loops.get(checkout) ?? {};
    loop?.stop();
    polling?.dispose();
    this.loops.delete(checkout);
    this.results.delete(checkout);
  }
}

function isInWindow(checkout: string): boolean {
  const roots = workspaceRoots().map(spellingOf);
  return roots.some((root) => isInside(root, spellingOf(checkout)) || isSamePath(checkoutOf(root), checkout));
}
