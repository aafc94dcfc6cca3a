/** Changes to one ticket, outside an advance. */
import { tidy } from '../format/protect';
import type { TicketChange } from '../model/changes';
import type { Effort } from '../model/effort';
import { Blocked, refusal, required } from '../model/errors';
import { LONGEST_TITLE, type DraftTicket } from '../model/plan';
import { Route } from '../model/route';
import { describeStatus, isFinished, modeOf, type KnownType, type Mode, type Ticket } from '../model/ticket';
import { oneLine } from '../model/words';
import { orReconcileRequired, settleAfter, type Completion } from './completion';
import { findBlocker, findTicket } from './find-ticket';
import { runPlan } from './plans';
import { checkDrafts, readOpenMap } from './preconditions';
import { settle } from './settle';
import type { Tracker } from './tracker';

export interface TicketEdits {
  title?: string;
  question?: string;
  type?: KnownType;
  mode?: Mode;
  blockers?: string[];
}

/** The tickets that `ticket` could wait for without a cycle. */
export function possibleBlockers(route: Route, ticket: Ticket): Ticket[] {
  const excluded = new Set([ticket, ...route.downstreamOf(ticket)]);
  return [...route.effort.tickets, ...route.effort.foreign].filter(
    (other) => !excluded.has(other) && !other.isReadinessGate,
  );
}

function wouldCycle(effort: Effort, changed: Ticket): boolean {
  const inCycles = (tickets: Ticket[]) => {
    const route = new Route({ ...effort, tickets });
    return tickets
      .filter((ticket) => route.problemsOf(ticket).some(({ code }) => code === 'blocker-cycle'))
      .map(({ handle }) => handle);
  };
  const before = new Set(inCycles(effort.tickets));
  return inCycles(effort.tickets.map((ticket) => (ticket.handle === changed.handle ? changed : ticket))).some(
    (handle) => !before.has(handle),
  );
}

/** `seen` is the ticket as the user began editing it. An edit never overwrites a change that they have not seen. */
export function editTicket(
  tracker: Tracker,
  seen: Pick<Ticket, 'handle'> & Partial<Ticket>,
  edits: TicketEdits,
): Promise<void> {
  return tracker.change(async (writer) => {
    const effort = await readOpenMap(writer);
    const ticket = findTicket(effort, seen.handle);
    for (const [field, key] of [
      ['title', 'title'],
      ['question', 'question'],
      ['type', 'type'],
      ['blockers', 'blockedBy'],
    ] as const) {
      const moved = edits[field] !== undefined && seen[key] !== undefined && String(seen[key]) !== String(ticket[key]);
      if (moved) throw refusal(field, `Someone else changed its ${field} meanwhile. Look at theirs first.`);
    }
    const changes = changesFor(effort, ticket, edits);
    if (changes.length === 0) return;
    await writer.changeTicket(ticket, ...changes);
    await settleAfter(writer, `“${ticket.title}” is changed`);
  });
}

function changesFor(
  effort: Effort,
  ticket: Ticket,
  { title, question, type, mode, blockers }: TicketEdits,
): TicketChange[] {
  const changes: TicketChange[] = [];
  if (title !== undefined && oneLine(title) !== ticket.title) {
    if (title.length > LONGEST_TITLE) throw refusal('title', `A title has at most ${LONGEST_TITLE} characters.`);
    changes.push({ kind: 'title', title: oneLine(required('title', title, 'A ticket needs a title.')) });
  }
  if (question !== undefined && tidy(question) !== ticket.question) {
    changes.push({ kind: 'question', question: required('question', question, 'A ticket needs a question.') });
  }
  const newType = type ?? ticket.type;
  if (newType !== 'OTHER' && (newType !== ticket.type || (mode ?? ticket.mode) !== ticket.mode)) {
    if (ticket.isReadinessGate) throw refusal('type', 'The readiness ticket is always a decision.');
    if (newType !== ticket.type && ticket.status === 'RESOLVED')
      throw refusal('type', 'Its answer met the gate of its present type. Reopen it first.');
    if (mode && modeOf(newType, mode) !== mode)
      throw refusal('mode', `A ${newType.toLowerCase()} always needs a person.`);
    changes.push({ kind: 'type', type: newType, mode: modeOf(newType, mode) });
  }
  if (blockers) {
    const wanted = [...new Set(blockers.map((name) => findBlocker(effort, name)))];
    const allowed = possibleBlockers(new Route(effort), ticket);
    const cyclic = wanted.find((blocker) => !allowed.includes(blocker));
    if (cyclic || wouldCycle(effort, { ...ticket, blockedBy: wanted.map(({ handle }) => handle) })) {
      throw refusal('blockers', `Waiting for ${cyclic ? `“${cyclic.title}”` : 'these'} would make a cycle.`);
    }
    changes.push({ kind: 'blockers', blockers: wanted });
  }
  return changes;
}

function requireOrdinary(ticket: Ticket, action: string): void {
  if (ticket.isReadinessGate)
    throw new Blocked(`The readiness ticket cannot be ${action}. It reopens by itself when the route changes.`);
  if (ticket.status === 'CLAIMED')
    throw new Blocked(`“${ticket.title}” is claimed by ${ticket.claim?.owner ?? 'someone'}. Release the claim first.`);
}

/** `changes` are written to the ticket, and the map follows. */
function restate(
  tracker: Tracker,
  name: string,
  now: string,
  changes: (ticket: Ticket) => TicketChange[],
): Promise<Completion> {
  return tracker.change(async (writer) => {
    const ticket = findTicket(await readOpenMap(writer), name);
    await writer.changeTicket(ticket, ...changes(ticket));
    return orReconcileRequired(writer, `“${ticket.title}” is ${now}`, async () => {
      const { route } = await settle(writer, [ticket.handle]);
      return {
        outcome: 'MAP_READY',
        unblocked: route.frontier.filter((next) => next.blockedBy.includes(ticket.handle)),
      };
    });
  });
}

export function ruleOutTicket(tracker: Tracker, name: string, reason: string): Promise<Completion> {
  return restate(tracker, name, 'out of scope', (ticket) => {
    requireOrdinary(ticket, 'ruled out');
    if (isFinished(ticket) && ticket.status !== 'OUT_OF_SCOPE')
      throw new Blocked(`“${ticket.title}” is already ${describeStatus(ticket)}.`);
    const status = 'OUT_OF_SCOPE';
    return [
      { kind: 'reason', status, reason: required('reason', reason, 'Say why it is out of scope.') },
      { kind: 'status', status },
    ];
  });
}

/** Its answer or reason stays in the ticket, as history. */
export function reopenTicket(tracker: Tracker, name: string, { onlyUnfinished = false } = {}): Promise<Completion> {
  return restate(tracker, name, 'open again', (ticket) => {
    if (ticket.status === 'CLAIMED') throw new Blocked(`“${ticket.title}” is being worked, not closed.`);
    if (onlyUnfinished && isFinished(ticket))
      throw new Blocked(
        `“${ticket.title}” is ${describeStatus(ticket)}. Supersede it, or have a person reopen it in the editor.`,
      );
    return ticket.status === 'OPEN'
      ? []
      : [{ kind: 'archive' }, { kind: 'status', status: 'OPEN' }, { kind: 'release' }];
  });
}

/** As the route stood before the supersede, which an interrupted run may already have written. */
function restingOn(effort: Effort, ticket: Ticket): string[] {
  const before = { ...ticket, successor: undefined };
  const route = new Route({ ...effort, tickets: effort.tickets.map((other) => (other === ticket ? before : other)) });
  return route.downstreamOf(before).map(({ handle }) => handle);
}

/** The successor is a ticket that exists, a new one, or none. */
export function supersedeTicket(
  tracker: Tracker,
  name: string,
  reason: string,
  successor?: string | DraftTicket,
): Promise<Completion> {
  return tracker.change(async (writer) => {
    const effort = await readOpenMap(writer, 'supersede');
    const ticket = findTicket(effort, name);
    requireOrdinary(ticket, 'superseded');
    if (ticket.status === 'SUPERSEDED' && effort.chartPlan === undefined)
      throw new Blocked(`“${ticket.title}” is already superseded.`);
    const existing = typeof successor === 'string' ? findTicket(effort, successor) : undefined;
    if (
      existing &&
      (existing === ticket || wouldCycle(effort, { ...ticket, status: 'SUPERSEDED', successor: existing.handle }))
    ) {
      throw refusal('successor', `“${existing.title}” cannot take its place: tickets would wait for each other.`);
    }
    if (existing?.isReadinessGate) throw refusal('successor', 'The readiness ticket cannot take its place.');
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
        reason: required('reason', reason, 'Say why it no longer holds.'),
        successor: existing?.handle,
      },
    });
    return orReconcileRequired(writer, `“${ticket.title}” is superseded`, async () => {
      const { tickets } = (await settle(writer, [], false)).effort;
      const restedOn = tickets.filter(({ handle }) => rested.includes(handle));
      return { outcome: 'MAP_READY', created, restedOn };
    });
  });
}
