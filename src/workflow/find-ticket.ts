import type { Effort } from '../model/effort';
import { InputError } from '../model/errors';
import type { Ticket } from '../model/ticket';
import { idKey } from '../model/ticket-id';
import { sameWordsKey } from '../model/words';

/** By handle, id, file name or title, in that order. */
export function findTicket({ tickets, title }: Effort, name: string): Ticket {
  const path = name.replaceAll('\\', '/').replace(/^\.\//, '');
  const tests: ((ticket: Ticket) => boolean)[] = [
    ({ handle }) => handle === path,
    ({ id }) => idKey(id) === idKey(name),
    ({ handle }) => path.endsWith(`/${handle}`) || handle.endsWith(`/${path}`) || handle.endsWith(`/${path}.md`),
    (ticket) => sameWordsKey(name) !== '' && sameWordsKey(ticket.title) === sameWordsKey(name),
  ];
  for (const test of tests) {
    const [ticket, ...others] = tickets.filter(test);
    if (ticket && others.length === 0) return ticket;
    if (ticket)
      throw new InputError(`“${name}” could be any of ${[ticket, ...others].map(({ handle }) => handle).join(', ')}.`);
  }
  throw new InputError(`“${title}” has no ticket “${name}”.`);
}

/** A blocker may also be a ticket of another effort that this one already waits for. */
export function findBlocker(effort: Effort, name: string): Ticket {
  return effort.foreign.find(({ handle }) => handle === name) ?? findTicket(effort, name);
}
