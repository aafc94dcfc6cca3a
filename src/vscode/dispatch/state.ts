import type { Binding } from '../../dispatch/binding';
import type { Config } from '../../dispatch/config';
import type { TickResult } from '../../dispatch/loop';
import { PROPOSAL_WAITS, whyItNeedsUser } from '../../dispatch/needs';
import type { TickReport } from '../../dispatch/tick';
import type { Ticket } from '../../model/ticket';
import type { Maps } from '../maps';

/** One checkout of this window that dispatch has been set up for. */
export interface Setup {
  checkout: string;
  /** Absent when what is stored is not valid. */
  config?: Config;
  result?: TickResult;
}

export interface DispatchState {
  setups: Setup[];
  bindings: Binding[];
  /** The ledger or the configuration file cannot be read. */
  failure?: unknown;
}

export function enabledSetups({ setups }: DispatchState): Setup[] {
  return setups.filter(({ config }) => config?.enabled);
}

/** The report of the last tick, unless that failed. */
export function reportOf({ result }: Pick<Setup, 'result'>): TickReport | undefined {
  return result && 'report' in result ? result.report : undefined;
}

export function describeBinding({ setups }: DispatchState, binding: Binding, ticket: Ticket | undefined): string {
  const need = whyItNeedsUser(binding, ticket);
  if (binding.phase !== 'active' || need === PROPOSAL_WAITS) return need ?? binding.phase.replace('-', ' ');
  const session = need ?? `session ${binding.sessionState ?? 'starting'}`;
  // Only a tick looks at a session, so with dispatch off it may have moved on.
  const isWatched = setups.some(({ checkout, config }) => checkout === binding.checkout && config?.enabled);
  return isWatched ? session : `last seen: ${session}`;
}

export function ticketOf(maps: Maps, { map, handle }: Pick<Binding, 'map' | 'handle'>): Ticket | undefined {
  return maps.get(map)?.assessment?.route.ticket(handle);
}

export function failuresOf({ setups, failure }: DispatchState): unknown[] {
  return failure === undefined
    ? setups.flatMap(({ result }) => (result && 'error' in result ? [result.error] : []))
    : [failure];
}
