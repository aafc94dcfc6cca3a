import { digestOf } from '../model/digest';
import { commentsAfterAnswer, describeSource, toldOf } from '../model/discussion';
import { describeStatus, type Ticket } from '../model/ticket';
import { withoutFormatting } from '../model/words';
import type { Binding } from './binding';
import type { LocatedTicket } from './source';

/**
 * The part of a worker's briefing that wakes it. Only a change to this sends it an update. The ticket's own claim
 * and answer, the map's index and every timestamp are left out, so that a worker's own writes cause no updates.
 */
export function snapshotOf({ route, ticket }: Pick<LocatedTicket, 'route' | 'ticket'>) {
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
      title: blocker.isTrusted ? blocker.title : blocker.id,
      status: blocker.status === 'CLAIMED' ? 'open' : describeStatus(blocker),
      answer: blocker.status === 'RESOLVED' ? blocker.answer : '',
      ...(blocker.status === 'RESOLVED' && qualifiers(blocker)),
    })),
  };
}

function qualifiers(blocker: Ticket) {
  const later = commentsAfterAnswer(blocker);
  return {
    ...((blocker.answer === '' || blocker.answerSource?.doubt) && { caution: describeSource(blocker) }),
    ...(later.length > 0 && { said_after_answer: later.map(toldOf) }),
  };
}

/** A new rejection changes the revision. Its removal by the worker's next proposal does not. */
export function revisionOf(
  located: LocatedTicket,
  binding: Pick<Binding, 'reopenings' | 'rejection' | 'revision' | 'pendingRevision'>,
): { revision: string; rejection: string | null } {
  // Version 1 took the text as it stood and no comments, and its workers are not woken until that changes.
  const exact = digestsOf(located, binding, (text) => text, []);
  const later = located.route.blockersOf(located.ticket).flatMap(commentsAfterAnswer);
  const isVersion1 = [binding.revision, binding.pendingRevision].includes(exact.revision);
  return isVersion1
    ? exact
    : digestsOf(located, binding, withoutFormatting, [later.map(({ text }) => withoutFormatting(text)).sort()]);
}

function digestsOf(
  located: LocatedTicket,
  binding: Pick<Binding, 'reopenings' | 'rejection'>,
  normalise: (text: string) => string,
  more: unknown[],
) {
  const rejection = located.ticket.rejection ? digestOf(normalise(located.ticket.rejection)) : binding.rejection;
  const snapshot = snapshotOf(located);
  const ids = located.route.blockersOf(located.ticket).map(({ id }) => id);
  const told = {
    ...snapshot,
    destination: normalise(snapshot.destination),
    notes: normalise(snapshot.notes),
    out_of_scope: snapshot.out_of_scope.map(normalise),
    question: normalise(snapshot.question),
    // Of a blocker, only its state and answer count: not its title, nor its place in the list.
    blockers: snapshot.blockers
      .map(({ status, answer }, at) => JSON.stringify([ids[at], status, normalise(answer)]))
      .sort(),
  };
  return { revision: digestOf([told, binding.reopenings, rejection, ...more]), rejection };
}
