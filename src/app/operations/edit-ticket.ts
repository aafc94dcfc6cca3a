import { tidy } from '../../format/write/protect';
import type { TicketChange } from '../../model/changes';
import { whyUnreadable } from '../../model/eligibility';
import { allTickets, seriesOf, type Effort } from '../../model/effort';
import { refusal, required } from '../../model/errors';
import { LONGEST_TITLE } from '../../model/plan';
import type { Route } from '../../model/route';
import { isKnownType, isFinished, modeOf, type KnownType, type Mode, type Ticket } from '../../model/ticket';
import { oneLine, quoteTitles, titleKey } from '../../model/words';
import { possibleBlockers, wouldCycle } from '../blockers';
import { settleAfter } from '../completion';
import { findBlocker, ticketNamed } from '../find-ticket';
import { refusedIf, type Objection, type Operation } from '../operation';
import { nameById } from '../renames';
import type { TrackerWriter } from '../tracker';

export interface TicketEdits {
  ticket: string;
  title?: string;
  question?: string;
  type?: KnownType;
  mode?: Mode;
  blockers?: string[];
  /** The ticket as the user began editing it. An edit never overwrites a change that they have not seen. */
  seen?: Partial<Pick<Ticket, 'title' | 'question' | 'type' | 'blockedBy'>>;
}

const SEEN_AS = { title: 'title', question: 'question', type: 'type', blockers: 'blockedBy' } as const;

export const editTicket: Operation<TicketEdits> = {
  check(route, _, edits) {
    if (edits.ticket === undefined) return undefined;
    const ticket = ticketNamed(route, edits.ticket);
    const objection = refusedIf(whyUnreadable(ticket)) ?? checkUnseenChanges(ticket, edits);
    // Working out the changes refuses those that nobody may make, before a person is asked to agree to them.
    return objection ?? checkAgentLimits(route, ticket, changesFor(route, ticket, edits));
  },

  async run({ writer, route }, edits) {
    const ticket = ticketNamed(route, edits.ticket);
    const changes = changesFor(route, ticket, edits);
    if (changes.length === 0) return { outcome: 'MAP_READY', message: `“${ticket.title}” is already so.` };
    const title = changes.find((change) => change.kind === 'title')?.title;
    if (title) await keepTies(writer, route.effort, ticket);
    await writer.changeTicket(ticket, ...changes);
    const blockers = changes.find((change) => change.kind === 'blockers')?.blockers;
    const named = title ? `changed, and now called “${title}”` : 'changed';
    const now = blockers && changes.length === 1 ? `blocked by ${quoteTitles(blockers) || 'nothing'}` : named;
    const formerTitles = title ? { [ticket.handle]: ticket.title } : {};
    return settleAfter(
      writer,
      `“${ticket.title}” is ${now}`,
      formerTitles,
      ticket.type === 'BUILD' ? [ticket.handle] : [],
    );
  },
};

function checkUnseenChanges(ticket: Ticket, { seen = {}, ...edits }: Partial<TicketEdits>): Objection | undefined {
  const field = (Object.keys(SEEN_AS) as (keyof typeof SEEN_AS)[]).find((name) => {
    const [then, now] = [seen[SEEN_AS[name]], ticket[SEEN_AS[name]]];
    return edits[name] !== undefined && then !== undefined && oneLine(String(then)) !== oneLine(String(now));
  });
  return refusedIf(field && `Someone else changed its ${field} meanwhile. Look at theirs first.`, field);
}

/** An agent may not get round a person by an edit: not by taking their ticket, nor by changing what they answered. */
function checkAgentLimits(route: Route, ticket: Ticket, changes: TicketChange[]): Objection | undefined {
  const name = `“${ticket.title}”`;
  const isAnswered =
    ticket.isReadinessGate || (ticket.mode === 'HITL' && (isFinished(ticket) || ticket.proposal !== ''));
  const wishes = changes.flatMap((change) => {
    if (change.kind === 'type' && ticket.mode === 'HITL' && change.mode === 'AFK')
      return `let ${name} be closed with no person`;
    // The title counts as well as the question, since the map lists the answer under it.
    if (change.kind === 'title' && isAnswered) return `rename ${name} to “${change.title}”`;
    if (change.kind === 'question' && isAnswered) return `change what ${name} asks to “${change.question}”`;
    if (change.kind !== 'blockers') return [];
    const isKept = (other: Ticket) => change.blockers.some((kept) => kept === other || kept.successor === other.handle);
    const dropped = route.waitsFor(ticket).filter((other) => other.status === 'DEFERRED' && !isKept(other));
    return dropped.length > 0 ? `let ${name} go on without what was deferred: ${quoteTitles(dropped)}` : [];
  });
  const wish = `${wishes.join(', and ')}.`;
  return wishes.length > 0 ? { needsPerson: `Only a person can ${wish}`, wish } : undefined;
}

async function keepTies(writer: TrackerWriter, effort: Effort, renamed: Ticket): Promise<void> {
  const isTied = ({ handle, blockedBy, successor, stillHolds }: Ticket) =>
    [...blockedBy, successor, ...stillHolds].includes(renamed.handle) || renamed.blockedBy.includes(handle);
  for (const ticket of allTickets(effort).filter(isTied)) await writer.changeTicket(ticket, nameById(effort, renamed));
}

function changesFor(
  route: Route,
  ticket: Ticket,
  { title, question, type, mode, blockers }: Partial<TicketEdits>,
): TicketChange[] {
  const { effort } = route;
  const changes: TicketChange[] = [];
  if (title !== undefined && oneLine(title) !== ticket.title) {
    if (title.length > LONGEST_TITLE) throw refusal('title', `A title has at most ${LONGEST_TITLE} characters.`);
    if (seriesOf(effort, ticket).some((other) => other !== ticket && titleKey(other.title) === titleKey(title)))
      throw refusal('title', `There is already a ticket called “${title}”.`);
    changes.push({ kind: 'title', title: oneLine(required('title', title, 'A ticket needs a title.')) });
  }
  if (question !== undefined && tidy(question) !== ticket.question) {
    changes.push({ kind: 'question', question: required('question', question, 'A ticket needs a question.') });
  }
  if (ticket.type === 'BUILD' && (type !== undefined || mode === 'AFK'))
    throw refusal(type ? 'type' : 'mode', 'A build ticket has no other type, and is never unattended.');
  const newType = type ?? ticket.type;
  if (newType === 'OTHER' && mode === 'AFK')
    throw refusal('type', 'A ticket needs a type before it can be unattended.');
  if (isKnownType(newType) && (newType !== ticket.type || (mode ?? ticket.mode) !== ticket.mode)) {
    if (ticket.isReadinessGate && newType !== 'DECISION')
      throw refusal('type', 'The readiness ticket is always a decision.');
    if (newType !== ticket.type && ticket.type !== 'OTHER' && ticket.proposal)
      throw refusal('type', 'Its proposal was made for its present type. Accept or reject that first.');
    if (newType !== ticket.type && ticket.status === 'RESOLVED')
      throw refusal('type', 'Its answer met the gate of its present type. Reopen it first.');
    if (mode && modeOf(newType, mode) !== mode)
      throw refusal('mode', `A ${newType.toLowerCase()} always needs a person.`);
    changes.push({ kind: 'type', type: newType, mode: modeOf(newType, mode) });
  }
  if (blockers) {
    const wanted = [...new Set(blockers.map((name) => findBlocker(effort, name, ticket)))];
    const built = wanted.find(({ type, handle }) => type === 'BUILD' && !ticket.blockedBy.includes(handle));
    if (built && ticket.type !== 'BUILD')
      throw refusal('blockers', `“${built.title}” is a build ticket, which a planning ticket cannot wait for.`);
    const allowed = possibleBlockers(route, ticket);
    const cyclic = wanted.find((blocker) => !allowed.includes(blocker));
    if (cyclic || wouldCycle(effort, { ...ticket, blockedBy: wanted.map(({ handle }) => handle) })) {
      throw refusal('blockers', `Waiting for ${cyclic ? `“${cyclic.title}”` : 'these'} would make a cycle.`);
    }
    changes.push({ kind: 'blockers', blockers: wanted });
  }
  return changes;
}
