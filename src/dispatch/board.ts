import type { Effort } from '../model/effort';
import { Route } from '../model/route';
import { inBatches, type Steps } from '../model/steps';
import { isFinished, type Ticket } from '../model/ticket';
import { addTo } from '../model/words';
import { inSlices } from '../system/slices';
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

const BATCH = 500;

function place({ tracker, route }: Board, ticket: Ticket): Placed {
  const { repositoryId, issueId } = keyOf(tracker.location, ticket);
  return { tracker, route, ticket, key: { repositoryId, issueId } };
}

/** Every ticket, by the text of its key. */
export function* placeTickets(boards: readonly Board[]): Steps<Map<string, Placed[]>> {
  const byKey = new Map<string, Placed[]>();
  for (const board of boards) {
    yield* inBatches(board.route.effort.tickets, BATCH, (ticket) => {
      const placed = place(board, ticket);
      addTo(byKey, keyText(placed.key), placed);
    });
  }
  return byKey;
}

export function ticketsWithKey(boards: readonly Board[], { repositoryId, issueId }: TicketKey): Placed[] {
  return boards.flatMap((board) =>
    board.route.effort.tickets
      .filter((ticket) => {
        const key = keyOf(board.tracker.location, ticket);
        return key.issueId === issueId && key.repositoryId === repositoryId;
      })
      .map((ticket) => place(board, ticket)),
  );
}

/** The ticket in a newer reading of its map, or nothing if it is gone. */
export async function findPlaced({ tracker, key }: Placed, effort: Effort): Promise<Placed | undefined> {
  return ticketsWithKey([{ tracker, route: await inSlices(Route.inSteps(effort)) }], key)[0];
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
