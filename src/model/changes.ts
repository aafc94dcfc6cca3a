import type { KnownStatus, KnownType, Mode, Ticket } from './ticket';

/** The outcomes that come with a reason instead of an answer. */
export type UnansweredStatus = 'BLOCKED' | 'DEFERRED' | 'OUT_OF_SCOPE' | 'SUPERSEDED';

export interface AnswerRecord {
  /** Exactly as it was given. */
  answer: string;
  /** Markdown in which every user's text is already protected. */
  rationale: string;
  constraints: string;
  /** The id of the comment that a person picked it from. */
  pickedFrom?: string;
}

export interface NewComment {
  text: string;
  author: string;
  isByAgent: boolean;
  time: string;
}

export interface StatusChange {
  kind: 'status';
  status: Exclude<KnownStatus, 'CLAIMED'>;
  nonBlocking?: boolean;
  successor?: Ticket;
}

/** One small write to a ticket. Each can be repeated without doubling anything. */
export type TicketChange =
  | StatusChange
  | ({ kind: 'answer' } & AnswerRecord)
  /** Marks the packet in the answer's record as persisted, once it has been read back. */
  | { kind: 'confirm' }
  | { kind: 'reason'; status: UnansweredStatus; reason: string }
  /** Keeps the answer or reason as history, so that the ticket can take a new one. */
  | { kind: 'archive' }
  | { kind: 'propose'; proposal: string }
  /** With a rejection, the proposal stays as history; without, its content has become the answer. */
  | { kind: 'settle-proposal'; rejection?: string }
  /** Replaces the follow-ups that the ticket holds. Empty text takes them away. */
  | { kind: 'follow-ups'; followUps: string }
  /** The one change that is not safe to repeat: the same words said twice are two comments. */
  | ({ kind: 'comment' } & NewComment)
  | { kind: 'release' }
  /** Ticks or unticks a build ticket's criterion, which is found by its text. */
  | { kind: 'criterion'; text: string; isDone: boolean }
  | { kind: 'title'; title: string }
  | { kind: 'question'; question: string }
  | { kind: 'type'; type: KnownType; mode: Mode }
  | { kind: 'blockers'; blockers: Ticket[] }
  /** Where this ticket names `other` by its title, it names it by its id instead. `longerTitles` hold that title. */
  | { kind: 'name-by-id'; other: Ticket; longerTitles: string[] }
  /** Replaces the record of what the answer was built on. */
  | { kind: 'built-on'; basis: readonly string[] }
  | { kind: 'still-holds'; blocker: Ticket };

export interface NewTicket {
  title: string;
  question: string;
  type: KnownType;
  mode: Mode;
  blockers: Ticket[];
  isReadinessGate?: boolean;
  /** A decision that was accepted before the map was charted. */
  resolved?: AnswerRecord;
  /** Its one-based place in the chart that creates it. */
  position?: number;
}
