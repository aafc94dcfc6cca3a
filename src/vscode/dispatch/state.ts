import type { Binding } from '../../dispatch/binding';
import type { Config } from '../../dispatch/config';
import type { TickResult } from '../../dispatch/loop';
import { isFinished, type Ticket } from '../../model/ticket';
import type { Maps } from '../maps';

/** One checkout of this window that dispatch has been set up for. */
export interface Station {
  checkout: string;
  /** Absent when what is stored is not valid. */
  config?: Config;
  result?: TickResult;
}

export interface DispatchState {
  stations: Station[];
  bindings: Binding[];
  /** The ledger or the configuration file cannot be read. */
  failure?: unknown;
}

const PROPOSAL_WAITS = 'proposal to review';

/** Why a binding waits for the user, if it does. */
export function whyItNeedsUser({ phase, sessionState }: Binding, ticket: Ticket | undefined): string | undefined {
  if (phase === 'needs-recovery') return 'needs recovery';
  if (phase === 'paused') return 'paused';
  if (phase !== 'active') return undefined;
  if (sessionState === 'waiting') return 'waiting for your permission';
  if (sessionState === 'failed' || sessionState === 'stalled') return `session ${sessionState}`;
  if (!ticket || isFinished(ticket)) return undefined;
  if (ticket.proposal) return PROPOSAL_WAITS;
  return ticket.mode === 'HITL' && sessionState === 'idle' ? 'waiting for your answer' : undefined;
}

export function describeBinding({ stations }: DispatchState, binding: Binding, ticket: Ticket | undefined): string {
  const need = whyItNeedsUser(binding, ticket);
  if (binding.phase !== 'active' || need === PROPOSAL_WAITS) return need ?? binding.phase.replace('-', ' ');
  const session = need ?? `session ${binding.sessionState ?? 'starting'}`;
  // Only a tick looks at a session, so with dispatch off it may have moved on.
  const isWatched = stations.some(({ checkout, config }) => checkout === binding.checkout && config?.enabled);
  return isWatched ? session : `last seen: ${session}`;
}

export function ticketOf(maps: Maps, { map, handle }: Pick<Binding, 'map' | 'handle'>): Ticket | undefined {
  return maps.get(map)?.assessment?.route.ticket(handle);
}

export function failuresOf({ stations, failure }: DispatchState): unknown[] {
  return failure === undefined
    ? stations.flatMap(({ result }) => (result && 'error' in result ? [result.error] : []))
    : [failure];
}
