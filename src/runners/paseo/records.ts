/** The fields that we read of the daemon's records, and what they mean to the dispatcher. */
import { z } from 'zod';
import type { Session, Workspace } from '../../dispatch/runner';

export const failure = { error: z.string().nullish(), errorCode: z.string().nullish() };

export const agentSchema = z.object({
  id: z.string(),
  workspaceId: z.string().nullish(),
  labels: z.record(z.string(), z.string()).default({}),
  status: z.string(),
  archivedAt: z.string().nullish(),
  activeTurn: z.unknown().optional(),
  pendingPermissions: z.array(z.object({ name: z.string().nullish(), title: z.string().nullish() })).default([]),
  lastError: z.string().nullish(),
  lastUserMessageAt: z.string().nullish(),
  updatedAt: z.string().nullish(),
});

export const workspaceSchema = z.object({
  id: z.string(),
  projectRootPath: z.string(),
  workspaceDirectory: z.string().nullish(),
  workspaceKind: z.string().nullish(),
  worktreeSlug: z.string().nullish(),
  archivingAt: z.string().nullish(),
  gitRuntime: z.object({ currentBranch: z.string().nullish() }).nullish(),
});

export const pageInfoSchema = z.object({ nextCursor: z.string().nullish(), hasMore: z.boolean() });

/** A turn begins with a message, and the daemon updates the record with each event of the agent's. */
function turnOf({ activeTurn, lastUserMessageAt, updatedAt }: z.infer<typeof agentSchema>): Session['turn'] {
  const began = z.object({ startedAt: z.string() }).safeParse(activeTurn).data?.startedAt ?? lastUserMessageAt;
  const startedAt = Date.parse(began ?? '');
  const lastOutputAt = Math.max(startedAt, Date.parse(updatedAt ?? ''));
  return Number.isNaN(lastOutputAt) ? undefined : { startedAt, lastOutputAt, isAttended: false };
}

export function toSession(agent: z.infer<typeof agentSchema>): Session {
  const { id, labels, status, pendingPermissions } = agent;
  const session = (state: Session['state'], detail?: string): Session => ({
    id,
    labels,
    workspaceId: agent.workspaceId ?? undefined,
    state,
    detail,
    turn: turnOf(agent),
  });
  const [request] = pendingPermissions;
  if (agent.archivedAt) return session('archived');
  if (request)
    return session(
      'waiting',
      `It is waiting for your permission or answer: ${request.title ?? request.name ?? 'see Paseo'}.`,
    );
  // After a clean restart of the daemon every agent reads "closed", and a message wakes it.
  if (status === 'idle' || status === 'closed') return session('idle');
  if (status === 'error') return session('failed', `Its last turn failed: ${agent.lastError ?? 'no reason was given'}`);
  if (status !== 'running' || agent.activeTurn) return session('running');
  return session(
    'stalled',
    'Paseo says that it is running, but shows no turn. If the daemon crashed, stop or message it there to free its slot.',
  );
}

/** `branch` is what git says, for a daemon that has not looked yet. */
export function toWorkspace(workspace: z.infer<typeof workspaceSchema>, branch?: string): Workspace {
  const directory = workspace.workspaceDirectory ?? '';
  const slug = workspace.worktreeSlug ?? directory.split(/[/\\]/).at(-1) ?? '';
  return { id: workspace.id, slug, branch: workspace.gitRuntime?.currentBranch ?? branch ?? slug, directory };
}
