import type { Binding } from '../../dispatch/binding';
import { ticketsWithKey } from '../../dispatch/source';
import type { Config } from '../../dispatch/config';
import { holdsSlot } from '../../dispatch/runner';
import type { Dispatcher } from '../../dispatch/tick-context';
import { Blocked, messageOf } from '../../model/errors';
import { isFinished } from '../../model/ticket';
import { StoredSession } from './session-store';
import { Worktrees } from './worktrees';

export interface CleanUp {
  removed: Binding[];
  kept: { binding: Binding; reason: string }[];
}

/** Open Session and Retry Turn take only the session's lock. */
async function whileAtRest(session: StoredSession, work: () => Promise<void>): Promise<void> {
  const busy = new Blocked('Its session is still running.');
  if (holdsSlot(await session.observe())) throw busy;
  await session.betweenTurns(busy, work);
}

/** Removes the worktrees of finished tickets. It holds the ledger's lock, so that no tick starts a turn meanwhile. */
export function cleanUpWorktrees(dispatcher: Dispatcher, config: Config, stateFolder: string): Promise<CleanUp> {
  return dispatcher.ledger.open(async (locked) => {
    const worktrees = new Worktrees(stateFolder, config.checkout);
    const source = await dispatcher.sourceFor(config);
    await source.check();
    const bindings = locked.all.filter(({ checkout }) => checkout === config.checkout);
    const { maps } = await source.read(bindings);
    const result: CleanUp = { removed: [], kept: [] };
    for (const workspace of await worktrees.list()) {
      const binding = bindings.find(({ workspaceId }) => workspaceId === workspace.id);
      const ticket = binding && ticketsWithKey(maps, binding)[0]?.ticket;
      if (!binding || !(ticket ? isFinished(ticket) : binding.phase === 'closed')) continue;
      try {
        const session = binding.agentId ? new StoredSession(stateFolder, binding.agentId) : undefined;
        const remove = () => worktrees.remove(workspace);
        await (session?.exists ? whileAtRest(session, remove) : remove());
        result.removed.push(binding);
      } catch (error) {
        result.kept.push({ binding, reason: messageOf(error) });
      }
    }
    return result;
  });
}
