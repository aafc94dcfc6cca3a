import type { IndexEntry } from './effort';
import type { Route } from './route';
import { isFinished, isHumanChoice, type Ticket } from './ticket';

/** What the acceptor approves and the handoff lists. No ticket is in two of the lists. */
export interface RouteSummary {
  decisions: Ticket[];
  /** Decisions that no ticket holds. */
  mapDecisions: IndexEntry[];
  /** Resolved research and prerequisites. */
  findings: Ticket[];
  inDoubt: Ticket[];
  /** The tickets that the route goes on without. */
  looseEnds: Ticket[];
}

export function summariseRoute(route: Route): RouteSummary {
  const { index, indexed } = route.effort;
  const tickets = route.effort.tickets.filter(({ isReadinessGate }) => !isReadinessGate);
  const standing = tickets.filter((ticket) => ticket.status === 'RESOLVED' && !route.isInDoubt(ticket));
  const isDecision = ({ type, handle }: Ticket) => isHumanChoice(type) || (type === 'OTHER' && indexed.has(handle));
  return {
    decisions: standing.filter(isDecision),
    mapDecisions: index.filter(({ isMapDecision }) => isMapDecision),
    findings: standing.filter((ticket) => !isDecision(ticket)),
    inDoubt: tickets.filter((ticket) => route.isInDoubt(ticket)),
    looseEnds: tickets.filter((ticket) => ticket.status === 'DEFERRED' || !isFinished(ticket)),
  };
}
