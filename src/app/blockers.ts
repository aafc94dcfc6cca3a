import { allTickets, type Effort } from '../model/effort';
import { Route } from '../model/route';
import type { Ticket } from '../model/ticket';

/** The tickets that `ticket` could wait for without a cycle. */
export function possibleBlockers(route: Route, ticket: Ticket): Ticket[] {
  const excluded = new Set([ticket, ...route.downstreamOf(ticket)]);
  // A decision that waited for a build ticket would bring that into the exit gate.
  const mayBlock = (other: Ticket) =>
    other.type !== 'BUILD' || ticket.type === 'BUILD' || ticket.blockedBy.includes(other.handle);
  return [...allTickets(route.effort), ...route.effort.foreign].filter(
    (other) => !excluded.has(other) && !other.isReadinessGate && mayBlock(other),
  );
}

export function wouldCycle(effort: Effort, changed: Ticket): boolean {
  const inCycles = (tickets: Ticket[]) => {
    const route = new Route({ ...effort, tickets, builds: [] });
    return tickets
      .filter((ticket) => route.problemsOf(ticket).some(({ code }) => code === 'blocker-cycle'))
      .map(({ handle }) => handle);
  };
  const before = new Set(inCycles(allTickets(effort)));
  return inCycles(allTickets(effort).map((ticket) => (ticket.handle === changed.handle ? changed : ticket))).some(
    (handle) => !before.has(handle),
  );
}
