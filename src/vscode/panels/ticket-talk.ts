import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import type { Outcome } from '../../model/outcome';
import type { Ticket } from '../../model/ticket';
import { conversationOf } from '../../runners/builtin/conversation-store';
import { exchangesAbout, tellOfRejection } from '../../runners/builtin/ticket-sessions';
import type { ToConversation } from '../../../webview/shared/conversation/messages';
import type { SessionView } from '../../../webview/ticket/messages';
import type { App } from '../app';
import { describeBinding } from '../dispatch/state';
import type { ReadMap } from '../maps';
import { showFailure } from '../notices';
import { ConversationHost } from './conversation-host';

interface TicketPage {
  post(message: ToConversation): void;
  target(): { map: string; handle: string };
  map(): Promise<ReadMap>;
  open(target: string): Promise<void>;
}

/** The part of a ticket's editor that is about its agent. */
export class TicketTalk implements vscode.Disposable {
  readonly host: ConversationHost;

  constructor(
    private readonly app: App,
    page: TicketPage,
  ) {
    this.host = new ConversationHost(app, {
      ...page,
      userName: async () => (await page.map()).userName(),
      retry: () =>
        this.host.session?.read().talk
          ? undefined
          : vscode.commands.executeCommand('wayfinder.retryTurn', page.target()),
    });
  }

  /** Shows the ticket's conversation, and returns what else the page should say of its session. */
  async follow({ location }: ReadMap, ticket: Ticket): Promise<SessionView> {
    const { dispatch } = this.app;
    const found = (await dispatch.conversations())?.about(location, ticket);
    const isLive = found?.isOver === false;
    await this.host.follow(found?.session, found?.isOver);
    // The conversation's own part of the page says why its file cannot be read.
    const stored =
      found?.record.talk &&
      (await conversationOf(found.session)
        .read()
        .catch(() => undefined));
    const binding = dispatch.bindingOf(location, ticket);
    const isElsewhere = binding?.agentId && binding.runner !== 'builtin' && binding.phase !== 'closed';
    const need = dispatch.needAt({ map: location, handle: ticket.handle });
    return {
      isLive,
      canContinue: stored?.isEnded === false && !isLive,
      keptBecause: stored?.kept?.why,
      elsewhere: isElsewhere ? describeBinding(dispatch.state, binding, need) : undefined,
    };
  }

  /** What goes with the answer. */
  async exchanges({ location }: ReadMap, ticket: Ticket): Promise<{ question: string; answer: string }[]> {
    const { stateFolder, state } = this.app.dispatch;
    return this.host.session ? exchangesAbout(stateFolder, state.bindings, location, ticket) : [];
  }

  /** `ticket` is as it was before the rejection. A dispatched worker hears of it from the next tick. */
  async afterRejecting(map: ReadMap, ticket: Ticket, reason: string): Promise<void> {
    const { stateFolder, installedCli } = this.app.dispatch;
    const rejection = { map: map.location, ticket, reason, by: await map.userName() };
    await tellOfRejection(stateFolder, installedCli, rejection).catch((error: unknown) => {
      showFailure(this.app, new Error(`Your rejection is recorded, but the agent was not told. ${messageOf(error)}`));
    });
  }

  /** Hands over a result that the ticket would not take. It is forgotten here only once `keep` has stored it. */
  async takeKeptResult(keep: (outcome: Outcome) => Promise<void>): Promise<void> {
    const store = this.host.session && conversationOf(this.host.session);
    const outcome = (await store?.read())?.kept?.outcome;
    if (!outcome) return;
    await keep(outcome);
    await store?.update((conversation) => (conversation.kept = undefined));
  }

  dispose(): void {
    this.host.dispose();
  }
}
