/** The requests that create a workspace or an agent, or start a turn. */
import { existsSync } from 'node:fs';
import { lookUp } from './reads';
import { agentRecord, projectRecord, workspaceRecord } from './records';
import { MODELS, UNAVAILABLE_PROVIDER } from './world';

export function writeHandlers(world, settings) {
  const { agents, workspaces, controls } = world;
  const receipts = new Map();

  /** Newer daemons do a keyed write once, and give a repeat the first one's result, even a failure. */
  function once(kind, key, request, write) {
    const attempt = () => {
      try {
        return { error: null, ...write() };
      } catch (error) {
        return { error: error.message, errorCode: error.code };
      }
    };
    if (!settings.creationLifecycle) return attempt();
    const [name, content] = [`${kind} ${key ?? request.requestId}`, JSON.stringify({ ...request, requestId: '' })];
    if (!receipts.has(name)) receipts.set(name, { content, result: attempt() });
    const receipt = receipts.get(name);
    return receipt.content === content ? receipt.result : { error: `${kind}_request_key_conflict` };
  }

  function makeWorkspace({ source, title, workspaceId }, { push }) {
    const cwd = source.cwd ?? workspaces.find(({ projectId }) => projectId === source.projectId)?.checkout;
    if (!cwd && source.projectId) throw new Error(`Project not found: ${source.projectId}`);
    if (!cwd) {
      const error = new Error('cwd or projectId is required for a worktree-backed workspace');
      throw Object.assign(error, { code: 'source_required' });
    }
    const id = settings.creationLifecycle ? workspaceId : undefined;
    if (workspaces.some((workspace) => workspace.id === id)) throw new Error('workspace_id_conflict');
    const made = controls.addWorkspace({ ...source, cwd }, { id, title });
    const workspace = workspaceRecord(made);
    push('project.update', { kind: 'upsert', project: projectRecord(made) });
    setImmediate(() => {
      push('workspace_update', { kind: 'upsert', workspace });
      push('workspace_setup_progress', { workspaceId: made.id, status: 'completed', error: null });
      push('checkout_status_update', { cwd: made.directory, requestId: `subscription:${made.directory}` });
    });
    return { workspace };
  }

  /** The model's name is not checked. */
  function makeAgent({ config, workspaceId, labels = {}, initialPrompt, agentId, autoArchive }, { push }) {
    const { provider, model = null, cwd, title = null } = config;
    if (provider === UNAVAILABLE_PROVIDER) throw new Error(`Provider '${provider}' is not available`);
    if (!MODELS[provider]) throw new Error(`Provider ${provider} is not configured`);
    if (!workspaces.some(({ id, archivedAt }) => id === workspaceId && !archivedAt))
      throw new Error(`Workspace ${workspaceId} not found`);
    if (agents.some(({ id }) => id === agentId)) throw new Error('agent_id_conflict');
    const fields = { provider, model, cwd, title, workspaceId, labels, autoArchive, status: 'idle' };
    const agent = controls.addAgent({ ...fields, ...(agentId && { id: agentId }) });
    push('agent_stream', { agentId: agent.id, event: { type: 'thread_started', provider } });
    if (initialPrompt) controls.startTurn(agent, initialPrompt);
    return { agent: agentRecord(agent) };
  }

  return {
    'workspace.create.request'(request, client) {
      const result = once('workspace', request.idempotencyKey, request, () => makeWorkspace(request, client));
      return ['workspace.create.response', { workspace: null, setupTerminalId: null, ...result }];
    },
    create_agent_request(request, client) {
      const { agent, error } = once('agent', request.idempotencyKey, request, () => {
        if (settings.creationLifecycle && request.idempotencyKey && request.initialPrompt)
          throw new Error('Idempotent creation requires sending the initial prompt separately');
        return makeAgent({ ...request, agentId: undefined }, client);
      });
      if (agent) return ['status', { status: 'agent_created', agentId: agent.id, agent }];
      client.push('activity_log', { type: 'error', content: `Failed to create agent: ${error}` });
      return ['status', { status: 'agent_create_failed', error, errorCode: 'unknown' }];
    },
    ...(settings.creationLifecycle && {
      'agent.create.request'(request, client) {
        const result = once('agent', request.idempotencyKey, request, () => makeAgent(request, client));
        return ['agent.create.response', { agent: null, ...result }];
      },
    }),
    send_agent_message_request(request, { hello, push }) {
      const { agentId, text, messageId } = request;
      const { error } = once('agent', messageId && `message ${agentId} ${messageId}`, request, () => {
        const { agent, error } = lookUp(world, hello, agentId);
        if (!agent) throw new Error(error);
        if (!existsSync(agent.cwd)) throw new Error(`Working directory does not exist: ${agent.cwd}`);
        const resolution = { behavior: 'deny', message: 'Interrupted' };
        for (const { id } of agent.pendingPermissions)
          push('agent_permission_resolved', { agentId, requestId: id, resolution });
        controls.startTurn(agent, text);
      });
      return ['send_agent_message_response', { agentId, accepted: error === null, error }];
    },
  };
}
