import type { EditableText } from '../markdown/editable-text';
import { messageOf, Unreconciled } from '../model/errors';
import type { Ticket } from '../model/ticket';
import { editMapText, markReconcileRequired } from './map-index';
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
  recorded?: 'proposal' | 'deferred' | 'blocked' | 'prototype-required' | 'kept';
  created?: Ticket[];
  unblocked?: Ticket[];
  /** After a supersede, every ticket that rested on the old decision. */
  restedOn?: Ticket[];
  /** After a repair, a sentence for each thing that it changed. */
  changes?: string[];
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

/** The same, for a change that must not pass unnoticed if the map could not follow. */
export async function settleAfter(
  writer: TrackerWriter,
  done: string,
  formerTitles?: Record<string, string>,
  handles: readonly string[] = [],
): Promise<Completion> {
  const completion = await orReconcileRequired(writer, done, async () => {
    await settle(writer, handles, true, formerTitles);
    return { outcome: 'MAP_READY' };
  });
  if (completion.outcome === 'RECONCILE_REQUIRED') throw new Unreconciled(completion.message);
  return completion;
}

/** The whole of a change that touches only the map's own text. */
export async function changeMapText(
  writer: TrackerWriter,
  message: string,
  edit: (text: EditableText) => void,
): Promise<Completion> {
  await editMapText(writer, edit, false);
  await settle(writer, [], false);
  return { outcome: 'MAP_READY', message };
}
