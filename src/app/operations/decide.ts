import { whyWrongHandler } from '../../model/closing-gate';
import { required } from '../../model/errors';
import { outcomeSchema } from '../../model/outcome';
import { describeStatus, type Ticket } from '../../model/ticket';
import { ticketNamed } from '../find-ticket';
import { executeLocked, refusedIf, type Operation } from '../operation';
import { claim } from './claim';
import { conclude, type Conclusion } from './conclude';

const awaitsPerson = ({ status, proposal }: Ticket) => status === 'CLAIMED' && proposal !== '';
const ownClaim = (ticket: Ticket, name: string) => (ticket.claim?.owner === name ? ticket.claim : undefined);

/** A person's own decision, claimed and recorded in one step. A proposal that it passes over stays as history. */
export const decide: Operation<{ ticket: string; value: string; why: string }> = {
  check(route, actor, { ticket: name }) {
    if (actor.kind !== 'person')
      return { needsPerson: 'Only a person can decide. Ask them to run this in a terminal, or to use the editor.' };
    if (name === undefined) return undefined;
    const ticket = ticketNamed(route, name);
    if (ticket.isReadinessGate)
      return { refused: 'Readiness is approved with the route in view. Review the map instead.' };
    if (ticket.status === 'RESOLVED' || ticket.status === 'BLOCKED' || ticket.status === 'DEFERRED')
      return { refused: `“${ticket.title}” is ${describeStatus(ticket)}. Reopen it first.` };
    const wrongType = refusedIf(whyWrongHandler(ticket, outcomeSchema.parse({ kind: 'decision' })));
    if (wrongType ?? awaitsPerson(ticket)) return wrongType;
    return claim.check?.(route, actor, { ticket: name, replaces: ownClaim(ticket, actor.name) });
  },

  async run(work, { ticket: name, value, why }) {
    const seen = ticketNamed(work.route, name);
    const { name: owner } = work.actor;
    const outcome = outcomeSchema.parse({
      kind: 'decision',
      owner,
      value: required('value', value, 'Say what was decided.'),
      rationale: required('why', why, 'Say why.'),
    });
    const ticket = seen.handle;
    const by: Conclusion['by'] = awaitsPerson(seen)
      ? { proposal: seen.proposal, isPassedOver: true }
      : { token: (await executeLocked(work, claim, { ticket, owner, replaces: ownClaim(seen, owner) })).token };
    return executeLocked(work, conclude, { ticket, by, seen, outcome });
  },
};
