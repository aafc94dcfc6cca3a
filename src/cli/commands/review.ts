/** Puts a proposal to a person where there is no editor: at a terminal, or through an agent's client. */
import { createInterface } from 'node:readline';
import type { Completion } from '../../app/completion';
import { findTicket } from '../../app/find-ticket';
import { execute } from '../../app/operation';
import { conclude } from '../../app/operations/conclude';
import { accept, proposedOutcome, reject } from '../../app/operations/review';
import type { Tracker } from '../../app/tracker';
import { answerIn, asAccepted, type Acceptance } from '../../model/acceptance';
import { routeDigest } from '../../model/digest';
import type { Effort } from '../../model/effort';
import { Blocked } from '../../model/errors';
import { isFinished, type Ticket } from '../../model/ticket';
import { printable } from '../report-text';
import type { Claimed } from './claimed';
import type { Call, Reply } from './command';
import { completionReply } from './perform';
import { describeProposal } from './proposal-text';

type Verdict = ({ accepts: true; worktree?: string } & Acceptance) | { accepts: false; reason: string };

function record(tracker: Tracker, effort: Effort, seen: Ticket, name: string, verdict: Verdict): Promise<Completion> {
  const person = { kind: 'person', name } as const;
  const review = { ticket: seen.handle, proposal: seen.proposal };
  return verdict.accepts
    ? execute(tracker, person, accept, { ...review, ...verdict, seen, route: routeDigest(effort) })
    : execute(tracker, person, reject, { ...review, reason: verdict.reason });
}

/** The questions go to standard error, so that standard output holds only the reply. */
async function askAtTerminal(effort: Effort, ticket: Ticket, name: string): Promise<Verdict | undefined> {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const lines = terminal[Symbol.asyncIterator]();
  const ask = async (question: string) => {
    process.stderr.write(printable(question));
    return String((await lines.next()).value ?? '').trim();
  };
  const outcome = proposedOutcome(ticket);
  const hasAnswer = answerIn(outcome) !== undefined;
  const vouches = outcome.kind === 'evidence' ? 'Accepting says that you have inspected its sources.\n' : '';
  const choices = hasAnswer ? '[y]es, [n]o or [r]ewrite' : '[y]es or [n]o';
  try {
    const choice = await ask(
      `${describeProposal(effort, ticket)}\n\n${vouches}Accept this as ${name}? Type ${choices}, or nothing to leave it: `,
    );
    if (/^no?$/i.test(choice)) return { accepts: false, reason: await ask('Why not? ') };
    const answer = hasAnswer && /^r(?:ewrite)?$/i.test(choice) ? await ask('Your answer: ') : undefined;
    if (!answer && !/^y(?:es)?$/i.test(choice)) return undefined;
    const rationale = outcome.kind === 'decision' && !outcome.rationale ? await ask('Why? ') : undefined;
    return { accepts: true, inspected: true, answer, rationale };
  } finally {
    terminal.close();
  }
}

const awaitsReview = (ticket: Ticket) => ticket.proposal !== '' && !isFinished(ticket);

export async function reviewAtTerminal(
  { map, ticket: name }: { map: string; ticket?: string },
  { services, isAtTerminal }: Call,
): Promise<Reply> {
  if (!isAtTerminal)
    throw new Blocked('Only a person can review a proposal. Ask them to run this in a terminal, or to use the editor.');
  const tracker = await services.openMap(map);
  const effort = await tracker.read();
  const ticket = name === undefined ? effort.tickets.find(awaitsReview) : findTicket(effort, name);
  if (!ticket || !awaitsReview(ticket)) throw new Blocked(`“${(ticket ?? effort).title}” has no proposal to review.`);
  const person = await services.personAt(tracker);
  const verdict = await askAtTerminal(effort, ticket, person);
  if (!verdict) throw new Blocked(`The proposal on “${ticket.title}” is left as it was.`);
  return completionReply(await record(tracker, effort, ticket, person, verdict));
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
  const reply = await askPerson(describeProposal(effort, ticket), answerIn(outcome));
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
    return await record(tracker, effort, ticket, name, { accepts: true, answer, worktree: standing.worktree });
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
