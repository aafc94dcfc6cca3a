import type { Effort } from './effort';
import { awaitsOnlyReadiness, type Action, type ExitGate } from './exit-gate';
import { isHandoffStale } from './findings';
import type { Route } from './route';
import { isFinished, type Ticket } from './ticket';

export interface NextStep {
  action: Action;
  handle?: string;
  message: string;
}

const about = (action: Action, ticket: Ticket, message: string): NextStep => ({
  action,
  handle: ticket.handle,
  message,
});

/** The first ticket to claim. Readiness cannot be decided before the rest of the gate holds. */
export function firstOnFrontier(route: Route, gate: ExitGate, passedOver?: ReadonlySet<string>): Ticket | undefined {
  return route.frontier.find(
    (ticket) => !passedOver?.has(ticket.handle) && (!ticket.isReadinessGate || awaitsOnlyReadiness(gate)),
  );
}

/** A claim is released last, so one that is left on a ticket with an outcome marks an interrupted advance. */
export function hasLeftoverClaim(ticket: Ticket): boolean {
  return ticket.claim?.token !== undefined && ticket.status !== 'CLAIMED' && ticket.status !== 'UNKNOWN';
}

export function isHandedOff(effort: Effort): boolean {
  const state = effort.handoff?.outcome ?? effort.status;
  return (state === 'READY_FOR_SPEC' || state === 'DESTINATION_COMPLETE_WITHOUT_SPEC') && !isHandoffStale(effort);
}

export function chooseNextStep(route: Route, gate: ExitGate): NextStep {
  return bookkeepingStep(route.effort) ?? ticketStep(route, gate) ?? exitStep(route, gate);
}

function bookkeepingStep(effort: Effort): NextStep | undefined {
  if (effort.status === 'SUPERSEDED') return { action: 'none', message: 'This map is superseded.' };
  if (effort.chartPlan !== undefined) return { action: 'resume-chart', message: 'Finish the interrupted chart.' };
  if (effort.status === 'RECONCILE_REQUIRED' || effort.tickets.some(hasLeftoverClaim)) {
    return { action: 'reconcile', message: 'Reconcile the map: a change to a ticket did not reach it.' };
  }
  if (!isHandedOff(effort)) return undefined;
  if (effort.handoff && effort.status && effort.status !== effort.handoff.outcome) {
    return { action: 'reconcile', message: 'Reconcile the map: the handoff did not reach it.' };
  }
  const ready = (effort.handoff?.outcome ?? effort.status) === 'READY_FOR_SPEC';
  return {
    action: 'none',
    message: ready ? 'Handed off: ready for its specification.' : 'The destination is reached.',
  };
}

function ticketStep(route: Route, gate: ExitGate): NextStep | undefined {
  const { tickets } = route.effort;
  const proposed = tickets.find((ticket) => ticket.proposal && !isFinished(ticket));
  if (proposed) return about('review', proposed, `Accept or reject the proposal for “${proposed.title}”.`);
  const first = firstOnFrontier(route, gate);
  if (first) return about('advance', first, `Advance “${first.title}”.`);
  const held = tickets.find((ticket) => route.heldBecause(ticket) !== undefined);
  if (held) return about('mend', held, `Mend “${held.title}”. ${route.heldBecause(held) ?? ''}`);
  const claimed = tickets.find((ticket) => ticket.status === 'CLAIMED');
  if (claimed) return about('continue', claimed, `“${claimed.title}” is with ${claimed.claim?.owner ?? 'someone'}.`);
  return undefined;
}

function exitStep(route: Route, gate: ExitGate): NextStep {
  const { effort } = route;
  const [fog] = effort.fog;
  if (effort.tickets.length === 0 && effort.index.length === 0) {
    return { action: 'add-ticket', message: 'Add the first question.' };
  }
  if (fog) {
    const lead = effort.tickets.every(isFinished) ? 'No tickets are left' : 'No ticket can be worked';
    return { action: 'graduate-fog', message: `${lead}, but fog remains. Turn “${fog.title}” into tickets.` };
  }
  if (!gate[1].met || !gate[3].met) {
    const stuck = effort.tickets.find(
      (ticket) => !isFinished(ticket) && (ticket.status === 'DEFERRED' || ticket.status === 'BLOCKED'),
    );
    if (stuck) return about('unblock', stuck, `Reopen or settle “${stuck.title}”.`);
  }
  const unmet = gate.find((condition) => !condition.met);
  if (!unmet) return { action: 'hand-off', message: 'Hand off: the exit gate is open.' };
  return { action: unmet.action ?? 'none', handle: unmet.handle, message: unmet.reason };
}
