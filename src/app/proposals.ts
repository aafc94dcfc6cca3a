import { readProposal } from '../format/packets/outcome-packets';
import { formatProposal, formatRejection } from '../format/write/records';
import type { TicketChange } from '../model/changes';
import { handlerFor, type Actor } from '../model/closing-gate';
import { Blocked } from '../model/errors';
import type { Outcome } from '../model/outcome';
import type { Ticket } from '../model/ticket';
import type { Completion } from './completion';
import { findTicket } from './find-ticket';
import type { TrackerWriter } from './tracker';

export async function propose(
  writer: TrackerWriter,
  ticket: Ticket,
  outcome: Outcome,
  actor: Actor,
  awaitsContext: boolean,
): Promise<Completion> {
  const kept = 'outcome' in outcome ? { ...outcome, outcome: 'RESOLVED' as const } : outcome;
  await writer.changeTicket(ticket, { kind: 'propose', proposal: formatProposal(kept, actor.name) });
  if (!findTicket(await writer.read(), ticket.handle).proposal)
    throw new Blocked(`The proposal on “${ticket.title}” does not read back.`);
  const waitsFor = awaitsContext ? 'its durable context to reach the checkout' : 'a person to accept it';
  return {
    outcome: awaitsContext ? 'RECONCILE_REQUIRED' : 'BLOCKED',
    recorded: 'proposal',
    message: `Stored successfully. The result of “${ticket.title}” is kept as a proposal, and waits for ${waitsFor}.`,
  };
}

/** An accepted proposal has become the outcome. One that was passed over stays, as history. */
export function settleProposal(ticket: Ticket, outcome: Outcome, actor: Actor, reviewed: boolean): TicketChange[] {
  if (!ticket.proposal) return [];
  const accepted = reviewed && readProposal(ticket.proposal, handlerFor(ticket) ?? 'decision').kind === outcome.kind;
  const rejection = accepted ? undefined : formatRejection('Another outcome was recorded.', actor.name);
  return [{ kind: 'settle-proposal', rejection }];
}
