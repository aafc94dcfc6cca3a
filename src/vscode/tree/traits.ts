/** The words that a row's menu matches. Each asks the rule of the operation behind its entries. */
import { isOffered, type Operation } from '../../app/operation';
import { addTicket } from '../../app/operations/add-ticket';
import { claim, release } from '../../app/operations/claim';
import { editTicket } from '../../app/operations/edit-ticket';
import { handOff } from '../../app/operations/hand-off';
import { reopen, ruleOut, stillHolds } from '../../app/operations/restate';
import { supersede } from '../../app/operations/supersede';
import type { Assessment } from '../../model/assessment';
import type { Group } from '../../model/groups';
import type { Route } from '../../model/route';
import { isBuild } from '../../model/spec';
import { isFinished, type Ticket } from '../../model/ticket';

type Traits = (string | false)[];

export function offeredOn<Input extends { ticket?: string }>(route: Route, operation: Operation<Input>) {
  return ({ handle }: Ticket) => isOffered(operation, route, { ticket: handle } as Partial<Input>);
}

export function whileChangeable(route: Route, ...traits: Traits): Traits {
  return isOffered(addTicket, route) ? traits : [];
}

export function mapTraits({ effort, route, gate }: Assessment): Traits {
  return [
    !effort.isReadOnly && 'writable',
    ...whileChangeable(route, 'changeable', !gate.boundaries.met && 'unbounded'),
  ];
}

export function gateTraits({ route, gate }: Assessment): Traits {
  const isOpen = isOffered(handOff, route, { outcome: 'READY_FOR_SPEC' });
  return whileChangeable(route, 'gate', isOpen && 'gateOpen', !gate.boundaries.met && 'unbounded');
}

export function ticketTraits(route: Route, ticket: Ticket, group: Group): Traits {
  const offers = <Input extends { ticket?: string }>(operation: Operation<Input>) =>
    offeredOn(route, operation)(ticket);
  const isFree = group === 'frontier' && offers(claim);
  const isHeld = route.heldBecause(ticket) !== undefined;
  return [
    offers(release) && 'claimed',
    offers(editTicket) && 'editable',
    offers(editTicket) && ticket.hasLooseBlockers && !isFinished(ticket) && !isHeld && 'loose',
    isFree && 'frontier',
    isFree && !isBuild(ticket) && 'plannable',
    offers(ruleOut) && 'excludable',
    offers(reopen) && 'reopenable',
    offers(supersede) && 'supersedable',
    offers(stillHolds) && 'inDoubt',
  ];
}
