import { InputError, Blocked } from '../model/errors';
import type { Conclusion } from '../workflow/advance';
import { keyText, type Binding } from './binding';
import { placeTickets, type Placed } from './board';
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
    throw new Blocked(`${(error as Error).message} Keep your result, and report it again later.`);
  }
  const { boards, unread } = await source.read([{ ...binding, phase: 'active' }]);
  const fault = unread.find(({ map }) => map === binding.map)?.message;
  if (fault !== undefined)
    throw new Blocked(`The map cannot be read now: ${fault} Keep your result, and report it again later.`);
  const candidates = placeTickets(boards).get(keyText(binding)) ?? [];
  const placed = candidates.find(({ ticket }) => ticket.issue ?? ticket.handle === binding.handle);
  if (!placed)
    throw new Blocked(
      `“${binding.title}” is no longer in the map that is being dispatched. Keep your result, and tell the user.`,
    );
  return { ...placed, binding, config };
}

/** How a worker stands before the gate. One that has not yet heard of a change to its ticket can only propose. */
export function workerRequest(assignment: Assignment): Conclusion {
  const { binding, config, ticket } = assignment;
  const isUpToDate = [binding.revision, binding.pendingRevision].includes(revisionOf(assignment, binding).revision);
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
