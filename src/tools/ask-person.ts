import { readProposal } from '../format/outcome-packets';
import { toYaml } from '../format/packets';
import { handlerFor } from '../model/closing-gate';
import { Blocked } from '../model/errors';
import { looseEnds } from '../model/handoff-packet';
import type { Outcome } from '../model/outcome';
import { describeStatus } from '../model/ticket';
import { concludeTicket, rejectProposal } from '../workflow/advance';
import type { Completion } from '../workflow/completion';
import { findTicket } from '../workflow/find-ticket';
import type { Claimed } from './claimed';
import type { Call } from './operation';

const ANSWER_FIELDS: Partial<Record<Outcome['kind'], string>> = {
  decision: 'value',
  evidence: 'finding',
  prototype: 'accepted_decision',
  prerequisite: 'done',
};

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
  const ticket = findTicket(effort, handle);
  const proposed = readProposal(ticket.proposal, handlerFor(ticket) ?? 'decision');
  // Sources cannot be inspected in a form, and nobody is waiting on unattended research.
  const needsReview =
    proposed.kind === 'evidence' && (ticket.mode === 'AFK' || proposed.parent_verification !== 'passed');
  if (!ticket.proposal || needsReview) return stored;

  const field = ANSWER_FIELDS[proposed.kind];
  const details = Object.entries(proposed).filter(
    ([key, value]) => !['kind', 'route', 'owner'].includes(key) && String(value) !== '',
  );
  const leftOut =
    proposed.kind === 'readiness'
      ? looseEnds(effort).map((loose) => `The route goes on without “${loose.title}” (${describeStatus(loose)}).`)
      : [];
  const message = [
    `Wayfinder: ${ticket.title}`,
    ticket.question,
    `The agent proposes this ${proposed.kind} result:\n${toYaml(Object.fromEntries(details))}`,
    ...leftOut,
  ].join('\n\n');
  const reply = await askPerson(message, field && proposed[field as keyof Outcome]);
  if (!reply) return stored;

  const person = { kind: 'person', name: await services.personAt(tracker) } as const;
  if (!reply.accepts) {
    await rejectProposal(tracker, ticket, reply.answer || 'Declined in the agent’s client.', person);
    return {
      outcome: 'BLOCKED',
      message:
        `The person rejected that result. “${ticket.title}” is still yours; ask them what they want. ${reply.answer ?? ''}`.trim(),
    };
  }
  const accepted = {
    ...proposed,
    ...('owner' in proposed && { owner: person.name }),
    ...(field && reply.answer && { [field]: reply.answer }),
  };
  try {
    return await concludeTicket(
      tracker,
      { ...request, onlyProposes: false, actor: person, by: { proposal: ticket.proposal }, seen: ticket },
      accepted,
    );
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
    // Their own wording must outlive the refusal, unless the proposal has been dealt with meanwhile.
    if (findTicket(await tracker.read(), handle).proposal !== ticket.proposal) throw error;
    await concludeTicket(tracker, { ...request, onlyProposes: true }, accepted).catch(() => undefined);
    return { ...stored, message: `${stored.message} ${error.message}` };
  }
}
