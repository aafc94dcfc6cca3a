import { protect, tidy } from '../format/protect';
import { escapeInline } from '../markdown/inline';
import { whyMapIsClosed, whyNotFree } from '../model/eligibility';
import { Blocked, messageOf } from '../model/errors';
import { Route } from '../model/route';
import type { Ticket } from '../model/ticket';
import { timestamp, type HeldClaim } from './claim';
import { findTicket } from './find-ticket';
import { editMap, indexTicket, markReconcileRequired } from './map-index';
import type { Tracker } from './tracker';

export interface Decision {
  value: string;
  owner: string;
  rationale: string;
}

export interface Completion {
  outcome: 'TICKET_RESOLVED' | 'RECONCILE_REQUIRED';
  message: string;
  unblocked: Ticket[];
}

/** The ticket is written and read back first, then the map, and the claim is released last. */
export function resolveDecision(tracker: Tracker, held: HeldClaim, decision: Decision): Promise<Completion> {
  return tracker.change(async (writer) => {
    const missing = (['value', 'owner', 'rationale'] as const).filter((field) => decision[field].trim() === '');
    if (missing.length > 0) throw new Blocked(`A decision needs its ${missing.join(' and ')}.`);
    const route = new Route(await writer.read());
    let ticket = findTicket(route.effort, held.ticket.handle);
    const refusal =
      whyMapIsClosed(route.effort) ??
      (ticket.claim?.token === held.token ? undefined : `The claim on “${ticket.title}” is no longer yours.`) ??
      (ticket.type === 'DECISION' ? undefined : `“${ticket.title}” is not a decision.`) ??
      whyNotFree(route, ticket);
    if (refusal) throw new Blocked(refusal);

    if (ticket.status !== 'RESOLVED') {
      const rationale = `${protect(decision.rationale)}\n\n- Decided by: ${escapeInline(decision.owner)}\n- Decided at: ${timestamp()}`;
      await writer.changeTicket(ticket, { kind: 'answer', answer: decision.value, rationale, constraints: '' });
      ticket = findTicket(await writer.read(), ticket.handle);
    }
    if (ticket.answer !== tidy(decision.value))
      throw new Blocked(`“${ticket.title}” does not hold the answer that was given.`);
    await writer.changeTicket(ticket, { kind: 'status', status: 'RESOLVED' });

    try {
      const effort = await writer.read();
      const resolved = findTicket(effort, ticket.handle);
      await editMap(writer, (text) => {
        indexTicket(text, effort, resolved);
      });
      await writer.changeTicket(resolved, { kind: 'release' });
      const after = new Route(effort);
      const unblocked = after.dependentsOf(resolved).filter((dependent) => after.frontier.includes(dependent));
      return { outcome: 'TICKET_RESOLVED', message: `“${ticket.title}” is resolved.`, unblocked };
    } catch (error) {
      await markReconcileRequired(writer);
      const message = `“${ticket.title}” is resolved, but the map was not updated. ${messageOf(error)}`;
      return { outcome: 'RECONCILE_REQUIRED', message, unblocked: [] };
    }
  });
}
