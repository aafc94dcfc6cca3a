import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { noteClosing } from '../../dispatch/actions';
import { CLOSING, type Binding } from '../../dispatch/binding';
import { isAtRest } from '../../dispatch/source';
import type { Config, Scope } from '../../dispatch/config';
import { dispatchFindings } from '../../dispatch/findings';
import { DispatchLoop, type TickResult } from '../../dispatch/loop';
import { messageOf } from '../../model/errors';
import type { Finding } from '../../model/problem';
import { coalesce } from '../../system/coalesce';
import { isInside, launcherPath } from '../../system/paths';
import { isSamePath, spellingOf } from '../../system/same-path';
import { checkoutOf } from '../../system/checkout';
import { runnerOpener } from '../../runners/open-runner';
import { createDispatcher, providerFor } from '../../dispatch/create-dispatcher';
import { inert } from '../inert';
import type { Maps, OpenMap } from '../maps';
import { keepPolling, type EditorSource, type EditorTracker } from '../trackers';
import { workspaceRoots } from '../workspace';
import { followAgentCommand } from './agent-command';
import { emptyState, failuresOf, needsLoop, reportOf, type DispatchState, type Setup } from './state';
import { bindingsInTurn, readTurnAges } from './turn-ages';

const TURN_AGES_MS = 20_000;

export interface DispatchParts {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  maps: Maps;
  trackers: readonly EditorTracker[];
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

/** Runs the dispatcher for each of this window's checkouts where it is on, or has something to follow. */
export class DispatchService implements vscode.Disposable {
  readonly dispatcher;
  readonly build: string;
  /** Reads the configurations and the ledger again, and starts or stops loops to match. */
  readonly sync = coalesce(() => this.matchStoredState());
  private readonly loops = new Map<string, { loop: DispatchLoop; inputs: string; polling: vscode.Disposable }>();
  private readonly results = new Map<string, TickResult>();
  private readonly subscription: vscode.Disposable;
  private readonly showTurnAges = coalesce(async () => {
    const turnAges = vscode.workspace.isTrusted ? await readTurnAges(this.dispatcher, this.state) : {};
    if (!this.isDisposed) this.show((this.state = { ...this.state, turnAges }));
  });
  private readonly turnTimer = setInterval(() => void this.showTurnAges(), TURN_AGES_MS);
  private state = emptyState();
  private isDisposed = false;

  constructor(
    private readonly parts: DispatchParts,
    private readonly sources: readonly EditorSource[],
    private readonly show: (state: DispatchState) => void,
  ) {
    const { context, maps, log } = parts;
    const stateFolder = context.globalStorageUri.fsPath;
    this.build = join(context.extensionPath, 'dist');
    this.dispatcher = createDispatcher({
      stateFolder,
      build: this.build,
      providers: sources,
      runnerFor: runnerOpener(stateFolder, this.build, async (url) => context.secrets.get(passwordKey(url))),
    });
    const followSetting = () => {
      followAgentCommand(context.globalState, this.dispatcher.configs).catch((error: unknown) => {
        void vscode.window.showWarningMessage(inert(messageOf(error)));
      });
    };
    followSetting();
    this.subscription = vscode.Disposable.from(
      maps.onDidChange((map) => {
        const config = this.configFor(map);
        if (config && map.assessment)
          this.loops.get(config.checkout)?.loop.noticeMap(map.location, map.assessment.effort);
        if (!config?.enabled) this.noteClosings(map);
      }),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration('wayfinder.agent')) followSetting();
      }),
    );
    // After an update of the extension or the editor, the launcher must point at the new one.
    if (existsSync(launcherPath(stateFolder))) {
      this.dispatcher.launcher().catch((error: unknown) => {
        log.warn(`The wayfinder command was not updated: ${messageOf(error)}`);
      });
    }
  }

  /** Resolves once every checkout that has a loop has had a tick. */
  async tickNow(): Promise<void> {
    await this.sync();
    await Promise.all([...this.loops.values()].map(({ loop }) => loop.tick()));
  }

  sourceOf(scope: Scope): EditorSource {
    return providerFor(this.sources, scope);
  }

  /** The configuration whose scope includes the map. */
  configFor(map: OpenMap): Config | undefined {
    return this.state.setups.find(({ config }) => config && this.covers(config, map))?.config;
  }

  findingsFor({ location, assessment }: OpenMap): Finding[] {
    const approved = this.state.setups.flatMap(({ config }) => config?.approved ?? []);
    return assessment ? dispatchFindings(location, assessment.effort, this.state.bindings, approved) : [];
  }

  dispose(): void {
    this.isDisposed = true;
    this.subscription.dispose();
    clearInterval(this.turnTimer);
    for (const checkout of [...this.loops.keys()]) this.stop(checkout);
  }

  private async matchStoredState(): Promise<void> {
    const { configs, ledger, reports } = this.dispatcher;
    const state = emptyState();
    try {
      const checkouts = (await configs.checkouts()).filter(isInWindow);
      for (const checkout of checkouts) state.setups.push(await this.setupOf(checkout));
      const isOurs = ({ checkout, map }: Pick<Binding, 'checkout' | 'map'>) =>
        checkouts.includes(checkout) || this.parts.maps.get(map);
      if (checkouts.length > 0) {
        state.bindings = (await ledger.bindings()).filter(isOurs);
        state.reports = (await reports.read()).waiting.filter(isOurs);
      }
    } catch (error) {
      state.failure = error;
    }
    if (this.isDisposed) return;
    const running = state.setups.filter((setup) => needsLoop(state, setup) && vscode.workspace.isTrusted);
    for (const setup of running) setup.result = this.results.get(setup.checkout);
    for (const checkout of [...this.loops.keys()])
      if (!running.some((setup) => setup.checkout === checkout)) this.stop(checkout);
    for (const { config } of running) if (config) this.run(config, state);
    const logged = failuresOf(this.state).map(messageOf);
    for (const failure of failuresOf(state).map(messageOf))
      if (!logged.includes(failure)) this.parts.log.warn(`Dispatch has stopped: ${failure}`);
    const turnsOf = (of: DispatchState) =>
      JSON.stringify(bindingsInTurn(of).map(({ agentId, writtenAt }) => [agentId, writtenAt]));
    const haveTurnsChanged = turnsOf(state) !== turnsOf(this.state);
    this.show((this.state = { ...state, turnAges: this.state.turnAges }));
    if (haveTurnsChanged) void this.showTurnAges();
  }

  /** While dispatch is off, no tick looks at most tickets. Closings are recorded here, so that a session is told if its ticket reopens. */
  private noteClosings({ location, assessment, error }: OpenMap): void {
    if (!assessment || error !== undefined || !vscode.workspace.isTrusted) return;
    const { route } = assessment;
    for (const binding of this.state.bindings) {
      const isOpen = binding.map === location && binding.phase === 'active' && binding.revision !== CLOSING;
      const ticket = isOpen ? route.ticket(binding.handle) : undefined;
      if (!ticket || !isAtRest({ route, ticket })) continue;
      noteClosing(this.dispatcher, binding).catch((failure: unknown) => {
        this.parts.log.warn(messageOf(failure));
      });
    }
  }

  private covers({ scope, checkout }: Config, map: OpenMap): boolean {
    return this.sourceOf(scope).covers(scope, checkout, map);
  }

  private async setupOf(checkout: string): Promise<Setup> {
    try {
      return { checkout, config: await this.dispatcher.configs.get(checkout) };
    } catch (error) {
      return { checkout, result: { error } };
    }
  }

  /** A change to the configuration, such as an approval, is a reason to tick. So is a new result or session to follow. */
  private run(config: Config, { reports, bindings }: DispatchState): void {
    const { checkout } = config;
    const present = this.loops.get(checkout);
    const requested = bindings.filter(({ isRequested }) => isRequested).map(({ dispatchId }) => dispatchId);
    const inputs = JSON.stringify([config, reports.map(({ id }) => id), requested]);
    if (present?.inputs === inputs) return;
    const loop =
      present?.loop ?? new DispatchLoop(this.dispatcher, checkout, (result) => this.noteResult(checkout, result));
    present?.polling.dispose();
    const polling = keepPolling(this.parts.trackers.filter(({ kind }) => kind === config.scope.kind));
    this.loops.set(checkout, { loop, inputs, polling });
    void loop.tick();
  }

  private async noteResult(checkout: string, result: TickResult): Promise<void> {
    const { log, maps } = this.parts;
    this.results.set(checkout, result);
    const started = reportOf({ result })?.started ?? [];
    for (const handle of started) log.info(`Started a session for ${handle}.`);
    // A map that is kept in files is watched, so it shows the claims by itself.
    for (const map of maps.all)
      if (map.server && started.some((handle) => map.assessment?.route.ticket(handle))) void map.refresh();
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
