import { mkdirSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Binding } from '../../dispatch/binding';
import { holdsSlot } from '../../dispatch/runner';
import type { Assessment } from '../../model/assessment';
import { digestOf } from '../../model/digest';
import { messageOf } from '../../model/errors';
import { isFinished, type Ticket } from '../../model/ticket';
import { conversationOf } from '../../runners/builtin/conversation-store';
import { DRAFTS_FOLDER } from '../../runners/builtin/draft-store';
import { draftingSessions, waitsInDrafts } from '../../runners/builtin/draft-waits';
import { deliverReplies } from '../../runners/builtin/replies';
import { StoredSession } from '../../runners/builtin/session-store';
import { readSessions, type FoundSession } from '../../runners/builtin/talks';
import {
  asTheyStand,
  catchUp,
  sessionHolding,
  sessionsAbout,
  waitsInConversations,
} from '../../runners/builtin/ticket-sessions';
import { stopTurn } from '../../runners/builtin/turns';
import { coalesce } from '../../system/coalesce';
import { isRead, type ReadMap } from '../maps';
import type { DispatchParts } from './service';
import { isWatched, type ConversationNews, type DispatchState } from './state';

/** A supervisor that dies changes no file. */
const LOOK_AGAIN_MS = 10_000;

/** What the window knows of dispatch. */
interface Dispatch {
  stateFolder: string;
  state: DispatchState;
  installedCli: () => Promise<string>;
  bindingOf(map: string, ticket: Ticket): Binding | undefined;
}

interface Followed extends FoundSession {
  map: ReadMap;
  ticket: Ticket | undefined;
}

/** Follows the conversations about this window's tickets, whether or not dispatch is set up or on. */
export class Conversations implements vscode.Disposable {
  readonly refresh = coalesce(() =>
    this.look().catch((error: unknown) => {
      this.parts.log.error(`A conversation could not be read: ${messageOf(error)}`);
    }),
  );
  private sessions: FoundSession[] = [];
  /** A session's folder is made a moment before its record. */
  private unread: StoredSession[] = [];
  /** The ids of the sessions whose record may have changed. With none, the list itself may have. */
  private changed: Set<string> | undefined;
  private readonly watchers = new Map<string, FSWatcher>();
  /** The talks that are known to be over. */
  private readonly ended = new Set<string>();
  private readonly tried = new Map<string, { digest: string; on: Assessment }>();
  private readonly owned: vscode.Disposable;
  private isDisposed = false;

  constructor(
    private readonly parts: DispatchParts,
    private readonly dispatch: Dispatch,
    private readonly show: (news: ConversationNews) => void,
  ) {
    const folders = ['sessions', DRAFTS_FOLDER].map((name) => {
      mkdirSync(join(dispatch.stateFolder, name), { recursive: true });
      return watch(join(dispatch.stateFolder, name), () => void this.reread()).on('error', () => undefined);
    });
    const timer = setInterval(() => this.watchers.size > 0 && void this.refresh(), LOOK_AGAIN_MS);
    const stop = () => {
      clearInterval(timer);
      for (const one of [...folders, ...this.watchers.values()]) one.close();
    };
    this.owned = vscode.Disposable.from(parts.maps.onDidChange(this.refresh), { dispose: stop });
  }

  /** For a session that may have just begun. */
  reread(): Promise<void> {
    this.changed = undefined;
    return this.refresh();
  }

  /** The latest conversation about a ticket. It is over unless the ticket's present claim is its own. */
  about(map: string, ticket: Ticket): (FoundSession & { isOver: boolean }) | undefined {
    const binding = this.dispatch.bindingOf(map, ticket);
    const bindings = binding ? [{ ...binding, handle: ticket.handle }] : [];
    const live = sessionHolding(this.sessions, bindings, map, ticket);
    const found = live ?? sessionsAbout(this.sessions, bindings, map, ticket).at(-1);
    return found && { ...found, isOver: !live };
  }

  dispose(): void {
    this.isDisposed = true;
    this.owned.dispose();
  }

  private async readRecords(): Promise<void> {
    const { changed } = this;
    this.changed = new Set();
    if (changed) {
      const anew = (found: FoundSession) => ({ ...found, record: found.session.read() });
      this.sessions = this.sessions.map((found) => (changed.has(found.record.id) ? anew(found) : found));
      return;
    }
    const folders = await StoredSession.folders(this.dispatch.stateFolder);
    this.sessions = await readSessions(this.dispatch.stateFolder);
    const read = new Set(this.sessions.map(({ record }) => record.id));
    this.unread = folders.filter(({ id }) => !read.has(id));
  }

  private followed(): Followed[] {
    const bound = new Map(this.dispatch.state.bindings.map((binding) => [binding.agentId, binding]));
    return this.sessions.flatMap((found) => {
      const { talk, id } = found.record;
      const about = talk?.kind === 'ticket' ? talk : bound.get(id);
      const map = about && this.parts.maps.get(about.map);
      if (!map || !isRead(map) || this.ended.has(id) || ('phase' in about && about.phase !== 'active')) return [];
      const { effort, route } = map.assessment;
      const claimed = 'token' in about && effort.tickets.find(({ claim }) => claim?.token === about.token);
      return { ...found, map, ticket: claimed || route.ticket(about.handle) };
    });
  }

  private async look(): Promise<void> {
    await this.readRecords();
    if (this.isDisposed) return;
    const followed = this.followed();
    const isOpen = ({ map }: { map: string }) => this.parts.maps.get(map) !== undefined;
    const drafting = (await draftingSessions(this.sessions)).filter(isOpen);
    this.watchOnly([...[...followed, ...drafting].map(({ session }) => session), ...this.unread]);
    for (const { session } of vscode.workspace.isTrusted ? drafting : []) {
      await deliverReplies(session, this.dispatch.installedCli).catch((error: unknown) => {
        this.parts.log.warn(`The session ${session.id} could not be sent its replies: ${messageOf(error)}`);
      });
    }
    for (const one of vscode.workspace.isTrusted ? followed : []) {
      await this.bringUpToDate(one).catch((error: unknown) => {
        this.parts.log.warn(`The session ${one.record.id} could not be brought up to date: ${messageOf(error)}`);
      });
    }
    const { state } = this.dispatch;
    const routes = new Map(followed.map(({ map }) => [map.location, map.assessment.route]));
    const unwatched = state.bindings.filter((binding) => binding.phase === 'active' && !isWatched(state, binding));
    const locations = this.parts.maps.all.map(({ location }) => location);
    const inDrafts = await waitsInDrafts(this.dispatch.stateFolder, drafting, locations);
    this.show({
      waits: [...(await waitsInConversations(followed, state.bindings, routes)), ...inDrafts.filter(isOpen)],
      unwatched: await asTheyStand(followed, unwatched),
      sessions: this.sessions.map(({ record: { id, talk } }) => JSON.stringify([id, talk])),
    });
  }

  /** What fails is tried again only once it or the map has changed. */
  private isUntried(id: string, work: unknown, on: Assessment): boolean {
    const [last, digest] = [this.tried.get(id), digestOf(work)];
    this.tried.set(id, { digest, on });
    return last?.digest !== digest || last.on !== on;
  }

  private watchOnly(sessions: StoredSession[]): void {
    const wanted = new Map(sessions.map((session) => [session.id, session]));
    for (const [id, watcher] of this.watchers) {
      if (wanted.has(id)) continue;
      watcher.close();
      this.watchers.delete(id);
    }
    for (const [id, session] of wanted) {
      if (this.watchers.has(id)) continue;
      const notice = () => {
        if (this.sessions.some(({ record }) => record.id === id)) this.changed?.add(id);
        else this.changed = undefined;
        void this.refresh();
      };
      const watcher = watch(session.folder, (_, name) => {
        if (name?.endsWith('.json') || name?.startsWith('permission')) notice();
      });
      this.watchers.set(id, watcher.on('error', notice));
      // It may have changed before the watch began.
      if (session.exists) notice();
    }
  }

  /** Does what a crash, an agent with no token or a teammate's rejection has left to do. No tick may be running. */
  private async bringUpToDate(found: Followed): Promise<void> {
    const { session, record, map, ticket } = found;
    const { id } = record;
    const store = conversationOf(session);
    const { kept, isEnded, exchanges, handedIn } = await store.read();
    const isStranded = kept && (kept.why !== undefined || !holdsSlot(await session.observe()));
    const mayBeUntold = handedIn > 0 && ticket?.status === 'CLAIMED' && ticket.rejection && !ticket.proposal;
    if (!isEnded && (isStranded || mayBeUntold) && this.isUntried(id, [kept?.outcome, handedIn], map.assessment)) {
      if (!isStranded && exchanges.some((exchange) => exchange.id === `rejection-${handedIn}`)) return;
      await catchUp(found, this.dispatch.installedCli, () => Promise.resolve(map.tracker));
      if (kept && !(await store.read()).kept) await map.refresh();
    } else if (ticket && !isEnded && this.about(map.location, ticket)?.isOver === false) {
      await deliverReplies(session, this.dispatch.installedCli);
    } else if (record.talk && !kept) {
      const hasEnded = isEnded || (ticket !== undefined && isFinished(ticket));
      if (hasEnded && !isEnded) await store.update((conversation) => (conversation.isEnded = true));
      const { state } = await session.observe();
      // Nobody is left to answer its request.
      if (state === 'waiting' && (hasEnded || ticket?.status === 'OPEN')) await stopTurn(session);
      else if (hasEnded && state !== 'running') this.ended.add(id);
    }
  }
}
