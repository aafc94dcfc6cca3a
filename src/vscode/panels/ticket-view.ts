import { readProposal } from '../../format/outcome-packets';
import { plainText } from '../../markdown/inline';
import { handlerFor, outcomesFor } from '../../model/closing-gate';
import { routeDigest } from '../../model/digest';
import { isClaimStale, whyMapIsClosed, whyNotClaimable } from '../../model/eligibility';
import { describeStanding } from '../../model/groups';
import { looseEnds } from '../../model/handoff-packet';
import { iconOf } from '../../model/icons';
import type { Route } from '../../model/route';
import { describeStatus, describeType, isFinished, type Ticket } from '../../model/ticket';
import { oneLine } from '../../model/words';
import type { Neighbour, TicketView } from '../../pages/ticket';
import { possibleBlockers } from '../../workflow/revise';
import type { ReadMap } from '../maps';

export function neighbour(route: Route, ticket: Ticket): Neighbour {
  const { handle, title, answer, reason, status } = ticket;
  const standing = status === 'OPEN' ? describeStanding(route, ticket, Date.now()) : describeStatus(ticket);
  return { handle, title, icon: iconOf(route, ticket), standing, answer: status === 'RESOLVED' ? answer : reason };
}

export function ticketView(map: ReadMap, ticket: Ticket, isMine: boolean, user: string | undefined): TicketView {
  const { effort, route, findings, next } = map.assessment;
  const neighbours = (tickets: readonly Ticket[]) => tickets.map((other) => neighbour(route, other));
  const possible = new Set(possibleBlockers(route, ticket));
  const handler = handlerFor(ticket);
  const problems = findings.filter(({ handle, severity }) => handle === ticket.handle && severity !== 'info');
  return {
    map: {
      location: map.location,
      title: effort.title,
      goal: plainText(oneLine(effort.goal)),
      handle: effort.handle,
      hasFog: effort.fog.length > 0,
      next: next.action === 'none' ? undefined : next.message,
    },
    ticket,
    icon: iconOf(route, ticket),
    facts: [
      ticket.id,
      describeType(ticket),
      ticket.mode === 'AFK' ? 'unattended' : 'needs a person',
      describeStatus(ticket),
    ],
    warnings: [
      map.error ? `${map.error} This copy may be out of date (${map.staleness ?? ''}).` : [],
      whyMapIsClosed(effort) ?? [],
      ticket.issue?.trusted === false ? 'Someone without write access wrote or last edited this ticket.' : [],
      problems.map(({ message }) => message),
    ].flat(),
    blockers: neighbours(route.blockersOf(ticket)),
    unblocks: neighbours(route.dependentsOf(ticket)),
    supersededBy: neighbours(effort.tickets.filter(({ handle }) => handle === ticket.successor)),
    replaces: neighbours(effort.tickets.filter(({ successor }) => successor === ticket.handle)),
    isInDoubt: route.isInDoubt(ticket),
    others: [...effort.tickets, ...effort.foreign]
      .filter((other) => other !== ticket && !other.isReadinessGate)
      .map((other) => ({ handle: other.handle, title: other.title, wouldCycle: !possible.has(other) })),
    outcomes: outcomesFor(ticket),
    standing: standingOf(route, ticket, isMine),
    proposed: ticket.proposal && handler && !isFinished(ticket) ? readProposal(ticket.proposal, handler) : undefined,
    readiness: ticket.isReadinessGate
      ? {
          route: routeDigest(effort),
          looseEnds: neighbours(looseEnds(effort)),
          inDoubt: neighbours(effort.tickets.filter((other) => route.isInDoubt(other))),
        }
      : undefined,
    acceptor: effort.acceptor,
    user,
  };
}

function standingOf(route: Route, ticket: Ticket, isMine: boolean): TicketView['standing'] {
  if (ticket.status === 'CLAIMED') return isMine ? (isClaimStale(ticket, Date.now()) ? 'stale' : 'mine') : 'taken';
  if (ticket.status !== 'OPEN') return 'closed';
  return whyNotClaimable(route, ticket) ? 'waiting' : 'claimable';
}
