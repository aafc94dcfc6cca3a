/** A person's review of a proposal, where there is no editor. */
import { createInterface } from 'node:readline';
import { Blocked } from '../model/errors';
import { isFinished, type Ticket } from '../model/ticket';
import { findTicket } from '../workflow/find-ticket';
import { rejectProposal } from '../workflow/proposals';
import { completionReply } from './completion-reply';
import type { Call, Reply } from './operation';
import { Proposal } from './proposal';
import { printable } from './report';

type Verdict = { accepts: true; answer?: string } | { accepts: false; reason: string };

/** The questions go to standard error, so that standard output holds only the reply. */
async function askAtTerminal({ message, answer, outcome }: Proposal, name: string): Promise<Verdict | undefined> {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const lines = terminal[Symbol.asyncIterator]();
  const ask = async (question: string) => {
    process.stderr.write(printable(question));
    return String((await lines.next()).value ?? '').trim();
  };
  const vouches = outcome.kind === 'evidence' ? 'Accepting says that you have inspected its sources.\n' : '';
  const choices = answer === undefined ? '[y]es or [n]o' : '[y]es, [n]o or [r]ewrite';
  try {
    const choice = await ask(
      `${message}\n\n${vouches}Accept this as ${name}? Type ${choices}, or nothing to leave it: `,
    );
    if (/^y(?:es)?$/i.test(choice)) return { accepts: true };
    if (/^no?$/i.test(choice)) return { accepts: false, reason: await ask('Why not? ') };
    const own = answer !== undefined && /^r(?:ewrite)?$/i.test(choice) && (await ask('Your answer: '));
    return own ? { accepts: true, answer: own } : undefined;
  } finally {
    terminal.close();
  }
}

const awaitsReview = (ticket: Ticket) => ticket.proposal !== '' && !isFinished(ticket);

export async function review(
  { map, ticket: name }: { map: string; ticket?: string },
  { services }: Call,
): Promise<Reply> {
  if (!process.stdin.isTTY)
    throw new Blocked('Only a person can review a proposal. Ask them to run this in a terminal, or to use the editor.');
  const tracker = await services.openMap(map);
  const effort = await tracker.read();
  const ticket = name === undefined ? effort.tickets.find(awaitsReview) : findTicket(effort, name);
  if (!ticket || !awaitsReview(ticket)) throw new Blocked(`“${(ticket ?? effort).title}” has no proposal to review.`);
  const proposal = new Proposal(effort, ticket);
  const person = await services.personAt(tracker);
  const verdict = await askAtTerminal(proposal, person);
  if (!verdict) throw new Blocked(`The proposal on “${ticket.title}” is left as it was.`);
  if (!verdict.accepts) {
    await rejectProposal(tracker, ticket, verdict.reason, { kind: 'person', name: person });
    return completionReply({ outcome: 'MAP_READY', message: `The proposal on “${ticket.title}” is rejected.` });
  }
  const accepted = proposal.asAccepted(person, verdict.answer);
  if (accepted.kind === 'evidence') accepted.parent_verification = 'passed';
  return completionReply(await proposal.accept(tracker, person, accepted));
}
