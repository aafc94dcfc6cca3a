import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { readOutcome } from '../../format/packets/outcome-packets';
import { checkOutcome, whyWrongHandler } from '../../model/closing-gate';
import { Blocked, InputError, messageOf } from '../../model/errors';
import type { Outcome } from '../../model/outcome';
import { shorten } from '../../model/words';
import { isKnownType } from '../../model/ticket';
import {
  MAP_COMMANDS,
  ticketMessages,
  type Draft,
  type FromTicket,
  type TicketIdentity,
  type ToTicket,
} from '../../../webview/ticket/messages';
import { coalesce } from '../../system/coalesce';
import { allTickets } from '../../model/effort';
import { tickCriterion } from '../../app/operations/build';
import { conclude } from '../../app/operations/conclude';
import { comment, havingRead, pickAnswer } from '../../app/operations/discuss';
import { accept, reject } from '../../app/operations/review';
import { settleFollowUps } from '../../app/operations/settle-follow-ups';
import type { Completion } from '../../app/completion';
import { findTicket } from '../../app/find-ticket';
import { editTicket } from '../../app/operations/edit-ticket';
import { commandOfStep } from '../actions';
import type { App } from '../app';
import { afterPersonActed, afterRejecting } from '../dispatch/user-actions';
import { UnsavedChanges } from '../write-guard';
import { isRead, type ReadMap } from '../maps';
import { offer, showFailure } from '../notices';
import { perform } from '../perform';
import { Cancelled, chooseMap } from '../target';
import { fileNamed, followAgentsLink, openEvidence, type Places } from './evidence-links';
import { createPanel, loadPage } from './panel';
import { tryPrototype } from './prototype-panel';
import { StoredDraft } from './ticket-drafts';
import { identityFromName, identityOf, renamedTo, seriesOf } from './ticket-identity';
import { followLink, runPrototype } from './ticket-links';
import { watchRefusal } from './ticket-refusals';
import { reportResult, type ResultReport } from './ticket-result';
import { TicketTalk } from './ticket-talk';
import { ticketView } from './ticket-view';

type Message<Type extends FromTicket['type']> = Extract<FromTicket, { type: Type }>;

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
  private user: Promise<string | undefined> | undefined;
  private result: ResultReport | undefined;
  private refusal: vscode.Disposable | undefined;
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
    const changes = vscode.Disposable.from(
      app.maps.onDidChange((map) => map.location === location && this.draw()),
      app.dispatch.onDidChange(this.draw),
    );
    const page = { name: 'ticket', messages: ticketMessages, receive: (message: FromTicket) => this.receive(message) };
    loadPage(app, panel, page, changes, this.talk, {
      dispose: () => {
        this.disposed = true;
        this.refusal?.dispose();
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
    const result = this.result?.(map, ticket);
    if (!result) this.result = undefined;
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
      await this.talk.takeKeptResult((outcome) => this.keepAsDraft(outcome));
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
      await this.submit(message);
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

  /** What was typed in the same form is kept below it. */
  private async keepAsDraft(outcome: Outcome): Promise<void> {
    const { outcomes, replaced = [], ...rest } = await this.draft.read();
    const typed = outcomes.filter(({ kind }) => kind === outcome.kind);
    const others = outcomes.filter((form) => !typed.includes(form));
    const draft = { ...rest, outcomes: [...others, outcome], replaced: [...replaced, ...typed] };
    await this.draft.save(draft);
    this.post({ type: 'done', draft });
  }

  /** A refusal is shown in the form, beside what was typed. */
  private async submit(
    message: Message<
      'conclude' | 'reject' | 'save' | 'packet' | 'comment' | 'pick-answer' | 'settle-follow-ups' | 'tick'
    >,
  ): Promise<void> {
    this.refusal?.dispose();
    this.result = undefined;
    try {
      const map = await this.map();
      if (message.type === 'packet') await this.readPacket(map, message);
      else if (message.type === 'conclude') await this.conclude(map, message);
      else if (message.type === 'save') await this.save(map, message);
      else if (message.type === 'comment') await this.comment(map, message);
      else if (message.type === 'pick-answer') {
        const picked = { ticket: this.handle, comment: message.comment, seenText: message.text };
        await this.finish(map, {}, await perform(map, pickAnswer, picked));
      } else if (message.type === 'tick') {
        await perform(map, tickCriterion, { ...message, ticket: this.handle });
        await this.finish(map, {});
      } else if (message.type === 'settle-follow-ups') {
        await this.finish(map, {}, await perform(map, settleFollowUps, { ...message, ticket: this.handle }));
      } else await this.reject(map, message);
    } catch (error) {
      await this.refuse(error, message);
      if (error instanceof UnsavedChanges || !(error instanceof Blocked || error instanceof InputError)) throw error;
    }
  }

  private async refuse(error: unknown, request: FromTicket): Promise<void> {
    const map = this.app.maps.get(this.location);
    // The cause may be a change that has not been read yet, and reading it later would look like the cause going away.
    if (error instanceof Blocked) await map?.refresh();
    await this.draw();
    const fields = error instanceof Blocked ? error.fields : {};
    this.post({ type: 'refused', message: error instanceof Cancelled ? '' : messageOf(error), fields });
    if (!map || !isRead(map) || !map.assessment.route.ticket(this.handle) || this.disposed) return;
    const outcome = request.type === 'conclude' ? this.addressed(request.outcome) : undefined;
    const refused = { map, handle: this.handle, error, outcome, worktree: this.worktreeIn(map) };
    this.refusal = watchRefusal(this.app, refused, (remaining) => {
      this.post({ type: 'lifted', remaining });
    });
  }

  private addressed(outcome: Outcome): Outcome {
    return 'ticket_handle' in outcome && outcome.ticket_handle === ''
      ? { ...outcome, ticket_handle: this.handle }
      : outcome;
  }

  private async readPacket(map: ReadMap, { text }: Message<'packet'>): Promise<void> {
    const { effort, route } = map.assessment;
    const ticket = findTicket(effort, this.handle);
    const outcome = readOutcome(text ?? (await vscode.env.clipboard.readText()));
    const namesAnother = 'ticket_handle' in outcome && outcome.ticket_handle !== '';
    const refusal =
      whyWrongHandler(ticket, outcome) ??
      (namesAnother
        ? checkOutcome(route, ticket, outcome, { kind: 'person', name: await map.userName() }).ticket_handle
        : undefined);
    if (refusal) throw new InputError(refusal);
    this.post({ type: 'packet', outcome });
  }

  private async conclude(map: ReadMap, message: Message<'conclude'>): Promise<void> {
    const { outcome, seen, proposal, commentsRead } = message;
    const ticket = findTicket(map.assessment.effort, this.handle);
    const [token = '', exchanges] = [this.app.claims.tokenFor(ticket), await this.talk.exchanges(map, ticket)];
    const about = { ticket: this.handle, seen, worktree: this.worktreeIn(map), exchanges };
    const completion = await (proposal === undefined
      ? perform(map, havingRead(conclude, commentsRead), { ...about, by: { token }, outcome })
      : perform(map, havingRead(accept, commentsRead), { ...about, proposal, edited: outcome }));
    const draft = await this.draft.read();
    // An answer that was typed before the ticket was set aside is still wanted when it comes back.
    const isSpent = ({ kind }: Outcome) => completion.recorded === undefined || kind === outcome.kind;
    // Accepting a proposal as it stands sends nothing that was typed.
    const outcomes = draft.outcomes.filter((typed) =>
      proposal === undefined || proposal === draft.proposal ? !isSpent(typed) : !isDeepStrictEqual(typed, outcome),
    );
    const spent = { answering: undefined, commentsRead: undefined, route: undefined, proposal: undefined };
    await this.finish(map, { outcomes, ...spent }, completion);
  }

  private async reject(map: ReadMap, { proposal, reason }: Message<'reject'>): Promise<void> {
    const ticket = findTicket(map.assessment.effort, this.handle);
    const binding = this.app.dispatch.bindingOf(this.location, ticket);
    await perform(map, reject, { ticket: this.handle, proposal, reason });
    await this.finish(map, { rejection: undefined, proposal: undefined });
    Promise.all([afterRejecting(this.app, binding), this.talk.afterRejecting(map, ticket, reason)]).catch(
      (error: unknown) => {
        showFailure(this.app, error);
      },
    );
  }

  private async comment(map: ReadMap, { text }: Message<'comment'>): Promise<void> {
    await perform(map, comment, { ticket: this.handle, text });
    const { comment: typed = '', ...rest } = await this.draft.read();
    // Sending can take seconds, and what was typed meanwhile stays.
    const draft = { ...rest, comment: typed.replace(text, '').trim() || undefined };
    await this.draft.save(draft);
    await this.draw();
    this.post({ type: 'done', draft });
  }

  private async save(map: ReadMap, { editing: { from, to } }: Message<'save'>): Promise<void> {
    const changed = <Key extends keyof typeof to>(key: Key) =>
      String(to[key]) === String(from[key]) ? undefined : to[key];
    const type = changed('type');
    // Saving is also how unreadable blockers are cleared, which leaves the list as it was.
    const isHeld = map.assessment.route.heldBecause(findTicket(map.assessment.effort, this.handle)) !== undefined;
    await perform(map, editTicket, {
      ticket: this.handle,
      seen: from,
      title: changed('title'),
      question: changed('question'),
      type: type && isKnownType(type) ? type : undefined,
      mode: type === undefined ? changed('mode') : to.mode,
      blockers: isHeld ? to.blockedBy : changed('blockedBy'),
    });
    await this.finish(map, { editing: undefined });
  }

  private async finish(map: ReadMap, spent: Partial<Draft>, completion?: Completion): Promise<void> {
    const draft = { ...(await this.draft.read()), ...spent };
    await this.draft.save(draft);
    const ticket = findTicket(map.assessment.effort, this.handle);
    afterPersonActed(this.app, this.location, ticket).catch((error: unknown) => {
      this.app.log.warn(messageOf(error));
    });
    this.result = completion && reportResult(completion, map.assessment.route, this.handle);
    await this.draw();
    this.post({ type: 'done', draft });
  }
}
