/** The daemon's records as they go over the wire. */
import { basename } from 'node:path';

export function projectRecord({ projectId, checkout }) {
  return {
    projectId,
    projectKey: `host:${checkout}`,
    projectDisplayName: basename(checkout),
    projectCustomName: null,
    projectRootPath: checkout,
    projectKind: 'git',
  };
}

export function workspaceRecord(workspace) {
  const { id, projectId, checkout, directory, slug, branch, title, createdAt } = workspace;
  return {
    id,
    projectId,
    projectDisplayName: basename(checkout),
    projectCustomName: null,
    projectRootPath: checkout,
    workspaceDirectory: directory,
    worktreeSlug: slug,
    projectKind: 'git',
    workspaceKind: 'worktree',
    name: title ?? branch,
    title,
    archivingAt: workspace.archivingAt ?? null,
    status: 'done',
    statusEnteredAt: createdAt,
    activityAt: null,
    // A test sets `isUnscanned` for a daemon that has not asked git yet.
    gitRuntime: workspace.isUnscanned
      ? null
      : { currentBranch: branch, remoteUrl: null, isPaseoOwnedWorktree: true, isDirty: false },
  };
}

export function agentRecord(agent) {
  const { id, provider, model, cwd, workspaceId, title, labels, status, activeTurn, attentionReason } = agent;
  return {
    id,
    provider,
    cwd,
    workspaceId,
    model,
    createdAt: agent.createdAt,
    updatedAt: agent.updatedAt,
    lastUserMessageAt: agent.prompts.length > 0 ? agent.updatedAt : null,
    status,
    // An agent that is not loaded has no such field at all.
    ...(status === 'closed' || (status === 'running' && !activeTurn) ? {} : { activeTurn }),
    pendingPermissions: agent.pendingPermissions,
    title,
    labels,
    lastError: agent.lastError,
    requiresAttention: attentionReason !== null,
    attentionReason,
    attentionTimestamp: attentionReason && agent.updatedAt,
    archivedAt: agent.archivedAt,
  };
}

/** Its `projectKey` is the project's id, not the key that the list of projects gives. */
export function placementRecord(workspace) {
  if (!workspace) return null;
  const { projectId, checkout, directory, branch, title } = workspace;
  return {
    projectKey: projectId,
    projectName: basename(checkout),
    workspaceName: title ?? branch,
    checkout: { cwd: directory, currentBranch: branch, worktreeRoot: directory, isGit: true, mainRepoRoot: checkout },
  };
}
