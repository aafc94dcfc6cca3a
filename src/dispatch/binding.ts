import type { Claim, Ticket, TicketKey } from '../model/ticket';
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
  /** It has had too many updates with no action by a person. */
  | 'paused'
  | 'needs-recovery';

/** What is uncertain or wrong, which decides the ways out. */
export type Trouble =
  'claim' | 'claim-lost' | 'leftover' | 'workspace' | 'launch' | 'session' | 'send' | 'ticket' | 'restored';

/** What a tick has found that the user must see. */
export type Need = 'question' | 'no-result' | 'blocked' | 'silent' | 'rewound';

export interface Binding extends TicketKey {
  number: string;
  handle: string;
  title: string;
  /** The location of the tracker that holds the ticket. */
  map: string;
  dispatchId: string;
  /** The setup that it was made under. A tick stops if any of these three has changed. */
  checkout: string;
  scope: string;
  runner: string;
  /** Who the ticket is assigned to, where the dispatcher claims by assigning. */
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
  need: Need | null;
  /** The revision at which its worker was reminded to hand in a result, or `SEEN`. */
  remindedOf: string | null;
  /** 1 if the user started it with Start Session. It is then followed even while dispatch is off. */
  isRequested: 0 | 1;
}

/** The owner that is named in the dispatcher's claims by token. */
export const DISPATCH_OWNER = 'Wayfinder dispatch';

/** Stored as the revision once the ticket is finished or set aside. If the ticket is then found open, it was reopened. */
export const CLOSING = 'closing';

/** Stored as `remindedOf` once the user has seen that the worker is blocked. */
export const SEEN = 'seen';

export function claimOf({ dispatchId }: Binding, now: number): Required<Claim> {
  return { owner: DISPATCH_OWNER, time: new Date(now).toISOString().replace(/\.\d+/, ''), token: dispatchId };
}

/** A session that the user started is followed while dispatch is off. */
export function isFollowedBinding({ isRequested, phase }: Binding): boolean {
  return isRequested === 1 && phase !== 'closed' && phase !== 'resting';
}

/** A build ticket is never bound, and must not be taken for the planning ticket that has its number. */
export function keyOf(
  map: string,
  { id, type, permanentKey }: Pick<Ticket, 'id' | 'type' | 'permanentKey'>,
): TicketKey {
  return permanentKey ?? { repositoryId: map, issueId: type === 'BUILD' ? `build/${id}` : id };
}

export function keyText({ repositoryId, issueId }: TicketKey): string {
  return `${repositoryId}:${issueId}`;
}
