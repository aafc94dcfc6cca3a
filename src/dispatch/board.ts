import type { Route } from '../model/route';
import { isFinished, type Ticket } from '../model/ticket';
import { addTo } from '../model/words';
import type { Tracker } from '../workflow/tracker';
import { keyOf, keyText, type Binding, type TicketKey } from './binding';

/** One map, as it was just read. */
export interface Board {
  tracker: Tracker;
  route: Route;
}

export interface Reading {
  boards: Board[];
  /** The login that claims on GitHub. */
  owner: string;
  /** Maps that could not be read. Their bindings are left alone. */
  unread: { map: string; message: string }[];
}

/** The tickets of one configuration's scope. */
export interface Source {
  /** `bound` must be read too, even where they are closed. */
  read(bound: readonly Binding[]): Promise<Reading>;
  /** Throws when the scope cannot be worked now, as while another branch is checked out. Asked before each write. */
  check(): Promise<void>;
  /** Halts the tick unless the user lets it write to the repository that was last read. */
  requireGrant?(): Promise<void>;
}

export interface Placed extends Board {
  ticket: Ticket;
  key: TicketKey;
}

export function placeTickets(boards: readonly Board[]): Map<string, Placed[]> {
  const placed = new Map<string, Placed[]>();
  for (const { tracker, route } of boards) {
    for (const ticket of route.effort.tickets) {
      const { repositoryId, issueId } = keyOf(tracker.location, ticket);
      const key = { repositoryId, issueId };
      addTo(placed, keyText(key), { tracker, route, ticket, key });
    }
  }
  return placed;
}

export function findPlaced(board: Board, key: TicketKey): Placed | undefined {
  return placeTickets([board]).get(keyText(key))?.[0];
}

/** Of the tickets that have a binding's key, its own. A local one must also have kept its file's name. */
export function ownTicket({ handle }: Binding, candidates: readonly Placed[] = []): Placed | undefined {
  return candidates.find(({ ticket }) => ticket.issue ?? ticket.handle === handle);
}

/** Finished, set aside, or released to wait for a new blocker: a worker has nothing to do. */
export function isAtRest({ route, ticket }: Pick<Placed, 'route' | 'ticket'>): boolean {
  const waitsAgain = ticket.status === 'OPEN' && route.waitsFor(ticket).length > 0;
  return isFinished(ticket) || ticket.status === 'BLOCKED' || ticket.status === 'DEFERRED' || waitsAgain;
}
