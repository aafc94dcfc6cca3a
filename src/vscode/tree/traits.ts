import type { Assessment } from '../../model/assessment';
import type { Effort } from '../../model/effort';
import { whyMapIsClosed } from '../../model/eligibility';
import type { Group } from '../../model/groups';
import type { Route } from '../../model/route';
import { isFinished, type Ticket } from '../../model/ticket';

/** Where each follow-up is offered. The workflow still has the last word. */

type Traits = (string | false)[];

export function canRuleOut(ticket: Ticket): boolean {
  return !isFinished(ticket) && ticket.status !== 'CLAIMED' && !ticket.isReadinessGate;
}

export function canReopen({ status }: Ticket): boolean {
  return status !== 'OPEN' && status !== 'CLAIMED';
}

export function canSupersede(ticket: Ticket): boolean {
  return ticket.status === 'RESOLVED' && !ticket.isReadinessGate;
}

export function whileChangeable(effort: Effort, ...traits: Traits): Traits {
  return effort.isReadOnly || whyMapIsClosed(effort) ? [] : traits;
}

export function mapTraits({ effort, gate }: Assessment): Traits {
  return [!effort.isReadOnly && 'writable', ...whileChangeable(effort, 'changeable', !gate[0].met && 'unbounded')];
}

export function gateTraits({ effort, gate }: Assessment): Traits {
  return whileChangeable(effort, 'gate', gate.every(({ met }) => met) && 'gateOpen', !gate[0].met && 'unbounded');
}

export function ticketTraits(route: Route, ticket: Ticket, group: Group): Traits {
  const { effort } = route;
  const isHeld = route.heldBecause(ticket) !== undefined;
  return [
    ticket.status === 'CLAIMED' && !effort.isReadOnly && 'claimed',
    ...whileChangeable(
      effort,
      'editable',
      group === 'frontier' && 'frontier',
      ticket.issue?.looseBlockers === true && !isFinished(ticket) && !isHeld && 'loose',
      canRuleOut(ticket) && 'excludable',
      canReopen(ticket) && 'reopenable',
      canSupersede(ticket) && 'supersedable',
    ),
  ];
}
