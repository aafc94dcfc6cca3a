import type { Assessment } from '../model/assessment';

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
