import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Tracker } from '../../app/tracker';
import { Blocked } from '../../model/errors';
import { isInside } from '../../system/paths';
import { spellingOf } from '../../system/same-path';
import type { Services } from './command';

/** Opens a map to claim or conclude a ticket in. A dispatched worker's copy is refused, since nobody reads it. */
export async function openRealMap(location: string, services: Services): Promise<Tracker> {
  const tracker = await services.openMap(location);
  const checkout = tracker.roots.at(-1) ?? '';
  // In a linked worktree .git is a file. Elsewhere the ledger need not be loaded.
  const isLinked = statSync(join(checkout, '.git'), { throwIfNoEntry: false })?.isFile();
  if (!isLinked || !statSync(tracker.location, { throwIfNoEntry: false })) return tracker;
  // A ledger that cannot be read must not stop people who work in worktrees of their own.
  const bindings = await (await services.dispatcher()).ledger.bindings().catch(() => []);
  const own = bindings.find(
    ({ directory }) => directory !== null && isInside(spellingOf(directory), spellingOf(tracker.location)),
  );
  if (!own) return tracker;
  throw new Blocked(
    `This map is only a copy, in the worktree of the worker on “${own.title}”, so nothing was written. The real one is ${own.map}. That worker needs no claim, and hands in its result with the resolve tool, or with wayfinder resolve --dispatch ${own.dispatchId} as its prompt gives it.`,
  );
}
