import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { readOutcome } from '../../format/outcome-packets';
import { checkOutcome, whyWrongHandler } from '../../model/closing-gate';
import { Blocked, InputError, messageOf } from '../../model/errors';
import type { Finding } from '../../model/problem';
import { shorten } from '../../model/words';
import { MAP_COMMANDS, ticketMessages, type Draft, type FromTicket, type ToTicket } from '../../pages/ticket';
import { concludeTicket, rejectProposal } from '../../workflow/advance';
import type { Completion } from '../../workflow/completion';
import { findTicket } from '../../workflow/find-ticket';
import { applyFix } from '../../workflow/fixes';
import { editTicket } from '../../workflow/revise';
import { ACTION_COMMANDS } from '../actions';
import type { App } from '../app';
import { afterPersonActed } from '../dispatch/user-actions';
import { UnsavedChanges } from '../write-guard';
import { isRead, type ReadMap } from '../maps';
import { offer } from '../notices';
import { Cancelled, chooseMap } from '../target';
import { createPanel, loadPage } from './panel';
import { StoredDraft } from './ticket-drafts';
import { followLink, runPrototype } from './ticket-links';
import { neighbour, ticketView } from './ticket-view';

type Message<Type extends FromTicket['type']> = Extract<FromTicket, { type: Type }>;

const open = new Map<string, TicketPanel>();

/** Shows the ticket's one editor. `restored` is a tab that the editor kept across a reload. */
export function showTicket(app: App, map: string, handle: string, restored?: vscode.WebviewPanel): TicketPanel {
  const key = `${map} ${handle}`;
  const present = open.get(key);
  if (present) {
    restored?.dispose();
    present.panel.reveal();
    return present;
  }
  const editor = new TicketPanel(app, map, handle, restored ?? createPanel('ticket', 'Ticket'));
  open.set(key, editor);
  editor.panel.onDidDispose(() => open.delete(key));
  return editor;
}

/** A plain webview over the tracker: a custom text editor would save over what an agent wrote meanwhile. */
class TicketPanel {
  private readonly draft: StoredDraft;
  private user: Promise<string | undefined> | undefined;
  private wantsEditing = false;
  private disposed = false;

  constructor(
    private readonly app: App,
    private readonly location: string,
    private readonly handle: string,
    readonly panel: vscode.WebviewPanel,
  ) {
    this.draft = new StoredDraft(app.context.globalStorageUri.fsPath, location, handle, (path, cause) => {
      offer('warning', `Your draft for ${handle} could not be read: ${cause}. Its file is kept.`, {
        'Open File': () => vscode.window.showTextDocument(vscode.Uri.file(path)),
      });
    });
    const changes = app.maps.onDidChange((map) => map.location === location && this.draw());
    const page = { name: 'ticket', messages: ticketMessages, receive: (message: FromTicket) => this.receive(message) };
    loadPage(app, panel, page, changes, { dispose: () => (this.disposed = true) });
  }

  /** The page may not have loaded yet, so the wish is kept until it says that it has. */
  startEditing(): void {
    this.wantsEditing = true;
    this.post({ type: 'edit' });
  }

  private post(message: ToTicket): void {
    if (!this.disposed) void this.panel.webview.postMessage(message);
  }

  private async draw(draft?: Draft): Promise<void> {
    const map = this.app.maps.get(this.location);
    const user = await (this.user ??= map?.userName().catch(() => undefined));
    if (!user) this.user = undefined;
    const ticket = map?.assessment?.effort.tickets.find(({ handle }) => handle === this.handle);
    if (this.disposed) return;
    if (!map || !isRead(map) || !ticket) {
      this.post({ type: 'show', draft, problem: map?.error ?? `${this.handle} is no longer there.` });
      return;
    }
    this.panel.title = shorten(ticket.title, 40);
    this.post({
      type: 'show',
      draft,
      view: ticketView(map, ticket, this.app.claims.tokenFor(ticket) !== undefined, user),
    });
  }

  private async loadAnswers(): Promise<void> {
    const map = this.app.maps.get(this.location);
    const { route } = map?.assessment ?? {};
    const ticket = route?.ticket(this.handle);
    if (!map?.loadAnswers || !route || !ticket) return;
    const shown = [ticket, ...route.blockersOf(ticket), ...route.dependentsOf(ticket)];
    await map.loadAnswers(shown.map(({ handle }) => handle));
    if (map.assessment?.route !== route) await this.draw();
  }

  private async receive(message: FromTicket): Promise<void> {
    const run = (command: string | undefined, handle?: string) =>
      command && vscode.commands.executeCommand(command, { map: this.location, handle });
    if (message.type === 'ready') {
      await this.draw(await this.draft.read());
      if (this.wantsEditing) this.post({ type: 'edit' });
      await this.loadAnswers();
    } else if (message.type === 'draft') {
      this.wantsEditing = false;
      await this.draft.save(message.draft);
    } else if (message.type === 'command') {
      await run(
        `wayfinder.${message.command}`,
        MAP_COMMANDS.some((name) => name === message.command) ? undefined : this.handle,
      );
    } else if (message.type === 'open-ticket') {
      await run('wayfinder.openTicket', message.handle);
    } else if (message.type === 'next-step') {
      const { next } = (await this.map()).assessment;
      await run(ACTION_COMMANDS[next.action], next.handle);
    } else if (message.type === 'still-holds') {
      const map = await this.map();
      const isAboutIt = ({ code, handle }: Finding) => code === 'rests-on-superseded' && handle === this.handle;
      for (const finding of map.assessment.findings.filter(isAboutIt)) await applyFix(map.tracker, finding);
      await map.refresh();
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

  /** A refusal is shown in the form, beside what was typed. */
  private async submit(message: Message<'conclude' | 'reject' | 'save' | 'packet'>): Promise<void> {
    try {
      const map = await this.map();
      if (message.type === 'packet') await this.readPacket(map, message);
      else if (message.type === 'conclude') await this.conclude(map, message);
      else if (message.type === 'save') await this.save(map, message);
      else {
        await rejectProposal(
          map.tracker,
          { handle: this.handle, proposal: message.proposal },
          message.reason,
          await person(map),
        );
        await this.finish(map, { rejection: undefined, proposal: undefined });
      }
    } catch (error) {
      const fields = error instanceof Blocked ? error.fields : {};
      this.post({ type: 'refused', message: error instanceof Cancelled ? '' : messageOf(error), fields });
      if (error instanceof UnsavedChanges || !(error instanceof Blocked || error instanceof InputError)) throw error;
    }
  }

  private async readPacket(map: ReadMap, { text }: Message<'packet'>): Promise<void> {
    const { effort, route } = map.assessment;
    const ticket = findTicket(effort, this.handle);
    const outcome = readOutcome(text ?? (await vscode.env.clipboard.readText()));
    const namesAnother = 'ticket_handle' in outcome && outcome.ticket_handle !== '';
    const refusal =
      whyWrongHandler(ticket, outcome) ??
      (namesAnother ? checkOutcome(route, ticket, outcome, await person(map)).ticket_handle : undefined);
    if (refusal) throw new InputError(refusal);
    this.post({ type: 'packet', outcome });
  }

  private async conclude(map: ReadMap, { outcome, seen, proposal }: Message<'conclude'>): Promise<void> {
    const token = this.app.claims.tokenFor(findTicket(map.assessment.effort, this.handle)) ?? '';
    const request = {
      handle: this.handle,
      actor: await person(map),
      by: proposal === undefined ? { token } : { proposal },
      seen,
      worktree: this.worktreeIn(map),
    };
    const named =
      'ticket_handle' in outcome && outcome.ticket_handle === '' ? { ...outcome, ticket_handle: this.handle } : outcome;
    const completion = await concludeTicket(map.tracker, request, named);
    // An answer that was typed before the ticket was set aside is still wanted when it comes back.
    const isAnswered = completion.recorded === undefined;
    const outcomes = (await this.draft.read()).outcomes.filter(({ kind }) => !isAnswered && kind !== outcome.kind);
    await this.finish(map, { outcomes, answering: undefined, proposal: undefined }, completion);
  }

  private async save(map: ReadMap, { editing: { from, to } }: Message<'save'>): Promise<void> {
    const changed = <Key extends keyof typeof to>(key: Key) =>
      String(to[key]) === String(from[key]) ? undefined : to[key];
    const type = changed('type');
    // Saving is also how unreadable blockers are cleared, which leaves the list as it was.
    const isHeld = map.assessment.route.heldBecause(findTicket(map.assessment.effort, this.handle)) !== undefined;
    await editTicket(
      map.tracker,
      { handle: this.handle, ...from },
      {
        title: changed('title'),
        question: changed('question'),
        type: type === 'OTHER' ? undefined : type,
        mode: type === undefined ? changed('mode') : to.mode,
        blockers: isHeld ? to.blockedBy : changed('blockedBy'),
      },
    );
    await this.finish(map, { editing: undefined });
  }

  private async finish(map: ReadMap, spent: Partial<Draft>, completion?: Completion): Promise<void> {
    const draft = { ...(await this.draft.read()), ...spent };
    await this.draft.save(draft);
    void afterPersonActed(this.app, this.location, findTicket(map.assessment.effort, this.handle)).catch(
      (error: unknown) => {
        this.app.log.warn(messageOf(error));
      },
    );
    await map.refresh();
    const { route } = map.assessment;
    const related = [...(completion?.created ?? []), ...(completion?.unblocked ?? [])].map((ticket) =>
      neighbour(route, route.ticket(ticket.handle) ?? ticket),
    );
    const result = completion && {
      message: completion.message,
      needsReconcile: completion.outcome === 'RECONCILE_REQUIRED',
      related,
    };
    this.post({ type: 'done', draft, result });
  }
}

async function person(map: ReadMap) {
  return { kind: 'person', name: await map.userName() } as const;
}
