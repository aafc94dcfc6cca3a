/** A binding is only worked under the daemon, checkout and map that it was made under. */
import { Blocked } from '../model/errors';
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

export function wasMadeUnder(binding: Binding, config: Config, runnerIdentity: string): boolean {
  return (
    binding.checkout === config.checkout &&
    binding.scope === describeScope(config.scope) &&
    binding.runner === runnerIdentity
  );
}

/** The bindings of this configuration. Those of finished tickets do not stand in the way of a change. */
export function validate(
  { book, config, runner }: TickContext,
  boards: readonly Board[],
  tickets: Map<string, Placed[]>,
): Binding[] {
  // Only the maps' own: a child in another repository may well be dispatched from that one's checkout.
  const repositories = new Set(
    boards.map(({ route, tracker }) => route.effort.issue?.repositoryId ?? tracker.location),
  );
  const related = book.all.filter(
    (binding) => binding.checkout === config.checkout || repositories.has(binding.repositoryId),
  );
  const isOver = (binding: Binding) =>
    binding.phase === 'closed' &&
    (tickets.get(keyText(binding)) ?? []).every(
      ({ ticket }) => ticket.status !== 'OPEN' && ticket.status !== 'CLAIMED',
    );
  const moved = related.filter((binding) => !wasMadeUnder(binding, config, runner.identity) && !isOver(binding));
  if (moved.length > 0) throw new Moved(moved);
  return related.filter((binding) => wasMadeUnder(binding, config, runner.identity));
}
