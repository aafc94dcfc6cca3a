import { digestOf } from '../model/digest';
import { describeStatus } from '../model/ticket';
import type { Binding } from './binding';
import type { Placed } from './board';

/**
 * All that a worker is told about its ticket, and so all that can wake it. The ticket's own claim and answer, the
 * map's index and every timestamp are left out, so that a worker wakes neither itself nor the others.
 */
export function snapshotOf({ route, ticket }: Placed) {
  const { effort } = route;
  return {
    destination: effort.destination,
    notes: effort.notes,
    out_of_scope: effort.outOfScope.map(({ text }) => text),
    title: ticket.title,
    question: ticket.question,
    type: ticket.type,
    mode: ticket.mode,
    blockers: route.blockersOf(ticket).map((blocker) => ({
      // An answer always comes from someone with write access; a title need not.
      title: blocker.issue?.trusted === false ? blocker.id : blocker.title,
      status: blocker.status === 'CLAIMED' ? 'open' : describeStatus(blocker),
      answer: blocker.status === 'RESOLVED' ? blocker.answer : '',
    })),
  };
}

/** A rejection is news when it comes, but not when the worker's next proposal takes its place. */
export function revisionOf(
  placed: Placed,
  binding: Pick<Binding, 'reopenings' | 'rejection'>,
): { revision: string; rejection: string | null } {
  const rejection = placed.ticket.rejection ? digestOf(placed.ticket.rejection) : binding.rejection;
  const snapshot = snapshotOf(placed);
  const ids = placed.route.blockersOf(placed.ticket).map(({ id }) => id);
  // Of a blocker, only its state and answer count: not its title, nor its place in the list.
  const blockers = snapshot.blockers.map(({ status, answer }, at) => JSON.stringify([ids[at], status, answer])).sort();
  return { revision: digestOf([{ ...snapshot, blockers }, binding.reopenings, rejection]), rejection };
}
