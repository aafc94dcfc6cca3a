import type { Ticket } from './ticket';

/** The specification that follows a map. One with no map is its effort's entry, and has the effort's handle. */
export interface Spec {
  /** In the form that the tickets' handles have. */
  handle: string;
  title: string;
  /** Its whole Markdown. */
  text: string;
  /** When its text last changed, where the tracker knows. A file's time only tells when it was checked out. */
  writtenAt?: string;
  isTrusted: boolean;
}

export interface Criterion {
  text: string;
  isDone: boolean;
}

/** Its `question` is what to build, and its `answer` is what was done. */
export interface BuildTicket extends Ticket {
  type: 'BUILD';
  criteria: Criterion[];
  /** Its whole Markdown, in which citations are looked for. */
  text: string;
  /** As a spec's. */
  writtenAt?: string;
}

export function isBuild(ticket: Ticket): ticket is BuildTicket {
  return ticket.type === 'BUILD';
}

export function hasMap({ handle, spec }: { handle: string; spec?: Spec }): boolean {
  return spec?.handle !== handle;
}

export interface NewSpec {
  title: string;
  /** The Markdown below its title. Its links start from the map's folder. */
  body: string;
}

export interface NewBuildTicket {
  title: string;
  /** Markdown. */
  whatToBuild: string;
  criteria: string[];
  /** Markdown that cites the decisions which bind it. Its links start from the map's folder. */
  decisions: string;
  blockers: Ticket[];
}
