import * as vscode from 'vscode';
import { readSketch } from '../../format/packets/sketch';
import { SKETCH_ADVICE, sketchMayBeEnough, type ChartInput } from '../../model/chart-input';
import type { AgentSettings } from '../../dispatch/config';
import { digestOf } from '../../model/digest';
import { Blocked, InputError, messageOf } from '../../model/errors';
import { plural } from '../../model/words';
import {
  chartFormSchema,
  chartMessages,
  formOf,
  inputOf,
  isBlank,
  type ChartForm,
  type ChartPreview,
  type FromChart,
  type PacketSource,
  type ToChart,
} from '../../../webview/chart/messages';
import { chart, prepareChart } from '../../app/operations/chart';
import { readRoutePacket } from '../../app/route-packet';
import type { NewMap } from '../../app/tracker';
import type { App } from '../app';
import { offerToDispatch } from '../dispatch/offer';
import { openSketch } from '../commands/sketch';
import { requireTrust, UnsavedChanges } from '../write-guard';
import { confirm, sayDone, showFailure } from '../notices';
import { withPlanProgress } from '../progress';
import { Cancelled, type Target } from '../target';
import { pollNow, whenRestored, type HomeChoice } from '../trackers';
import { PacketSources } from './chart-packets';
import { ChartTalk, type Plan } from './chart-talk';
import { createPanel, loadPage } from './panel';

const DRAFT = 'chartDraft';
/** Which plan last filled the form, and the form's digest then. While that holds, a new plan replaces no one's words. */
const FROM_AGENT = 'chartFromAgent';
const NO_FOLDER = 'Open a folder first, so that the map has somewhere to go.';

let current: ChartPanel | undefined;

export async function promoteSketch(app: App, { file }: Target): Promise<void> {
  const document = file ? await vscode.workspace.openTextDocument(file) : vscode.window.activeTextEditor?.document;
  if (!document) throw new InputError('Open the sketch first. Sketch Route starts one.');
  const input = readSketch(document.getText());
  await (await showChart(app)).fill(input, 'the sketch');
}

/** Takes over the tab that was open before the window reloaded. */
export async function restoreChart(app: App, panel: vscode.WebviewPanel): Promise<void> {
  const form = await startingForm(app);
  if (current) panel.dispose();
  else current = new ChartPanel(app, panel, form);
}

/** Everywhere that a new map can go, the likeliest first. */
async function mapHomes({ trackers }: App): Promise<HomeChoice[]> {
  return (await Promise.all(trackers.map((tracker) => tracker.homes()))).flat();
}

export async function showChart(app: App): Promise<ChartPanel> {
  requireTrust();
  await whenRestored(app.trackers);
  if ((await mapHomes(app)).length === 0) throw new InputError(NO_FOLDER);
  const form = await startingForm(app);
  current?.reveal();
  return (current ??= new ChartPanel(app, createPanel('chart', 'Chart'), form));
}

async function startingForm(app: App): Promise<ChartForm> {
  const saved = chartFormSchema.safeParse(app.context.workspaceState.get(DRAFT));
  return saved.data ?? chartFormSchema.parse({ acceptor: await (await mapHomes(app))[0]?.userName() });
}

/** The Chart form. The draft is kept here, since the page is thrown away whenever its tab is hidden. */
class ChartPanel {
  private readonly packets = new PacketSources();
  /** Chart writes exactly this, and nothing that has not been previewed. */
  private previewed?: { choice: HomeChoice; map: NewMap; preview: ChartPreview };
  private isCharting = false;
  private readonly talk: ChartTalk;

  constructor(
    private readonly app: App,
    private readonly panel: vscode.WebviewPanel,
    private form: ChartForm,
  ) {
    const receive = (message: FromChart) => this.receive(message).catch(this.refuse.bind(this));
    const forget = { dispose: () => (current = undefined) };
    this.talk = new ChartTalk(app, {
      post: this.post.bind(this),
      userName: async () => (await this.homeAmong(await mapHomes(app))?.userName()) ?? 'You',
      onPlan: (plan) => this.offerPlan(plan),
    });
    loadPage(app, panel, { name: 'chart', messages: chartMessages, receive }, this.packets, this.talk, forget);
  }

  async beginTalk(sentence: string, checkout: string, settings: AgentSettings): Promise<void> {
    await this.talk.begin(sentence, checkout, settings);
    this.previewed = undefined;
    await this.draw();
    await this.talk.show();
  }

  private get fromAgent(): { plan: string; form: string } | undefined {
    return this.app.context.workspaceState.get(FROM_AGENT);
  }

  private async offerPlan(plan: Plan): Promise<void> {
    const isUntouched = isBlank(this.form) || this.fromAgent?.form === this.digest();
    if (this.isCharting) return;
    if (plan.key !== this.fromAgent?.plan) await (isUntouched ? this.usePlan(plan) : this.draw());
    // After a reload.
    else if (this.fromAgent.form === this.digest()) await this.preview().catch(this.refuse.bind(this));
  }

  private async usePlan({ input, key }: Plan): Promise<void> {
    await this.keep({ ...formOf(input), home: this.form.home, acceptor: input.acceptor || this.form.acceptor });
    await this.app.context.workspaceState.update(FROM_AGENT, { plan: key, form: this.digest() });
    await this.draw();
    await this.preview().catch(this.refuse.bind(this));
  }

  private digest(): string {
    return digestOf(inputOf(this.form));
  }

  reveal(): void {
    this.packets.noteSelection();
    this.panel.reveal();
  }

  async fill(input: ChartInput, source: string): Promise<void> {
    if (!isBlank(this.form))
      await confirm(`Fill the form from ${source}?`, 'This replaces what it holds now.', 'Replace');
    await this.replace(formOf(input));
    this.post({ type: 'notice', level: 'pass', message: `Filled from ${source}. Nothing is written yet.`, fields: {} });
  }

  private async receive(message: FromChart): Promise<void> {
    if (message.type === 'ready') {
      await this.draw();
      await this.talk.show();
    } else if (message.type === 'conversation') await this.talk.host.receive(message);
    else if (this.isCharting) return;
    else if (message.type === 'use-plan') {
      const { plan } = (await this.talk.read()) ?? {};
      await confirm('Fill the form from the agent’s plan?', 'This replaces what it holds now.', 'Replace');
      if (plan) await this.usePlan(plan);
    } else if (message.type === 'end-talk') {
      await confirm('End this conversation?', 'The form keeps what it holds, and nothing is written.', 'End It');
      await this.talk.end();
      await this.draw();
      await this.talk.show();
    } else if (message.type === 'draft') await this.keep(message.form);
    else if (message.type === 'import') await this.importPacket(message.source);
    else if (message.type === 'preview') await this.preview();
    else if (message.type === 'back') this.previewed = undefined;
    else if (message.type === 'chart') await this.chart();
    else if (message.type === 'sketch') await openSketch(inputOf(this.form));
    else {
      await confirm('Clear the form?', 'Everything typed into it is discarded.', 'Clear');
      await this.replace(chartFormSchema.parse({}));
    }
  }

  private post(message: ToChart): void {
    if (current === this) void this.panel.webview.postMessage(message);
  }

  private async draw(): Promise<void> {
    const choices = await mapHomes(this.app);
    const homes = choices.map(({ id, label }) => ({ id, label }));
    const talk = await this.talk.read();
    const plan = !talk?.plan ? 'none' : talk.plan.key === this.fromAgent?.plan ? 'in-form' : 'offered';
    const form = { ...this.form, home: this.homeAmong(choices)?.id ?? '' };
    this.post({ type: 'form', form, homes, talk: talk && { sentence: talk.sentence, plan } });
    if (this.previewed) this.post({ type: 'preview', preview: this.previewed.preview });
  }

  private homeAmong(homes: HomeChoice[]): HomeChoice | undefined {
    return homes.find(({ id }) => id === this.form.home) ?? homes[0];
  }

  private async keep(form: ChartForm): Promise<void> {
    this.form = form;
    this.previewed = undefined;
    await this.app.context.workspaceState.update(DRAFT, form);
  }

  private async replace(form: ChartForm): Promise<void> {
    await this.keep({ ...form, home: this.form.home, acceptor: this.form.acceptor });
    await this.draw();
  }

  private async importPacket(source: PacketSource): Promise<void> {
    const reading = readRoutePacket(await this.packets.read(source));
    if ('input' in reading) await this.fill(reading.input, 'the packet');
    else {
      const level = reading.outcome === 'BLOCKED' ? 'warning' : 'info';
      this.post({ type: 'notice', level, message: reading.message, fields: {} });
    }
  }

  private async preview(): Promise<void> {
    const { form } = this;
    const choice = this.homeAmong(await mapHomes(this.app));
    if (!choice) throw new InputError(NO_FOLDER);
    const { home } = choice;
    const input = inputOf({ ...form, acceptor: await this.acceptorAt(choice) });
    const map = await prepareChart(home, input);
    const advice = sketchMayBeEnough(input) ? SKETCH_ADVICE : undefined;
    const preview = { title: map.title, writes: await home.preview(map), advice };
    // The user typed on while it was being worked out.
    if (form !== this.form) return this.preview();
    this.previewed = { choice, map, preview };
    this.post({ type: 'preview', preview });
  }

  /** The name that was filled in is git's, but where the tracker has accounts only a login can approve the route. */
  private async acceptorAt(choice: HomeChoice): Promise<string> {
    const { acceptor } = this.form;
    const [first] = await mapHomes(this.app);
    if (first?.id === choice.id) return acceptor;
    const [suggested, own] = await Promise.all([first?.userName(), choice.userName()]);
    return acceptor === suggested ? own : acceptor;
  }

  private async chart(): Promise<void> {
    if (!this.previewed) return this.preview();
    const { choice, map } = this.previewed;
    this.isCharting = true;
    try {
      const { tracker, created = [] } = await withPlanProgress(`Charting “${map.title}”`, (progress) =>
        chart(choice.home, map, progress),
      );
      await this.app.context.workspaceState.update(DRAFT, undefined);
      this.panel.dispose();
      await this.talk.end();
      await choice.show(tracker);
      await vscode.commands.executeCommand('wayfinder.revealMap', tracker.location);
      offerToDispatch(this.app, tracker.location);
      sayDone(`Charted, with ${plural(created.length, 'ticket')}`);
    } catch (error) {
      // A chart that stopped part of the way has left a map to resume.
      void pollNow(this.app.trackers);
      throw error;
    } finally {
      this.isCharting = false;
    }
  }

  /** Shows the error in the page, which waits for a reply to each request. */
  private refuse(error: unknown): void {
    if (error instanceof Cancelled) return;
    const fields = error instanceof Blocked ? error.fields : {};
    if (Object.keys(fields).length > 0) this.previewed = undefined;
    this.post({ type: 'notice', level: 'error', message: messageOf(error), fields });
    const isExplained = (error instanceof Blocked || error instanceof InputError) && !(error instanceof UnsavedChanges);
    if (!isExplained || current !== this) showFailure(this.app, error);
  }
}
