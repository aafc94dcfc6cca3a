import { existsSync, mkdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { keyOf, keyText, type Binding } from '../../dispatch/binding';
import type { REPORTS_FILE } from '../../dispatch/stores';
import { messageOf } from '../../model/errors';
import type { DRAFTS_FOLDER } from '../../runners/builtin/draft-store';
import type { Finding } from '../../model/problem';
import type { Ticket } from '../../model/ticket';
import type { OpenMap } from '../maps';
import type { Target } from '../target';
import type { Conversations } from './conversations';
import { findNeeds, placeOf } from './needs-you';
import type { DispatchService, DispatchParts } from './service';
import { emptyState, type ConversationNews, type DispatchState, type UserNeed } from './state';

const SETTLE_MS = 100;
/** Importing the name itself would load the stores' schemas at activation. */
const FOLLOWED = ['sessions', 'spec-drafts' satisfies typeof DRAFTS_FOLDER];
const WATCHED = ['dispatch.json', 'bindings.sqlite', ...FOLLOWED, 'reports.json' satisfies typeof REPORTS_FILE];

/** What the window knows of dispatch. The dispatcher itself is only loaded once there is something for it to do. */
export class Dispatch implements vscode.Disposable {
  state = emptyState();
  private foundNeeds: Map<string, UserNeed> | undefined;
  readonly stateFolder: string;
  private bound = new Map<string, Binding>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly owned: vscode.Disposable[] = [this.changes];
  private loading: Promise<DispatchService> | undefined;
  private loaded: DispatchService | undefined;
  private following: Promise<Conversations> | undefined;
  private news: ConversationNews = { waits: [], unwatched: [], sessions: [] };
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: DispatchParts) {
    this.stateFolder = parts.context.globalStorageUri.fsPath;
    // This listener comes before those of the views, so they never draw from an old list.
    this.owned.push(parts.maps.onDidChange(() => (this.foundNeeds = undefined)));
  }

  /** What waits for the user, by `placeOf`. */
  get needs(): ReadonlyMap<string, UserNeed> {
    return (this.foundNeeds ??= findNeeds(this.state, this.parts.maps, this.news));
  }

  needAt(target: Target): UserNeed | undefined {
    return this.needs.size === 0 ? undefined : this.needs.get(placeOf(target));
  }

  needsIn({ location }: OpenMap): UserNeed[] {
    return [...this.needs.values()].filter(({ map }) => map === location);
  }

  /** Resumes dispatch that was left on, and watches for changes by other windows and processes. */
  start(): void {
    const syncSoon = () => {
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        const isUsed = ['dispatch.json', 'bin', ...FOLLOWED].some((name) => existsSync(join(this.stateFolder, name)));
        if (isUsed)
          this.sync().catch((error: unknown) => {
            this.parts.log.error(messageOf(error));
          });
      }, SETTLE_MS);
    };
    this.owned.push(
      vscode.workspace.onDidGrantWorkspaceTrust(syncSoon),
      vscode.workspace.onDidChangeWorkspaceFolders(syncSoon),
    );
    syncSoon();
    try {
      mkdirSync(this.stateFolder, { recursive: true });
      const watcher = watch(this.stateFolder, (_, name) => {
        if (WATCHED.includes(name ?? '')) syncSoon();
      });
      watcher.on('error', syncSoon);
      this.owned.push({ dispose: watcher.close.bind(watcher) });
    } catch (error) {
      this.parts.log.warn(`Other windows’ changes to dispatch will show only after a tick: ${messageOf(error)}`);
    }
  }

  service(): Promise<DispatchService> {
    return (this.loading ??= import('./service').then(async ({ DispatchService }) => {
      const sources = await Promise.all(this.parts.trackers.map((tracker) => tracker.source()));
      this.loaded = new DispatchService(this.parts, sources, this.show.bind(this));
      this.owned.push(this.loaded);
      return this.loaded;
    }));
  }

  async sync(): Promise<void> {
    await (await this.service()).sync();
    await (await this.conversations())?.refresh();
  }

  /** Nothing, until there has been a session or a draft. */
  async conversations(): Promise<Conversations | undefined> {
    if (!this.following && !FOLLOWED.some((name) => existsSync(join(this.stateFolder, name)))) return undefined;
    return (this.following ??= import('./conversations').then(async ({ Conversations }) => {
      const conversations = new Conversations(this.parts, this, (news) => {
        if (isDeepStrictEqual(news, this.news)) return;
        this.news = news;
        this.foundNeeds = undefined;
        this.changes.fire();
      });
      this.owned.push(conversations);
      await conversations.refresh();
      return conversations;
    }));
  }

  /** The copy of the command line that supervises turns. */
  readonly installedCli = async (): Promise<string> =>
    (await import('../../system/launcher')).installedCli(this.stateFolder, (await this.service()).build);

  /** Makes a change through the dispatcher, and then lets a tick act on it. */
  async changeAndTick(change: (dispatcher: DispatchService['dispatcher']) => Promise<unknown>): Promise<void> {
    const service = await this.service();
    await change(service.dispatcher);
    await service.tickNow();
  }

  /** Installs the `wayfinder` command if need be, and returns its path. */
  async launcher(): Promise<string> {
    return (await this.service()).dispatcher.launcher();
  }

  bindingOf(map: string, ticket: Pick<Ticket, 'id' | 'type' | 'permanentKey'>): Binding | undefined {
    return this.bound.get(keyText(keyOf(map, ticket)));
  }

  /** The map's own findings, and those that only the ledger can show. */
  findingsFor(map: OpenMap): Finding[] {
    return [...(this.loaded?.findingsFor(map) ?? []), ...(map.assessment?.findings ?? [])];
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const owned of this.owned) owned.dispose();
  }

  private show(state: DispatchState): void {
    // Most ticks change nothing, and a redraw would close the tooltip or menu that the user has open.
    if (isDeepStrictEqual(state, this.state)) return;
    this.state = state;
    this.foundNeeds = undefined;
    this.bound = new Map(state.bindings.map((binding) => [keyText(binding), binding]));
    void this.following?.then(({ refresh }) => refresh());
    this.changes.fire();
  }
}
