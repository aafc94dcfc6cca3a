import { messageOf, Unreconciled } from '../model/errors';
import type { Ticket } from '../model/ticket';
import { markReconcileRequired } from './map-index';
import { settle } from './settle';
import type { TrackerWriter } from './tracker';

/** The protocol's completion states. A refusal that wrote nothing is thrown as `Blocked` instead. */
export type CompletionState =
  | 'LIGHT_ROUTE'
  | 'DIRECT_SPEC'
  | 'MAP_READY'
  | 'TICKET_RESOLVED'
  | 'READY_FOR_SPEC'
  | 'DESTINATION_COMPLETE_WITHOUT_SPEC'
  | 'BLOCKED'
  | 'RECONCILE_REQUIRED';

export interface Completion {
  outcome: CompletionState;
  message: string;
  /** What was kept, where the ticket did not close. */
  recorded?: 'proposal' | 'deferred' | 'blocked' | 'prototype-required';
  created?: Ticket[];
  unblocked?: Ticket[];
  /** After a supersede, every ticket that rested on the old decision. */
  restedOn?: Ticket[];
}

/** Once `done` is stored, a failure in the bookkeeping after it must not look as if it were lost. */
export async function orReconcileRequired(
  writer: TrackerWriter,
  done: string,
  bookkeeping: () => Promise<Omit<Completion, 'message'>>,
): Promise<Completion> {
  try {
    return { message: `${done}.`, ...(await bookkeeping()) };
  } catch (error) {
    await markReconcileRequired(writer);
    return { outcome: 'RECONCILE_REQUIRED', message: `${done}, but the map needs reconciling. ${messageOf(error)}` };
  }
}

/** The same, for a change that returns no completion. */
export async function settleAfter(writer: TrackerWriter, done: string): Promise<void> {
  const { outcome, message } = await orReconcileRequired(writer, done, async () => {
    await settle(writer, []);
    return { outcome: 'MAP_READY' };
  });
  if (outcome === 'RECONCILE_REQUIRED') throw new Unreconciled(message);
}
