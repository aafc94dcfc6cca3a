import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Effort } from '../../model/effort';
import type { Ticket } from '../../model/ticket';
import { handleFor, isMapName, isTicketHandle } from './layout';

/** Tickets of other efforts that this one waits for. Only a ticket of a real map is ever read. */
export class ForeignTickets {
  readonly found: Ticket[] = [];
  /** The folders of the efforts that were read, so that they can be watched. */
  readonly folders = new Set<string>();
  private readonly efforts = new Map<string, Effort | undefined>();

  constructor(
    private readonly folder: string,
    /** Absent when this effort is itself foreign, so that two efforts never read each other in turn. */
    private readonly readEffort?: (mapPath: string) => Effort,
  ) {}

  find(pathFromMap: string): string | undefined {
    if (!this.readEffort) return undefined;
    const path = resolve(this.folder, pathFromMap);
    for (let home = dirname(path); home !== dirname(home) && home !== this.folder; home = dirname(home)) {
      const handle = handleFor(home, path);
      const effort = isTicketHandle(handle) ? this.effortIn(home) : undefined;
      if (effort) return this.adopt(effort, home, handle);
    }
    return undefined;
  }

  private effortIn(home: string): Effort | undefined {
    if (!this.efforts.has(home)) {
      this.folders.add(home);
      try {
        const name = readdirSync(home).find(isMapName);
        this.efforts.set(home, name === undefined ? undefined : this.readEffort?.(join(home, name)));
      } catch {
        // A blocker that cannot be read is reported as dangling, which holds its dependent.
        this.efforts.set(home, undefined);
      }
    }
    return this.efforts.get(home);
  }

  private adopt(effort: Effort, home: string, theirHandle: string): string | undefined {
    const ticket = effort.tickets.find((candidate) => candidate.handle === theirHandle);
    if (!ticket) return undefined;
    const handle = handleFor(this.folder, join(home, theirHandle));
    if (this.found.some((known) => known.handle === handle)) return handle;
    const adopted: Ticket = { ...ticket, handle, blockedBy: [], problems: [] };
    this.found.push(adopted);
    if (ticket.successor !== undefined)
      adopted.successor = this.adopt(effort, home, ticket.successor) ?? `“${ticket.successor}”`;
    return handle;
  }
}
