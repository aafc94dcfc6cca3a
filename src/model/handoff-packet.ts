import type { Assessment } from './assessment';
import type { Effort, HandoffOutcome } from './effort';
import type { Condition } from './exit-gate';
import { describeStatus, isFinished, isHumanChoice, type Ticket } from './ticket';
import { oneLine } from './words';

/** What the acceptor must see before approving: every ticket that the route goes on without. */
export function looseEnds({ tickets }: Effort): Ticket[] {
  return tickets.filter((ticket) => !ticket.isReadinessGate && (ticket.status === 'DEFERRED' || !isFinished(ticket)));
}

/** The `wayfinder-to-spec-v1` packet, with exactly the protocol's fields, in its order. */
export function buildHandoffPacket(
  { effort, route, gate }: Assessment,
  outcome: HandoffOutcome,
  mapHandle: string,
  timestamp: string,
) {
  const handles = (fits: (ticket: Ticket) => boolean) => effort.tickets.filter(fits).map(({ handle }) => handle);
  const resolved = (decides: boolean) =>
    handles((ticket) => ticket.status === 'RESOLVED' && isHumanChoice(ticket.type) === decides);
  const records = effort.index.flatMap(({ record, struck }) => (record === undefined || struck ? [] : [record]));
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
    decision_handles: [...records, ...resolved(true)],
    scope: effort.scope,
    out_of_scope: effort.outOfScope.map(({ text }) => oneLine(text)),
    evidence_handles: resolved(false),
    assumptions_and_nonblocking_deferrals: [
      ...gate.filter(({ met }) => !met).map(describeFailure),
      ...looseEnds(effort).map(describeLooseEnd),
    ],
    stale_or_superseded_handles: handles((ticket) => ticket.status === 'SUPERSEDED' || route.isInDoubt(ticket)),
    persistence: 'confirmed',
    readiness_owner: effort.acceptor,
    timestamp,
  };
}
