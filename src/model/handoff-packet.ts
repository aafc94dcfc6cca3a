import type { Assessment } from './assessment';
import type { HandoffOutcome } from './effort';
import type { Condition } from './exit-gate';
import { summariseRoute } from './route-summary';
import { describeStatus, type Ticket } from './ticket';
import { oneLine } from './words';

/** The `wayfinder-to-spec-v1` packet, with exactly the protocol's fields, in its order. */
export function buildHandoffPacket(
  { effort, route, gate }: Assessment,
  outcome: HandoffOutcome,
  mapHandle: string,
  timestamp: string,
) {
  const handles = (fits: (ticket: Ticket) => boolean) => effort.tickets.filter(fits).map(({ handle }) => handle);
  const summary = summariseRoute(route);
  const handlesOf = (tickets: Ticket[]) => tickets.map(({ handle }) => handle);
  // A plain bullet has no record but the map, so its words go with its handle.
  const inMap = summary.mapDecisions.map(
    ({ record, plain }) => record ?? `${effort.handle}#decisions-so-far (${plain})`,
  );
  const approvals = handles(({ isReadinessGate, status }) => isReadinessGate && status === 'RESOLVED');
  const describeLooseEnd = (ticket: Ticket) => {
    const waitsFor = route.waitsFor(ticket).map(({ handle }) => handle);
    const why = oneLine(ticket.reason) || (waitsFor.length > 0 ? `waits for ${waitsFor.join(', ')}` : '');
    return `${ticket.handle} (${ticket.title}) is ${describeStatus(ticket)}${why && `: ${why}`}`;
  };
  const describeFailure = ({ condition, title, reason, handle }: Condition) => {
    const claimant = handle === undefined ? undefined : route.ticket(handle)?.claim?.owner;
    return `Exit condition ${condition} (${title}) is not met. ${reason} Owner: ${claimant ?? effort.acceptor ?? 'the product acceptor, who is not yet named'}`;
  };
  return {
    schema: 'wayfinder-to-spec-v1',
    outcome,
    destination: effort.goal,
    map_handle: mapHandle,
    decision_handles: [...inMap, ...handlesOf(summary.decisions), ...approvals],
    scope: effort.scope,
    out_of_scope: effort.outOfScope.map(({ plain }) => plain),
    evidence_handles: handlesOf(summary.findings),
    assumptions_and_nonblocking_deferrals: [
      ...Object.values(gate)
        .filter(({ met }) => !met)
        .map(describeFailure),
      ...summary.looseEnds.map(describeLooseEnd),
    ],
    stale_or_superseded_handles: handles(
      (ticket) => ticket.status === 'SUPERSEDED' || summary.inDoubt.includes(ticket),
    ),
    persistence: 'confirmed',
    readiness_owner: effort.acceptor,
    timestamp,
  };
}
