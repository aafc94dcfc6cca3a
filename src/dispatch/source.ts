import type { Effort } from '../model/effort';
import { Route } from '../model/route';
import { isFinished, type Ticket, type TicketKey } from '../model/ticket';
import { addTo } from '../model/words';
import type { Tracker } from '../app/tracker';
import { keyOf, keyText, type Binding } from './binding';
import type { Scope, ScopeKind } from './config';

/** A tracker's reason not to dispatch a ticket. */
export interface Refusal {
  code: 'other-repository' | 'blocked-label';
  message: string;
}

/** What dispatch does differently for each tracker. */
export interface DispatchRules {
  /**
   * A token is the dispatch id, so it shows whose a claim is. An assignee could be anyone with that login, so the
   * token is added after assigning, and is missing only if that was interrupted or was done by version 0.1.
   */
  claimsBy: 'token' | 'assignee';
  /** Its tickets are files, which git can take back to an earlier state. */
  canBeRewound: boolean;
  /** `slug` names the worktree and its branch. It must be the same every time, so that a repeated create is noticed. */
  namesOf(located: LocatedTicket, prefix: string): { number: string; slug: string; sessionTitle: string };
  whyMapIsRefused(effort: Effort): string | undefined;
  whyTicketIsRefused(located: LocatedTicket): Refusal | undefined;
  /** Tells a worker on another machine how to hand in its result, whose form is `template`. */
  howToPost?(template: string, mayClose: boolean): string;
}

/** One map, as it was just read. */
export interface DispatchedMap {
  rules: DispatchRules;
  tracker: Tracker;
  route: Route;
}

export interface Reading {
  maps: DispatchedMap[];
  /** The login to assign, where the dispatcher claims by assigning. */
  owner: string;
  /** Maps that could not be read. Their bindings are left alone. */
  unread: { map: string; message: string }[];
}

/** The tickets of one configuration's scope. */
export interface Source {
  /** Stored with each binding, so that a change of scope is noticed. */
  readonly scopeName: string;
  /** The map's file, if changes can be noticed by watching it. */
  readonly mapFile?: string;
  /** `bound` must be read too, even where they are closed. */
  read(bound: readonly Binding[]): Promise<Reading>;
  /** Throws when the scope cannot be worked now, as while another branch is checked out. Asked before each write. */
  check(): Promise<void>;
  /** Halts the tick unless the user lets it write to the repository that was last read. */
  requireGrant?(): Promise<void>;
}

/** Dispatch's part of a tracker. */
export interface SourceProvider<Own extends Scope = Scope> extends ScopeKind {
  open(scope: Own, checkout: string): Source | Promise<Source>;
}

export interface LocatedTicket extends DispatchedMap {
  ticket: Ticket;
  key: TicketKey;
}

/** Every ticket, by the text of its key. */
export function locateTickets(maps: readonly DispatchedMap[]): Map<string, LocatedTicket[]> {
  const byKey = new Map<string, LocatedTicket[]>();
  for (const map of maps) {
    for (const ticket of map.route.effort.tickets) {
      const located = { ...map, ticket, key: keyOf(map.tracker.location, ticket) };
      addTo(byKey, keyText(located.key), located);
    }
  }
  return byKey;
}

export function ticketsWithKey(maps: readonly DispatchedMap[], key: TicketKey): LocatedTicket[] {
  return locateTickets(maps).get(keyText(key)) ?? [];
}

/** The ticket as it is now, or nothing if it is gone. Under the tracker's lock, pass the writer as `reader`. */
export async function readAgain({ rules, tracker, key }: LocatedTicket, reader: Pick<Tracker, 'read'> = tracker) {
  return ticketsWithKey([{ rules, tracker, route: new Route(await reader.read()) }], key)[0];
}

/** Picks a binding's ticket from those with its key. A ticket with no permanent key must also have the same handle. */
export function ownTicket({ handle }: Binding, candidates: readonly LocatedTicket[] = []): LocatedTicket | undefined {
  return candidates.find(({ ticket }) => ticket.permanentKey ?? ticket.handle === handle);
}

export function holdsClaim(binding: Binding, { rules, ticket }: LocatedTicket): boolean {
  if (rules.claimsBy === 'token') return ticket.claim?.token === binding.dispatchId;
  return [undefined, binding.dispatchId].includes(ticket.claim?.token) && ticket.assignees.join() === binding.owner;
}

/** Another claimant with our login holds it by a token, so the assignee is theirs and nothing of ours is left on it. */
export function isHeldUnderOurLogin(binding: Binding, located: LocatedTicket): boolean {
  return located.ticket.assignees.join() === binding.owner && !holdsClaim(binding, located);
}

/** Finished, set aside, or released to wait for a new blocker: a worker has nothing to do. */
export function isAtRest({ route, ticket }: Pick<LocatedTicket, 'route' | 'ticket'>): boolean {
  const waitsAgain = ticket.status === 'OPEN' && route.waitsFor(ticket).length > 0;
  return isFinished(ticket) || ticket.status === 'BLOCKED' || ticket.status === 'DEFERRED' || waitsAgain;
}
