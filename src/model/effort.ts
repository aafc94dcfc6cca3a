import type { Problem } from './problem';
import type { IssueFacts, Ticket } from './ticket';

export const MAP_STATUSES = [
  'CHARTING',
  'ACTIVE',
  'READY_FOR_SPEC',
  'BLOCKED',
  'DESTINATION_COMPLETE_WITHOUT_SPEC',
  'RECONCILE_REQUIRED',
  'SUPERSEDED',
] as const;
export type MapStatus = (typeof MAP_STATUSES)[number];

export const HANDOFF_OUTCOMES = ['READY_FOR_SPEC', 'DESTINATION_COMPLETE_WITHOUT_SPEC', 'BLOCKED'] as const;
export type HandoffOutcome = (typeof HANDOFF_OUTCOMES)[number];

/** A bullet or paragraph in one of the map's lists. */
export interface MapEntry {
  title: string;
  /** Its Markdown, without the bullet. */
  text: string;
  line: number;
}

export interface IndexEntry extends MapEntry {
  /** The ticket that the entry is about. */
  ticket?: string;
  /** Where it points when that is a record outside the effort. */
  record?: string;
  struck: boolean;
}

export interface Handoff {
  handle: string;
  outcome: HandoffOutcome;
  text: string;
  /** Digest of the route that was handed off; absent from packets that other tools wrote. */
  route?: string;
}

export interface Effort {
  backend: 'local' | 'github';
  /** The map's own handle, in the form that its tickets' handles have. */
  handle: string;
  title: string;
  status: MapStatus | null;
  destination: string;
  /** The destination without its scope and acceptance. */
  goal: string;
  scope: string[];
  acceptance: string[];
  authority: string;
  acceptor: string | null;
  notes: string;
  index: IndexEntry[];
  /** Tickets that Decisions so far links to anywhere, or names. */
  indexed: Set<string>;
  fog: MapEntry[];
  outOfScope: MapEntry[];
  /** Out of scope has an entry, or says "none". */
  outOfScopeStated: boolean;
  /** The plan of a chart that has not finished. */
  chartPlan?: string;
  handoff?: Handoff;
  /** In frontier order. */
  tickets: Ticket[];
  /** Blockers that belong elsewhere, and are only read. */
  foreign: Ticket[];
  problems: Problem[];
  /** What the user should know about the tracker itself, such as a limit that is near. */
  notices?: string[];
  /** The tracker will refuse any write by this user. */
  isReadOnly?: boolean;
  issue?: IssueFacts;
}

export const MAX_FILE_BYTES = 2 * 1024 * 1024;
export const MAX_TICKETS = 20_000;
