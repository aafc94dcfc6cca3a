import type { EditableText } from '../markdown/editable-text';
import type { NewTicket, TicketChange } from '../model/changes';
import type { Effort } from '../model/effort';
import type { Claim, Ticket } from '../model/ticket';

/** Where one map and its tickets are kept. The protocol itself is in the workflow, once for every tracker. */
export interface Tracker {
  /** The map's absolute path or URL. */
  readonly location: string;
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
  changeTicket(ticket: Ticket, ...changes: TicketChange[]): Promise<void>;
  /** The ticket appears with its blockers, so it is never briefly free. */
  createTicket(ticket: NewTicket): Promise<Ticket>;
  /** `edit` is given the map's present text, and may be run again on a newer one. */
  editMap(edit: (text: EditableText) => void): Promise<void>;
}
