import { allTickets, type Effort } from './effort';
import { checkExitGate, whyPartlyUnread, type ExitGate } from './exit-gate';
import { findFindings, isHandoffStale } from './findings';
import { chooseNextStep, hasLeftoverClaim, type NextStep } from './next-step';
import type { Finding } from './problem';
import { Route } from './route';
import { isFinished } from './ticket';
import { hasAcceptedFollowUps, hasFollowUps } from './waiting-follow-ups';

export interface Assessment {
  effort: Effort;
  route: Route;
  findings: Finding[];
  gate: ExitGate;
  next: NextStep;
  /** Nothing is left to plan. */
  isPlanned: boolean;
  /** Nor is anything left to build, so the map folds away and stays quiet. */
  finished: boolean;
  /** Every file could be read, and no write was left half done. */
  healthy: boolean;
}

export function assess(effort: Effort, now: number): Assessment {
  const route = new Route(effort);
  const findings = findFindings(route, now);
  const gate = checkExitGate(route);
  const interrupted =
    effort.status === 'RECONCILE_REQUIRED' ||
    effort.chartPlan !== undefined ||
    allTickets(effort).some((ticket) => hasLeftoverClaim(ticket) || hasAcceptedFollowUps(ticket));
  const isPlanned = !interrupted && isMapFinished(effort);
  return {
    effort,
    route,
    findings,
    gate,
    next: chooseNextStep(route, gate),
    isPlanned,
    finished: isPlanned && (effort.status === 'SUPERSEDED' || effort.builds.every(isFinished)),
    healthy: !interrupted && !findings.some((finding) => finding.code === 'unreadable-file'),
  };
}

function isMapFinished(effort: Effort): boolean {
  const { status, tickets, fog } = effort;
  if (status === 'SUPERSEDED') return true;
  // A route that moved on after its handoff needs attention again.
  if (isHandoffStale(effort) || tickets.some(hasFollowUps)) return false;
  if (status === 'READY_FOR_SPEC' || status === 'DESTINATION_COMPLETE_WITHOUT_SPEC') return true;
  if (!tickets.every(isFinished)) return false;
  return (
    effort.isClosed || (allTickets(effort).length > 0 && fog.length === 0 && whyPartlyUnread(effort) === undefined)
  );
}
