/** All that an agent is told about a ticket, by `show` and in a prompt alike. */
import { resolve } from 'node:path';
import { gistOf } from '../../format/read/gist';
import { describeDoubt } from '../../model/basis';
import { commentsAfterAnswer, describeSource, toldOf, trustedDiscussion } from '../../model/discussion';
import type { Route } from '../../model/route';
import { isBuild, type BuildTicket } from '../../model/spec';
import { decisionOf } from '../../model/decisions';
import { describeStatus, formerAnswerOf, isFinished, type Ticket } from '../../model/ticket';
import { trustedRoute } from '../../model/trusted-route';
import { plural } from '../../model/words';
import { decisionsBinding } from '../citations';
import { backingOf } from './backing';
import { Room, sizeOf } from './room';

/** With the instructions around it, and the list of what was left out, a briefing stays under 30,000 characters. */
const MOST_CHARACTERS = 23_000;
const STRANGERS_TEXT = 'Text by someone without write access';

export interface Subject {
  route: Route;
  ticket: Ticket;
  /** The tracker's folders. None, for an agent on another machine. */
  roots: readonly string[];
  /** The ticket's own title and question are given even if someone without write access wrote them. */
  isApproved: boolean;
  /** Neither the map's nor the ticket's own text is cut, since there is nowhere else to read it. */
  isWhole?: boolean;
}

export function briefingOf(given: Subject) {
  const route = trustedRoute(given.route, given.isApproved ? given.ticket.handle : undefined);
  const subject = { ...given, route, ticket: route.ticket(given.ticket.handle) ?? given.ticket };
  const whole = compose(subject, new Room(Infinity));
  return sizeOf(whole) <= MOST_CHARACTERS ? whole : compose(subject, new Room(MOST_CHARACTERS));
}

/** The parts are fitted in order of need, and each leaves some room for those after it. */
function compose(subject: Subject, room: Room) {
  const { route, ticket, isWhole } = subject;
  const { effort } = route;
  const own = (text: string, share: number, name: string) =>
    room.keep(isWhole ? text : room.cut(text, room.each(share), 'The end of', name));
  const ownList = <Item>(items: Item[], share: number, what: string) =>
    isWhole ? room.keep(items) : room.fit(items, share, what, () => '');
  if (!effort.isTrusted) room.omit(STRANGERS_TEXT, 'the map’s fog and index');
  if (!ticket.isTrusted) room.omit(STRANGERS_TEXT, subject.isApproved ? 'any other sections' : 'title and question');

  const question = own(ticket.question, 0.3, 'the question');
  const otherText = own(ticket.otherText ?? '', 0.2, 'the ticket’s other text');
  const rejection = own(ticket.rejection, 0.2, 'the rejected proposal');
  const former = formerAnswerOf(ticket);
  const beforeReopening = former && {
    answer: own(former.answer, 0.1, 'the former answer'),
    ...stated({ constraints: own(former.constraints, 0.1, 'the former constraints') }),
    note: 'This no longer counts. A constraint that still holds must be in the new result too.',
  };
  const destination = own(effort.destination, 0.2, 'the destination');
  const notes = own(effort.notes, 0.2, 'the notes');
  const excluded = effort.outOfScope.map(({ text }) => text);
  const outOfScope = ownList(excluded, 0.15, 'Entries of Out of scope');
  const said = trustedDiscussion(ticket).map(toldOf);
  const discussion = ownList(said.toReversed(), 0.25, 'Comments on this ticket').toReversed();
  if (isWhole) room.ensure(MOST_CHARACTERS / 3);
  const build = isBuild(ticket) && buildPartsOf(subject, ticket, room);
  const blockers = blockersOf(subject, room);
  const replaces = replacedBy(subject, room);
  const constraints = constraintsOn(subject, room);
  const unheard = (ticket.discussion?.length ?? 0) - said.length;
  const patches = effort.fog.map(({ text }) => text);
  const fog = room.fit(patches, 0.3, 'Patches of fog', () => '');
  const decisions = decisionsOn(subject, room);
  const leftOut = room.leftOut();
  return {
    destination,
    notes,
    out_of_scope: outOfScope,
    ...stated({ fog, decisions, constraints }),
    title: ticket.title,
    ...(build ? { what_to_build: question, ...build } : { question }),
    type: ticket.type,
    mode: ticket.mode,
    ...stated({
      other_text: otherText,
      discussion,
      comments_left_out:
        unheard > 0 && `${plural(unheard, 'comment')} by bots or people without write access. A person can read them.`,
      rejected_proposal: rejection,
      replaces,
    }),
    ...(beforeReopening && { before_it_was_reopened: beforeReopening }),
    blockers,
    ...stated({ left_out: leftOut }),
  };
}

/** A decision is given word for word or not at all. */
function buildPartsOf({ route, roots: [folder], isWhole }: Subject, ticket: BuildTicket, room: Room) {
  const fit = <Item>(items: Item[], share: number, what: string, nameOf: (item: Item) => string) =>
    isWhole ? items : room.fit(items, share, what, nameOf);
  const { spec } = route.effort;
  const criteria = ticket.criteria.map(({ text, isDone }) => `[${isDone ? 'x' : ' '}] ${text}`);
  const binding = decisionsBinding(route, ticket).map(({ handle, title, answer, constraints, ticket: source }) => ({
    handle,
    title,
    answer,
    ...stated({
      constraints,
      said_after_answer: source && commentsAfterAnswer(source).map(toldOf),
      in_doubt: source && doubtsOf(route, source),
    }),
  }));
  return {
    criteria: fit(criteria, 0.3, 'Criteria', () => ''),
    ...(spec && {
      spec: folder === undefined || spec.handle.includes('://') ? spec.handle : resolve(folder, spec.handle),
    }),
    binding_decisions: fit(binding, 0.5, 'Decisions that bind it', ({ handle }) => handle),
  };
}

/** The fields that say something. */
export function stated(fields: Record<string, string | readonly unknown[] | false | undefined>): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value && value.length > 0));
}

export function doubtsOf(route: Route, ticket: Ticket): string {
  return route.doubtsAbout(ticket).map(describeDoubt).join(' ');
}

function blockersOf({ route, ticket, roots }: Subject, room: Room) {
  const blockers = route.blockersOf(ticket);
  const most = Math.max(room.each(0.45, blockers.length) - 300, 400);
  const told = blockers.map((blocker) => {
    const isAnswered = blocker.status === 'RESOLVED';
    const part = new Room(most);
    const text = (whole: string, share: number) =>
      part.keep(room.cut(whole, part.each(share), 'Part of the record of', blocker.id));
    const list = <Item>(whole: readonly Item[] = []) => {
      const kept = part.fit(whole, 0.5, '', () => '');
      if (kept.length < whole.length) room.omit('Part of the record of', blocker.id);
      return kept;
    };
    const head = {
      title: blocker.title,
      handle: blocker.handle,
      status: blocker.status === 'CLAIMED' ? 'open' : describeStatus(blocker),
      answer: isAnswered ? text(blocker.answer, 0.6) : '',
    };
    if (!isAnswered) return { ...head, ...stated({ reason: text(blocker.reason, 1) }) };
    const backing = backingOf(blocker, roots);
    const more = stated({
      caution: (blocker.answer === '' || blocker.answerSource?.doubt) && describeSource(blocker),
      in_doubt: text(doubtsOf(route, blocker), 0.5),
      said_after_answer: list(commentsAfterAnswer(blocker).map(toldOf)),
      confidence: backing.confidence,
      limitations: list(backing.limitations),
      evidence_files: list(backing.evidence_files),
      sources: list(backing.sources),
      checked_on: backing.checked_on,
      rationale: text(backing.rationale, 1),
    });
    return { ...head, ...more };
  });
  const ids = new Map(blockers.map(({ handle, id }) => [handle, id]));
  return room.fit(told, 0.6, 'Blockers', ({ handle }) => ids.get(handle) ?? handle);
}

/** The tickets whose place this one has taken, directly or not, nearest first. */
function replacedBy({ route, ticket }: Subject, room: Room) {
  const superseded = route.effort.tickets.filter(({ status }) => status === 'SUPERSEDED');
  const chain = new Set([ticket]);
  for (const { handle } of chain) for (const old of superseded) if (old.successor === handle) chain.add(old);
  chain.delete(ticket);
  const most = Math.max(room.each(0.08, chain.size), 300);
  const text = (whole: string, { id }: Ticket) => room.cut(whole, most, 'Part of the record of', id);
  const told = [...chain].map((old) => ({
    title: old.title,
    handle: old.handle,
    ...stated({
      old_answer: text(old.answer || (old.earlierAnswers.at(-1) ?? ''), old),
      old_constraints_which_lapse_unless_repeated: text(decisionOf(old).constraints, old),
      why_it_fell: text(old.reason, old),
    }),
  }));
  return room.fit(told, 0.3, 'Tickets that this one replaces', ({ handle }) => route.ticket(handle)?.id ?? handle);
}

/** The answered tickets other than this one, with those that it rests on first. */
function answeredAround({ route, ticket }: Subject): Ticket[] {
  const upstream = new Set(route.blockersOf(ticket));
  for (const blocker of upstream) for (const next of route.blockersOf(blocker)) upstream.add(next);
  return [...new Set([...upstream, ...route.effort.tickets])].filter(
    (other) => other !== ticket && other.status === 'RESOLVED' && !other.isReadinessGate && !isBuild(other),
  );
}

/** A constraint is given word for word or not at all, since half of one may say the opposite. */
function constraintsOn(subject: Subject, room: Room) {
  const { route } = subject;
  const told = answeredAround(subject)
    .map((from) => ({
      from: from.handle,
      text: decisionOf(from).constraints,
      ...(route.isInDoubt(from) && { in_doubt: true }),
    }))
    .filter(({ text }) => text !== '');
  // What is built must keep to them all, however many there are.
  if (subject.isWhole && isBuild(subject.ticket)) return told;
  return room.fit(told, 0.7, 'The constraints of', ({ from }) => route.ticket(from)?.id ?? from);
}

function decisionsOn(subject: Subject, room: Room) {
  const { route, ticket } = subject;
  const { index, handle: mapHandle } = route.effort;
  const blockers = new Set(route.blockersOf(ticket).filter(isFinished));
  const told = [
    ...index
      .filter(({ isMapDecision }) => isMapDecision)
      .map(({ record, plain }) => ({ handle: record ?? mapHandle, gist: plain })),
    ...answeredAround(subject)
      .filter((other) => !blockers.has(other))
      .map((other) => ({
        handle: other.handle,
        gist: `${other.title}: ${gistOf(other.answer) || 'no answer is recorded'}`,
        ...(route.isInDoubt(other) && { in_doubt: true }),
      })),
  ];
  return room.fit(told, 1, 'The decisions of', ({ handle }) => route.ticket(handle)?.id ?? 'the map itself');
}
