import type { Effort } from './effort';
import { hasProposal, type Ticket } from './ticket';

/** They lapse with the answer that they came with. */
export function hasFollowUps({ status, followUps }: Pick<Ticket, 'status' | 'followUps'>): boolean {
  return status === 'RESOLVED' && Boolean(followUps);
}

/** A person kept them, and applying them was interrupted. */
export function hasAcceptedFollowUps(ticket: Pick<Ticket, 'status' | 'followUps'>): boolean {
  return hasFollowUps(ticket) && /^\{\s*"accepted":\s*true/.test(ticket.followUps ?? '');
}

/** The answered tickets whose follow-ups wait for a person. */
export function ticketsWithFollowUps({ status, tickets }: Effort): Ticket[] {
  return status === 'SUPERSEDED' ? [] : tickets.filter(hasFollowUps);
}

export function awaitsReview(ticket: Ticket): boolean {
  return hasProposal(ticket) || hasFollowUps(ticket);
}
