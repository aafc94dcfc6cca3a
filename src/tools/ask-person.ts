import { Blocked } from '../model/errors';
import { concludeTicket } from '../workflow/advance';
import type { Completion } from '../workflow/completion';
import { findTicket } from '../workflow/find-ticket';
import { rejectProposal } from '../workflow/proposals';
import type { Claimed } from './claimed';
import type { Call } from './operation';
import { Proposal } from './proposal';

/**
 * Puts a stored proposal to the person, through the agent's own client. What they say there is theirs. If they cannot
 * be asked, or do not answer, it stays a proposal.
 */
export async function putToPerson(
  { tracker, ticket: { handle }, request }: Claimed,
  stored: Completion,
  { askPerson, services }: Call,
): Promise<Completion> {
  if (!askPerson) return stored;
  const effort = await tracker.read();
  const proposal = new Proposal(effort, findTicket(effort, handle));
  const { ticket, outcome } = proposal;
  // Sources cannot be inspected in a form, and nobody is waiting on unattended research.
  const needsReview =
    outcome.kind === 'evidence' && (ticket.mode === 'AFK' || outcome.parent_verification !== 'passed');
  if (!ticket.proposal || needsReview) return stored;
  const reply = await askPerson(proposal.message, proposal.answer);
  if (!reply) return stored;

  const name = await services.personAt(tracker);
  if (!reply.accepts) {
    await rejectProposal(tracker, ticket, reply.answer || 'Declined in the agent’s client.', { kind: 'person', name });
    return {
      outcome: 'BLOCKED',
      message:
        `The person rejected that result. “${ticket.title}” is still yours; ask them what they want. ${reply.answer ?? ''}`.trim(),
    };
  }
  const accepted = proposal.asAccepted(name, reply.answer);
  try {
    return await proposal.accept(tracker, name, accepted, request.worktree);
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
    // Their own wording must outlive the refusal, unless the proposal has been dealt with meanwhile.
    const seen = findTicket(await tracker.read(), handle);
    if (seen.proposal !== ticket.proposal) throw error;
    await concludeTicket(tracker, { ...request, seen, onlyProposes: true }, accepted).catch(() => undefined);
    return { ...stored, message: `${stored.message} ${error.message}` };
  }
}
