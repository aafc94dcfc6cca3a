/** Everything of dispatch that waits for the user. The trees, the badge and the status bar all draw from here. */
import type { Binding } from '../../dispatch/binding';
import { NEEDS, PROPOSAL_WAITS, RESULT_WAITS, whyItNeedsUser } from '../../dispatch/needs';
import { stageNamed } from '../../model/stages';
import { isFinished, type Ticket } from '../../model/ticket';
import { oneLine } from '../../model/words';
import type { Maps } from '../maps';
import type { Target } from '../target';
import type { Row } from '../tree/row';
import { reportOf, ticketOf, type ConversationNews, type DispatchState, type UserNeed } from './state';

type Place = Pick<UserNeed, 'checkout' | 'map' | 'handle' | 'title'>;

export const placeOf = ({ map, handle }: Target) => JSON.stringify([map, handle]);

function whyBindingWaits(binding: Binding, ticket: Ticket | undefined): string | undefined {
  // While dispatch is off, no tick notices that the outcome is back.
  const isBack = binding.need === 'rewound' && ticket && (isFinished(ticket) || ticket.proposal !== '');
  return whyItNeedsUser(isBack ? { ...binding, need: null } : binding, ticket);
}

/** One for each ticket, by `placeOf`. A rewind comes first, because no result is applied until it is settled. */
export function findNeeds(
  { setups, bindings, reports }: DispatchState,
  maps: Maps,
  { waits, unwatched }: ConversationNews,
): Map<string, UserNeed> {
  const needs = new Map<string, UserNeed>();
  const add = ({ checkout, map, handle, title }: Place, rest: Omit<UserNeed, keyof Place>) => {
    const place = placeOf({ map, handle });
    if (!needs.has(place)) needs.set(place, { checkout, map, handle, title, ...rest });
  };
  for (const setup of setups)
    for (const waiting of reportOf(setup)?.waiting ?? [])
      if (waiting.code === 'rewound')
        add({ ...waiting, checkout: setup.checkout }, { why: NEEDS.rewound, detail: waiting.message });
  for (const report of reports) if (report.needsUser) add(report, { why: RESULT_WAITS, detail: report.why, report });
  for (const { why, question, ...wait } of waits) {
    const checkout = maps.get(wait.map)?.checkout ?? '';
    add({ ...wait, checkout }, { why, detail: question && oneLine(question.question), isInPage: true });
  }
  for (const stored of bindings) {
    const binding = unwatched.find(({ dispatchId }) => dispatchId === stored.dispatchId) ?? stored;
    const why = whyBindingWaits(binding, ticketOf(maps, binding));
    const isTalking = binding.runner === 'builtin' && (why === NEEDS.question || why?.startsWith('waiting for your'));
    if (why)
      add(binding, { why, detail: binding.diagnostic ?? undefined, isInPage: why === PROPOSAL_WAITS || isTalking });
  }
  return needs;
}

/** What is not dealt with in the ticket has a list of ways out. */
export function commandFor({ isInPage, handle }: UserNeed): string {
  const stage = stageNamed(handle);
  if (stage) return stage === 'spec' ? 'wayfinder.writeSpec' : 'wayfinder.cutIntoTickets';
  return isInPage ? 'wayfinder.openTicket' : 'wayfinder.recoverBinding';
}

export function describeNeed({ why, detail }: UserNeed): string {
  return [why, detail].filter(Boolean).join(' · ');
}

/** For a need whose ticket or binding has no row of its own. */
export function needRow(need: UserNeed): Row {
  const { map, handle, title } = need;
  return {
    id: `need ${placeOf(need)}`,
    map,
    handle,
    label: title,
    description: describeNeed(need),
    icon: 'bell-dot',
    color: 'list.warningForeground',
    traits: [!need.isInPage && 'stuck'],
    command: commandFor(need),
  };
}
