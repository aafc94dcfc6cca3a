import type { MapEntry } from './effort';
import { Route } from './route';
import { hasMap } from './spec';
import type { Ticket } from './ticket';

/**
 * The route without the words of anyone who lacks write access. Their tickets go by their ids, and keep the answers,
 * which only a writer can give. An untrusted map keeps the parts that dispatch has the user approve. So does the
 * ticket whose handle is `approved`. A stranger's spec keeps only its handle.
 */
export function trustedRoute(route: Route, approved?: string): Route {
  const { effort } = route;
  const strangers = [...effort.tickets, ...effort.builds, ...effort.foreign].filter(({ isTrusted }) => !isTrusted);
  const withheld = effort.spec?.isTrusted === false ? effort.spec : undefined;
  if (effort.isTrusted && strangers.length === 0 && !withheld) return route;
  const trusted = (ticket: Ticket): Ticket => {
    if (ticket.isTrusted) return ticket;
    if (ticket.handle === approved) return { ...ticket, otherText: '' };
    const problems = ticket.problems.map((problem) => ({ ...problem, message: 'Its text has a fault.' }));
    return { ...ticket, title: ticket.id, question: '', otherText: '', problems };
  };
  // The line that rules a ticket out repeats its title.
  const withoutTitle = (entry: MapEntry): MapEntry => {
    const about = strangers.find(({ handle }) => entry.text.includes(`(${handle})`));
    const text = about && `${about.handle} ${about.reason}`.trim();
    return text ? { ...entry, title: text, text, plain: text } : entry;
  };
  return new Route({
    ...effort,
    tickets: effort.tickets.map(trusted),
    builds: effort.builds.map((ticket) => {
      const isWithheld = !ticket.isTrusted && ticket.handle !== approved;
      return { ...ticket, ...trusted(ticket), type: ticket.type, ...(isWithheld && { criteria: [], text: '' }) };
    }),
    foreign: effort.foreign.map(trusted),
    outOfScope: effort.outOfScope.map(withoutTitle),
    onceTickets: effort.onceTickets?.map(trusted),
    ...(!effort.isTrusted && { fog: [], index: [] }),
    ...(withheld && { spec: { ...withheld, title: withheld.handle, text: '' } }),
    ...(withheld && !hasMap(effort) && { title: withheld.handle, text: '', destination: '', goal: '' }),
  });
}

/** For a reply that nobody approves: nothing is kept of a stranger's map, or of their spec. */
export function withoutStrangers(given: Route): Route {
  const route = trustedRoute(given);
  const { isTrusted, handle } = route.effort;
  if (isTrusted) return route;
  const unsaid = { destination: '', goal: '', scope: [], acceptance: [], notes: '', outOfScope: [], acceptor: null };
  return new Route({ ...route.effort, ...unsaid, title: handle });
}
