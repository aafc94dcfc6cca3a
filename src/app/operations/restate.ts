/** The operations that change where a ticket stands, outside an advance. */
import type { TicketChange } from '../../model/changes';
import { whyUnreadable } from '../../model/eligibility';
import type { Route } from '../../model/route';
import { describeStatus, isFinished, type Ticket } from '../../model/ticket';
import { quoteTitles } from '../../model/words';
import { holdingDespite, recordPresentBasis } from '../basis';
import { orReconcileRequired, type Completion } from '../completion';
import { ticketNamed } from '../find-ticket';
import { refusedIf, type Objection, type Operation, type Work } from '../operation';
import { settle } from '../settle';

/** Only the acceptor's decision ends the readiness ticket, and only its holder ends a claimed one. */
export function whyNotEndable(ticket: Ticket, ending: string): string | undefined {
  if (ticket.isReadinessGate)
    return `The readiness ticket cannot be ${ending}. It reopens by itself when the route changes.`;
  return ticket.status === 'CLAIMED'
    ? `“${ticket.title}” is claimed by ${ticket.claim?.owner ?? 'someone'}. Release the claim first.`
    : whyUnreadable(ticket);
}

/** The wish holds the question, so that an agreement lapses if the question changes. */
export function leftToPerson(ticket: Ticket, action: string, otherwise = ''): Objection | undefined {
  const wish = `${action}\n\nIt asks: ${ticket.question || ticket.title}`;
  const needsPerson = `“${ticket.title}” is a person’s to settle. ${otherwise}Ask them to run this in a terminal, or to use the editor.`;
  return ticket.mode === 'HITL' ? { needsPerson, wish } : undefined;
}

export const ruleOut: Operation<{ ticket: string; reason: string }> = {
  check(route, _, { ticket: name, reason }) {
    if (name === undefined) return undefined;
    const ticket = ticketNamed(route, name);
    // The same reason again finishes a run that was interrupted.
    const isRepeat = ticket.status === 'OUT_OF_SCOPE' && reason?.trim() === ticket.reason;
    const finished = isFinished(ticket) && !isRepeat && `“${ticket.title}” is already ${describeStatus(ticket)}.`;
    const wish = `rule “${ticket.title}” out of scope.\n\n${reason ?? ''}`;
    const waiting =
      ticket.status === 'DEFERRED' ? route.dependentsOf(ticket).filter((other) => !isFinished(other)) : [];
    const needsPerson = `Only a person can let ${quoteTitles(waiting)} go on without what was deferred.`;
    return (
      refusedIf(whyNotEndable(ticket, 'ruled out') ?? finished) ??
      refusedIf(reason?.trim() === '' && 'Say why it is out of scope.', 'reason') ??
      leftToPerson(ticket, wish) ??
      (waiting.length > 0 ? { needsPerson, wish } : undefined)
    );
  },

  run(work, { ticket, reason }) {
    const status = 'OUT_OF_SCOPE';
    return restate(work, ticketNamed(work.route, ticket), 'out of scope', [
      { kind: 'reason', status, reason },
      { kind: 'status', status },
    ]);
  },
};

/** Its answer or reason stays in the ticket, as history. */
export const reopen: Operation<{ ticket: string }> = {
  check(route, _, { ticket: name }) {
    if (name === undefined) return undefined;
    const ticket = ticketNamed(route, name);
    if (ticket.status === 'CLAIMED') return { refused: `“${ticket.title}” is being worked, not closed.` };
    if (ticket.status === 'OPEN') return { refused: `“${ticket.title}” is open already.` };
    const needsPerson = `“${ticket.title}” is ${describeStatus(ticket)}. Supersede it, or have a person reopen it, in a terminal or in the editor.`;
    return refusedIf(whyUnreadable(ticket)) ?? (isFinished(ticket) ? { needsPerson } : undefined);
  },

  async run(work, { ticket: name }) {
    const ticket = ticketNamed(work.route, name);
    await recordPresentBasis(work.writer, work.route, ticket);
    const changes: TicketChange[] = [{ kind: 'archive' }, { kind: 'status', status: 'OPEN' }, { kind: 'release' }];
    return restate(work, ticket, 'open again', changes);
  },
};

/** Records that an answer in doubt has been checked against what it now rests on: against `blocker`, or all of it. */
export const stillHolds: Operation<{ ticket: string; blocker?: string }> = {
  check(route, _, { ticket: name, blocker }) {
    if (name === undefined) return undefined;
    const ticket = ticketNamed(route, name);
    if (checkable(route, ticket, blocker).length > 0)
      return leftToPerson(ticket, `record that this answer to “${ticket.title}” still holds:\n\n${ticket.answer}`);
    const [doubt] = route.doubtsAbout(ticket);
    const why = doubt ? `“${doubt.blocker.title}” has no new answer yet` : 'it is not in doubt';
    return { refused: `There is nothing to check “${ticket.title}” against: ${why}.` };
  },

  run(work, { ticket: name, blocker }) {
    const ticket = ticketNamed(work.route, name);
    const changes = holdingDespite(work.route, ticket, checkable(work.route, ticket, blocker));
    return restate(work, ticket, 'recorded as still holding', changes);
  },
};

function checkable(route: Route, ticket: Ticket, only: string | undefined): Ticket[] {
  return route
    .doubtsAbout(ticket)
    .flatMap(({ blocker, why }) => (why !== 'reopened' && (only ?? blocker.handle) === blocker.handle ? blocker : []));
}

/** `changes` are written to the ticket, and the map follows. */
async function restate({ writer }: Work, ticket: Ticket, now: string, changes: TicketChange[]): Promise<Completion> {
  await writer.changeTicket(ticket, ...changes);
  return orReconcileRequired(writer, `“${ticket.title}” is ${now}`, async () => {
    const { route } = await settle(writer, [ticket.handle]);
    return {
      outcome: 'MAP_READY',
      unblocked: route.wholeFrontier.filter((next) => next.blockedBy.includes(ticket.handle)),
    };
  });
}
