import { watch } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type * as vscode from 'vscode';
import { holdsSlot } from '../../dispatch/runner';
import { textOfReply } from '../../model/conversation';
import { Blocked, messageOf } from '../../model/errors';
import { presetOf } from '../../runners/builtin/agent-process';
import { conversationOf, type Conversation } from '../../runners/builtin/conversation-store';
import { EVENTS_FILE, readEvents } from '../../runners/builtin/event-log';
import { answerPermission, openPermission } from '../../runners/builtin/permissions';
import { reply, unsentAmong } from '../../runners/builtin/replies';
import type { StoredSession } from '../../runners/builtin/session-store';
import { retryTurn, stopTurn } from '../../runners/builtin/turns';
import { coalesce } from '../../system/coalesce';
import type {
  ConversationAction,
  ConversationState,
  FromConversation,
  ToConversation,
} from '../../../webview/shared/conversation/messages';
import type { App } from '../app';
import { openTerminal } from '../dispatch/terminal';
import { requireTrust } from '../write-guard';

/** A supervisor that dies changes no file. */
const LOOK_AGAIN_MS = 2000;
/** Once a page holds this many bytes of events, it is given only the latest again. */
const MOST_BYTES = 1024 * 1024;

interface Surroundings {
  post(message: ToConversation): void;
  userName(): Promise<string>;
  open(target: string): Promise<void>;
  /** For a dispatched session, whose turns count toward capacity. */
  retry?(): PromiseLike<unknown> | undefined;
  onStored?(session: StoredSession, conversation: Conversation): unknown;
}

/** Keeps a page's conversation in step with a session's folder, which other windows and processes change too. */
export class ConversationHost implements vscode.Disposable {
  session: StoredSession | undefined;
  private isOver = false;
  private isDisposed = false;
  private watcher: { close(): void } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private shown: ConversationState | undefined;
  /** The bytes of the event log that the page has. */
  private held: { start: number; end: number; wantsEarlier: boolean } | undefined;
  private readonly drawState = coalesce(() => this.reporting(this.postState()));
  private readonly drawEvents = coalesce(() => this.reporting(this.postEvents()));

  constructor(
    private readonly app: App,
    private readonly page: Surroundings,
  ) {}

  async follow(session: StoredSession | undefined, isOver = false): Promise<void> {
    const isSame = session?.id === this.session?.id;
    if (this.isDisposed || (isSame && isOver === this.isOver)) return;
    this.isOver = isOver;
    if (isSame) return this.drawState();
    this.watcher?.close();
    this.session = session;
    this.watcher =
      session &&
      watch(session.folder, (_, name) => {
        if (name === EVENTS_FILE) void this.drawEvents();
        else if (name?.endsWith('.json') || name?.startsWith('permission')) void this.drawState();
      }).on('error', () => void this.drawState());
    await this.redraw();
  }

  /** For a page that has just loaded. */
  async redraw(): Promise<void> {
    this.shown = this.held = undefined;
    if (!this.session) this.page.post({ type: 'conversation' });
    await this.drawEvents();
    await this.drawState();
  }

  async receive({ session: id, action }: FromConversation): Promise<void> {
    const { session } = this;
    if (action.kind === 'typed') {
      await this.app.context.globalState.update(typedKey(id), action.words || undefined);
      return;
    }
    await this.reporting(
      session?.id === id ? this.act(session, action) : Promise.reject(new Blocked('That conversation is over.')),
    );
  }

  dispose(): void {
    this.isDisposed = true;
    this.session = undefined;
    this.watcher?.close();
    clearTimeout(this.timer);
  }

  private reporting(work: Promise<void>): Promise<void> {
    return work.catch((error: unknown) => {
      this.page.post({ type: 'conversation-outcome', refusal: messageOf(error) });
    });
  }

  private async act(session: StoredSession, action: Exclude<ConversationAction, { kind: 'typed' }>): Promise<void> {
    if (action.kind === 'open') return this.page.open(action.target);
    if (action.kind === 'earlier') return this.postEarlier(session);
    requireTrust();
    if (this.isOver) throw new Blocked('That conversation is over.');
    const { dispatch } = this.app;
    if (action.kind === 'reply') await this.reply(session, action);
    else if (action.kind === 'permit') await answerPermission(session, action.id, action.isAllowed);
    else if (action.kind === 'stop') await stopTurn(session);
    else if (action.kind === 'retry')
      await (this.page.retry?.() ?? retryTurn(session, await dispatch.installedCli(), undefined));
    else await openTerminal(this.app, this.shown?.agent ?? 'Agent', session.read().directory, 'session', session.id);
    if (!session.read().talk) await (await dispatch.service()).tickNow();
  }

  /** Once stored, the words leave the box, even if the turn fails to start or the tab is hidden. Else they would go twice. */
  private async reply(
    session: StoredSession,
    { id, option, words }: Extract<ConversationAction, { kind: 'reply' }>,
  ): Promise<void> {
    const { dispatch, context } = this.app;
    try {
      await reply(session, dispatch.installedCli, id, { option, words, by: await this.page.userName() });
    } finally {
      const stored = (await conversationOf(session).read()).exchanges.find((one) => one.id === id)?.reply;
      if (stored && textOfReply(stored) === textOfReply({ ...stored, option, words: words.trim() })) {
        const key = typedKey(session.id);
        if (context.globalState.get(key) === words) await context.globalState.update(key, undefined);
        await this.drawState();
        this.page.post({ type: 'conversation-outcome', stored: id });
      }
    }
  }

  private async postState(): Promise<void> {
    const { session } = this;
    clearTimeout(this.timer);
    if (!session) return;
    const [conversation, seen] = [await conversationOf(session).read(), await session.observe()];
    if (session !== this.session) return;
    const record = session.read();
    const { title } = presetOf(record.settings);
    const state: ConversationState = {
      session: session.id,
      agent: title.replace(/^the c/, 'C'),
      state: seen.state,
      startedAt: seen.turn?.startedAt ?? record.turn.at,
      isInTerminal: record.turn.kind === 'terminal',
      trouble: ['failed', 'stalled', 'archived'].includes(seen.state) ? seen.detail : undefined,
      exchanges: conversation.exchanges,
      unsent: unsentAmong(conversation.exchanges, record).map(({ id }) => id),
      permission: seen.state === 'waiting' ? openPermission(session, record.turn.id) : undefined,
      isOver: this.isOver,
    };
    if (holdsSlot(seen)) this.timer = setTimeout(() => void this.drawState(), LOOK_AGAIN_MS);
    if (!isDeepStrictEqual(state, this.shown)) {
      const typed = this.shown ? undefined : this.app.context.globalState.get(typedKey(session.id), '');
      this.page.post({ type: 'conversation', state: (this.shown = state), typed });
    }
    await this.page.onStored?.(session, conversation);
  }

  private async postEvents(): Promise<void> {
    const { session, held } = this;
    if (!session) return;
    const carriesOn = held && (held.wantsEarlier || held.end - held.start < MOST_BYTES);
    const { events, start, end } = await readEvents(session, carriesOn ? { after: held.end } : {});
    if (session !== this.session || held !== this.held) return;
    if (carriesOn && end === held.end) return;
    this.held = carriesOn ? Object.assign(held, { end }) : { start, end, wantsEarlier: false };
    const place = carriesOn ? 'after' : 'instead';
    this.page.post({ type: 'conversation-events', place, events, hasEarlier: this.held.start > 0 });
    // One read has a limit, and more may be waiting.
    if (carriesOn) void this.drawEvents();
  }

  private async postEarlier(session: StoredSession): Promise<void> {
    const { held } = this;
    if (!held) return;
    const before = held.start;
    const { events, start } = await readEvents(session, { before });
    if (held !== this.held || held.start !== before) return;
    Object.assign(held, { start, wantsEarlier: true });
    this.page.post({ type: 'conversation-events', place: 'before', events, hasEarlier: start > 0 });
  }
}

const typedKey = (session: string) => `typed for ${session}`;
