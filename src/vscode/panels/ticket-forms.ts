import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { readOutcome } from '../../format/packets/outcome-packets';
import { checkOutcome, whyWrongHandler } from '../../model/closing-gate';
import { Blocked, InputError, messageOf } from '../../model/errors';
import type { Outcome } from '../../model/outcome';
import { isKnownType } from '../../model/ticket';
import { type Draft, type FromTicket, type ToTicket } from '../../../webview/ticket/messages';
import { tickCriterion } from '../../app/operations/build';
import { conclude } from '../../app/operations/conclude';
import { comment, havingRead, pickAnswer } from '../../app/operations/discuss';
import { accept, reject } from '../../app/operations/review';
import { settleFollowUps } from '../../app/operations/settle-follow-ups';
import type { Completion } from '../../app/completion';
import { findTicket } from '../../app/find-ticket';
import { editTicket } from '../../app/operations/edit-ticket';
import type { App } from '../app';
import { afterPersonActed, afterRejecting } from '../dispatch/user-actions';
import { UnsavedChanges } from '../write-guard';
import { isRead, type ReadMap } from '../maps';
import { showFailure } from '../notices';
import { perform } from '../perform';
import { Cancelled } from '../target';
import type { StoredDraft } from './ticket-drafts';
import { watchRefusal } from './ticket-refusals';
import { reportResult, type ResultReport } from './ticket-result';
import type { TicketTalk } from './ticket-talk';

type Message<Type extends FromTicket['type']> = Extract<FromTicket, { type: Type }>;

interface TicketPage {
  location: string;
  draft: StoredDraft;
  talk: TicketTalk;
  handle(): string;
  post(message: ToTicket): void;
  draw(): Promise<void>;
  map(): Promise<ReadMap>;
  worktreeIn(map: ReadMap): string | undefined;
}

/** Carries out what the forms of a ticket's editor submit. */
export class TicketForms implements vscode.Disposable {
  /** Reports the last submission, for as long as that holds. */
  result: ResultReport | undefined;
  private refusal: vscode.Disposable | undefined;
  private isDisposed = false;

  constructor(
    private readonly app: App,
    private readonly page: TicketPage,
  ) {}

  private get handle(): string {
    return this.page.handle();
  }

  dispose(): void {
    this.isDisposed = true;
    this.refusal?.dispose();
  }

  /** What was typed in the same form is kept below it. */
  async keepAsDraft(outcome: Outcome): Promise<void> {
    const { outcomes, replaced = [], ...rest } = await this.page.draft.read();
    const typed = outcomes.filter(({ kind }) => kind === outcome.kind);
    const others = outcomes.filter((form) => !typed.includes(form));
    const draft = { ...rest, outcomes: [...others, outcome], replaced: [...replaced, ...typed] };
    await this.page.draft.save(draft);
    this.page.post({ type: 'done', draft });
  }

  /** A refusal is shown in the form, beside what was typed. */
  async submit(
    message: Message<
      'conclude' | 'reject' | 'save' | 'packet' | 'comment' | 'pick-answer' | 'settle-follow-ups' | 'tick'
    >,
  ): Promise<void> {
    this.refusal?.dispose();
    this.result = undefined;
    try {
      const map = await this.page.map();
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
    const map = this.app.maps.get(this.page.location);
    // The cause may be a change that has not been read yet, and reading it later would look like the cause going away.
    if (error instanceof Blocked) await map?.refresh();
    await this.page.draw();
    const fields = error instanceof Blocked ? error.fields : {};
    this.page.post({ type: 'refused', message: error instanceof Cancelled ? '' : messageOf(error), fields });
    if (!map || !isRead(map) || !map.assessment.route.ticket(this.handle) || this.isDisposed) return;
    const outcome = request.type === 'conclude' ? this.addressed(request.outcome) : undefined;
    const refused = { map, handle: this.handle, error, outcome, worktree: this.page.worktreeIn(map) };
    this.refusal = watchRefusal(this.app, refused, (remaining) => {
      this.page.post({ type: 'lifted', remaining });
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
    this.page.post({ type: 'packet', outcome });
  }

  private async conclude(map: ReadMap, message: Message<'conclude'>): Promise<void> {
    const { outcome, seen, proposal, commentsRead } = message;
    const ticket = findTicket(map.assessment.effort, this.handle);
    const [token = '', exchanges] = [this.app.claims.tokenFor(ticket), await this.page.talk.exchanges(map, ticket)];
    const about = { ticket: this.handle, seen, worktree: this.page.worktreeIn(map), exchanges };
    const completion = await (proposal === undefined
      ? perform(map, havingRead(conclude, commentsRead), { ...about, by: { token }, outcome })
      : perform(map, havingRead(accept, commentsRead), { ...about, proposal, edited: outcome }));
    const draft = await this.page.draft.read();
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
    const binding = this.app.dispatch.bindingOf(this.page.location, ticket);
    await perform(map, reject, { ticket: this.handle, proposal, reason });
    await this.finish(map, { rejection: undefined, proposal: undefined });
    Promise.all([afterRejecting(this.app, binding), this.page.talk.afterRejecting(map, ticket, reason)]).catch(
      (error: unknown) => {
        showFailure(this.app, error);
      },
    );
  }

  private async comment(map: ReadMap, { text }: Message<'comment'>): Promise<void> {
    await perform(map, comment, { ticket: this.handle, text });
    const { comment: typed = '', ...rest } = await this.page.draft.read();
    // Sending can take seconds, and what was typed meanwhile stays.
    const draft = { ...rest, comment: typed.replace(text, '').trim() || undefined };
    await this.page.draft.save(draft);
    await this.page.draw();
    this.page.post({ type: 'done', draft });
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
    const draft = { ...(await this.page.draft.read()), ...spent };
    await this.page.draft.save(draft);
    const ticket = findTicket(map.assessment.effort, this.handle);
    afterPersonActed(this.app, this.page.location, ticket).catch((error: unknown) => {
      this.app.log.warn(messageOf(error));
    });
    this.result = completion && reportResult(completion, map.assessment.route, this.handle);
    await this.page.draw();
    this.page.post({ type: 'done', draft });
  }
}
