import { allTickets, seriesOf, type Effort, type MapEntry } from '../model/effort';
import { InputError } from '../model/errors';
import type { Route } from '../model/route';
import type { Ticket } from '../model/ticket';
import { idKey } from '../model/ticket-id';
import { quoteTitles, titleKey } from '../model/words';

const MOST_NAMED = 8;

/** `../x`, `/a/b` or `C:\\x`. A slash alone, as in "/api rework", does not make a path. */
function isOutwardPath(name: string): boolean {
  return /(?:^|[/\\])\.\.(?:[/\\]|$)|^(?:[a-z]:[/\\]|~?[/\\]\S*[/\\])/i.test(name.trim());
}

function some(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return `${names.slice(0, MOST_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

function whyAmbiguous(name: string, tickets: Ticket[]): string {
  const handles = (isBuild: boolean) =>
    some(tickets.flatMap(({ type, handle }) => ((type === 'BUILD') === isBuild ? handle : [])));
  const [planning, builds] = [handles(false), handles(true)];
  return planning && builds
    ? `“${name}” could be the planning ticket ${planning} or the build ticket ${builds}. Give its file’s name.`
    : `“${name}” could be any of ${planning || builds}.`;
}

/** By handle, id, file name or title, in that order. */
export function findTicket(effort: Effort, name: string): Ticket {
  const [tickets, { title }] = [allTickets(effort), effort];
  const path = name.replaceAll('\\', '/').replace(/^\.\//, '');
  const exact = tickets.find(({ handle }) => handle === path);
  if (exact) return exact;
  const [id, words, isOutward] = [idKey(name), titleKey(name), isOutwardPath(name)];
  const tests: ((ticket: Ticket) => boolean)[] = [
    (ticket) => idKey(ticket.id) === id,
    ({ handle }) => handle.endsWith(`/${path}`) || `/${handle}`.endsWith(`/${path}.md`),
    (ticket) => (isOutward ? ticket.title === name : words !== '' && titleKey(ticket.title) === words),
  ];
  for (const test of tests) {
    const [ticket, ...others] = tickets.filter(test);
    if (ticket && others.length === 0) return ticket;
    if (ticket) throw new InputError(whyAmbiguous(name, [ticket, ...others]));
  }
  const ids = tickets.length > 0 ? ` It has ${some([...new Set(tickets.map((ticket) => ticket.id))])}.` : '';
  const help = isOutward ? ' A handle is a path inside the map’s folder.' : ids;
  throw new InputError(`“${title}” has no ticket “${name}”.${help}`);
}

/** The same, at once where the name is a handle. A menu asks this of every ticket. */
export function ticketNamed(route: Route, name: string): Ticket {
  const ticket = route.ticket(name);
  return ticket && !route.effort.foreign.includes(ticket) ? ticket : findTicket(route.effort, name);
}

export function findFog({ fog }: Effort, name: string): MapEntry {
  const exact = fog.find(({ text, plain }) => text === name || plain === name);
  const [entry, other] = exact ? [exact] : fog.filter(({ title }) => titleKey(title) === titleKey(name));
  if (entry && other) throw new InputError(`Several fog entries are called “${name}”. Give one’s whole text.`);
  if (entry) return entry;
  throw new InputError(`The map has no fog “${name}”.${fog.length > 0 ? ` It has ${quoteTitles(fog, 8)}.` : ''}`);
}

/**
 * A blocker may also be a ticket of another effort that this one already waits for. An id or a title means the series
 * of the ticket that waits, which by default is a new planning ticket.
 */
export function findBlocker(effort: Effort, name: string, waiting?: Ticket): Ticket {
  const foreign = effort.foreign.find(({ handle }) => handle === name);
  if (foreign) return foreign;
  const series = waiting ? seriesOf(effort, waiting) : effort.tickets;
  const isInSeries = series.some(({ id, title }) => idKey(id) === idKey(name) || titleKey(title) === titleKey(name));
  return findTicket(isInSeries || !waiting ? { ...effort, tickets: series, builds: [] } : effort, name);
}
