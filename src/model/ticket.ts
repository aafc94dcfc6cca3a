import type { AnswerSource, Comment } from './comment';
import type { Problem } from './problem';

export const TICKET_TYPES = ['DECISION', 'EVIDENCE', 'PROTOTYPE', 'PREREQUISITE'] as const;
export type KnownType = (typeof TICKET_TYPES)[number];
export type TicketType = KnownType | 'OTHER' | 'BUILD';

export function isKnownType(type: TicketType): type is KnownType {
  return type !== 'OTHER' && type !== 'BUILD';
}

export type Mode = 'HITL' | 'AFK';
export type KnownStatus = 'OPEN' | 'CLAIMED' | 'RESOLVED' | 'DEFERRED' | 'BLOCKED' | 'OUT_OF_SCOPE' | 'SUPERSEDED';
export type Status = KnownStatus | 'UNKNOWN';

/** Claims made by hand or by other tools have no token, and often no time. */
export interface Claim {
  owner: string;
  time?: string;
  token?: string;
}

/** One-based lines in the ticket's text, for findings to point at. */
export interface TicketLines {
  type?: number;
  status?: number;
  blockers?: number;
  claim?: number;
  answer?: number;
  constraints?: number;
}

/** Identifies a ticket among all maps. The ledger of dispatch stores both fields under these names. */
export interface TicketKey {
  repositoryId: string;
  issueId: string;
}

/** What every tracker must say about a map and about a ticket, beyond their text. */
export interface TrackerFacts {
  /** It was written, and last edited, by people with write access. */
  isTrusted: boolean;
  labels: readonly string[];
  /** Ids that survive a rename. Null if the tracker knows it only by its map's location and its own id. */
  permanentKey: TicketKey | null;
}

export interface TicketFacts extends TrackerFacts {
  /** The accounts that it is assigned to. */
  assignees: readonly string[];
  /** Names other than its handle and id by which a packet may address it. */
  aliases: readonly string[];
  /** Its text names blockers that should be the tracker's own links. */
  hasLooseBlockers: boolean;
}

export interface Ticket extends TicketFacts {
  /** A path relative to the map's folder, or a URL. Unique within an effort, which `id` need not be. */
  handle: string;
  id: string;
  title: string;
  type: TicketType;
  /** The type as written, which is all there is to show for OTHER. */
  typeWord: string;
  mode: Mode;
  status: Status;
  statusText: string;
  /** The ticket itself says where it stands. Otherwise its status is inferred from what it lacks. */
  statesStatus: boolean;
  nonBlocking: boolean;
  /** Also set on a finished ticket whose claim was never released. */
  claim?: Claim;
  /** Handles of the declared blockers that exist, finished or not. */
  blockedBy: string[];
  successor?: string;
  /** Superseded blockers that this ticket's answer is recorded to survive. */
  stillHolds: string[];
  /** Each blocker as it stood when this ticket was answered. See `basis.ts`. */
  builtOn: readonly string[];
  question: string;
  /** The prose and sections of its text that have no meaning to Wayfinder, such as "Context". */
  otherText?: string;
  answer: string;
  /** Set by a tracker that must find the answer among comments. */
  answerSource?: AnswerSource;
  /** What version 0.1 read as the answer, where that differs. Its approvals hold a digest of this. */
  answerInVersion1?: string;
  /** Everyone's comments, oldest first. Only the trusted ones may reach an agent. */
  discussion?: readonly Comment[];
  /** Answers that it had before it was reopened or answered again. */
  earlierAnswers: readonly string[];
  /** Those of the last of them. They no longer bind, and whoever answers anew is shown them. */
  earlierConstraints?: string;
  /** Rationale, sources and constraints, as Markdown. */
  details: string;
  /** The constraints alone, which `details` ends with. */
  constraints: string;
  /** How many earlier outcomes and proposals its own text keeps as history. */
  historyLength: number;
  /** Why it is blocked, deferred, ruled out or superseded. */
  reason: string;
  /** An agent's resolution that waits for a person. */
  proposal: string;
  proposedBy?: string;
  /** What its answer suggests for the map, as JSON, until that is applied or dropped. See `follow-ups.ts`. */
  followUps?: string;
  /** Its answer was recorded through the closing gate, and not written by hand. */
  passedGate: boolean;
  /** The last proposal that was rejected, and why. */
  rejection: string;
  isReadinessGate: boolean;
  decidedBy?: string;
  approvedRoute?: string;
  /** What the reader could not make sense of. */
  problems: Problem[];
  lines: TicketLines;
}

export function isFinished(ticket: Pick<Ticket, 'status' | 'nonBlocking'>): boolean {
  const { status } = ticket;
  if (status === 'DEFERRED') return ticket.nonBlocking;
  return status === 'RESOLVED' || status === 'OUT_OF_SCOPE' || status === 'SUPERSEDED';
}

export function hasProposal(ticket: Ticket): boolean {
  return ticket.proposal !== '' && !isFinished(ticket);
}

/** What an unfinished ticket said before it was reopened. */
export function formerAnswerOf(ticket: Ticket): { answer: string; constraints: string } | undefined {
  const answer = isFinished(ticket) ? undefined : ticket.earlierAnswers.at(-1);
  return answer ? { answer, constraints: ticket.earlierConstraints ?? '' } : undefined;
}

export function rationaleOf({ details, constraints }: Pick<Ticket, 'details' | 'constraints'>): string {
  return details.slice(0, details.length - constraints.length).trimEnd();
}

export function isHumanChoice(type: TicketType): boolean {
  return type === 'DECISION' || type === 'PROTOTYPE';
}

/** A human's choice can never be left to an agent, whatever the ticket is marked. */
export function modeOf(type: TicketType, marked: Mode | undefined): Mode {
  if (type === 'EVIDENCE') return marked ?? 'AFK';
  return type === 'PREREQUISITE' ? (marked ?? 'HITL') : 'HITL';
}

export function describeStatus(ticket: Pick<Ticket, 'status' | 'nonBlocking'>): string {
  const word = ticket.status.toLowerCase().replaceAll('_', ' ');
  return ticket.status === 'DEFERRED' && ticket.nonBlocking ? `${word} (non-blocking)` : word;
}

export function describeType(ticket: Pick<Ticket, 'type' | 'typeWord'>): string {
  return ticket.type === 'OTHER' ? ticket.typeWord || 'no type' : ticket.type.toLowerCase();
}

export const TYPE_PURPOSES: Record<KnownType, string> = {
  DECISION: 'A choice that a person makes',
  EVIDENCE: 'A fact that can be looked up',
  PROTOTYPE: 'A throwaway that a person tries',
  PREREQUISITE: 'Work that must be done first',
};
