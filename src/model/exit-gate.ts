import { isAcceptor } from './acceptor';
import { isSameRoute } from './digest';
import type { Effort } from './effort';
import { whyRouteIsUnknown } from './eligibility';
import type { Route } from './route';
import { isFinished, isHumanChoice, type Ticket } from './ticket';
import { ticketsWithFollowUps } from './waiting-follow-ups';
import { plural, quoteTitles } from './words';

export type Action =
  | 'advance'
  | 'review'
  | 'continue'
  | 'mend'
  | 'unblock'
  | 'reconcile'
  | 'resume-chart'
  | 'add-ticket'
  | 'graduate-fog'
  | 'set-boundaries'
  | 'set-acceptor'
  | 'request-readiness'
  | 'hand-off'
  | 'none';

export interface Condition {
  condition: 1 | 2 | 3 | 4 | 5;
  title: string;
  met: boolean;
  reason: string;
  /** What to do about it, when it is not met. */
  action?: Action;
  handle?: string;
}

type Verdict = Omit<Condition, 'condition' | 'title'>;
/** In the protocol's order. */
export type ExitGate = Record<'boundaries' | 'decisions' | 'fog' | 'work' | 'readiness', Condition>;

const met = (reason: string): Verdict => ({ met: true, reason });
const unmet = (reason: string, action: Action, ticket?: Ticket): Verdict => ({
  met: false,
  reason,
  action,
  handle: ticket?.handle,
});

export function checkExitGate(route: Route): ExitGate {
  const { effort } = route;
  const unfinished = effort.tickets.filter((ticket) => !isFinished(ticket) && !ticket.isReadinessGate);
  const first: Omit<ExitGate, 'readiness'> = {
    boundaries: { condition: 1, title: 'Boundaries are explicit', ...checkBoundaries(effort) },
    decisions: { condition: 2, title: 'Decisions are settled', ...checkDecisions(route, unfinished) },
    fog: { condition: 3, title: 'No fog remains', ...checkFog(effort) },
    work: { condition: 4, title: 'No ticket is left to work', ...checkWorkLeft(route, unfinished) },
  };
  const earlierMet = Object.values(first).every((condition) => condition.met);
  const readiness: Condition = {
    condition: 5,
    title: 'The acceptor says it is ready',
    ...checkReadiness(effort, earlierMet),
  };
  return { ...first, readiness };
}

export function isWorkLeft({ decisions, fog, work }: ExitGate): boolean {
  return !decisions.met || !fog.met || !work.met;
}

export function awaitsOnlyReadiness(gate: ExitGate): boolean {
  return gate.boundaries.met && !isWorkLeft(gate);
}

export function readinessTicket(effort: Effort): Ticket | undefined {
  return effort.tickets.findLast(
    (ticket) => ticket.isReadinessGate && ticket.status !== 'SUPERSEDED' && ticket.status !== 'OUT_OF_SCOPE',
  );
}

/** The planning tickets that keep the gate shut. */
export function ticketsLeft(route: Route): Ticket[] {
  const isLeft = (ticket: Ticket) => isUnsettled(route, ticket) || isWorkable(route, ticket);
  return route.effort.tickets.filter((ticket) => !isFinished(ticket) && !ticket.isReadinessGate && isLeft(ticket));
}

function isUnsettled(route: Route, ticket: Ticket): boolean {
  const isExplained = () => Boolean(ticket.reason || ticket.answer) || route.waitsFor(ticket).length > 0;
  return isHumanChoice(ticket.type) && !(ticket.status === 'BLOCKED' && isExplained());
}

function isWorkable(route: Route, ticket: Ticket): boolean {
  const { status } = ticket;
  return (
    route.isOnFrontier(ticket) ||
    status === 'CLAIMED' ||
    status === 'DEFERRED' ||
    route.heldBecause(ticket) !== undefined
  );
}

/** Why a resolved readiness ticket no longer counts, if it does not. */
export function whyApprovalIsVoid(effort: Effort, ticket: Ticket): string | undefined {
  if (ticket.type !== 'DECISION') return 'The readiness ticket is not a decision.';
  if (!isAcceptor(effort, ticket.decidedBy)) return 'Readiness was not decided by the product acceptor.';
  if (!ticket.approvedRoute) return 'The readiness decision does not record the route that it approved.';
  if (!isSameRoute(effort, ticket.approvedRoute)) return 'The route changed after it was approved.';
  return undefined;
}

/** A file that could not be read may hold more tickets or fog. */
export function whyPartlyUnread({ problems }: Effort): string | undefined {
  return problems.find(({ code }) => code === 'unreadable-file' || code === 'not-understood')?.message;
}

function checkBoundaries(effort: Effort): Verdict {
  const missing = [
    !effort.destination && 'a destination',
    effort.scope.length === 0 && 'its scope',
    effort.acceptance.length === 0 && 'its acceptance',
    !effort.outOfScopeStated && 'what is out of scope',
  ].filter(Boolean);
  if (missing.length > 0) return unmet(`The map does not state ${missing.join(' or ')}.`, 'set-boundaries');
  return met('Destination, scope, acceptance and out of scope are stated.');
}

function checkDecisions(route: Route, unfinished: Ticket[]): Verdict {
  const open = unfinished.filter((ticket) => isUnsettled(route, ticket));
  if (open.length === 0) return met('Every decision is finished, or blocked with its reason.');
  return ticketsRemain(route, open, `${plural(open.length, 'decision is', 'decisions are')} not settled`);
}

function checkFog({ fog }: Effort): Verdict {
  if (fog.length === 0) return met('The map lists no fog.');
  const count = plural(fog.length, 'patch of fog remains', 'patches of fog remain');
  return unmet(`${count}: ${quoteTitles(fog)}.`, 'graduate-fog');
}

function checkWorkLeft(route: Route, unfinished: Ticket[]): Verdict {
  const left = unfinished.filter((ticket) => isWorkable(route, ticket));
  if (left.length === 0) {
    const suggesting = ticketsWithFollowUps(route.effort);
    if (suggesting.length > 0)
      return unmet(`The follow-ups of ${quoteTitles(suggesting)} are not settled.`, 'review', suggesting[0]);
    const unread = whyPartlyUnread(route.effort);
    return unread ? unmet(unread, 'none') : met('No ticket is on the frontier, claimed, held or deferred.');
  }
  const count = plural(left.length, 'ticket is', 'tickets are');
  return ticketsRemain(route, left, `${count} on the frontier, claimed, held or deferred`);
}

function ticketsRemain(route: Route, tickets: Ticket[], lead: string): Verdict {
  const reason = `${lead}: ${quoteTitles(tickets)}.`;
  const workable = tickets.find((ticket) => route.isOnFrontier(ticket));
  return workable ? unmet(reason, 'advance', workable) : unmet(reason, 'unblock', tickets[0]);
}

function checkReadiness(effort: Effort, earlierMet: boolean): Verdict {
  if (!effort.acceptor) return unmet('The map names no product acceptor.', 'set-acceptor');
  const ticket = readinessTicket(effort);
  if (ticket?.status === 'RESOLVED') {
    const why = whyApprovalIsVoid(effort, ticket);
    const unknown = why && whyRouteIsUnknown(effort, 'not-utf8');
    if (unknown) return unmet(`The approval cannot be checked. ${unknown}`, 'none');
    return why ? unmet(why, 'reconcile', ticket) : met(`${effort.acceptor} approved this route.`);
  }
  if (!earlierMet) return unmet(`${effort.acceptor} is asked once the other four hold.`, 'none');
  if (!ticket) return unmet(`${effort.acceptor} has not been asked yet.`, 'request-readiness');
  return unmet(`${effort.acceptor} has not decided yet.`, ticket.status === 'OPEN' ? 'advance' : 'unblock', ticket);
}
