/** Moves worktrees out of the state folder, where version 0.1 made them. Uninstalling the extension deletes it. */
import { existsSync, lstatSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Workspace } from '../../dispatch/runner';
import { Blocked, messageOf } from '../../model/errors';
import { presetOf } from './agent-process';
import type { StoredSession } from './session-store';
import { agentSessionIdOf } from './supervisor';
import type { Worktrees } from './worktrees';

/** Tickets and conversations name files by their full path, so a link stays at the former place. */
async function finishMove(worktrees: Worktrees, { slug, directory }: Workspace, sessions: readonly StoredSession[]) {
  const former = join(worktrees.formerHome, slug);
  if (!lstatSync(former, { throwIfNoEntry: false })) await symlink(directory, former, 'junction');
  for (const session of sessions) await session.write({ ...session.read(), directory });
}

function requireResumable(session: StoredSession): void {
  const record = session.read();
  const { title, resumesElsewhere } = presetOf(record.settings);
  if (!resumesElsewhere && agentSessionIdOf(session, record) !== undefined)
    throw new Blocked(`Its conversation with ${title} might not resume in another folder.`);
}

function whileAllAtRest([first, ...rest]: readonly StoredSession[], work: () => Promise<void>): Promise<void> {
  return first ? first.whileAtRest(() => whileAllAtRest(rest, work)) : work();
}

/** Each step can be told from what is on disk, so the next call finishes a move that a crash cut short. */
export async function moveWorktrees(worktrees: Worktrees, sessions: readonly StoredSession[]): Promise<string[]> {
  if (!existsSync(worktrees.formerHome)) return [];
  await worktrees.repair();
  const notes: string[] = [];
  for (const workspace of await worktrees.list()) {
    const isFormer = worktrees.isFormer(workspace.directory);
    const behind = sessions.filter((session) => {
      const { workspaceId, directory } = session.read();
      return workspaceId === workspace.id && worktrees.isFormer(directory);
    });
    if (!isFormer && behind.length === 0) continue;
    try {
      if (isFormer) behind.forEach(requireResumable);
      await whileAllAtRest(behind, async () => {
        if (isFormer) behind.forEach(requireResumable);
        await finishMove(worktrees, isFormer ? await worktrees.move(workspace) : workspace, behind);
      });
    } catch (error) {
      notes.push(
        `The worktree ${workspace.slug} could not be moved out of the state folder. ${messageOf(error)} ` +
          `Before you uninstall the extension, which deletes that folder, commit the work in ${workspace.directory}.`,
      );
    }
  }
  return notes;
}
