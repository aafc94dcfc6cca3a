import { answerWrittenIn } from '../../format/read/answer-forms';
import { formatMark } from '../../format/read/marks';
import { escapeEntry, protect, tidy } from '../../format/write/protect';
import { paragraphs } from '../../format/write/records';
import { unreadComments, type Comment } from '../../model/discussion';
import { whyUnreadable } from '../../model/eligibility';
import { Blocked, required } from '../../model/errors';
import { describeStatus, type Ticket } from '../../model/ticket';
import { recordPresentBasis } from '../basis';
import { orReconcileRequired } from '../completion';
import { findTicket, ticketNamed } from '../find-ticket';
import { refusedIf, type Operation } from '../operation';
import { settle } from '../settle';
import { timestamp } from '../timestamp';

export const comment: Operation<{ ticket: string; text: string }> = {
  worksOnClosedMap: () => true,
  check: (route, _, { ticket }) => refusedIf(ticket !== undefined && whyUnreadable(ticketNamed(route, ticket))),

  async run({ writer, route, actor }, { ticket: name, text }) {
    const ticket = ticketNamed(route, name);
    await writer.changeTicket(ticket, {
      kind: 'comment',
      text: required('text', text, 'Write the comment.'),
      author: actor.name,
      isByAgent: actor.kind !== 'person',
      time: timestamp(),
    });
    return { outcome: 'MAP_READY', message: `The comment is added to “${ticket.title}”.` };
  },
};

/** Makes a comment the answer of a resolved ticket. `seenText` is what the person read, since its author can edit it. */
export const pickAnswer: Operation<{ ticket: string; comment: string; seenText?: string }> = {
  check(route, _, { ticket: name, comment: id, seenText }) {
    if (name === undefined) return undefined;
    const ticket = ticketNamed(route, name);
    const picked = id === undefined ? undefined : commentNamed(ticket, id);
    return (
      refusedIf(
        whyUnreadable(ticket) ??
          whyNotPickable(ticket) ??
          (id !== undefined && !picked
            ? `“${ticket.title}” has no comment ${id}. Give its URL, or its id from wayfinder show.`
            : picked && seenText !== undefined && picked.text !== seenText && 'The comment was edited. Read it again.'),
      ) ?? { needsPerson: 'Only a person can pick the answer, in the editor or in a terminal.' }
    );
  },

  async run({ writer, route, actor }, { ticket: name, comment: id }) {
    const ticket = ticketNamed(route, name);
    const picked = commentNamed(ticket, id);
    if (!picked) throw new Blocked(`“${ticket.title}” has no comment ${id}.`);
    const { answer, rest } = answerWrittenIn(picked.text);
    // The text is copied, so that a bot or a stranger cannot change the answer afterwards.
    const rationale = paragraphs(
      protect(rest),
      [
        `- Picked from: comment ${escapeEntry(picked.id)}${picked.author && ` by ${escapeEntry(picked.author)}`}`,
        `- Recorded by: ${escapeEntry(actor.name)}`,
        `- Recorded at: ${timestamp()}`,
      ].join('\n'),
      formatMark('closed-by', actor.kind),
      formatMark('built-on', ticket.builtOn.join(' ')),
    );
    if (ticket.answer !== '') await recordPresentBasis(writer, route, ticket);
    await writer.changeTicket(ticket, { kind: 'answer', answer, rationale, constraints: '', pickedFrom: picked.id });
    if (findTicket(await writer.read(), ticket.handle).answer !== tidy(answer))
      throw new Blocked(`The answer to “${ticket.title}” does not read back.`);
    return orReconcileRequired(writer, `That comment is now the answer to “${ticket.title}”`, async () => {
      await settle(writer, [ticket.handle]);
      return { outcome: 'MAP_READY' };
    });
  },
};

function whyNotPickable(ticket: Ticket): string | undefined {
  if (ticket.isReadinessGate) return 'Readiness is approved with the route in view, not by a comment.';
  if (ticket.status !== 'RESOLVED')
    return `“${ticket.title}” is ${describeStatus(ticket)}. Only a resolved ticket takes its answer from a comment.`;
  return ticket.discussion?.length ? undefined : `“${ticket.title}” has no comments.`;
}

function commentNamed({ discussion = [] }: Ticket, id: string): Comment | undefined {
  return discussion.find((one) => one.id === id);
}

/** The same operation, refused while a teammate has said something that is not among the comments that were `read`. */
export function havingRead<Input extends { ticket: string }>(
  operation: Operation<Input>,
  read: readonly string[],
): Operation<Input> {
  return {
    ...operation,
    check(route, actor, input) {
      const ticket = input.ticket === undefined ? undefined : ticketNamed(route, input.ticket);
      const [unread] = ticket ? unreadComments(ticket, read, actor.name) : [];
      const objection = operation.check?.(route, actor, input);
      return objection ?? refusedIf(unread && `${unread.author || 'Someone'} has just commented. Read that first.`);
    },
  };
}
