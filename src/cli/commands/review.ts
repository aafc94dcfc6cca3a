/** Puts a proposal to a person where there is no editor: at a terminal, or through an agent's client. */
import type { Completion } from '../../app/completion';
import { findTicket } from '../../app/find-ticket';
import { execute } from '../../app/operation';
import { conclude } from '../../app/operations/conclude';
import { accept, proposedOutcome, reject } from '../../app/operations/review';
import { settleFollowUps } from '../../app/operations/settle-follow-ups';
import type { Tracker } from '../../app/tracker';
import { toYaml } from '../../format/packets/packets';
import { answerIn, asAccepted, followUpsIn, type Acceptance, type Exchange } from '../../model/acceptance';
import { assess } from '../../model/assessment';
import { routeDigest } from '../../model/digest';
import { allTickets, type Effort } from '../../model/effort';
import { Blocked, messageOf } from '../../model/errors';
import { isClosedByOwner, isFinishing } from '../../model/finishing';
import { followUpsOn } from '../../model/follow-ups';
import { hasProposal, type Ticket } from '../../model/ticket';
import { awaitsReview, hasFollowUps } from '../../model/waiting-follow-ups';
import { askChoice, atTerminal, type Ask } from './at-terminal';
import type { Claimed } from './claimed';
import type { Call, Reply, Services } from './command';
import { finishAtTerminal } from './finish';
import { completionReply } from './perform';
import { describeProposal, followUpLines, numbered } from './proposal-text';

type Verdict =
  | ({ accepts: true; worktree?: string; exchanges?: readonly Exchange[] } & Acceptance)
  | { accepts: false; reason: string };

function record(tracker: Tracker, effort: Effort, seen: Ticket, name: string, verdict: Verdict): Promise<Completion> {
  const person = { kind: 'person', name } as const;
  const review = { ticket: seen.handle, proposal: seen.proposal };
  return verdict.accepts
    ? execute(tracker, person, accept, { ...review, ...verdict, seen, route: routeDigest(effort) })
    : execute(tracker, person, reject, { ...review, reason: verdict.reason });
}

/** Nothing, if the person leaves them for later. */
async function askWhichToKeep(ask: Ask, count: number, lead = ''): Promise<number[] | undefined> {
  const typed = await ask(
    `${lead}Which follow-ups do you keep? Type their numbers, all or none, or nothing to leave them: `,
  );
  if (typed === '') return undefined;
  if (/^none$/i.test(typed)) return [];
  if (/^all$/i.test(typed)) return Array.from({ length: count }, (_, at) => at);
  const numbers = typed
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  const isValid = numbers.length > 0 && numbers.every((one) => Number.isInteger(one) && one >= 1 && one <= count);
  return isValid ? numbers.map((one) => one - 1) : askWhichToKeep(ask, count, `They are numbered 1 to ${count}. `);
}

async function askForVerdict(ask: Ask, effort: Effort, ticket: Ticket, name: string): Promise<Verdict | undefined> {
  const outcome = proposedOutcome(ticket);
  const hasAnswer = answerIn(outcome) !== undefined;
  const vouches = outcome.kind === 'evidence' ? 'Accepting says that you have inspected its sources.\n' : '';
  const choices = hasAnswer ? '[y]es, [n]o or [r]ewrite' : '[y]es or [n]o';
  const choice = await askChoice(
    ask,
    `${describeProposal(effort, ticket)}\n\n${vouches}Accept this as ${name}? Type ${choices}, or nothing to leave it: `,
    hasAnswer ? ['yes', 'no', 'rewrite'] : ['yes', 'no'],
  );
  if (choice === 'no') return { accepts: false, reason: await ask('Why not? ') };
  const answer = choice === 'rewrite' ? await ask('Your answer: ') : undefined;
  if (!answer && choice !== 'yes') return undefined;
  const rationale = outcome.kind === 'decision' && !outcome.rationale ? await ask('Why? ') : undefined;
  const { length } = followUpLines(effort, followUpsIn(outcome));
  const kept = length > 0 ? await askWhichToKeep(ask, length) : undefined;
  return { accepts: true, inspected: true, answer, rationale, kept };
}

async function reviewFollowUps(tracker: Tracker, effort: Effort, ticket: Ticket, name: string): Promise<Completion> {
  const lines = followUpLines(effort, followUpsOn(ticket));
  const lead = `Wayfinder: ${ticket.title}\n\n${ticket.answer}\n\nIt suggests these follow-ups:\n${numbered(lines)}\n\n`;
  const kept = await atTerminal((ask) => askWhichToKeep(ask, lines.length, lead));
  if (!kept) throw new Blocked(`The follow-ups of “${ticket.title}” are left as they were.`);
  const settlement = { ticket: ticket.handle, followUps: ticket.followUps ?? '', kept };
  return execute(tracker, { kind: 'person', name }, settleFollowUps, settlement);
}

/** Records what the map's talks have handed in. The person is shown any that a ticket will not take. */
async function settleKeptResults(tracker: Tracker, handle: string | undefined, services: Services): Promise<boolean> {
  const { applyKeptResult, readSessions } = await import('../../runners/builtin/talks');
  const { conversationOf } = await import('../../runners/builtin/conversation-store');
  for (const { session, record } of await readSessions(await services.stateFolder())) {
    const { talk } = record;
    if (talk?.kind !== 'ticket' || talk.map !== tracker.location || (handle ?? talk.handle) !== talk.handle) continue;
    const store = conversationOf(session);
    const { kept, isEnded } = await store.read();
    if (!kept || isEnded) continue;
    const why = await applyKeptResult(session, () => Promise.resolve(tracker)).then(() => undefined, messageOf);
    // With no ticket named, it must not keep the person from the map's proposals.
    if (why === undefined || (handle === undefined && (await tracker.read()).tickets.some(awaitsReview))) continue;
    const lead = `This result for ${talk.handle} is not in its ticket. ${why}\n\n${toYaml(kept.outcome)}\n`;
    const choice = await atTerminal((ask) => ask(`${lead}Type discard, or nothing to keep it: `));
    if (choice !== 'discard') throw new Blocked(`The result is kept, and is not in its ticket. ${why}`);
    await store.update((conversation) => (conversation.kept = undefined));
    return true;
  }
  return false;
}

/** With nothing else to review, it is the route's turn. */
async function reviewRoute(tracker: Tracker, effort: Effort, services: Services): Promise<Reply> {
  const assessment = assess(effort, Date.now());
  if (isClosedByOwner(effort)) {
    const brief = (await import('../../app/brief')).briefOf(assessment.route, tracker, 'person');
    return { json: { message: 'Its owner has closed this map.', brief }, text: () => brief };
  }
  if (!isFinishing(assessment))
    throw new Blocked(`“${effort.title}” has no proposal to review. ${assessment.next.message}`);
  const person = await services.personAt(tracker);
  const completion = await atTerminal((ask) => finishAtTerminal(tracker, person, ask));
  const next = completion.outcome === 'READY_FOR_SPEC' ? ' `wayfinder brief` prints what a spec needs.' : '';
  return completionReply({ ...completion, message: completion.message + next });
}

export async function reviewAtTerminal(
  { map, ticket: name }: { map: string; ticket?: string },
  { services, isAtTerminal }: Call,
): Promise<Reply> {
  if (!isAtTerminal)
    throw new Blocked(
      'Only a person can review a proposal or a route. Ask them to run this in a terminal, or to use the editor.',
    );
  const tracker = await services.openMap(map);
  const drafted = await (await import('./review-draft')).reviewDraft(tracker, name, services);
  if (drafted) return drafted;
  const named = name === undefined ? undefined : findTicket(await tracker.read(), name);
  if (await settleKeptResults(tracker, named?.handle, services))
    return completionReply({ outcome: 'MAP_READY', message: 'The result is discarded.' });
  const effort = await tracker.read();
  const ticket =
    name === undefined
      ? (allTickets(effort).find(hasProposal) ?? effort.tickets.find(hasFollowUps))
      : findTicket(effort, name);
  if (!ticket || (ticket.isReadinessGate && !awaitsReview(ticket))) return reviewRoute(tracker, effort, services);
  if (!awaitsReview(ticket)) throw new Blocked(`“${ticket.title}” has no proposal to review.`);
  const person = await services.personAt(tracker);
  if (hasFollowUps(ticket)) return completionReply(await reviewFollowUps(tracker, effort, ticket, person));
  const verdict = await atTerminal((ask) => askForVerdict(ask, effort, ticket, person));
  if (!verdict) throw new Blocked(`The proposal on “${ticket.title}” is left as it was.`);
  const exchanges = await services.exchangesOf(tracker.location, ticket);
  const completion = await record(
    tracker,
    effort,
    ticket,
    person,
    verdict.accepts ? { ...verdict, exchanges } : verdict,
  );
  if (verdict.accepts) return completionReply(completion);
  const message = await services.tellOfRejection(tracker.location, ticket, verdict.reason, person).then(
    () => completion.message,
    (error: unknown) => `${completion.message} Its agent has not been told yet. ${messageOf(error)}`,
  );
  return completionReply({ ...completion, message });
}

/** What the person says in the agent's client is theirs. If they cannot be asked, or do not answer, it stays a proposal. */
export async function reviewInClient(
  { tracker, standing: { actor, ...standing } }: Claimed,
  stored: Completion,
  { askPerson, services }: Call,
): Promise<Completion> {
  if (!askPerson) return stored;
  const effort = await tracker.read();
  const ticket = findTicket(effort, standing.ticket);
  const outcome = proposedOutcome(ticket);
  // Sources cannot be inspected in a form, and nobody is waiting on unattended research.
  const needsInspection =
    outcome.kind === 'evidence' && (ticket.mode === 'AFK' || outcome.parent_verification !== 'passed');
  if (!ticket.proposal || needsInspection) return stored;
  const ticks = followUpLines(effort, followUpsIn(outcome));
  const reply = await askPerson(describeProposal(effort, ticket), answerIn(outcome), ticks);
  if (!reply) return stored;

  const [name, { answer }] = [await services.personAt(tracker), reply];
  if (!reply.accepts) {
    await record(tracker, effort, ticket, name, {
      accepts: false,
      reason: answer || 'Declined in the agent’s client.',
    });
    const message = `The person rejected that result. “${ticket.title}” is still yours; ask them what they want.`;
    return { outcome: 'BLOCKED', message: `${message} ${answer ?? ''}`.trim() };
  }
  try {
    return await record(tracker, effort, ticket, name, {
      accepts: true,
      answer,
      kept: reply.ticked,
      exchanges: await services.exchangesOf(tracker.location, ticket),
      worktree: standing.worktree,
    });
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
    // Their own wording must outlive the refusal, unless the proposal has been dealt with meanwhile.
    const seen = findTicket(await tracker.read(), ticket.handle);
    if (seen.proposal !== ticket.proposal) throw error;
    const reworded = { ...standing, seen, onlyProposes: true, outcome: asAccepted(outcome, name, { answer }) };
    await execute(tracker, actor, conclude, reworded).catch(() => undefined);
    return { ...stored, message: `${stored.message} ${error.message}` };
  }
}
