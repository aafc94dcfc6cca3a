import type { Effort } from '../model/effort';
import { Route } from '../model/route';
import type { Ticket } from '../model/ticket';

/** The tickets that `ticket` could wait for without a cycle. */
export function possibleBlockers(route: Route, ticket: Ticket): Ticket[] {
  const excluded = new Set([ticket, ...route.downstreamOf(ticket)]);
  return [...route.effort.tickets, ...route.effort.foreign].filter(
    (other) => !excluded.has(other) && !other.isReadinessGate,
  );
}

export function wouldCycle(effort: Effort, changed: Ticket): boolean {
  const inCycles = (tickets: Ticket[]) => {
    const route = new Route({ ...effort, tickets });
    return tickets
      .filter((ticket) => route.problemsOf(ticket).some(({ code }) => code === 'blocker-cycle'))
      .map(({ handle }) => handle);
  };
  const before = new Set(inCycles(effort.tickets));
  return inCycles(effort.tickets.map((ticket) => (ticket.handle === changed.handle ? changed : ticket))).some(
    (handle) => !before.has(handle),
  );
}
