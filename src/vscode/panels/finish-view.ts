import { paragraphs } from '../../format/write/records';
import { describeDoubt } from '../../model/basis';
import { bylineOf } from '../../model/discussion';
import { whyMapIsClosed } from '../../model/eligibility';
import { messageOf } from '../../model/errors';
import { isWorkLeft, ticketsLeft } from '../../model/exit-gate';
import { isClosedByOwner, missingStatements, shownRoute, whyNotApprovable } from '../../model/finishing';
import { describeFollowUps, followUpsOn } from '../../model/follow-ups';
import { isHandedOff } from '../../model/next-step';
import type { Route } from '../../model/route';
import { summariseRoute } from '../../model/route-summary';
import type { Ticket } from '../../model/ticket';
import { ticketsWithFollowUps } from '../../model/waiting-follow-ups';
import type { FinishView, ShownTicket } from '../../../webview/finish/messages';
import type { ReadMap } from '../maps';
import { neighbour } from './ticket-view';

function shownTicket(route: Route, ticket: Ticket): ShownTicket {
  const { handle, title, icon, standing, answer, caution, saidAfter = [] } = neighbour(route, ticket);
  const said = saidAfter.map((comment) => `Said afterwards (${bylineOf(comment)}): ${comment.text}`);
  const isAnswered = ticket.status === 'RESOLVED';
  return {
    handle,
    title,
    icon,
    standing: isAnswered ? '' : standing,
    question: ticket.question === title ? '' : ticket.question,
    answer,
    details: paragraphs(isAnswered && ticket.details, ticket.otherText ?? ''),
    cautions: [...(caution ? [caution] : []), ...said],
  };
}

function waitingFollowUps(route: Route, ticket: Ticket): FinishView['followUps'][number] {
  const waiting = { handle: ticket.handle, title: ticket.title, stored: ticket.followUps ?? '' };
  try {
    return { ...waiting, labels: describeFollowUps(followUpsOn(ticket), (handle) => route.ticket(handle)?.title) };
  } catch (error) {
    return { ...waiting, labels: [], fault: messageOf(error) };
  }
}

function endOf(map: ReadMap): FinishView['ended'] {
  const { effort, gate } = map.assessment;
  const isOurs = isHandedOff(effort) && !isWorkLeft(gate);
  if (!isOurs && !isClosedByOwner(effort)) return undefined;
  const isComplete = (effort.handoff?.outcome ?? effort.status) === 'DESTINATION_COMPLETE_WITHOUT_SPEC';
  const handedOff = isComplete ? 'Handed off as complete, with no spec.' : 'Handed off, and ready for its spec.';
  return {
    message: isOurs ? handedOff : 'Its owner has closed this map.',
    hasPacket: effort.handoff !== undefined,
    canWriteSpec: !isComplete && !effort.spec && !effort.isReadOnly,
    canClose: map.close !== undefined && !effort.isClosed && !effort.isReadOnly,
  };
}

export function finishView(map: ReadMap, user: string | undefined): FinishView {
  const { effort, route, gate, next } = map.assessment;
  const { decisions, mapDecisions, findings, inDoubt, looseEnds } = summariseRoute(route);
  const shown = (ticket: Ticket) => shownTicket(route, ticket);
  const left = new Set(ticketsLeft(route));
  return {
    location: map.location,
    handle: effort.handle,
    title: effort.title,
    shown: shownRoute(route),
    stated: {
      destination: effort.goal ? [effort.goal] : [],
      scope: effort.scope,
      acceptance: effort.acceptance,
      outOfScope: effort.outOfScope.map(({ text }) => text),
      acceptor: effort.acceptor ? [effort.acceptor] : [],
    },
    missing: missingStatements(effort),
    gate: Object.values(gate).map(({ title, met, reason }) => ({ title, met, reason })),
    ticketsLeft: [...left].map(shown),
    fog: effort.fog.map(({ title, text }) => ({ title, text })),
    followUps: ticketsWithFollowUps(effort).map((ticket) => waitingFollowUps(route, ticket)),
    inDoubt: inDoubt.map((ticket) => ({
      ...shown(ticket),
      doubts: route.doubtsAbout(ticket).map(describeDoubt),
      canStillHold: route.canStillHold(ticket),
    })),
    decisions: decisions.map(shown),
    mapDecisions: mapDecisions.map(({ text }) => text),
    findings: findings.map(shown),
    deferred: looseEnds.filter((ticket) => !left.has(ticket)).map(shown),
    obstacle: whyMapIsClosed(effort) ?? whyNotApprovable(route),
    isApproved: gate.readiness.met,
    user: effort.isReadOnly ? undefined : user,
    warnings: map.error ? [`${map.error} This copy may be out of date (${map.staleness ?? ''}).`] : [],
    needsReconcile: next.action === 'resume-chart' || (next.action === 'reconcile' && next.handle === undefined),
    ended: endOf(map),
  };
}
