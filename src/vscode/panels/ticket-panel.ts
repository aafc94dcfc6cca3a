import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { shorten } from '../../model/words';
import {
  MAP_COMMANDS,
  ticketMessages,
  type FromTicket,
  type TicketIdentity,
  type ToTicket,
} from '../../../webview/ticket/messages';
import { coalesce } from '../../system/coalesce';
import { allTickets, seriesOf } from '../../model/effort';
import { findTicket } from '../../app/find-ticket';
import { commandOfStep } from '../actions';
import type { App } from '../app';
import { isRead, type ReadMap } from '../maps';
import { offer, showFailure } from '../notices';
import { chooseMap } from '../target';
import { fileNamed, followAgentsLink, openEvidence, type Places } from './evidence-links';
import { createPanel, loadPage } from './panel';
import { tryPrototype } from './prototype-panel';
import { StoredDraft } from './ticket-drafts';
import { TicketForms } from './ticket-forms';
import { identityFromName, identityOf, renamedTo } from './ticket-identity';
import { followLink, runPrototype } from './ticket-links';
import { TicketTalk } from './ticket-talk';
import { ticketView } from './ticket-view';

const open = new Set<TicketPanel>();

/** Shows the ticket's one editor. `restored` is a tab that the editor kept across a reload. */
export function showTicket(
  app: App,
  map: string,
  handle: string,
  restored?: { panel: vscode.WebviewPanel; identity?: TicketIdentity },
): TicketPanel {
  const present = [...open].find((editor) => editor.shows(map, handle));
  if (present) {
    restored?.panel.dispose();
    present.panel.reveal();
    return present;
  }
  const identity = restored?.identity ?? identityFromName(handle);
  const editor = new TicketPanel(app, map, identity, restored?.panel ?? createPanel('ticket', 'Ticket'));
  open.add(editor);
  editor.panel.onDidDispose(() => open.delete(editor));
  return editor;
}

/** A plain webview over the tracker: a custom text editor would save over what an agent wrote meanwhile. */
class TicketPanel {
  private readonly draft: StoredDraft;
  private readonly talk: TicketTalk;
  private readonly forms: TicketForms;
  private user: Promise<string | undefined> | undefined;
  private wantsEditing = false;
  private isPageNew = false;
  private disposed = false;
  private readonly draw = coalesce(() => this.drawNow());

  constructor(
    private readonly app: App,
    private readonly location: string,
    private identity: TicketIdentity,
    readonly panel: vscode.WebviewPanel,
  ) {
    const { handle } = identity;
    this.draft = new StoredDraft(app.context.globalStorageUri.fsPath, location, handle, (path, cause) => {
      offer('warning', `Your draft for ${handle} could not be read: ${cause}. Its file is kept.`, {
        'Open File': () => vscode.window.showTextDocument(vscode.Uri.file(path)),
      });
    });
    this.talk = new TicketTalk(app, {
      post: this.post.bind(this),
      target: () => ({ map: location, handle: this.handle }),
      map: () => this.map(),
      open: async (target) => followAgentsLink(target, await this.places()),
    });
    this.forms = new TicketForms(app, {
      location,
      draft: this.draft,
      talk: this.talk,
      handle: () => this.handle,
      post: this.post.bind(this),
      draw: this.draw,
      map: () => this.map(),
      worktreeIn: (map) => this.worktreeIn(map),
    });
    const changes = vscode.Disposable.from(
      app.maps.onDidChange((map) => map.location === location && this.draw()),
      app.dispatch.onDidChange(this.draw),
    );
    const page = { name: 'ticket', messages: ticketMessages, receive: (message: FromTicket) => this.receive(message) };
    loadPage(app, panel, page, changes, this.talk, this.forms, {
      dispose: () => {
        this.disposed = true;
      },
    });
  }

  private get handle(): string {
    return this.identity.handle;
  }

  shows(map: string, handle: string): boolean {
    return map === this.location && handle === this.handle;
  }

  /** The page may not have loaded yet, so the request is sent again when it is ready. */
  startEditing(): void {
    this.wantsEditing = true;
    this.post({ type: 'edit' });
  }

  private post(message: ToTicket): void {
    if (!this.disposed) void this.panel.webview.postMessage(message);
  }

  private async drawNow(): Promise<void> {
    let sendsDraft = this.isPageNew;
    this.isPageNew = false;
    const map = this.app.maps.get(this.location);
    const user = await (this.user ??= map?.userName().catch(() => undefined));
    if (!user) this.user = undefined;
    try {
      if (map && isRead(map) && (await this.keepUpWithRename(map, sendsDraft))) sendsDraft = true;
    } catch (error) {
      // The ticket is shown even if its draft cannot be stored.
      showFailure(this.app, error);
    }
    const draft = sendsDraft ? await this.draft.read() : undefined;
    const ticket = map?.assessment && allTickets(map.assessment.effort).find(({ handle }) => handle === this.handle);
    if (this.disposed) return;
    if (!map || !isRead(map) || !ticket) {
      this.post({ type: 'show', draft, problem: map?.error ?? `${this.handle} is no longer there.` });
      return;
    }
    this.panel.title = shorten(ticket.title, 40);
    const result = this.forms.result?.(map, ticket);
    if (!result) this.forms.result = undefined;
    const { claims, maps } = this.app;
    const view = ticketView(map, ticket, {
      user,
      isMine: claims.tokenFor(ticket) !== undefined,
      session: await this.talk.follow(map, ticket),
      othersWaiting: claims.countWaiting(
        maps.all.filter((one) => !maps.isHidden(one)),
        ticket,
      ),
    });
    this.post({ type: 'show', draft, result, view });
  }

  /** Keeps the tab and the draft with their ticket when its file is renamed. Returns whether two drafts were merged. */
  private async keepUpWithRename(map: ReadMap, isOpening: boolean): Promise<boolean> {
    const { effort } = map.assessment;
    const ticket =
      allTickets(effort).find(({ handle }) => handle === this.handle) ??
      renamedTo(this.identity, this.identity.isBuild ? effort.builds : effort.tickets);
    if (!ticket) return false;
    const tickets = seriesOf(effort, ticket);
    const isRenamed = ticket.handle !== this.handle;
    if (isRenamed) [...open].find((other) => other.shows(this.location, ticket.handle))?.panel.dispose();
    this.identity = identityOf(ticket, tickets);
    const isMerged = isRenamed && (await this.draft.moveTo(this.identity));
    await this.draft.identify(this.identity);
    if (isOpening && map.formerHandlesOf)
      await this.draft.adoptFormer(ticket, tickets, map.formerHandlesOf.bind(map, ticket));
    return isMerged;
  }

  private async receive(message: FromTicket): Promise<void> {
    const run = (command: string | undefined, handle?: string) =>
      command && vscode.commands.executeCommand(command, { map: this.location, handle });
    if (message.type === 'ready') {
      this.isPageNew = true;
      await Promise.all([this.talk.host.redraw(), this.draw()]);
      if (this.wantsEditing) this.post({ type: 'edit' });
    } else if (message.type === 'conversation') {
      await this.talk.host.receive(message);
    } else if (message.type === 'take-kept-result') {
      await this.talk.takeKeptResult((outcome) => this.forms.keepAsDraft(outcome));
    } else if ('handle' in message && message.type !== 'open-ticket') {
      if (message.type === 'open-evidence') await openEvidence(message.handle, await this.places());
      else tryPrototype(await fileNamed(message.handle, await this.places()));
    } else if (message.type === 'draft') {
      this.wantsEditing = false;
      await this.draft.save(message.draft);
    } else if (message.type === 'command') {
      const isAboutMap = MAP_COMMANDS.some((name) => name === message.command);
      await run(`wayfinder.${message.command}`, isAboutMap ? undefined : this.handle);
    } else if (message.type === 'open-ticket') {
      await run('wayfinder.openTicket', message.handle);
    } else if (message.type === 'next-step') {
      const { assessment } = await this.map();
      await run(commandOfStep(assessment), assessment.next.handle);
    } else if (message.type === 'open-link') {
      await followLink(await this.map(), message.from ?? this.handle, message.target);
    } else if (message.type === 'run') {
      const map = await this.map();
      await runPrototype(this.worktreeIn(map) ?? map.checkout, message.command);
    } else {
      await this.forms.submit(message);
    }
  }

  private map(): Promise<ReadMap> {
    return chooseMap(this.app.maps, { map: this.location });
  }

  /** Where this ticket's worker left its files. */
  private worktreeIn({ assessment }: ReadMap): string | undefined {
    const directory = this.app.dispatch.bindingOf(this.location, findTicket(assessment.effort, this.handle))?.directory;
    return directory && existsSync(directory) ? directory : undefined;
  }

  private async places(): Promise<Places> {
    const map = await this.map();
    return { roots: map.tracker.roots, worktree: this.worktreeIn(map) };
  }
}
