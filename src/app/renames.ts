/** A ticket that names another by its title would lose it in a rename, so it is given the id. */
import { findLinks, plainText } from '../markdown/inline';
import type { TicketChange } from '../model/changes';
import { allTickets, type Effort } from '../model/effort';
import type { Ticket } from '../model/ticket';
import { oneLine, titleKey } from '../model/words';

export function nameById(effort: Effort, other: Ticket): TicketChange {
  const key = titleKey(other.title);
  const longerTitles = allTickets(effort).flatMap(({ title }) =>
    title !== other.title && titleKey(title).includes(key) ? title : [],
  );
  return { kind: 'name-by-id', other, longerTitles };
}

/** After a rename by hand, our own line in the index still has the former title. */
export function strandedByRenames(effort: Effort): { ticket: Ticket; change: TicketChange }[] {
  return effort.index.flatMap(({ outdated, text, ticket: handle }) => {
    const renamed = outdated === 'ours' && effort.tickets.find((ticket) => ticket.handle === handle);
    const title = renamed && plainText(oneLine(findLinks(text)[0]?.text ?? ''));
    if (!renamed || !title || title === renamed.title) return [];
    const namesIt = ({ code, message }: Ticket['problems'][number]) =>
      code === 'unreadable-blockers' && titleKey(title).startsWith(titleKey(/“(.*?)…?”/.exec(message)?.[1] ?? title));
    return allTickets(effort)
      .filter(({ problems }) => problems.some(namesIt))
      .map((ticket) => ({ ticket, change: nameById(effort, { ...renamed, title }) }));
  });
}
