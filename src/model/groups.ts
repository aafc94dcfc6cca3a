import type { Route } from './route';
import { describeStatus, describeType, isFinished, type Ticket } from './ticket';
import { hasFollowUps } from './waiting-follow-ups';
import { describeAge, shorten } from './words';

export const GROUP_TITLES = {
  needsYou: 'Needs you',
  frontier: 'Frontier',
  inProgress: 'In progress',
  waiting: 'Waiting',
  decided: 'Decided',
  outOfScope: 'Out of scope',
  superseded: 'Superseded',
} as const;
export type Group = keyof typeof GROUP_TITLES;
export type Groups = Record<Group, Ticket[]>;

/** Whether a claimed ticket is the user's to pick up, which the map alone cannot tell. */
export type AwaitsUser = (ticket: Ticket) => boolean;

export function isAssignedWithoutClaim({ status, claim, assignees }: Ticket, login: string | undefined): boolean {
  return status === 'CLAIMED' && claim?.token === undefined && assignees.some((name) => name === login);
}

export function groupOf(route: Route, ticket: Ticket, awaitsUser?: AwaitsUser): Group {
  if (ticket.status === 'OUT_OF_SCOPE') return 'outOfScope';
  if (ticket.status === 'SUPERSEDED') return 'superseded';
  if (hasFollowUps(ticket) && route.effort.status !== 'SUPERSEDED') return 'needsYou';
  if (isFinished(ticket)) return 'decided';
  if (ticket.proposal || awaitsUser?.(ticket)) return 'needsYou';
  if (ticket.status === 'CLAIMED') return 'inProgress';
  return route.isOnFrontier(ticket) ? 'frontier' : 'waiting';
}

/** Of the planning tickets, unless others are given. */
export function groupTickets(route: Route, awaitsUser?: AwaitsUser, tickets = route.effort.tickets): Groups {
  const groups: Groups = {
    needsYou: [],
    frontier: [],
    inProgress: [],
    waiting: [],
    decided: [],
    outOfScope: [],
    superseded: [],
  };
  for (const ticket of tickets) groups[groupOf(route, ticket, awaitsUser)].push(ticket);
  return groups;
}

/** The few words beside a ticket's title that say where it stands. */
export function describeStanding(route: Route, ticket: Ticket, now: number): string {
  const held = route.heldBecause(ticket);
  if (held) return `held · ${held}`;
  if (hasFollowUps(ticket)) return 'answered · follow-ups to keep or drop';
  const { claim, status } = ticket;
  const waitsFor = isFinished(ticket) ? [] : route.waitsFor(ticket);
  const after =
    waitsFor.length > 0 &&
    `after ${waitsFor
      .slice(0, 3)
      .map(({ title }) => title)
      .join(', ')}${waitsFor.length > 3 ? ` and ${waitsFor.length - 3} more` : ''}`;
  const parts: (string | false | undefined)[] = [];
  if (status === 'CLAIMED') parts.push(claim?.owner, claim?.time && describeAge(claim.time, now), after);
  else if (status === 'OPEN' && after) parts.push(after);
  else if (status === 'OPEN') {
    const unblocks = route.dependentsOf(ticket).filter((dependent) => !isFinished(dependent)).length;
    parts.push(
      ticket.isReadinessGate ? 'readiness, decided last' : describeType(ticket),
      ticket.mode === 'AFK' && 'unattended',
      unblocks > 0 && `unblocks ${unblocks}`,
    );
  } else if (status === 'SUPERSEDED') {
    const successor = ticket.successor === undefined ? undefined : route.ticket(ticket.successor);
    parts.push(successor && `by ${successor.title}`);
  } else if (status === 'BLOCKED' || status === 'DEFERRED')
    parts.push(describeStatus(ticket), after || shorten(ticket.reason || ticket.answer, 100));
  return parts.filter(Boolean).join(' · ');
}
