import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { allTickets, type Effort } from '../../model/effort';
import type { Ticket } from '../../model/ticket';
import { handleFor, isMapName, isTicketHandle, preferredSpecName } from './layout';

/** Tickets of other efforts that this one waits for. Only a ticket of a real map or spec is ever read. */
export class ForeignTickets {
  readonly found: Ticket[] = [];
  /** The folders of the efforts that were read, so that they can be watched. */
  readonly folders = new Set<string>();
  /** Each effort's tickets, by their handles there. */
  private readonly efforts = new Map<string, Map<string, Ticket> | undefined>();
  private readonly adopted = new Set<Ticket>();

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
      const tickets = isTicketHandle(handle) ? this.ticketsIn(home) : undefined;
      if (tickets) return this.adopt(tickets, home, handle);
    }
    return undefined;
  }

  private ticketsIn(home: string): Map<string, Ticket> | undefined {
    if (!this.efforts.has(home)) {
      this.folders.add(home);
      try {
        const names = readdirSync(home);
        const name = names.find(isMapName) ?? preferredSpecName(names);
        const effort = name === undefined ? undefined : this.readEffort?.(join(home, name));
        this.efforts.set(home, effort && new Map(allTickets(effort).map((ticket) => [ticket.handle, ticket])));
      } catch {
        // A blocker that cannot be read is reported as dangling, which holds its dependent.
        this.efforts.set(home, undefined);
      }
    }
    return this.efforts.get(home);
  }

  /** Takes in the ticket and its line of successors. */
  private adopt(tickets: Map<string, Ticket>, home: string, theirHandle: string): string | undefined {
    const ours = (handle: string) => (tickets.has(handle) ? handleFor(this.folder, join(home, handle)) : undefined);
    let ticket = tickets.get(theirHandle);
    for (; ticket && !this.adopted.has(ticket); ticket = tickets.get(ticket.successor ?? '')) {
      this.adopted.add(ticket);
      const handle = handleFor(this.folder, join(home, ticket.handle));
      const successor = ticket.successor && (ours(ticket.successor) ?? `“${ticket.successor}”`);
      this.found.push({ ...ticket, handle, successor, blockedBy: [], problems: [] });
    }
    return ours(theirHandle);
  }
}
