/** A binding is only worked under the daemon, checkout and map that it was made under. */
import { Blocked } from '../model/errors';
import { spellingOf } from '../system/same-path';
import { keyText, type Binding } from './binding';
import type { DispatchedMap, LocatedTicket } from './source';
import type { TickContext } from './tick-context';

/** Bindings were made under another daemon, checkout or map, and the user must adopt or forget them first. */
export class SetupChanged extends Blocked {
  constructor(readonly bindings: Binding[]) {
    const titles = bindings
      .slice(0, 3)
      .map(({ title }) => `“${title}”`)
      .join(', ');
    super(
      `The daemon, checkout or map has changed since ${titles} began. Change it back, or adopt or forget those bindings.`,
    );
  }
}

function wasMadeUnder(binding: Binding, { config, source, runner }: TickContext): boolean {
  return (
    binding.checkout === config.checkout && binding.scope === source.scopeName && binding.runner === runner.identity
  );
}

/**
 * For each binding's repository id that belongs to one of these maps, its spelling now. The id of a map with no
 * permanent key is its path, which can be spelt in several ways. Other repositories may have their own dispatch.
 */
function presentIdsOf(bindings: readonly Binding[], maps: readonly DispatchedMap[]): Map<string, string> {
  const present = maps.map(({ route, tracker }) => route.effort.permanentKey?.repositoryId ?? tracker.location);
  const bySpelling = new Map(present.map((id) => [spellingOf(id), id]));
  const presentIds = new Map<string, string>();
  for (const id of new Set(bindings.map(({ repositoryId }) => repositoryId))) {
    const presentId = bySpelling.get(spellingOf(id));
    if (presentId !== undefined) presentIds.set(id, presentId);
  }
  return presentIds;
}

/** The bindings of this configuration. Throws if an unfinished ticket was bound under another one. */
export function ownBindings(
  tick: TickContext,
  maps: readonly DispatchedMap[],
  tickets: Map<string, LocatedTicket[]>,
): Binding[] {
  const { ledger, config } = tick;
  const presentIds = presentIdsOf(ledger.all, maps);
  const related = ledger.all.filter(
    (binding) => binding.checkout === config.checkout || presentIds.has(binding.repositoryId),
  );
  const presentIdOf = ({ repositoryId }: Binding) => presentIds.get(repositoryId) ?? repositoryId;
  const isOurs = (binding: Binding) => wasMadeUnder(binding, tick) && presentIdOf(binding) === binding.repositoryId;
  const isOver = (binding: Binding) =>
    binding.phase === 'closed' &&
    (tickets.get(keyText({ ...binding, repositoryId: presentIdOf(binding) })) ?? []).every(
      ({ ticket }) => ticket.status !== 'OPEN' && ticket.status !== 'CLAIMED',
    );
  const stranded = related.filter((binding) => !isOurs(binding) && !isOver(binding));
  if (stranded.length > 0) throw new SetupChanged(stranded);
  return related.filter(isOurs);
}
