import { Blocked, InputError, messageOf } from '../model/errors';
import type { Standing } from '../app/operations/conclude';
import type { Tracker } from '../app/tracker';
import { noteClosing } from './actions';
import { CLOSING, type Binding } from './binding';
import { isAtRest, ownTicket, readAgain, ticketsWithKey, type LocatedTicket } from './source';
import type { Config } from './config';
import { revisionOf } from './snapshot';
import type { Dispatcher } from './tick-context';

export interface Assignment extends LocatedTicket {
  binding: Binding;
  config: Config;
}

export async function findBinding(
  dispatcher: Dispatcher,
  dispatchId: string,
): Promise<Pick<Assignment, 'binding' | 'config'>> {
  const binding = (await dispatcher.ledger.bindings()).find((candidate) => candidate.dispatchId === dispatchId);
  const config = binding && (await dispatcher.configs.get(binding.checkout));
  if (!binding || !config) throw new InputError(`The ledger has no dispatch ${dispatchId}.`);
  return { binding, config };
}

/** A worker's ticket, in the canonical map. It takes no lock, since the tick that starts the worker still holds it. */
export async function findAssignment(dispatcher: Dispatcher, dispatchId: string): Promise<Assignment> {
  const { binding, config } = await findBinding(dispatcher, dispatchId);
  const source = await dispatcher.sourceFor(config);
  try {
    await source.check();
  } catch (error) {
    throw new Blocked(messageOf(error));
  }
  const { maps, unread } = await source.read([{ ...binding, phase: 'active' }]);
  const fault = unread.find(({ map }) => map === binding.map)?.message;
  if (fault !== undefined) throw new Blocked(`The map cannot be read now: ${fault}`);
  const located = ownTicket(binding, ticketsWithKey(maps, binding));
  if (!located) throw new Blocked(`“${binding.title}” is no longer in the map that is being dispatched.`);
  return { ...located, tracker: trackerThatNotesClosing(dispatcher, located), binding, config };
}

/** Records in the ledger when a change closes the ticket. Dispatch may be off, so a tick may never see it. */
function trackerThatNotesClosing(dispatcher: Dispatcher, assigned: LocatedTicket): Tracker {
  const { tracker, key } = assigned;
  const { location, mapHandle, roots, login } = tracker;
  const noteIfClosed = async () => {
    const located = await readAgain(assigned);
    if (located && isAtRest(located)) await noteClosing(dispatcher, key);
  };
  return {
    ...{ location, mapHandle, roots, login },
    read: () => tracker.read(),
    async change(work) {
      const result = await tracker.change(work);
      // The result is safe in the tracker, so the worker must not hear of a failure.
      await noteIfClosed().catch(() => undefined);
      return result;
    },
  };
}

export function revisionsTold({ revision, pendingRevision }: Binding): string[] {
  return [revision, pendingRevision].filter((one) => one !== null);
}

/** Who the worker is, for the closing gate. One that has not been told of a change to its ticket can only propose. */
export function workerRequest(assignment: Assignment, told = revisionsTold(assignment.binding)): Standing {
  const { binding, config, rules, ticket } = assignment;
  const isRepeat = binding.revision === CLOSING && isAtRest(assignment);
  const [revision = null, pendingRevision = null] = told;
  const isUpToDate =
    isRepeat || told.includes(revisionOf(assignment, { ...binding, revision, pendingRevision }).revision);
  return {
    ticket: ticket.handle,
    actor: {
      kind: 'worker',
      name: `the worker on ${binding.branch}`,
      closesOwnResearch: config.researchClosesItself && isUpToDate,
    },
    by:
      rules.claimsBy === 'assignee'
        ? { assignee: binding.owner, dispatchId: binding.dispatchId }
        : { token: binding.dispatchId },
    worktree: binding.directory ?? undefined,
    onlyProposes: !isUpToDate,
  };
}
