import type { Route } from '../../model/route';
import { describeStatus, type Ticket } from '../../model/ticket';
import type { AdvanceResult } from '../../../webview/ticket/messages';
import type { Completion } from '../../app/completion';
import type { ReadMap } from '../maps';
import { neighbour } from './ticket-view';

/** What is still true of an advance, given a later reading of the map. */
export type ResultReport = (map: ReadMap, ticket: Ticket) => AdvanceResult | undefined;

export function reportResult(completion: Completion, routeThen: Route, handle: string): ResultReport {
  const standing = (route: Route, ticket: Ticket | undefined) =>
    ticket && [describeStatus(ticket), ticket.proposal !== '', route.waitsFor(ticket).length > 0].join();
  const standingThen = standing(routeThen, routeThen.ticket(handle));
  const freed = [...(completion.created ?? []), ...(completion.unblocked ?? [])];
  let needsReconcile = completion.outcome === 'RECONCILE_REQUIRED';
  let { message } = completion;
  return ({ assessment: { route, next }, error }, ticket) => {
    if (standing(route, ticket) !== standingThen) return undefined;
    if (needsReconcile && next.action !== 'reconcile' && error === undefined) {
      needsReconcile = false;
      message = `“${ticket.title}” is ${describeStatus(ticket)}.`;
    }
    const frontier = freed.flatMap((then) => route.ticket(then.handle) ?? []).filter((now) => route.isOnFrontier(now));
    return { message, needsReconcile, frontier: frontier.map((other) => neighbour(route, other)) };
  };
}
