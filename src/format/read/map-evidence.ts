/** Fills in, from the map's table or checklist, what a ticket does not state itself. */
import { modeOf, type Ticket } from '../../model/ticket';
import { readMode, readStatus, readType } from './field-values';
import { statesNothing } from './map-index';
import type { TableRow } from './map-table';

export function applyTableRow(ticket: Ticket, row: TableRow): void {
  const typed = readType(row.type ?? '');
  if (ticket.typeWord === '' && typed.type) {
    ticket.type = typed.type;
    ticket.typeWord = typed.word;
    ticket.mode = modeOf(typed.type, readMode(row.mode ?? '') ?? typed.mode);
  }
  if (!row.status || !statesNothing(ticket)) return;
  const { status, nonBlocking } = readStatus(row.status);
  // "Blocked" in a table only repeats the blockers beside it.
  if (status === 'OPEN' || (status === 'BLOCKED' && row.blockedBy)) return;
  ticket.status = status;
  ticket.nonBlocking = nonBlocking;
  ticket.claim = status === 'CLAIMED' ? (ticket.claim ?? { owner: row.assignee || 'someone' }) : undefined;
  if (status !== 'UNKNOWN') return;
  const message = `Its status in the map, “${row.status.slice(0, 80)}”, is not one that Wayfinder knows.`;
  ticket.problems.push({ code: 'unknown-status', message, holds: true });
}
