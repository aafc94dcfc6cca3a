import type { Assessment } from '../model/assessment';
import { describeStanding, groupTickets } from '../model/groups';
import { isFinished, type Ticket } from '../model/ticket';

const MOST_ROWS = 30;

/** The `wayfinder-assess-v1` format. Fields may be added to it, but never changed or removed. */
export function assessmentJson({ effort, route, findings, gate, next, healthy, finished }: Assessment) {
  return {
    schema: 'wayfinder-assess-v1',
    title: effort.title,
    status: effort.status,
    finished,
    destination: effort.destination,
    acceptor: effort.acceptor,
    persistence: { backend: effort.backend, healthy },
    tickets: effort.tickets.map((ticket) => ({
      id: ticket.id,
      handle: ticket.handle,
      title: ticket.title,
      type: ticket.type,
      mode: ticket.mode,
      status: ticket.status,
      blockedBy: ticket.blockedBy,
      held: route.heldBecause(ticket) !== undefined,
    })),
    frontier: route.frontier.map((ticket) => ticket.handle),
    fog: effort.fog.map((entry) => entry.title),
    findings,
    gate,
    next,
  };
}

/** What an agent needs to choose its next step, without the finished tickets or the conditions that hold. */
export function compactAssessment({ effort, route, findings, gate, next }: Assessment) {
  const { needsYou, frontier, inProgress, waiting } = groupTickets(route);
  const rows = (tickets: Ticket[]) =>
    tickets
      .slice(0, MOST_ROWS)
      .map((ticket) => `${ticket.handle} | ${ticket.title} | ${describeStanding(route, ticket, Date.now())}`);
  return {
    title: effort.title,
    status: effort.status,
    destination: effort.goal,
    finished: `${effort.tickets.filter(isFinished).length} of ${effort.tickets.length}`,
    next,
    frontier: rows(frontier),
    proposed: rows(needsYou),
    claimed: rows(inProgress),
    waiting: rows(waiting),
    fog: effort.fog.map(({ title }) => title),
    findings: findings
      .filter(({ severity }) => severity !== 'info')
      .slice(0, MOST_ROWS)
      .map(({ handle, message }) => `${handle}: ${message}`),
    unmet: gate.filter(({ met }) => !met).map(({ reason }) => reason),
  };
}
