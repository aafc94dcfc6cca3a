import { setMapStatus } from '../format/map-edits';
import { hasLeftoverClaim } from '../model/next-step';
import { findTicket } from './find-ticket';
import { editMap, indexTicket } from './map-index';
import type { Tracker } from './tracker';

/** Brings the map into line with its tickets, or with the one named. It never writes an answer. */
export function reconcile(tracker: Tracker, only?: string): Promise<void> {
  return tracker.change(async (writer) => {
    const effort = await writer.read();
    const tickets = only === undefined ? effort.tickets : [findTicket(effort, only)];
    await editMap(
      writer,
      (text) => {
        for (const ticket of tickets) indexTicket(text, effort, ticket);
        if (only === undefined && effort.status === 'RECONCILE_REQUIRED') setMapStatus(text, 'ACTIVE');
      },
      false,
    );
    for (const ticket of tickets.filter(hasLeftoverClaim)) await writer.changeTicket(ticket, { kind: 'release' });
  });
}
