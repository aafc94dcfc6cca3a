import type { Effort } from './effort';
import type { FindingCode } from './problem';
import type { Route } from './route';
import { describeStatus, type Ticket } from './ticket';
import { quoteTitles } from './words';

const STALE_AFTER_MS = 24 * 60 * 60 * 1000;

export function isClaimStale({ claim }: Ticket, now: number): boolean {
  return claim?.time !== undefined && now - Date.parse(claim.time) > STALE_AFTER_MS;
}

export function whyMapIsClosed(effort: Effort): string | undefined {
  if (effort.status === 'SUPERSEDED') return `“${effort.title}” is superseded, so its tickets are no longer worked.`;
  if (effort.chartPlan !== undefined)
    return `${effort.status === 'CHARTING' ? 'Charting' : 'A change to'} “${effort.title}” was interrupted. Reconcile the map first.`;
  return undefined;
}

/** A route that was not read exactly, as in a merge conflict, may not have changed at all. */
export function whyRouteIsUnknown(effort: Effort, ...causes: FindingCode[]): string | undefined {
  for (const { handle, problems } of [effort, ...effort.tickets]) {
    const problem = problems.find(({ code }) => causes.includes(code));
    if (problem) return `${handle} cannot be read exactly. ${problem.message}`;
  }
  return undefined;
}

/** What stands in a ticket's way, apart from its own status. */
export function whyNotFree(route: Route, ticket: Ticket): string | undefined {
  const held = route.heldBecause(ticket);
  if (held) return `“${ticket.title}” is held. ${held}`;
  const blockers = route.waitsFor(ticket);
  return blockers.length > 0 ? `“${ticket.title}” waits for ${quoteTitles(blockers)}.` : undefined;
}

export function whyNotClaimable(route: Route, ticket: Ticket): string | undefined {
  if (ticket.status === 'CLAIMED')
    return `“${ticket.title}” is already claimed by ${ticket.claim?.owner ?? 'someone'}.`;
  if (ticket.status !== 'OPEN' && ticket.status !== 'UNKNOWN') return `“${ticket.title}” is ${describeStatus(ticket)}.`;
  return whyNotFree(route, ticket);
}

/** Nothing is known of such a ticket, so any other reason to refuse it would mislead. */
export function whyUnreadable({ handle, problems }: Ticket): string | undefined {
  const problem = problems.find(({ code }) => code === 'unreadable-file');
  return problem && `${handle} cannot be read. ${problem.message}`;
}
