import { Blocked, InputError, messageOf } from '../model/errors';
import type { Conclusion } from '../workflow/advance';
import type { Tracker } from '../workflow/tracker';
import { noteClosing } from './actions';
import { CLOSING, type Binding } from './binding';
import { findPlaced, isAtRest, ownTicket, ticketsWithKey, type Placed } from './board';
import type { Config } from './config';
import { revisionOf } from './snapshot';
import type { Dispatcher } from './tick-context';

export interface Assignment extends Placed {
  binding: Binding;
  config: Config;
}

/** A worker's ticket, in the canonical map. It takes no lock, since the tick that starts the worker still holds it. */
export async function findAssignment(
  dispatcher: Pick<Dispatcher, 'ledger' | 'configs' | 'sourceFor'>,
  dispatchId: string,
): Promise<Assignment> {
  const binding = (await dispatcher.ledger.bindings()).find((candidate) => candidate.dispatchId === dispatchId);
  const config = binding && (await dispatcher.configs.get(binding.checkout));
  if (!binding || !config) throw new InputError(`The ledger has no dispatch ${dispatchId}.`);
  const source = await dispatcher.sourceFor(config);
  try {
    await source.check();
  } catch (error) {
    throw new Blocked(`${messageOf(error)} Keep your result, and report it again later.`);
  }
  const { boards, unread } = await source.read([{ ...binding, phase: 'active' }]);
  const fault = unread.find(({ map }) => map === binding.map)?.message;
  if (fault !== undefined)
    throw new Blocked(`The map cannot be read now: ${fault} Keep your result, and report it again later.`);
  const placed = ownTicket(binding, ticketsWithKey(boards, binding));
  if (!placed)
    throw new Blocked(
      `“${binding.title}” is no longer in the map that is being dispatched. Keep your result, and tell the user.`,
    );
  return { ...placed, tracker: notingClosing(dispatcher, placed), binding, config };
}

/** The worker's way to its map. Dispatch may be off, so no tick is counted on to see the ticket closed. */
function notingClosing(dispatcher: Pick<Dispatcher, 'ledger'>, assigned: Placed): Tracker {
  const { tracker, key } = assigned;
  const { location, mapHandle, roots, login } = tracker;
  const look = async () => {
    const placed = await findPlaced(assigned, await tracker.read());
    if (placed && isAtRest(placed)) await noteClosing(dispatcher, key);
  };
  return {
    ...{ location, mapHandle, roots, login },
    read: () => tracker.read(),
    async change(work) {
      const result = await tracker.change(work);
      // The result is safe in the tracker, so the worker must not hear of a failure.
      await look().catch(() => undefined);
      return result;
    },
  };
}

/** How a worker stands before the gate. One that has not yet heard of a change to its ticket can only propose. */
export function workerRequest(assignment: Assignment): Conclusion {
  const { binding, config, ticket } = assignment;
  const isRepeat = binding.revision === CLOSING && isAtRest(assignment);
  const isUpToDate =
    isRepeat || [binding.revision, binding.pendingRevision].includes(revisionOf(assignment, binding).revision);
  return {
    handle: ticket.handle,
    actor: {
      kind: 'worker',
      name: `the worker on ${binding.branch}`,
      closesOwnResearch: config.researchClosesItself && isUpToDate,
    },
    by: ticket.issue ? { assignee: binding.owner } : { token: binding.dispatchId },
    worktree: binding.directory ?? undefined,
    onlyProposes: !isUpToDate,
  };
}
