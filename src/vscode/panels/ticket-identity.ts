/** Recognises a ticket whose file has been renamed. */
import { posix } from 'node:path';
import type { Ticket } from '../../model/ticket';
import { idKey, leadingId } from '../../model/ticket-id';
import { oneLine } from '../../model/words';
import type { TicketIdentity } from '../../../webview/ticket/messages';

export function identityOf({ handle, id, title, type }: Ticket, tickets: readonly Ticket[]): TicketIdentity {
  const key = idKey(id);
  const isShared = tickets.some((other) => other.handle !== handle && idKey(other.id) === key);
  return { handle, id: isShared ? undefined : id, title, ...(type === 'BUILD' && { isBuild: true }) };
}

/** For a tab or a draft that has recorded nothing but its ticket's handle. */
export function identityFromName(handle: string): TicketIdentity {
  return { handle, id: leadingId(posix.parse(handle).name)?.id };
}

/** The one ticket that it has become, if its own handle is gone. `question` is the last resort. */
export function renamedTo(was: TicketIdentity, tickets: readonly Ticket[], question?: string): Ticket | undefined {
  if (tickets.some(({ handle }) => handle === was.handle)) return undefined;
  const only = (fits: (ticket: Ticket) => boolean) => {
    const found = tickets.filter(fits);
    return found.length === 1 ? found[0] : undefined;
  };
  // The title comes first because renumbering gives a ticket's old id to another.
  return (
    only(({ title }) => title === was.title) ??
    only(({ id }) => was.id !== undefined && idKey(id) === idKey(was.id)) ??
    (question ? only((ticket) => oneLine(ticket.question) === oneLine(question)) : undefined)
  );
}
