import type { Route } from './route';
import type { Status, Ticket, TicketType } from './ticket';

/** Codicon names. State shows by shape, so that it does not rest on colour. */
export const TYPE_ICONS: Record<TicketType, string> = {
  DECISION: 'question',
  EVIDENCE: 'search',
  PROTOTYPE: 'beaker',
  PREREQUISITE: 'tools',
  BUILD: 'tools',
  OTHER: 'circle-large-outline',
};

const STATUS_ICONS: Record<Status, string> = {
  OPEN: 'lock',
  CLAIMED: 'account',
  RESOLVED: 'pass',
  DEFERRED: 'debug-pause',
  BLOCKED: 'circle-slash',
  OUT_OF_SCOPE: 'close',
  SUPERSEDED: 'history',
  UNKNOWN: 'warning',
};

export function iconOf(route: Route, ticket: Ticket): string {
  if (route.heldBecause(ticket)) return 'warning';
  if (ticket.status === 'OPEN' && route.isFree(ticket)) return TYPE_ICONS[ticket.type];
  return ticket.proposal && ticket.status === 'CLAIMED' ? 'comment-discussion' : STATUS_ICONS[ticket.status];
}
