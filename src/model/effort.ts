import type { Problem } from './problem';
import type { BuildTicket, Spec } from './spec';
import type { Ticket, TrackerFacts } from './ticket';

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
  /** Its words on one line, with no markup or escapes. A link keeps its address. */
  plain: string;
  line: number;
  /** Digests of the line as Wayfinder wrote it, and of the answer or reason that it then summed up. */
  stamp?: { line: string; source: string };
}

export interface IndexEntry extends MapEntry {
  /** The ticket that the entry is about. */
  ticket?: string;
  /** Where it points when that is a record outside the effort. */
  record?: string;
  struck: boolean;
  /** A current decision that no ticket holds: a plain bullet, or a link to a record. */
  isMapDecision: boolean;
  /** Its ticket has changed since it was written, and this is whose wording it is. */
  outdated?: 'ours' | 'theirs';
}

export interface Handoff {
  handle: string;
  outcome: HandoffOutcome;
  text: string;
  /** Digest of the route that was handed off; absent from packets that other tools wrote. */
  route?: string;
}

export interface MapFacts extends TrackerFacts {
  /** The tracker's name. It is only shown, never tested. */
  backend: string;
  /** People sign in to the tracker, so only the acceptor's own account may act as the acceptor. */
  hasAccounts: boolean;
  /** It has been closed in the tracker, whatever its status says. */
  isClosed: boolean;
}

export interface Effort extends MapFacts {
  /** The map's own handle, in the form that its tickets' handles have. */
  handle: string;
  title: string;
  /** The map's own Markdown. */
  text: string;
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
  /** The planning tickets, in frontier order. */
  tickets: Ticket[];
  spec?: Spec;
  /** Kept apart from `tickets`, so that no rule of planning sees them. In frontier order. */
  builds: BuildTicket[];
  /** What version 0.1 counted among the approved tickets, and is now a spec, a build ticket or a group. */
  onceTickets?: Ticket[];
  /** Blockers that belong elsewhere, and are only read. */
  foreign: Ticket[];
  problems: Problem[];
  /** What the user should know about the tracker itself, such as a limit that is near. */
  notices?: string[];
  /** The tracker will refuse any write by this user. */
  isReadOnly?: boolean;
}

/** The planning tickets, and then the build tickets. */
export function allTickets({ tickets, builds }: Pick<Effort, 'tickets' | 'builds'>): Ticket[] {
  return builds.length === 0 ? tickets : [...tickets, ...builds];
}

/** The tickets among which its id and its title count. */
export function seriesOf({ tickets, builds }: Effort, { type }: Ticket): Ticket[] {
  return type === 'BUILD' ? builds : tickets;
}

export const MAX_FILE_BYTES = 2 * 1024 * 1024;
export const MAX_TICKETS = 20_000;
