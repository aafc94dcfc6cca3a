import { allTickets, type Effort } from '../../model/effort';
import { refusal } from '../../model/errors';
import type { DraftTicket } from '../../model/plan';
import { Route } from '../../model/route';
import { isFinished, modeOf, type Ticket } from '../../model/ticket';
import { wouldCycle } from '../blockers';
import { orReconcileRequired } from '../completion';
import { checkDrafts } from '../drafts';
import { findBlocker, ticketNamed } from '../find-ticket';
import { refusedIf, type Operation } from '../operation';
import { isResuming, runPlan } from '../plans';
import { settle } from '../settle';
import { leftToPerson, whyNotEndable } from './restate';

/** The successor is a ticket that exists, a new one, or none. */
export const supersede: Operation<{ ticket: string; reason: string; successor?: string | DraftTicket }> = {
  needsMap: true,
  worksOnClosedMap: (effort) => isResuming(effort, 'supersede'),

  check(route, _, { ticket: name, reason, successor }) {
    if (name === undefined) return undefined;
    const { effort } = route;
    const ticket = ticketNamed(route, name);
    if (ticket.type === 'BUILD') return { refused: `“${ticket.title}” is a build ticket. Edit it, or rule it out.` };
    const isDone = ticket.status === 'SUPERSEDED' && effort.chartPlan === undefined;
    const refused = refusedIf(
      whyNotEndable(ticket, 'superseded') ?? (isDone && `“${ticket.title}” is already superseded.`),
    );
    const existing = typeof successor === 'string' ? ticketNamed(route, successor) : undefined;
    const unexplained = refusedIf(reason?.trim() === '' && 'Say why it no longer holds.', 'reason');
    const objection =
      refused ?? unexplained ?? refusedIf(existing && whyNoSuccessor(effort, ticket, existing), 'successor');
    // Superseding finishes a ticket, so an agent may only pass a person's question on to another ticket for a person.
    const staysWithPerson =
      typeof successor === 'object'
        ? modeOf(successor.type, successor.mode) === 'HITL'
        : existing?.mode === 'HITL' && !isFinished(existing);
    if (objection ?? staysWithPerson) return objection;
    const title = typeof successor === 'object' ? successor.title : existing?.title;
    const wish = `supersede “${ticket.title}”${title ? ` by “${title}”` : ', with nothing in its place'}.\n\n${reason ?? ''}`;
    return leftToPerson(ticket, wish, 'You may give the title of a new ticket for them. ');
  },

  async run({ writer, route }, { ticket: name, reason, successor }) {
    const { effort } = route;
    const ticket = ticketNamed(route, name);
    const drafts = typeof successor === 'object' ? checkDrafts(effort, [successor]) : [];
    const rested = restingOn(effort, ticket);
    // Its open dependents will wait for the successor, which therefore cannot wait for them.
    const cyclic = drafts
      .flatMap(({ blockers }) => blockers.map((blocker) => findBlocker(effort, blocker)))
      .find((blocker) => rested.includes(blocker.handle) && !isFinished(blocker));
    if (cyclic) throw refusal('successor', `Waiting for “${cyclic.title}” would make a cycle.`);
    const created = await runPlan(writer, {
      tickets: drafts,
      purpose: {
        kind: 'supersede',
        ticket: ticket.handle,
        reason,
        successor: typeof successor === 'string' ? ticketNamed(route, successor).handle : undefined,
      },
    });
    return orReconcileRequired(writer, `“${ticket.title}” is superseded`, async () => {
      const tickets = allTickets((await settle(writer, [], false)).effort);
      return { outcome: 'MAP_READY', created, restedOn: tickets.filter(({ handle }) => rested.includes(handle)) };
    });
  },
};

function whyNoSuccessor(effort: Effort, ticket: Ticket, successor: Ticket): string | false {
  if (successor.isReadinessGate) return 'The readiness ticket cannot take its place.';
  if (successor.type === 'BUILD') return 'A build ticket cannot take the place of a planning ticket.';
  const cycles =
    successor === ticket || wouldCycle(effort, { ...ticket, status: 'SUPERSEDED', successor: successor.handle });
  return cycles && `“${successor.title}” cannot take its place: tickets would wait for each other.`;
}

/** As the route stood before the supersede, which an interrupted run may already have written. */
function restingOn(effort: Effort, ticket: Ticket): string[] {
  const before = { ...ticket, successor: undefined };
  const route = new Route({ ...effort, tickets: effort.tickets.map((other) => (other === ticket ? before : other)) });
  return route.downstreamOf(before).map(({ handle }) => handle);
}
