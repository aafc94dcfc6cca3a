import { proposedOutcome } from '../../app/operations/review';
import { toYaml } from '../../format/packets/packets';
import { paragraphs } from '../../format/write/records';
import { followUpsIn } from '../../model/acceptance';
import { describeDoubt } from '../../model/basis';
import { bylineOf, commentsAfterAnswer, describeSource } from '../../model/discussion';
import type { Effort } from '../../model/effort';
import { describeFollowUps, type FollowUps } from '../../model/follow-ups';
import { Route } from '../../model/route';
import { summariseRoute } from '../../model/route-summary';
import { describeStatus, type Ticket } from '../../model/ticket';

/** All that the acceptor must see before approving, a paragraph each. `isWhole` adds questions, reasons and constraints. */
export function describeRoute(route: Route, isWhole = false): string[] {
  const { decisions, mapDecisions, findings, inDoubt, looseEnds } = summariseRoute(route);
  const answered = (ticket: Ticket) =>
    [
      `“${ticket.title}”: ${ticket.answer || 'no answer is recorded.'}`,
      ...(isWhole
        ? [ticket.question && `Asked: ${ticket.question}`, ticket.details, ticket.otherText].filter(Boolean)
        : []),
      ...(ticket.answerSource?.doubt ? [describeSource(ticket)] : []),
      ...commentsAfterAnswer(ticket).map((said) => `Said afterwards (${bylineOf(said)}): ${said.text}`),
    ].join('\n');
  return [
    `Destination: ${route.effort.destination}`,
    ...route.effort.outOfScope.map(({ plain }) => `Out of scope: ${plain}`),
    ...mapDecisions.map(({ plain }) => `Decided: ${plain}`),
    ...decisions.map((ticket) => `Decided, ${answered(ticket)}`),
    ...findings.map((ticket) => `Found or done, ${answered(ticket)}`),
    ...inDoubt.map(
      (ticket) =>
        `In doubt, and handed off as stale, ${answered(ticket)}\n${route.doubtsAbout(ticket).map(describeDoubt).join(' ')}`,
    ),
    ...looseEnds.map(
      (loose) =>
        `The route goes on without “${loose.title}” (${describeStatus(loose)}).${isWhole && loose.reason ? ` ${loose.reason}` : ''}`,
    ),
  ];
}

export function followUpLines({ tickets }: Effort, followUps: FollowUps | undefined): string[] {
  return describeFollowUps(followUps, (name) => tickets.find(({ handle }) => handle === name)?.title);
}

export function numbered(lines: string[]): string {
  return lines.map((line, at) => `${at + 1}. ${line.replaceAll('\n', '\n   ')}`).join('\n');
}

/** A stored proposal, as it is put to a person. */
export function describeProposal(effort: Effort, ticket: Ticket): string {
  const outcome = proposedOutcome(ticket);
  const details = Object.entries(outcome).filter(
    ([key, value]) =>
      !['kind', 'route', 'owner', 'follow_ups'].includes(key) && [value].flat().some((item) => item !== ''),
  );
  const followUps = followUpLines(effort, followUpsIn(outcome));
  return paragraphs(
    `Wayfinder: ${ticket.title}`,
    ticket.question,
    `The proposed result is of kind ${outcome.kind}.`,
    details.length > 0 && toYaml(Object.fromEntries(details)).trimEnd(),
    followUps.length > 0 && `It suggests these follow-ups:\n${numbered(followUps)}`,
    ...(outcome.kind === 'readiness' ? describeRoute(new Route(effort)) : []),
  );
}
