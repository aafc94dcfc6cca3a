import type { Binding } from '../../dispatch/binding';
import { ticketsWithKey } from '../../dispatch/source';
import type { Config } from '../../dispatch/config';
import type { Dispatcher } from '../../dispatch/tick-context';
import { messageOf } from '../../model/errors';
import { isFinished } from '../../model/ticket';
import { citationsOf } from './citations';
import { StoredSession } from './session-store';
import { Worktrees } from './worktrees';

export interface CleanUp {
  removed: Binding[];
  kept: { binding: Binding; reason: string }[];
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
      const located = binding && ticketsWithKey(maps, binding)[0];
      if (!binding || !(located ? isFinished(located.ticket) : binding.phase === 'closed')) continue;
      try {
        const session = binding.agentId ? new StoredSession(stateFolder, binding.agentId) : undefined;
        const remove = async () => worktrees.remove(workspace, await citationsOf(workspace, located, maps));
        if (session?.exists) {
          await session.whileAtRest(async () => {
            await session.write({ ...session.read(), branch: workspace.branch });
            await remove();
          });
        } else await remove();
        result.removed.push(binding);
      } catch (error) {
        result.kept.push({ binding, reason: messageOf(error) });
      }
    }
    return result;
  });
}
