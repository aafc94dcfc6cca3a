import type { Question } from '../model/conversation';
import { allTickets } from '../model/effort';
import { groupOf } from '../model/groups';
import type { Route } from '../model/route';
import { isFinished } from '../model/ticket';
import type { Binding } from './binding';
import { PROPOSAL_WAITS, RESULT_WAITS, whyItNeedsUser } from './needs';
import type { Report } from './stores';

/** One ticket that waits for the user. */
export interface Wait {
  map: string;
  handle: string;
  title: string;
  why: string;
  question?: Question;
}

export interface InboxItem extends Wait {
  /** How many unfinished tickets rest on it, directly or not. */
  unblocks: number;
}

export interface InboxSources {
  /** By each map's location. A map that is missing here still has its sessions listed. */
  routes: ReadonlyMap<string, Route>;
  bindings: readonly Binding[];
  reports: readonly Report[];
  /** What conversations wait for, which says the most and so is preferred. */
  conversations: readonly Wait[];
}

/** All that needs the user, one item for each ticket, most unblocking first. */
export function inboxOf({ routes, bindings, reports, conversations }: InboxSources): InboxItem[] {
  const waits: Wait[] = [
    ...conversations,
    ...reports.filter(({ needsUser }) => needsUser).map((report) => ({ ...report, why: RESULT_WAITS })),
    ...bindings.flatMap((binding) => {
      const ticket = routes.get(binding.map)?.ticket(binding.handle);
      // With dispatch off, no tick closes the binding of a ticket that someone has finished or released.
      if (binding.phase === 'active' && binding.need !== 'rewound' && ticket && ticket.status !== 'CLAIMED') return [];
      const why = whyItNeedsUser(binding, ticket);
      return why === undefined ? [] : { ...binding, why };
    }),
    ...[...routes].flatMap(([map, route]) =>
      allTickets(route.effort)
        .filter((ticket) => groupOf(route, ticket) === 'needsYou')
        .map((ticket) => ({
          ...ticket,
          question: undefined,
          map,
          why: isFinished(ticket) ? 'follow-ups to settle' : PROPOSAL_WAITS,
        })),
    ),
  ];
  const items = new Map<string, InboxItem>();
  for (const { map, handle, title, why, question } of waits) {
    const [route, key] = [routes.get(map), JSON.stringify([map, handle])];
    const ticket = route?.ticket(handle);
    const unblocks = route && ticket ? route.downstreamOf(ticket).filter((other) => !isFinished(other)).length : 0;
    if (!items.has(key)) items.set(key, { map, handle, title: ticket?.title ?? title, why, question, unblocks });
  }
  return [...items.values()].sort((a, b) => b.unblocks - a.unblocks);
}
