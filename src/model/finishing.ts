/** The last stretch of a map: no question is left, and the route waits to be approved and handed off. */
import type { Assessment } from './assessment';
import { textDigest } from './digest';
import { commentsAfterAnswer } from './discussion';
import type { Effort } from './effort';
import { whyRouteIsUnknown } from './eligibility';
import { checkExitGate, readinessTicket, ticketsLeft } from './exit-gate';
import { isHandedOff } from './next-step';
import type { Route } from './route';
import { STATEMENT_NAMES, STATEMENTS, stateOfEntries, type ShownRoute, type Statement } from './shown-route';
import { hasMap } from './spec';
import { describeStatus, isFinished } from './ticket';
import { hasFollowUps } from './waiting-follow-ups';

export function isClosedByOwner(effort: Effort): boolean {
  return hasMap(effort) && effort.isClosed && effort.tickets.every(isFinished);
}

/** Whether the next step is one that Finish takes. The step keeps its own action, which scripts rely on. */
export function isFinishing({ effort, route, next }: Assessment): boolean {
  if (!hasMap(effort) || isClosedByOwner(effort) || ticketsLeft(route).length > 0) return false;
  const ticket = next.handle === undefined ? undefined : route.ticket(next.handle);
  switch (next.action) {
    case 'graduate-fog':
    case 'set-boundaries':
    case 'set-acceptor':
    case 'request-readiness':
    case 'hand-off':
      return true;
    case 'advance':
    case 'reconcile':
      return ticket?.isReadinessGate === true && ticket.type === 'DECISION';
    case 'review':
      return ticket !== undefined && hasFollowUps(ticket);
    case 'mend':
      return ticket !== undefined && route.canStillHold(ticket);
    case 'continue':
    case 'unblock':
    case 'resume-chart':
    case 'add-ticket':
    case 'none':
      return false;
  }
}

/** The next step in words. The model's own message names only the first of the things that Finish does. */
export function describeNext(assessment: Assessment): string {
  return isFinishing(assessment) ? 'Finish the map: review the route and hand it off.' : assessment.next.message;
}

function entriesOf({ goal, scope, acceptance, outOfScope, acceptor }: Effort): Record<Statement, string[]> {
  return {
    destination: goal ? [goal] : [],
    scope,
    acceptance,
    outOfScope: outOfScope.map(({ plain }) => plain),
    acceptor: acceptor ? [acceptor] : [],
  };
}

export function missingStatements(effort: Effort): Statement[] {
  const entries = entriesOf(effort);
  const isStated = { destination: effort.destination !== '', outOfScope: effort.outOfScopeStated };
  return STATEMENT_NAMES.filter((name) =>
    name === 'destination' || name === 'outOfScope' ? !isStated[name] : entries[name].length === 0,
  );
}

/** It covers more than the approval's digest does, since the person also reads each rationale and constraint. */
export function shownRoute(route: Route): ShownRoute {
  const { effort } = route;
  const shown: ShownRoute = {};
  const add = (key: string, label: string, state: string) => {
    if (state) shown[key] = { label, state };
  };
  const entries = entriesOf(effort);
  for (const name of STATEMENT_NAMES) add(name, STATEMENTS[name].label, stateOfEntries(entries[name]));
  for (const { title, plain } of effort.fog) add(`fog ${textDigest(plain)}`, `The fog “${title}”`, 'fog');
  for (const { title, text } of effort.index.filter(({ isMapDecision }) => isMapDecision))
    add(`decision ${textDigest(text)}`, `The decision “${title}”`, 'decided');
  for (const ticket of effort.tickets.filter(({ isReadinessGate }) => !isReadinessGate)) {
    const { handle, title, question, answer, details, otherText = '', reason } = ticket;
    const said = commentsAfterAnswer(ticket).map(({ text }) => text);
    const texts = [title, describeStatus(ticket), question, answer, details, otherText, reason, ...said];
    add(`ticket ${handle}`, `“${title}”`, texts.map(textDigest).join(''));
    if (route.isInDoubt(ticket)) add(`doubt ${handle}`, `The doubt about “${title}”`, 'in doubt');
  }
  return shown;
}

/** What keeps anyone from approving the route, apart from the statements that the map lacks. */
export function whyNotApprovable(route: Route): string | undefined {
  const { effort } = route;
  if (!hasMap(effort)) return `“${effort.title}” is a spec with no map, so it has no route to approve.`;
  if (effort.tickets.length === 0 && effort.index.length === 0) return 'The map has no ticket or decision yet.';
  const { decisions, fog, work } = checkExitGate(route);
  const unmet = [decisions, fog, work].find(({ met }) => !met);
  if (unmet) return unmet.reason;
  const ticket = readinessTicket(effort);
  if (!ticket && effort.isClosed) return 'Its owner has closed this map, so it needs no approval.';
  if (!ticket && isHandedOff(effort)) return 'This map is handed off already.';
  if (ticket && ticket.type !== 'DECISION') return `“${ticket.title}” must be a decision. Change its type.`;
  return whyRouteIsUnknown(effort, 'unreadable-file', 'not-utf8');
}
