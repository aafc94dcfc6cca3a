import * as vscode from 'vscode';
import type { Assessment } from '../model/assessment';
import type { Ticket } from '../model/ticket';
import type { Tracker } from '../app/tracker';

/** Something to tell the user in a row of the tree, and what a click on it does. */
export interface Notice {
  message: string;
  icon: string;
  action?: string;
  command?: string;
  url?: string;
}

/** A map that this window shows, wherever it is kept. */
export interface OpenMap {
  /** Its tracker's location, which identifies it. */
  readonly location: string;
  /** What to call it until it has been read. */
  readonly name: string;
  readonly tracker: Tracker;
  /** The checkout that it belongs to. */
  readonly checkout: string;
  /** As it was last read. */
  assessment?: Assessment;
  /** Why the last attempt to read it failed. */
  error?: string;
  uriOf(handle: string): vscode.Uri;
  refresh(): Promise<void>;
  /** The name that the user claims and decides under. */
  userName(): Promise<string>;
  /** Handles that a ticket may have had, where a rename changes its handle. */
  formerHandlesOf?(ticket: Ticket): Promise<string[]>;

  // The rest is for maps that are kept on a server.
  /** What to call the server. */
  readonly server?: string;
  /** Who it was last read as. */
  readonly login?: string;
  /** How old the assessment is, when it may be out of date. */
  readonly staleness?: string;
  readonly notices?: Notice[];
  /** It was opened by hand, and can be taken off the list. */
  readonly pinned?: boolean;
  /** The text that a ticket's or the map's findings are about. */
  textOf?(handle: string): string;
  /** Closes the map on its server. */
  close?(): Promise<void>;
}

export type ReadMap = OpenMap & { assessment: Assessment };

export function isRead(map: OpenMap): map is ReadMap {
  return map.assessment !== undefined;
}

const HIDDEN = 'hiddenMaps';

/** Every map of the window. The tree, the Problems panel and the editors all draw from here. */
export class Maps implements vscode.Disposable {
  private readonly open = new Map<string, OpenMap>();
  private readonly changes = new vscode.EventEmitter<OpenMap>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly state: vscode.Memento) {}

  get all(): OpenMap[] {
    // Maps on a server are sorted by title, after the others, since their URLs mean little to the user.
    const title = ({ server, assessment }: OpenMap) => (server && assessment?.effort.title) ?? '';
    return [...this.open.values()].sort(
      (a, b) => title(a).localeCompare(title(b)) || a.location.localeCompare(b.location, 'en', { numeric: true }),
    );
  }

  get(location: string): OpenMap | undefined {
    return this.open.get(location);
  }

  /** Adds the map, or announces that it has changed. */
  put(map: OpenMap): void {
    this.open.set(map.location, map);
    this.changes.fire(map);
  }

  remove(map: OpenMap): void {
    if (this.open.delete(map.location)) this.changes.fire(map);
  }

  isHidden(map: OpenMap): boolean {
    return this.state.get<string[]>(HIDDEN, []).includes(map.location);
  }

  /** Finished and hidden maps are folded away and report no problems. A map with an acceptor stays until its handoff. */
  isQuiet(map: OpenMap): boolean {
    const { finished, effort, next } = map.assessment ?? {};
    return this.isHidden(map) || (finished === true && (!effort?.acceptor || next?.action === 'none'));
  }

  async setHidden(map: OpenMap, hidden: boolean): Promise<void> {
    const others = this.state.get<string[]>(HIDDEN, []).filter((location) => location !== map.location);
    await this.state.update(HIDDEN, hidden ? [...others, map.location] : others);
    this.changes.fire(map);
  }

  dispose(): void {
    this.changes.dispose();
  }
}
