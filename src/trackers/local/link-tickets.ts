/** Turns the names in a ticket's text into its ties to other tickets. */
import type { TableRow } from '../../format/read/map-table';
import { readReferences, type References, type TicketNames } from '../../format/read/references';
import { ticketsNamedIn } from '../../format/read/remarks';
import type { Mention, TicketText } from '../../format/read/ticket-reader';
import { isFinished, type Ticket } from '../../model/ticket';
import type { LocalNames } from './ticket-names';

interface Linkable {
  ticket: Ticket;
  read: TicketText;
}

export function linkTicket(
  { ticket, read }: Linkable,
  inTable: TableRow | undefined,
  names: LocalNames,
  byHandle: Map<string, Ticket>,
): void {
  const blockers: References = { handles: ticket.blockedBy, problems: ticket.problems };
  const listed = read.blockers.length === 0 && (inTable?.blockedBy ?? inTable?.dependsOn);
  names.from = '';
  if (listed) readReferences({ text: listed, line: 1, form: 'list' }, names, blockers);
  names.from = ticket.handle;
  for (const mention of read.blockers) readReferences(mention, names, blockers);
  if (read.blocks.length === 0 && read.stillHolds.length === 0 && !read.successor) return;

  for (const handle of dependentsNamed(read.blocks, names)) {
    const dependent = byHandle.get(handle);
    if (dependent && !dependent.blockedBy.includes(ticket.handle)) dependent.blockedBy.push(ticket.handle);
  }
  ticket.stillHolds = resolve(read.stillHolds, names).handles;
  if (read.successor) {
    const { handles, problems } = resolve([read.successor], names);
    // "Superseded by a shorter plan" names nobody. An id that matches nothing is kept, to hold the dependents.
    const unknown = handles.length > 1 || problems.some(({ code }) => code !== 'unreadable-blockers');
    ticket.successor = unknown ? `“${read.successor.text.trim()}”` : handles[0];
  }
}

/** A remark may be a blocker or only an aside. While the ticket that it names is unfinished, nobody can tell. */
export function holdForRemarks(rows: Linkable[], names: LocalNames, byHandle: Map<string, Ticket>): void {
  const waitsFor = (from: string, target: string) => {
    const upstream = new Set([from]);
    for (const handle of upstream) for (const next of byHandle.get(handle)?.blockedBy ?? []) upstream.add(next);
    return upstream.has(target);
  };
  for (const { ticket, read } of rows) {
    if (ticket.blockedBy.length === 0 || isFinished(ticket)) continue;
    names.from = ticket.handle;
    for (const { text, line, form } of read.blockers) {
      if (form === 'optional' || !/[(（[—–:;]| - /.test(text)) continue;
      const other = ticketsNamedIn(text, names)
        .flatMap((handle) => (ticket.blockedBy.includes(handle) ? [] : (byHandle.get(handle) ?? [])))
        .find(
          (named) =>
            !isFinished(named) && !waitsFor(named.handle, ticket.handle) && !waitsFor(ticket.handle, named.handle),
        );
      if (!other) continue;
      const message = `A remark on its blockers names “${other.title}”, which is unfinished. List it as a blocker, or reword the remark.`;
      ticket.problems.push({ code: 'unreadable-blockers', message, line, holds: true, related: other.handle });
    }
  }
}

function resolve(mentions: readonly Mention[], names: TicketNames): References {
  const found: References = { handles: [], problems: [] };
  for (const mention of mentions) readReferences(mention, names, found);
  return found;
}

/** A name that fits several tickets blocks them all, so that the one that was meant is certainly blocked. */
function dependentsNamed(mentions: readonly Mention[], names: LocalNames): string[] {
  const ambiguous: string[] = [];
  const noting = (handles: readonly string[]) => {
    if (handles.length > 1) for (const handle of handles) ambiguous.push(handle);
    return handles;
  };
  const watched: TicketNames = {
    named: (name) => noting(names.named(name)),
    titled: (title) => noting(names.titled(title)),
    between: (from, to) => names.between(from, to),
  };
  return [...resolve(mentions, watched).handles, ...ambiguous];
}
