/** A binding is only worked under the daemon, checkout and map that it was made under. */
import { Blocked } from '../model/errors';
import { spellingOf } from '../system/same-path';
import { keyText, type Binding } from './binding';
import type { Board, Placed } from './board';
import { describeScope, type Config } from './config';
import type { TickContext } from './tick-context';

/** Bindings were made under another daemon, checkout or map, and the user must adopt or forget them first. */
export class Moved extends Blocked {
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

function wasMadeUnder(binding: Binding, config: Config, runnerIdentity: string): boolean {
  return (
    binding.checkout === config.checkout &&
    binding.scope === describeScope(config.scope) &&
    binding.runner === runnerIdentity
  );
}

/**
 * The present id of each bound repository that is one of the maps' own: a child in another may well be dispatched from
 * that one's checkout. A local map's id is its path, which a binding may have under another spelling.
 */
function homesOf(bindings: readonly Binding[], boards: readonly Board[]): Map<string, string> {
  const present = boards.map(({ route, tracker }) => route.effort.issue?.repositoryId ?? tracker.location);
  const bySpelling = new Map(present.map((id) => [spellingOf(id), id]));
  const homes = new Map<string, string>();
  for (const id of new Set(bindings.map(({ repositoryId }) => repositoryId))) {
    const home = bySpelling.get(spellingOf(id));
    if (home !== undefined) homes.set(id, home);
  }
  return homes;
}

/** The bindings of this configuration. Those of finished tickets do not stand in the way of a change. */
export function validate(
  { book, config, runner }: TickContext,
  boards: readonly Board[],
  tickets: Map<string, Placed[]>,
): Binding[] {
  const homes = homesOf(book.all, boards);
  const related = book.all.filter((binding) => binding.checkout === config.checkout || homes.has(binding.repositoryId));
  const homeOf = ({ repositoryId }: Binding) => homes.get(repositoryId) ?? repositoryId;
  const isOurs = (binding: Binding) =>
    wasMadeUnder(binding, config, runner.identity) && homeOf(binding) === binding.repositoryId;
  const isOver = (binding: Binding) =>
    binding.phase === 'closed' &&
    (tickets.get(keyText({ ...binding, repositoryId: homeOf(binding) })) ?? []).every(
      ({ ticket }) => ticket.status !== 'OPEN' && ticket.status !== 'CLAIMED',
    );
  const moved = related.filter((binding) => !isOurs(binding) && !isOver(binding));
  if (moved.length > 0) throw new Moved(moved);
  return related.filter(isOurs);
}
