/** Keeps the record of what each answer was built on. */
import { stateOf } from '../model/basis';
import type { TicketChange } from '../model/changes';
import type { Route } from '../model/route';
import { isFinished, type Ticket } from '../model/ticket';
import { recordPlainCitations } from './trace/record-citations';
import type { TrackerWriter } from './tracker';

/**
 * Runs before `blocker` loses its outcome. A dependent that was answered by hand has no record yet, and would
 * otherwise be taken to rest on whatever the blocker says next. So would a plain citation.
 */
export async function recordPresentBasis(writer: TrackerWriter, route: Route, blocker: Ticket): Promise<void> {
  await recordPlainCitations(writer, route, blocker);
  if (!blocker.answer && !isFinished(blocker)) return;
  const state = stateOf(blocker.answer ? { ...blocker, status: 'RESOLVED' } : blocker);
  for (const dependent of route.dependentsOf(blocker)) {
    if (dependent.type === 'BUILD') continue;
    if (dependent.status !== 'RESOLVED' || route.recordOf(blocker, dependent).length > 0) continue;
    const basis = [...dependent.builtOn, route.basisEntry(blocker, state)];
    await writer.changeTicket(dependent, { kind: 'built-on', basis });
  }
}

/** The changes which say that an answer holds, with these blockers as they are now. */
export function holdingDespite(route: Route, ticket: Ticket, blockers: Ticket[]): TicketChange[] {
  const superseded = blockers.filter(({ status }) => status === 'SUPERSEDED');
  const changed = blockers.filter((blocker) => !superseded.includes(blocker));
  const kept = ticket.builtOn.filter((entry) => !changed.some((one) => entry.startsWith(`${route.basisKey(one)}=`)));
  const basis = [...kept, ...changed.map((blocker) => route.basisEntry(blocker))];
  return [
    ...superseded.map((blocker) => ({ kind: 'still-holds' as const, blocker })),
    ...(changed.length > 0 ? [{ kind: 'built-on' as const, basis }] : []),
  ];
}
