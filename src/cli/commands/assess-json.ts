import type { Assessment } from '../../model/assessment';
import { allTickets } from '../../model/effort';
import { hasMap } from '../../model/spec';
import { describeStanding, groupTickets } from '../../model/groups';
import { isFinished, type Ticket } from '../../model/ticket';
import { UNSEEN_BY_CODE } from '../../model/problem';

const MOST_ROWS = 30;

/** The `wayfinder-assess-v1` format. Fields may be added to it, but never changed or removed. */
export function assessmentJson({ effort, route, findings, gate, next, healthy, isPlanned }: Assessment) {
  return {
    schema: 'wayfinder-assess-v1',
    title: effort.title,
    status: effort.status,
    closed: effort.isClosed,
    finished: isPlanned,
    spec: effort.spec?.handle ?? null,
    destination: effort.destination,
    acceptor: effort.acceptor,
    persistence: { backend: effort.backend, healthy },
    tickets: allTickets(effort).map((ticket) => ({
      id: ticket.id,
      handle: ticket.handle,
      title: ticket.title,
      type: ticket.type,
      mode: ticket.mode,
      status: ticket.status,
      blockedBy: ticket.blockedBy,
      held: route.heldBecause(ticket) !== undefined,
    })),
    frontier: route.wholeFrontier.map((ticket) => ticket.handle),
    fog: effort.fog.map((entry) => entry.title),
    notices: effort.notices,
    findings,
    gate: hasMap(effort) ? Object.values(gate) : [],
    next,
  };
}

function firstOf<Item>(items: Item[], describe: (item: Item) => string): string[] {
  const more = items.length - MOST_ROWS;
  return [...items.slice(0, MOST_ROWS).map(describe), ...(more > 0 ? [`and ${more} more`] : [])];
}

/** What an agent needs to choose its next step, without the finished tickets or the conditions that hold. */
export function compactAssessment({ effort, route, findings, gate, next, healthy }: Assessment) {
  const { needsYou, frontier, inProgress, waiting } = groupTickets(route, undefined, allTickets(effort));
  const rows = (tickets: Ticket[]) =>
    firstOf(tickets, (ticket) => `${ticket.handle} | ${ticket.title} | ${describeStanding(route, ticket, Date.now())}`);
  return {
    title: effort.title,
    status: effort.status,
    ...(effort.isClosed && { closed: true }),
    destination: effort.goal,
    acceptor: effort.acceptor,
    persistence: { backend: effort.backend, healthy },
    notices: effort.notices,
    spec: effort.spec?.handle,
    finished: `${allTickets(effort).filter(isFinished).length} of ${allTickets(effort).length}`,
    next,
    frontier: rows(frontier),
    proposed: rows(needsYou),
    claimed: rows(inProgress),
    waiting: rows(waiting),
    fog: effort.fog.map(({ title }) => title),
    findings: firstOf(
      findings.filter(({ severity }) => severity !== 'info'),
      ({ handle, message }) => `${handle}: ${message}`,
    ),
    unmet: (hasMap(effort) ? Object.values(gate) : []).filter(({ met }) => !met).map(({ reason }) => reason),
    note: UNSEEN_BY_CODE,
  };
}
