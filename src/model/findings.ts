import { describeDoubt } from './basis';
import { isSameRoute } from './digest';
import { allTickets, type Effort } from './effort';
import { isClaimStale, whyRouteIsUnknown } from './eligibility';
import { SEVERITIES, type Finding, type FindingCode, type Problem, type Severity } from './problem';
import type { Route } from './route';
import { hasMap } from './spec';
import { describeStatus, isFinished, type Ticket } from './ticket';
import { describeAge, titleKey } from './words';

const ABOUT_BLOCKERS: readonly FindingCode[] = ['unreadable-blockers', 'dangling-blocker', 'blocker-cycle'];
const RANK: Record<Severity, number> = { error: 0, warning: 1, info: 2 };

type Report = (problem: Problem) => void;

export function findFindings(route: Route, now: number): Finding[] {
  const { effort } = route;
  const findings: Finding[] = [];
  let ticket: Ticket | undefined;
  const report: Report = ({ code, message, line, related, holds }) => {
    // A duplicated id holds only the ticket that names it as a blocker.
    const aboutBlockers = ABOUT_BLOCKERS.includes(code) || (code === 'duplicate-id' && holds);
    const harmless = aboutBlockers && ticket && isFinished(ticket);
    const severity = harmless ? 'info' : SEVERITIES[code];
    findings.push({ code, severity, message, handle: ticket?.handle ?? effort.handle, line: line ?? 1, related });
  };

  effort.problems.forEach(report);
  checkIndex(route, report);
  checkFog(effort, report);
  if (isHandoffStale(effort)) report({ code: 'stale-handoff', message: 'The route changed after it was handed off.' });
  for (ticket of allTickets(effort)) {
    route.problemsOf(ticket).forEach(report);
    if (ticket.status === 'RESOLVED') checkResolved(route, ticket, report);
    else if (!isFinished(ticket)) checkUnfinished(route, ticket, now, report);
  }
  return findings.sort((a, b) => RANK[a.severity] - RANK[b.severity]);
}

export function isHandoffStale(effort: Effort): boolean {
  const recorded = effort.handoff?.route;
  return recorded !== undefined && !isSameRoute(effort, recorded) && !whyRouteIsUnknown(effort, 'not-utf8');
}

export function needsIndexing(effort: Effort, ticket: Ticket): boolean {
  return (
    ticket.status === 'RESOLVED' && ticket.type !== 'BUILD' && !effort.indexed.has(ticket.handle) && hasMap(effort)
  );
}

/** Finished blockers that leave this ticket with no answer to build on. */
export function unansweredBlockers(route: Route, ticket: Ticket): Ticket[] {
  return route
    .blockersOf(ticket)
    .filter((blocker) => blocker.status !== 'RESOLVED' && isFinished(blocker) && blocker.successor !== ticket.handle);
}

function checkResolved(route: Route, ticket: Ticket, report: Report): void {
  if (needsIndexing(route.effort, ticket)) {
    const message = `“${ticket.title}” is resolved, but not listed under Decisions so far.`;
    report({ code: 'resolved-not-indexed', message, line: ticket.lines.status });
  }
  for (const doubt of route.doubtsAbout(ticket)) {
    const [message, related] = [describeDoubt(doubt), doubt.blocker.handle];
    report({ code: 'rests-on-superseded', message, line: ticket.lines.blockers, related });
  }
}

function checkUnfinished(route: Route, ticket: Ticket, now: number, report: Report): void {
  const { status, lines, claim } = ticket;
  if (ticket.type === 'OTHER' && status !== 'UNKNOWN') {
    const what = ticket.typeWord ? `“${ticket.typeWord}” is not a Wayfinder type` : 'It has no type';
    report({ code: 'unknown-type', message: `${what}, so it needs one before it is advanced.`, line: lines.type });
  }
  if (ticket.answer && (status === 'OPEN' || status === 'CLAIMED')) {
    const message = `It has an answer, but is still ${describeStatus(ticket)}.`;
    report({ code: 'answered-but-open', message, line: lines.answer });
  }
  // A reason of its own blocks it, whatever its blockers do. A remark on the status often just names them.
  const hasOwnReason = !ticket.statusText.includes(ticket.reason);
  if (status === 'BLOCKED' && !hasOwnReason && ticket.blockedBy.length > 0 && route.isFree(ticket)) {
    const message = 'It is marked blocked, but all its blockers are finished.';
    report({ code: 'blocked-but-free', message, line: lines.status });
  }
  if (status === 'CLAIMED' && claim?.time && isClaimStale(ticket, now)) {
    const message = `${claim.owner} claimed it ${describeAge(claim.time, now)}.`;
    report({ code: 'stale-claim', message, line: lines.claim ?? lines.status });
  }
  for (const blocker of unansweredBlockers(route, ticket)) {
    const message = `Its blocker “${blocker.title}” is ${describeStatus(blocker)}, and has no answer to build on.`;
    report({ code: 'blocker-not-answered', message, line: lines.blockers, related: blocker.handle });
  }
}

function checkIndex(route: Route, report: Report): void {
  for (const entry of route.effort.index) {
    const ticket = entry.ticket === undefined || entry.struck ? undefined : route.ticket(entry.ticket);
    if (ticket && entry.outdated) {
      const message =
        entry.outdated === 'ours'
          ? `“${ticket.title}” has changed since this line was written.`
          : `The answer to “${ticket.title}” has changed since this line was worded. Check that it is still right.`;
      report({ code: 'index-outdated', message, line: entry.line, related: ticket.handle });
    }
    if (!ticket || isFinished(ticket) || ticket.status === 'UNKNOWN') continue;
    const message = `“${ticket.title}” is listed as decided, but is ${describeStatus(ticket)}.`;
    report({ code: 'indexed-not-resolved', message, line: entry.line, related: ticket.handle });
  }
}

function checkFog(effort: Effort, report: Report): void {
  if (effort.fog.length === 0) return;
  const tickets = new Map(effort.tickets.map((ticket) => [titleKey(ticket.title), ticket]));
  const seen = new Set<string>();
  for (const { title, plain, line } of effort.fog) {
    const words = titleKey(plain);
    if (seen.has(words)) report({ code: 'duplicate-fog', message: `“${title}” is listed twice.`, line });
    seen.add(words);
    const ticket = tickets.get(words) ?? tickets.get(titleKey(title));
    if (!ticket) continue;
    report({ code: 'fog-already-ticketed', message: `“${title}” is already a ticket.`, line, related: ticket.handle });
  }
}
