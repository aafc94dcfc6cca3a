/** What only a build ticket takes. Its other operations are those of any ticket. */
import { whyUnreadable } from '../../model/eligibility';
import { isBuild } from '../../model/spec';
import { ticketNamed } from '../find-ticket';
import { refusedIf, type Operation } from '../operation';
import { recordOutdatedCitations } from '../trace/record-citations';

/** A check box never gives the ticket's state, so nothing else follows from it. */
export const tickCriterion: Operation<{ ticket: string; text: string; isDone: boolean }> = {
  check(route, _, { ticket: name, text }) {
    if (name === undefined) return undefined;
    const ticket = ticketNamed(route, name);
    if (!isBuild(ticket)) return { refused: `“${ticket.title}” is not a build ticket, so it has no criteria.` };
    const isMissing = text !== undefined && !ticket.criteria.some((criterion) => criterion.text === text);
    return (
      refusedIf(whyUnreadable(ticket)) ??
      refusedIf(isMissing && `“${ticket.title}” has no criterion “${text}”.`, 'text')
    );
  },

  async run({ writer, route }, { ticket: name, text, isDone }) {
    const ticket = ticketNamed(route, name);
    if (isBuild(ticket)) await recordOutdatedCitations(writer, route, ticket);
    await writer.changeTicket(ticket, { kind: 'criterion', text, isDone });
    return { outcome: 'MAP_READY', message: `“${text}” is ${isDone ? 'ticked' : 'not ticked'}.` };
  },
};
