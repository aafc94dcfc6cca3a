/** What the fake daemon holds, and what people, providers and crashes do to it. */
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { addWorktree, removeWorktree } from './worktrees';

export const MODELS = {
  mock: [
    { id: 'echo', label: 'Echo', isDefault: true },
    { id: 'ten-second-stream', label: 'Ten second stream', isDefault: false, aliases: ['slow'] },
  ],
  claude: [{ id: 'sonnet', label: 'Sonnet', isDefault: true }],
};
export const UNAVAILABLE_PROVIDER = 'ghost';

const now = () => new Date().toISOString();

export function createWorld(home) {
  /** Archived ones included, oldest first. Each keeps its `prompts`, and counts its `interruptions`. */
  const agents = [];
  /** `{ id, slug, branch, directory, checkout, title, archivedAt }`, archived ones included. */
  const workspaces = [];

  const find = (records, target) => {
    const found = records.find((record) => record === target || record.id === target);
    if (!found) throw new Error(`The fake daemon has no ${JSON.stringify(target)}.`);
    return found;
  };
  const change = (target, fields) => Object.assign(find(agents, target), fields, { updatedAt: now() });
  const endTurn = (target, fields) => change(target, { activeTurn: null, pendingPermissions: [], ...fields });

  // An agent or a workspace is named by its record or its id.
  const controls = {
    addWorkspace(source, { id = `wks_${randomBytes(8).toString('hex')}`, title = null } = {}) {
      const hash = createHash('sha256').update(source.cwd).digest('hex');
      const workspace = {
        id,
        title,
        checkout: source.cwd,
        projectId: `prj_${hash.slice(0, 16)}`,
        createdAt: now(),
        archivedAt: null,
        ...addWorktree(join(home, 'worktrees', hash.slice(0, 8)), source),
      };
      workspaces.push(workspace);
      return workspace;
    },
    /** By default a stranger's agent, in the middle of a turn. */
    addAgent(fields = {}) {
      const status = fields.status ?? 'running';
      const agent = {
        id: randomUUID(),
        provider: 'mock',
        model: 'echo',
        title: 'Someone else’s work',
        labels: {},
        workspaceId: 'wks_0000000000000000',
        cwd: workspaces.find(({ id }) => id === fields.workspaceId)?.directory ?? home,
        status,
        activeTurn: status === 'running' ? { turnId: randomUUID(), startedAt: now() } : null,
        pendingPermissions: [],
        attentionReason: null,
        archivedAt: null,
        createdAt: now(),
        updatedAt: now(),
        prompts: [],
        interruptions: 0,
        ...fields,
      };
      agents.push(agent);
      return agent;
    },
    /** Whatever state the agent is in: it interrupts a busy one, and brings back an archived one. */
    startTurn(target, text) {
      const agent = find(agents, target);
      if (agent.activeTurn) agent.interruptions++;
      agent.prompts.push(text);
      const activeTurn = { turnId: randomUUID(), startedAt: now() };
      return change(agent, { status: 'running', archivedAt: null, pendingPermissions: [], activeTurn });
    },
    finishTurn: (target) => endTurn(target, { status: 'idle', attentionReason: 'finished', lastError: undefined }),
    failTurn: (target, lastError = 'Requested mock provider failure') =>
      endTurn(target, { status: 'error', attentionReason: 'error', lastError }),
    askPermission: (target, title = 'Plan') =>
      change(target, {
        status: 'running',
        activeTurn: find(agents, target).activeTurn ?? { turnId: randomUUID(), startedAt: now() },
        pendingPermissions: [{ id: randomUUID(), provider: 'mock', name: 'MockPlanApproval', kind: 'plan', title }],
      }),
    answerPermission: (target) => change(target, { pendingPermissions: [] }),
    archive: (target) => endTurn(target, { status: 'closed', archivedAt: now() }),
    archiveWorkspace(target) {
      const workspace = find(workspaces, target);
      removeWorktree(workspace);
      workspace.archivedAt = now();
      for (const agent of agents) if (agent.workspaceId === workspace.id) controls.archive(agent);
    },
  };

  return {
    agents,
    workspaces,
    controls,
    shutDown: () => agents.forEach((agent) => endTurn(agent, { status: 'closed' })),
    /** Nothing is written on the way down, so a status stays as it was. */
    die: () => agents.forEach((agent) => endTurn(agent, {})),
  };
}
