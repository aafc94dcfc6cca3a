import { isFinished, type Ticket } from '../model/ticket';
import { oneLine, shorten } from '../model/words';
import type { Binding, Need } from './binding';
import type { Report } from './stores';

/** What a tick finds and keeps in `Binding.need`, in the words that a row shows. */
export const NEEDS = {
  question: 'has a question',
  'no-result': 'ended with no result',
  blocked: 'reported itself blocked',
  silent: 'silent for ten minutes',
  rewound: 'went back in git',
} as const satisfies Record<Need, string>;

export const PROPOSAL_WAITS = 'proposal to review';
export const RESULT_WAITS = 'result to look at';

export function quoteWorker(words: string): string {
  return `“${shorten(oneLine(words), 600)}”`;
}

export type TicketStanding = Pick<Ticket, 'status' | 'nonBlocking' | 'mode' | 'proposal'>;

export function standingOf({ status, nonBlocking, mode, proposal }: Ticket): TicketStanding {
  return { status, nonBlocking, mode, proposal };
}

/** Why a binding waits for the user, if it does. */
export function whyItNeedsUser(binding: Binding, ticket: TicketStanding | undefined, reports: readonly Report[] = []) {
  const { phase, sessionState, need, dispatchId } = binding;
  if (reports.some((report) => report.dispatchId === dispatchId && report.needsUser)) return RESULT_WAITS;
  if (need === 'rewound') return NEEDS[need];
  if (phase === 'needs-recovery') return 'needs recovery';
  if (phase === 'paused') return 'paused';
  if (need === 'blocked' && (ticket?.status ?? 'BLOCKED') === 'BLOCKED') return NEEDS[need];
  if (phase !== 'active') return undefined;
  if (sessionState === 'waiting') return 'waiting for your permission';
  if (sessionState === 'failed' || sessionState === 'stalled') return `session ${sessionState}`;
  if (need === 'silent' || (need === 'question' && (ticket?.status ?? 'CLAIMED') === 'CLAIMED')) return NEEDS[need];
  if (ticket && isFinished(ticket)) return undefined;
  if (ticket?.proposal) return PROPOSAL_WAITS;
  if (need === 'no-result') return NEEDS[need];
  return ticket?.mode === 'HITL' && sessionState === 'idle' ? 'waiting for your answer' : undefined;
}
