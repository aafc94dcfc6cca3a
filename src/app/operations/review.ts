/** What a person, or for unattended work another agent, does with a proposal. */
import { readProposal } from '../../format/packets/outcome-packets';
import { formatRejection } from '../../format/write/records';
import { asAccepted, type Acceptance } from '../../model/acceptance';
import { handlerFor, type Actor } from '../../model/closing-gate';
import { required } from '../../model/errors';
import type { Outcome } from '../../model/outcome';
import type { Route } from '../../model/route';
import type { Ticket } from '../../model/ticket';
import { ticketNamed } from '../find-ticket';
import { executeLocked, type Objection, type Operation } from '../operation';
import { conclude, type Conclusion } from './conclude';

interface Review {
  ticket: string;
  /** As the reviewer read it. */
  proposal: string;
}

export function proposedOutcome(ticket: Ticket): Outcome {
  return readProposal(ticket.proposal, handlerFor(ticket) ?? 'decision');
}

function checkReview(route: Route, actor: Actor, { ticket: name, proposal }: Partial<Review>): Objection | undefined {
  if (name === undefined) return undefined;
  const ticket = ticketNamed(route, name);
  if (!ticket.proposal || ticket.proposal !== (proposal ?? ticket.proposal))
    return { refused: `The proposal on “${ticket.title}” has changed or is gone. Look at it again.` };
  if (actor.kind === 'worker' || ticket.mode === 'HITL')
    return { needsPerson: `Only a person can accept or reject the proposal on “${ticket.title}”.` };
  const isAuthor = [ticket.proposedBy, ticket.claim?.owner].some(
    (author) => author?.toLowerCase() === actor.name.toLowerCase(),
  );
  if (!isAuthor) return undefined;
  return { needsPerson: 'Only a person, or an agent other than its author, can verify a finding.' };
}

/** With `edited`, the reviewer has had the proposal in a form, and it holds only the follow-ups that they kept. */
export const accept: Operation<
  Review & Acceptance & Pick<Conclusion, 'seen' | 'worktree' | 'exchanges'> & { edited?: Outcome }
> = {
  check: checkReview,
  run(work, { ticket, proposal, edited, seen, worktree, exchanges, ...acceptance }) {
    const outcome = edited ?? asAccepted(proposedOutcome(ticketNamed(work.route, ticket)), work.actor.name, acceptance);
    const leavesFollowUps = !edited && !acceptance.kept;
    return executeLocked(work, conclude, {
      ticket,
      by: { proposal },
      seen,
      worktree,
      exchanges,
      leavesFollowUps,
      outcome,
    });
  },
};

/** The ticket stays with whoever claimed it, and keeps the proposal and the reason as history. */
export const reject: Operation<Review & { reason: string }> = {
  worksOnClosedMap: () => true,
  check: checkReview,
  async run({ writer, route, actor }, { ticket: name, reason }) {
    const ticket = ticketNamed(route, name);
    const rejection = formatRejection(
      required('reason', reason, 'Say why, so that the agent can do better.'),
      actor.name,
    );
    await writer.changeTicket(ticket, { kind: 'settle-proposal', rejection });
    return { outcome: 'MAP_READY', message: `The proposal on “${ticket.title}” is rejected.` };
  },
};
