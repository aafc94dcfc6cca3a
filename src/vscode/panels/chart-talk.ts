import type * as vscode from 'vscode';
import type { AgentSettings } from '../../dispatch/config';
import { chartTalkPrompt } from '../../dispatch/prompts';
import { chartInputSchema, type ChartInput } from '../../model/chart-input';
import { digestOf } from '../../model/digest';
import { conversationOf, type Conversation } from '../../runners/builtin/conversation-store';
import { StoredSession } from '../../runners/builtin/session-store';
import { endTalk, startTalk } from '../../runners/builtin/talks';
import type { ToConversation } from '../../../webview/shared/conversation/messages';
import type { App } from '../app';
import { setContext } from '../workspace';
import { CHART_TALK } from '../welcome';
import { ConversationHost } from './conversation-host';
import { followAgentsLink } from './evidence-links';

/** `key` tells one proposal from another. */
export interface Plan {
  input: ChartInput;
  key: string;
}

function planIn({ id }: StoredSession, { plan }: Conversation): Plan | undefined {
  return plan === undefined ? undefined : { input: chartInputSchema.parse(plan), key: digestOf([id, plan]) };
}

export function unfinishedChartTalk({ context, dispatch }: App): StoredSession | undefined {
  const id = context.workspaceState.get<string>(CHART_TALK);
  const session = id === undefined ? undefined : new StoredSession(dispatch.stateFolder, id);
  return session?.exists ? session : undefined;
}

interface ChartPage {
  post(message: ToConversation): void;
  userName(): Promise<string>;
  onPlan(plan: Plan): Promise<void>;
}

/** The part of the Chart page that is about its agent. A workspace has one such conversation at a time. */
export class ChartTalk implements vscode.Disposable {
  readonly host: ConversationHost;

  constructor(
    private readonly app: App,
    page: ChartPage,
  ) {
    let seen: string | undefined;
    this.host = new ConversationHost(app, {
      ...page,
      open: (target) => followAgentsLink(target, { roots: [this.host.session?.read().checkout ?? ''] }),
      async onStored(session, conversation) {
        const plan = planIn(session, conversation);
        if (!plan || plan.key === seen) return;
        seen = plan.key;
        await page.onPlan(plan);
      },
    });
  }

  /** What the person began with, and the agent's latest plan. */
  async read(): Promise<{ sentence: string; plan?: Plan } | undefined> {
    const session = unfinishedChartTalk(this.app);
    const talk = session?.read().talk;
    if (!session || talk?.kind !== 'chart') return undefined;
    return { sentence: talk.sentence, plan: planIn(session, await conversationOf(session).read()) };
  }

  /** For a page that has just loaded. */
  show(): Promise<void> {
    const session = unfinishedChartTalk(this.app);
    return session?.id === this.host.session?.id ? this.host.redraw() : this.host.follow(session);
  }

  async begin(sentence: string, checkout: string, settings: AgentSettings): Promise<void> {
    const { dispatch } = this.app;
    const launcher = await dispatch.launcher();
    const session = await startTalk(dispatch.stateFolder, await dispatch.installedCli(), {
      talk: { kind: 'chart', sentence },
      checkout,
      settings,
      type: 'DECISION',
      prompt: (dispatchId) => chartTalkPrompt(sentence, launcher, dispatchId),
    });
    await this.remember(session.id);
  }

  async end(): Promise<void> {
    const session = unfinishedChartTalk(this.app);
    await this.remember(undefined);
    if (session) await endTalk(session);
  }

  dispose(): void {
    this.host.dispose();
  }

  private async remember(id: string | undefined): Promise<void> {
    await this.app.context.workspaceState.update(CHART_TALK, id);
    setContext({ isCharting: id !== undefined });
    // The tree has a row for it.
    for (const map of this.app.maps.all.slice(0, 1)) this.app.maps.put(map);
  }
}
