import { mkdirSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { execute } from '../../app/operation';
import { previewDraft, whatIsUnsettled } from '../../app/operations/write-spec';
import { requireDraftable, reviewOf } from '../../app/spec-drafts';
import type { PlannedWrite } from '../../app/tracker';
import { Blocked, InputError, messageOf } from '../../model/errors';
import type { Draft } from '../../model/spec-draft';
import { STAGES, type Stage } from '../../model/stages';
import { DraftStore, keyOfDraft } from '../../runners/builtin/draft-store';
import {
  discardDraft,
  promptForDraft,
  sessionOfDraft,
  startDrafting,
  tellOfChanges,
  writeDraft,
} from '../../runners/builtin/drafting';
import { coalesce } from '../../system/coalesce';
import { specMessages, type FromSpec, type SpecView, type ToSpec } from '../../../webview/spec/messages';
import type { App } from '../app';
import { chooseAgent } from '../dispatch/choose-agent';
import { hasAgent } from '../dispatch/found-agents';
import type { ReadMap } from '../maps';
import { confirm, copy, offer, sayDone, showFailure } from '../notices';
import { withPlanProgress } from '../progress';
import { Cancelled, chooseChangeableMap, chooseMap } from '../target';
import { keepPolling } from '../trackers';
import { requireTrust } from '../write-guard';
import { ConversationHost } from './conversation-host';
import { followAgentsLink } from './evidence-links';
import { createPanel, loadPage } from './panel';
import { followLink } from './ticket-links';

const panels = new Map<string, vscode.WebviewPanel>();

/** `restored` is a tab that the editor kept across a reload. */
export function showDraftPage(app: App, map: string, stage: Stage, restored?: vscode.WebviewPanel): void {
  const store = new DraftStore(app.dispatch.stateFolder, map, stage);
  const present = panels.get(store.path);
  if (present) {
    restored?.dispose();
    present.reveal();
  } else new SpecPanel(app, store, restored ?? createPanel('spec', STAGES[stage].title)).load();
}

async function agreeToDraft({ assessment: { route } }: ReadMap, stage: Stage): Promise<void> {
  requireDraftable(route, stage);
  const unsettled = stage === 'spec' ? whatIsUnsettled(route) : [];
  if (unsettled.length > 0)
    await confirm('This map is not settled. Draft its spec all the same?', unsettled.join('\n'), 'Draft It');
}

export async function beginDrafting({ dispatch }: App, map: ReadMap, stage: Stage): Promise<void> {
  await agreeToDraft(map, stage);
  const settings = await chooseAgent();
  const [{ tracker, checkout }, launcher] = [map, await dispatch.launcher()];
  // Another window, or a second click, may have begun one while the user was asked.
  if (await sessionOfDraft(new DraftStore(dispatch.stateFolder, map.location, stage))) return;
  const wanted = { stage, tracker, route: map.assessment.route, checkout, settings, launcher };
  await startDrafting(dispatch.stateFolder, await dispatch.installedCli(), wanted);
  await (await dispatch.conversations())?.reread();
}

/** The page of Write Spec and Cut into Tickets. All that it shows is in the state folder, so closing it loses nothing. */
class SpecPanel {
  private readonly host: ConversationHost;
  private readonly draw = coalesce(() => this.postView());
  private isWriting = false;
  private refusal: string | undefined;
  /** Finding where a draft goes takes the map's lock, so it is done once for each draft and set of tickets. */
  private placed: { of: string; writes: PlannedWrite[] } | undefined;

  constructor(
    private readonly app: App,
    private readonly store: DraftStore,
    private readonly panel: vscode.WebviewPanel,
  ) {
    this.host = new ConversationHost(app, {
      post: this.post.bind(this),
      userName: async () => (await this.map()).userName(),
      open: async (target) => followAgentsLink(target, { roots: (await this.map()).tracker.roots }),
    });
  }

  load(): void {
    const { app, store, panel, draw } = this;
    panels.set(store.path, panel);
    mkdirSync(dirname(store.path), { recursive: true });
    const watcher = watch(dirname(store.path), () => void draw()).on('error', () => undefined);
    const receive = (message: FromSpec) => this.receive(message);
    loadPage(
      app,
      panel,
      { name: 'spec', messages: specMessages, receive },
      { dispose: () => panels.delete(store.path) },
      { dispose: watcher.close.bind(watcher) },
      this.host,
      app.maps.onDidChange(({ location }) => location === store.map && draw()),
      app.dispatch.onDidChange(draw),
      keepPolling(app.trackers.filter((tracker) => tracker.owns(store.map))),
    );
  }

  private get isOpen(): boolean {
    return panels.get(this.store.path) === this.panel;
  }

  private map(): Promise<ReadMap> {
    return chooseMap(this.app.maps, { map: this.store.map });
  }

  private post(message: ToSpec): void {
    if (this.isOpen) void this.panel.webview.postMessage(message);
  }

  private async receive(message: FromSpec): Promise<void> {
    if (message.type === 'conversation') return this.host.receive(message);
    if (message.type === 'open') {
      const map = await this.map();
      return followLink(map, map.assessment.effort.handle, message.target);
    }
    if (message.type === 'ready') {
      await this.draw();
      return this.host.redraw();
    }
    if (this.isWriting) return;
    this.refusal = undefined;
    try {
      await this.act(message);
    } catch (error) {
      if (!(error instanceof Cancelled)) this.refusal = messageOf(error);
      const isExplained = error instanceof Blocked || error instanceof InputError;
      const hasRemedy = this.app.trackers.some((tracker) => Object.keys(tracker.remediesFor?.(error) ?? {}).length > 0);
      if (!isExplained || hasRemedy || !this.isOpen) showFailure(this.app, error);
    }
    await this.draw();
  }

  private async act(message: Exclude<FromSpec, { type: 'conversation' | 'open' }>): Promise<void> {
    const { app, store } = this;
    requireTrust();
    if (message.type === 'write') return this.write(message);
    if (message.type === 'discard') {
      await confirm('Discard the draft?', 'Its conversation ends too. Anything already written stays.', 'Discard');
      await discardDraft(store);
      this.panel.dispose();
      return;
    }
    const map = await chooseChangeableMap(app.maps, { map: store.map });
    const [{ tracker }, { route }, { stage }] = [map, map.assessment, store];
    if (message.type === 'start') await beginDrafting(app, map, stage);
    else if (message.type === 'copy') {
      if (!this.host.session) await agreeToDraft(map, stage);
      await copy('Prompt', promptForDraft({ stage, tracker, route }, await app.dispatch.launcher()));
    } else {
      const [{ draft }, { session }] = [await store.read(), this.host];
      if (!draft || !session) throw new Blocked('That conversation is over.');
      await tellOfChanges(session, app.dispatch.installedCli, { route, draft, by: await map.userName() });
    }
  }

  private async write(consent: { key: string; knowsUnsettled: boolean }): Promise<void> {
    const { store } = this;
    this.isWriting = true;
    try {
      const map = await this.map();
      await this.draw();
      const person = { kind: 'person', name: await map.userName() } as const;
      const { message } = await withPlanProgress(`Writing the ${store.stage}`, (progress) =>
        writeDraft(store, map.tracker, person, { ...consent, progress }),
      ).finally(() => map.refresh());
      if (!(await store.read()).draft) this.panel.dispose();
      await vscode.commands.executeCommand('wayfinder.revealMap', store.map);
      const cut = () => vscode.commands.executeCommand('wayfinder.cutIntoTickets', { map: store.map });
      if (store.stage === 'spec') offer('info', message, { 'Cut into Tickets': cut });
      else sayDone(message);
    } finally {
      this.isWriting = false;
    }
  }

  private async writesOf(map: ReadMap, draft: Draft): Promise<PlannedWrite[]> {
    const { spec, builds } = map.assessment.effort;
    const of = JSON.stringify([keyOfDraft(draft), spec?.handle, builds.map(({ handle }) => handle)]);
    if (this.placed?.of === of || this.isWriting) return this.placed?.writes ?? [];
    const { writes } = await execute(map.tracker, { kind: 'person', name: '' }, previewDraft, { draft });
    this.placed = { of, writes };
    return writes;
  }

  /** Fills in as much as can be read, and throws at the first thing that cannot. */
  private async fill(view: SpecView): Promise<void> {
    const session = await sessionOfDraft(this.store);
    if (this.isOpen) await this.host.follow(session);
    view.isTalking = session !== undefined;
    const { draft, before } = await this.store.read();
    view.canDiscard = view.isTalking || draft !== undefined;
    const map = await this.map();
    const { route, effort } = map.assessment;
    view.mapTitle = effort.title;
    const isInterrupted = before !== undefined && !this.isWriting;
    if (draft) view.draft = { ...reviewOf(route, draft), key: keyOfDraft(draft), isInterrupted, writes: [] };
    // After an interrupted write, the spec that is there may be this one.
    if (before && draft?.stage === 'spec' && effort.spec) return;
    if (!this.isWriting) requireDraftable(route, view.stage);
    if (draft && view.draft) view.draft.writes = await this.writesOf(map, draft);
  }

  private async postView(): Promise<void> {
    if (!this.isOpen) return;
    const [{ map, stage }, { isWriting }] = [this.store, this];
    const facts = { map, stage, isWriting, hasAgent: hasAgent() };
    const view: SpecView = { type: 'view', ...facts, mapTitle: map, isTalking: false, canDiscard: true };
    const fault = await this.fill(view).then(() => undefined, messageOf);
    this.post({ ...view, trouble: this.refusal ?? fault });
  }
}
