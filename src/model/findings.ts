import { routeDigest } from './digest';
import type { Effort } from './effort';
import { isClaimStale } from './eligibility';
import { SEVERITIES, type Finding, type FindingCode, type Problem, type Severity } from './problem';
import type { Route } from './route';
import { inBatches, type Steps } from './steps';
import { describeStatus, isFinished, type Ticket } from './ticket';
import { describeAge, sameWordsKey } from './words';

const ABOUT_BLOCKERS: readonly FindingCode[] = ['unreadable-blockers', 'dangling-blocker', 'blocker-cycle'];
const RANK: Record<Severity, number> = { error: 0, warning: 1, info: 2 };

type Report = (problem: Problem) => void;

export function* findFindings(route: Route, now: number): Steps<Finding[]> {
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
  yield;
  checkFog(effort, report);
  yield;
  if (isHandoffStale(effort)) report({ code: 'stale-handoff', message: 'The route changed after it was handed off.' });
  yield* inBatches(effort.tickets, 500, (next) => {
    ticket = next;
    route.problemsOf(ticket).forEach(report);
    if (ticket.status === 'RESOLVED') checkResolved(route, ticket, report);
    else if (!isFinished(ticket)) checkUnfinished(route, ticket, now, report);
  });
  return findings.sort((a, b) => RANK[a.severity] - RANK[b.severity]);
}

export function isHandoffStale(effort: Effort): boolean {
  return effort.handoff?.route !== undefined && effort.handoff.route !== routeDigest(effort);
}

export function needsIndexing(effort: Effort, ticket: Ticket): boolean {
  return ticket.status === 'RESOLVED' && !effort.indexed.has(ticket.handle);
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
  for (const blocker of route.supersededUnder(ticket)) {
    const message = `Its answer rests on “${blocker.title}”, which is superseded.`;
    report({ code: 'rests-on-superseded', message, line: ticket.lines.blockers, related: blocker.handle });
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
  if (status === 'BLOCKED' && ticket.blockedBy.length > 0 && route.isFree(ticket)) {
    const message = 'It is marked blocked, but all its blockers are finished.';
    report({ code: 'blocked-but-free', message, line: lines.status });
  }
  if (status === 'CLAIMED' && claim?.time && isClaimStale(ticket, now)) {
    const message = `${claim.owner} claimed it ${describeAge(claim.time, now)}.`;
    report({ code: 'stale-claim', message, line: lines.claim ?? lines.status });
  }
  if (ticket.blockedBy.length === 0) return;
  for (const blocker of unansweredBlockers(route, ticket)) {
    const message = `Its blocker “${blocker.title}” is ${describeStatus(blocker)}, and has no answer to build on.`;
    report({ code: 'blocker-not-answered', message, line: lines.blockers, related: blocker.handle });
  }
}

function checkIndex(route: Route, report: Report): void {
  for (const entry of route.effort.index) {
    const ticket = entry.ticket === undefined || entry.struck ? undefined : route.ticket(entry.ticket);
    if (!ticket || isFinished(ticket) || ticket.status === 'UNKNOWN') continue;
    const message = `“${ticket.title}” is listed as decided, but is ${describeStatus(ticket)}.`;
    report({ code: 'indexed-not-resolved', message, line: entry.line, related: ticket.handle });
  }
}

/** Comparing first letters spares working out the words of most titles. */
function ticketsLikeFog({ fog, tickets }: Effort): Ticket[] {
  const initials = new Set(fog.flatMap(({ title, text }) => [sameWordsKey(title)[0], sameWordsKey(text)[0]]));
  return tickets.filter(({ title }) => initials.has(title.charAt(0).toLowerCase()) || !/^[A-Za-z][ -~]/.test(title));
}

function checkFog(effort: Effort, report: Report): void {
  if (effort.fog.length === 0) return;
  const tickets = new Map(ticketsLikeFog(effort).map((ticket) => [sameWordsKey(ticket.title), ticket]));
  const seen = new Set<string>();
  for (const { title, text, line } of effort.fog) {
    const words = sameWordsKey(text) || text;
    if (seen.has(words)) report({ code: 'duplicate-fog', message: `“${title}” is listed twice.`, line });
    seen.add(words);
    const ticket = tickets.get(words) ?? tickets.get(sameWordsKey(title) || title);
    if (!ticket) continue;
    report({ code: 'fog-already-ticketed', message: `“${title}” is already a ticket.`, line, related: ticket.handle });
  }
}
