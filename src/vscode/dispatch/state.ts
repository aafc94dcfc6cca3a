import { isFollowedBinding, type Binding } from '../../dispatch/binding';
import type { Config } from '../../dispatch/config';
import type { Wait } from '../../dispatch/inbox';
import type { TickResult } from '../../dispatch/loop';
import { PROPOSAL_WAITS } from '../../dispatch/needs';
import type { Report } from '../../dispatch/stores';
import type { TickReport } from '../../dispatch/tick';
import type { Ticket } from '../../model/ticket';
import type { Maps } from '../maps';
import type { Target } from '../target';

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
  /** Results that were handed in, and are not in their tickets. */
  reports: Report[];
  /** How old each turn that is under way is, by its session's id. */
  turnAges: Record<string, string>;
  /** The ledger or the configuration file cannot be read. */
  failure?: unknown;
}

/** A ticket for which dispatch waits for the user. */
export interface UserNeed {
  checkout: string;
  map: string;
  handle: string;
  title: string;
  /** The few words that a row shows. */
  why: string;
  detail?: string;
  /** Its result, when that is kept and not in the ticket. */
  report?: Report;
  /** It is dealt with in the ticket's own page. */
  isInPage?: boolean;
}

/** What the sessions' own folders say, which needs no tick. */
export interface ConversationNews {
  waits: Wait[];
  /** The bindings that no tick looks at, as their sessions now stand. */
  unwatched: Binding[];
  /** Changes when a session begins, or passes to another claim. */
  sessions: string[];
}

export const emptyState = (): DispatchState => ({ setups: [], bindings: [], reports: [], turnAges: {} });

export function enabledSetups({ setups }: DispatchState): Setup[] {
  return setups.filter(({ config }) => config?.enabled);
}

/** The report of the last tick, unless that failed. */
export function reportOf({ result }: Pick<Setup, 'result'>): TickReport | undefined {
  return result && 'report' in result ? result.report : undefined;
}

/** Only a tick looks at a session, so one that is not watched may have moved on. */
export function isWatched(state: DispatchState, binding: Binding): boolean {
  return isFollowedBinding(binding) || enabledSetups(state).some(({ checkout }) => checkout === binding.checkout);
}

export function needsLoop({ bindings, reports }: DispatchState, { checkout, config }: Setup): boolean {
  if (!config || config.enabled) return config !== undefined;
  return [...reports, ...bindings.filter(isFollowedBinding)].some((other) => other.checkout === checkout);
}

export function bindingAt({ bindings }: DispatchState, { map, handle }: Target): Binding | undefined {
  return bindings.find((binding) => binding.map === map && binding.handle === handle);
}

export function describeBinding(state: DispatchState, binding: Binding, need: UserNeed | undefined): string {
  if (need && (need.report || need.why === PROPOSAL_WAITS || binding.need === 'rewound')) return need.why;
  if (!need && state.reports.some(({ dispatchId }) => dispatchId === binding.dispatchId))
    return 'result kept until it can be recorded';
  if (binding.phase !== 'active') return need?.why ?? binding.phase.replace('-', ' ');
  const session = need?.why ?? `session ${binding.sessionState ?? 'starting'}`;
  if (!isWatched(state, binding)) return `last seen: ${session}`;
  return [session, state.turnAges[binding.agentId ?? '']].filter(Boolean).join(' · ');
}

export function bindingTraits({ agentId, directory, phase, runner, sessionState, need }: Binding): (string | false)[] {
  const isBuiltIn = runner === 'builtin' && agentId !== null;
  return [
    'bound',
    isBuiltIn && 'logged',
    isBuiltIn && (sessionState === 'running' || sessionState === 'stalled') && 'stoppable',
    isBuiltIn && (sessionState === 'failed' || need === 'no-result') && 'retryable',
    agentId !== null && 'withSession',
    directory !== null && 'withWorktree',
    ['needs-recovery', 'paused', 'resting'].includes(phase) && 'stuck',
  ];
}

export function ticketOf(maps: Maps, { map, handle }: Pick<Binding, 'map' | 'handle'>): Ticket | undefined {
  return maps.get(map)?.assessment?.route.ticket(handle);
}

export function failuresOf({ setups, failure }: DispatchState): unknown[] {
  return failure === undefined
    ? setups.flatMap(({ result }) => (result && 'error' in result ? [result.error] : []))
    : [failure];
}
