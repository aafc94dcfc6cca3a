import type { Route } from '../model/route';
import type { Ticket } from '../model/ticket';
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
  for (const board of boards) {
    for (const ticket of board.route.effort.tickets) {
      const { repositoryId, issueId } = keyOf(board.tracker.location, ticket);
      const key = { repositoryId, issueId };
      placed.set(keyText(key), [...(placed.get(keyText(key)) ?? []), { ...board, ticket, key }]);
    }
  }
  return placed;
}
