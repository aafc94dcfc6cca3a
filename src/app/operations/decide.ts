import { whyWrongHandler } from '../../model/closing-gate';
import { lapsingConstraintsOf } from '../../model/decisions';
import { Blocked, required } from '../../model/errors';
import { outcomeSchema } from '../../model/outcome';
import { describeStatus, type Ticket } from '../../model/ticket';
import { ticketNamed } from '../find-ticket';
import { executeLocked, refusedIf, type Operation } from '../operation';
import { claim } from './claim';
import { conclude, type Conclusion } from './conclude';

const awaitsPerson = ({ status, proposal }: Ticket) => status === 'CLAIMED' && proposal !== '';
const ownClaim = (ticket: Ticket, name: string) => (ticket.claim?.owner === name ? ticket.claim : undefined);

/** A person's own decision, claimed and recorded in one step. A proposal that it passes over stays as history. */
export const decide: Operation<{ ticket: string; value: string; why: string; constraints?: string }> = {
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

  async run(work, { ticket: name, value, why, constraints }) {
    const seen = ticketNamed(work.route, name);
    const { name: owner } = work.actor;
    const lapsing = lapsingConstraintsOf(seen, work.route.effort.tickets);
    if (lapsing && constraints === undefined)
      throw new Blocked(
        `The former answer had constraints. Say what holds now with --constraints, which can be “same” or “none”. They were:\n${lapsing}`,
      );
    const stated = constraints?.trim() ?? '';
    const outcome = outcomeSchema.parse({
      constraints: /^same$/i.test(stated) ? lapsing : /^none$/i.test(stated) ? '' : stated,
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
