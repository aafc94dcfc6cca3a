import type { Ticket } from '../model/ticket';
import type { SessionState } from './runner';

/** A phase ending in -ing is saved before its outside write, so finding one later means that the result is unknown. */
export type Phase =
  | 'reserved'
  | 'claiming'
  | 'claimed'
  | 'creating-workspace'
  | 'workspace-ready'
  | 'starting'
  | 'active'
  /** Its ticket is finished or set aside. */
  | 'closed'
  /** The user released the claim. */
  | 'resting'
  /** Too many deliveries with no word from a person. */
  | 'paused'
  | 'needs-recovery';

/** What is uncertain or wrong, which decides the ways out. */
export type Trouble =
  'claim' | 'claim-lost' | 'leftover' | 'workspace' | 'launch' | 'session' | 'send' | 'ticket' | 'restored';

export interface TicketKey {
  /** On GitHub, the two immutable ids. Locally, the map's real path and the ticket's id. */
  repositoryId: string;
  issueId: string;
}

export interface Binding extends TicketKey {
  number: string;
  handle: string;
  title: string;
  /** The location of the tracker that holds the ticket. */
  map: string;
  dispatchId: string;
  /** What it was made under. It is not worked under anything else. */
  checkout: string;
  scope: string;
  runner: string;
  /** Who the ticket is assigned to, on GitHub. */
  owner: string;
  branch: string;
  workspaceId: string | null;
  directory: string | null;
  agentId: string | null;
  phase: Phase;
  trouble: Trouble | null;
  diagnostic: string | null;
  /** The revision that the session has been given, and one that it may or may not have been. */
  revision: string | null;
  pendingRevision: string | null;
  /** Digest of the rejection that it last heard of. */
  rejection: string | null;
  deliveries: number;
  reopenings: number;
  /** Raised each time that the user asks for another try. */
  attempt: number;
  /** When its last uncertain write began. */
  writtenAt: number;
  /** As last seen, for windows that are not ticking. */
  sessionState: SessionState | null;
}

/** The owner that the dispatcher's local claims name. */
export const DISPATCH_OWNER = 'Wayfinder dispatch';

/** In place of a revision: its ticket was seen at rest, so finding it open again is a reopening. */
export const CLOSING = 'closing';

export function keyOf(map: string, ticket: Pick<Ticket, 'id' | 'issue'>): TicketKey {
  return ticket.issue ?? { repositoryId: map, issueId: ticket.id };
}

export function keyText({ repositoryId, issueId }: TicketKey): string {
  return `${repositoryId}:${issueId}`;
}

/** A local claim carries the dispatch id as its token. On GitHub it is the sole assignee, with no claim comment. */
export function holdsClaim(binding: Binding, ticket: Ticket): boolean {
  if (!ticket.issue) return ticket.claim?.token === binding.dispatchId;
  return ticket.claim?.token === undefined && ticket.issue.assignees.join() === binding.owner;
}
