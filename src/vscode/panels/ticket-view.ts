import { readProposal } from '../../format/packets/outcome-packets';
import { plainText } from '../../markdown/inline';
import { handlerFor, outcomesFor } from '../../model/closing-gate';
import { routeDigest } from '../../model/digest';
import { commentsAfterAnswer, describeSource } from '../../model/discussion';
import { describeDoubt } from '../../model/basis';
import { isClaimStale, whyMapIsClosed, whyNotClaimable } from '../../model/eligibility';
import { describeNext } from '../../model/finishing';
import { describeStanding, groupOf } from '../../model/groups';
import { lapsingConstraintsOf } from '../../model/decisions';
import { iconOf } from '../../model/icons';
import type { Outcome } from '../../model/outcome';
import type { Route } from '../../model/route';
import { summariseRoute } from '../../model/route-summary';
import { describeStatus, describeType, isFinished, type Ticket } from '../../model/ticket';
import { oneLine } from '../../model/words';
import type { BuildView, Neighbour, RouteView, TicketView } from '../../../webview/ticket/messages';
import { possibleBlockers } from '../../app/blockers';
import { decisionsBinding } from '../../app/citations';
import { staleCitationsIn } from '../../app/trace/trace';
import { allTickets, seriesOf } from '../../model/effort';
import { isBuild, type BuildTicket } from '../../model/spec';
import { isOffered } from '../../app/operation';
import { comment, pickAnswer } from '../../app/operations/discuss';
import { looksLikeHandle } from '../../system/handles';
import type { ReadMap } from '../maps';
import { ticketTraits } from '../tree/traits';
import { identityOf } from './ticket-identity';

export function neighbour(route: Route, ticket: Ticket): Neighbour {
  const { handle, title, answer, reason, status } = ticket;
  const standing = status === 'OPEN' ? describeStanding(route, ticket, Date.now()) : describeStatus(ticket);
  const summary = { handle, title, icon: iconOf(route, ticket), standing };
  if (status !== 'RESOLVED') return { ...summary, answer: reason };
  const caution = answer === '' || ticket.answerSource?.doubt ? describeSource(ticket) : undefined;
  return { ...summary, answer, caution, saidAfter: commentsAfterAnswer(ticket) };
}

interface Viewer extends Pick<TicketView, 'user' | 'session' | 'othersWaiting'> {
  isMine: boolean;
}

function handlesIn(outcome: Outcome | undefined): string[] {
  const places = Object.entries(outcome ?? {}).filter(([name]) => /_handles?$|^evidence$/.test(name));
  return places.flatMap(([, value]) => [value].flat().map(String)).filter((value) => looksLikeHandle(value.trim()));
}

export function ticketView(map: ReadMap, ticket: Ticket, { isMine, user, session, othersWaiting }: Viewer): TicketView {
  const { effort, route, findings, next } = map.assessment;
  const neighbours = (tickets: readonly Ticket[]) => tickets.map((other) => neighbour(route, other));
  const possible = new Set(possibleBlockers(route, ticket));
  const handler = handlerFor(ticket);
  const problems = findings.filter(({ handle, severity }) => handle === ticket.handle && severity !== 'info');
  const proposed =
    ticket.proposal && handler && !isFinished(ticket) ? readProposal(ticket.proposal, handler) : undefined;
  return {
    map: {
      location: map.location,
      title: effort.title,
      goal: plainText(oneLine(effort.goal)),
      handle: effort.handle,
      hasFog: effort.fog.length > 0,
      next: next.action === 'none' ? undefined : describeNext(map.assessment),
    },
    ticket,
    identity: identityOf(ticket, seriesOf(effort, ticket)),
    traits: user ? ticketTraits(route, ticket, groupOf(route, ticket)).filter((trait) => trait !== false) : [],
    icon: iconOf(route, ticket),
    facts: [
      ticket.id,
      describeType(ticket),
      ...(isBuild(ticket) ? [] : [ticket.mode === 'AFK' ? 'unattended' : 'needs a person']),
      describeStatus(ticket),
    ],
    warnings: [
      map.error ? `${map.error} This copy may be out of date (${map.staleness ?? ''}).` : [],
      whyMapIsClosed(effort) ?? [],
      !ticket.isTrusted ? 'Someone without write access wrote or last edited this ticket.' : [],
      problems.map(({ message }) => message),
    ].flat(),
    blockers: neighbours(route.blockersOf(ticket)),
    unblocks: neighbours(route.dependentsOf(ticket)),
    supersededBy: neighbours(allTickets(effort).filter(({ handle }) => handle === ticket.successor)),
    lapsingConstraints: lapsingConstraintsOf(ticket, effort.tickets),
    replaces: neighbours(allTickets(effort).filter(({ successor }) => successor === ticket.handle)),
    others: [...(isBuild(ticket) ? effort.builds : []), ...effort.tickets, ...effort.foreign]
      .filter((other) => other !== ticket && !other.isReadinessGate)
      .map((other) => ({ handle: other.handle, title: other.title, wouldCycle: !possible.has(other) })),
    outcomes: outcomesFor(ticket),
    standing: standingOf(route, ticket, isMine),
    proposed,
    handles: handlesIn(proposed),
    session,
    othersWaiting,
    readiness: ticket.isReadinessGate ? routeView(route) : undefined,
    build: isBuild(ticket) ? buildView(route, ticket) : undefined,
    canComment: user !== undefined && isOffered(comment, route, { ticket: ticket.handle }),
    canPickAnswer: user !== undefined && isOffered(pickAnswer, route, { ticket: ticket.handle }),
    acceptor: effort.acceptor,
    user: effort.isReadOnly ? undefined : user,
  };
}

function buildView(route: Route, ticket: BuildTicket): BuildView {
  return {
    criteria: ticket.criteria,
    decisions: decisionsBinding(route, ticket).map(({ ticket: holder, title, answer, constraints }) => ({
      ticket: holder?.handle,
      saidAfter: holder ? commentsAfterAnswer(holder) : [],
      title,
      answer,
      constraints,
    })),
    stale: [...new Set(staleCitationsIn(route, ticket.handle).map(({ message }) => message))],
  };
}

function routeView(route: Route): RouteView {
  const { goal, scope, acceptance, outOfScope } = route.effort;
  const { decisions, mapDecisions, findings, inDoubt, looseEnds } = summariseRoute(route);
  const listed = (ticket: Ticket) => neighbour(route, ticket);
  return {
    digest: routeDigest(route.effort),
    goal,
    scope,
    acceptance,
    outOfScope: outOfScope.map(({ text }) => text),
    decisions: decisions.map(listed),
    mapDecisions: mapDecisions.map(({ plain }) => plain),
    findings: findings.map(listed),
    inDoubt: inDoubt.map((ticket) => ({ ...listed(ticket), doubts: route.doubtsAbout(ticket).map(describeDoubt) })),
    looseEnds: looseEnds.map(listed),
  };
}

function standingOf(route: Route, ticket: Ticket, isMine: boolean): TicketView['standing'] {
  if (ticket.status === 'CLAIMED') return isMine ? (isClaimStale(ticket, Date.now()) ? 'stale' : 'mine') : 'taken';
  if (ticket.status !== 'OPEN') return 'closed';
  return whyNotClaimable(route, ticket) ? 'waiting' : 'claimable';
}
