import { describeDoubt } from './basis';
import { allTickets, type Effort, type HandoffOutcome } from './effort';
import {
  awaitsOnlyReadiness,
  isWorkLeft,
  readinessTicket,
  whyPartlyUnread,
  type Action,
  type ExitGate,
} from './exit-gate';
import { isHandoffStale } from './findings';
import type { Route } from './route';
import { hasMap } from './spec';
import { isFinished, type Ticket } from './ticket';
import { hasAcceptedFollowUps, hasFollowUps } from './waiting-follow-ups';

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

/** The first ticket to claim. It is a build ticket only once every planning ticket is finished. */
export function firstOnFrontier(route: Route, gate: ExitGate, passedOver?: ReadonlySet<string>): Ticket | undefined {
  return route.effort.tickets.every(isFinished)
    ? route.buildFrontier.find(({ handle }) => !passedOver?.has(handle))
    : firstToPlan(route, gate, passedOver);
}

/** Readiness cannot be decided before the rest of the gate holds. */
function firstToPlan(route: Route, gate: ExitGate, passedOver?: ReadonlySet<string>): Ticket | undefined {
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
  if (state !== 'READY_FOR_SPEC' && state !== 'DESTINATION_COMPLETE_WITHOUT_SPEC') return false;
  // Another tool's packet has no digest to go stale by, so the map's own status speaks for it.
  const resumed = effort.handoff?.route === undefined && (effort.status === 'ACTIVE' || effort.status === 'BLOCKED');
  const withdrawn = (readinessTicket(effort)?.status ?? 'RESOLVED') !== 'RESOLVED';
  return !resumed && !withdrawn && !isHandoffStale(effort);
}

/** The latest packet's outcome, for as long as it is true of the map. */
export function standingHandoff(effort: Effort, gate: ExitGate): HandoffOutcome | undefined {
  const outcome = effort.handoff?.outcome;
  const stands =
    outcome === 'BLOCKED'
      ? Object.values(gate).some(({ met }) => !met) && !isHandoffStale(effort)
      : isHandedOff(effort) && !isWorkLeft(gate);
  return stands ? outcome : undefined;
}

export function chooseNextStep(route: Route, gate: ExitGate): NextStep {
  const { effort } = route;
  const step = bookkeepingStep(effort, gate) ?? ticketStep(route, gate);
  if (effort.status === 'SUPERSEDED' || (step && step.action !== 'none')) return step ?? exitStep(route, gate);
  return buildStep(route) ?? (hasMap(effort) ? (step ?? exitStep(route, gate)) : specStep(effort));
}

function buildStep(route: Route): NextStep | undefined {
  const { tickets, builds } = route.effort;
  if (builds.length === 0 || !tickets.every(isFinished)) return undefined;
  const left = builds.filter((ticket) => !isFinished(ticket));
  const proposed = left.find(({ proposal }) => proposal);
  if (proposed) return about('review', proposed, `Accept or reject the proposal for “${proposed.title}”.`);
  const [first] = route.buildFrontier;
  if (first) return about('advance', first, `Build “${first.title}”.`);
  const stuck = left.find(({ status }) => status === 'BLOCKED' || status === 'DEFERRED') ?? left[0];
  if (stuck) return waitingStep(route, left) ?? about('unblock', stuck, `Reopen or settle “${stuck.title}”.`);
  const { effort } = route;
  const hasNoRoute = tickets.length + effort.index.length + effort.fog.length === 0 && !whyPartlyUnread(effort);
  const isPlanned = !hasMap(effort) || hasNoRoute || isHandedOff(effort) || effort.isClosed;
  return isPlanned ? { action: 'none', message: 'Every build ticket is finished.' } : undefined;
}

/** A spec with no map has no exit gate. */
function specStep({ tickets }: Effort): NextStep {
  const stuck = tickets.find((ticket) => !isFinished(ticket));
  return stuck
    ? about('unblock', stuck, `Reopen or settle “${stuck.title}”.`)
    : { action: 'none', message: 'Every ticket is finished.' };
}

function bookkeepingStep(effort: Effort, gate: ExitGate): NextStep | undefined {
  if (effort.status === 'SUPERSEDED') return { action: 'none', message: 'This map is superseded.' };
  if (effort.chartPlan !== undefined) {
    return effort.status === 'CHARTING'
      ? { action: 'resume-chart', message: 'Finish the interrupted chart.' }
      : { action: 'reconcile', message: 'Reconcile the map: a change to its tickets was interrupted.' };
  }
  if (effort.status === 'RECONCILE_REQUIRED' || allTickets(effort).some(hasLeftoverClaim)) {
    return { action: 'reconcile', message: 'Reconcile the map: a change to a ticket did not reach it.' };
  }
  if (effort.tickets.some(hasAcceptedFollowUps))
    return { action: 'reconcile', message: 'Reconcile the map: applying an answer’s follow-ups was interrupted.' };
  const { handoff, status } = effort;
  if (handoff?.route !== undefined && status) {
    const standing = standingHandoff(effort, gate);
    if (standing && standing !== status)
      return { action: 'reconcile', message: 'Reconcile the map: the handoff did not reach it.' };
    if (!standing && status === handoff.outcome && status !== 'BLOCKED')
      return { action: 'reconcile', message: 'Reconcile the map: the route changed after it was handed off.' };
  }
  if (!isHandedOff(effort)) return undefined;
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
  const suggesting = tickets.find(hasFollowUps);
  if (suggesting) return about('review', suggesting, `Keep or drop the follow-ups of “${suggesting.title}”.`);
  const inDoubt = tickets.find((ticket) => route.canStillHold(ticket));
  const first = firstToPlan(route, gate);
  // Other questions may bear on whether it holds, so it comes after them, and before the acceptor is asked.
  if (inDoubt && !gate.readiness.met && (!first || first.isReadinessGate))
    return about(
      'mend',
      inDoubt,
      `Check that “${inDoubt.title}” still holds. ${route.doubtsAbout(inDoubt).map(describeDoubt).join(' ')}`,
    );
  if (first) return about('advance', first, `Advance “${first.title}”.`);
  return waitingStep(route, tickets);
}

function waitingStep(route: Route, tickets: Ticket[]): NextStep | undefined {
  const held = tickets.find((ticket) => route.heldBecause(ticket) !== undefined);
  if (held) return about('mend', held, `Mend “${held.title}”. ${route.heldBecause(held) ?? ''}`);
  const claimed = tickets.find((ticket) => ticket.status === 'CLAIMED');
  if (claimed) return about('continue', claimed, `“${claimed.title}” is with ${claimed.claim?.owner ?? 'someone'}.`);
  return undefined;
}

function exitStep(route: Route, gate: ExitGate): NextStep {
  const { effort } = route;
  const [fog] = effort.fog;
  const isAllFinished = effort.tickets.every(isFinished);
  if (effort.isClosed && isAllFinished)
    return { action: 'none', message: 'This map is finished: its owner has closed it.' };
  const unread = whyPartlyUnread(effort);
  if (unread) return { action: 'none', message: unread };
  if (effort.tickets.length === 0 && effort.index.length === 0) {
    return { action: 'add-ticket', message: 'Add the first question.' };
  }
  if (fog) {
    const lead = isAllFinished ? 'No tickets are left' : 'No ticket can be worked';
    return { action: 'graduate-fog', message: `${lead}, but fog remains. Turn “${fog.title}” into tickets.` };
  }
  if (!gate.decisions.met || !gate.work.met) {
    const stuck = effort.tickets.find(
      (ticket) => !isFinished(ticket) && (ticket.status === 'DEFERRED' || ticket.status === 'BLOCKED'),
    );
    if (stuck) return about('unblock', stuck, `Reopen or settle “${stuck.title}”.`);
  }
  const unmet = Object.values(gate).find((condition) => !condition.met);
  if (!unmet) return { action: 'hand-off', message: 'Hand off: the exit gate is open.' };
  const lead = isAllFinished ? 'Every ticket is finished. To hand the map off, state' : 'State';
  const message = unmet.action === 'set-boundaries' ? `${lead} the boundaries. ${unmet.reason}` : unmet.reason;
  return { action: unmet.action ?? 'none', handle: unmet.handle, message };
}
