import type { EditableText } from '../markdown/editable-text';
import type { NewTicket, TicketChange } from '../model/changes';
import type { Effort, MapStatus } from '../model/effort';
import type { Plan } from '../model/plan';
import type { BuildTicket, NewBuildTicket, NewSpec, Spec } from '../model/spec';
import type { Claim, Ticket } from '../model/ticket';

/** Where one map and its tickets are kept. The protocol itself is in the operations, once for every tracker. */
export interface Tracker {
  /** The map's absolute path or URL. */
  readonly location: string;
  /** How a handoff packet names the map: its path in the checkout, or its URL. */
  readonly mapHandle: string;
  /** The folders that a packet's relative paths may start from. The last is the canonical checkout. */
  readonly roots: readonly string[];
  /** Who it was last read as, where the tracker has accounts. */
  readonly login?: string;
  /** The effort as it is now. */
  read(): Promise<Effort>;
  /** Runs `work` as the only writer that this machine can exclude. */
  change<T>(work: (writer: TrackerWriter) => Promise<T>): Promise<T>;
}

/** Every write is checked against what was last read, and either happens whole or throws. */
export interface TrackerWriter {
  read(): Promise<Effort>;
  /** False when another claimant won. */
  claim(ticket: Ticket, claim: Required<Claim>): Promise<boolean>;
  /** The dispatcher's claim. The ledger records it, so a tracker may only assign the ticket. It yields to any other claim. */
  claimForDispatch(ticket: Ticket, claim: Required<Claim>): Promise<boolean>;
  /** Throws now what would otherwise stop a write to this ticket before it began. */
  requireWriteAccess(ticket: Ticket): Promise<void>;
  /** Stores a file with the ticket, and returns its handle. Storing the same file again changes nothing. */
  keepEvidence(ticket: Ticket, name: string, bytes: Buffer): Promise<string>;
  changeTicket(ticket: Ticket, ...changes: TicketChange[]): Promise<void>;
  /** The ticket appears with its blockers, so it is never briefly free. `started` is an earlier attempt to finish. */
  createTicket(ticket: NewTicket, started?: Ticket): Promise<Ticket>;
  /** `edit` is given the map's present text, and may be run again on a newer one. */
  editMap(edit: (text: EditableText) => void): Promise<void>;
  saveHandoff(packet: string): Promise<void>;
  /** Refuses if there is a spec, unless it is this very one from an earlier attempt. */
  createSpec(spec: NewSpec): Promise<Spec>;
  /** As `createTicket`. It is numbered in the spec's own series. */
  createBuildTicket(ticket: NewBuildTicket, started?: BuildTicket): Promise<BuildTicket>;
  /** What those two would write, and where. */
  previewBuild(spec: NewSpec | undefined, tickets: NewBuildDraft[]): Promise<PlannedWrite[]>;
  /** As `editMap`, for the spec or a ticket with this handle. It is only for a change that a person asked for. */
  editText(handle: string, edit: (text: EditableText) => void): Promise<void>;
  /** For a tracker that keeps bytes: rewrites the ticket or map that has the `not-utf8` finding. */
  convertToUtf8?(handle: string): Promise<void>;
  /** For a tracker whose ids can collide: moves the ticket, and what names it, to an unused id. Returns its new handle. */
  renumber?(ticket: Ticket, meant: Record<string, string>): Promise<string>;
  /** For a tracker that git can merge: settles the map's conflicts that lie in Wayfinder's own lines. */
  mergeConflicts?(): Promise<void>;
}

/** Its blockers are titles, since they may not exist yet. */
export type NewBuildDraft = Omit<NewBuildTicket, 'blockers'> & { blockers: string[] };

export interface NewMap {
  title: string;
  header: { status: MapStatus; updated: string };
  /** Its sections, the plan among them. */
  body: string;
  plan: Plan;
}

export interface PlannedWrite {
  where: string;
  text: string;
  warning?: string;
}

/** A place where new maps are made. */
export interface MapHome {
  /** How a map names its backend. */
  readonly description: string;
  readonly checkout: string;
  /** How the map called `title` would link to a file of the checkout. */
  linkToFile(title: string, path: string): string;
  /** What charting would write, and where. Refuses a name that is taken. */
  preview(map: NewMap): Promise<PlannedWrite[]>;
  /** A map of that name is returned as it is, never overwritten. */
  findOrCreate(map: NewMap): Promise<Tracker>;
}

/** One kind of tracker. The entry points list them, and find the right one by a map's location. */
export interface TrackerProvider {
  /** Whether a map, or a place for new maps, at this path or URL is this tracker's. */
  owns(location: string): boolean;
  open(location: string): Promise<Tracker>;
  /** The locations of the maps that belong to a folder. */
  discover(folder: string): Promise<string[]>;
  openHome(where: string | undefined): Promise<MapHome>;
}
