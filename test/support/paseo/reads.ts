/** The requests that change nothing. Each returns its reply's type and payload. */
import { agentRecord, placementRecord, projectRecord, workspaceRecord } from './records';
import { MODELS, UNAVAILABLE_PROVIDER } from './world';

export const rpcError = (error, code) => Object.assign(new Error(error), { code });

function paged(name, entries, page, largestPage) {
  const { limit, cursor } = page ?? { limit: 200 };
  if (!(limit >= 1 && limit <= 200) || cursor === null || cursor === '')
    throw rpcError('Unknown request, try upgrading the daemon', 'unknown_schema');
  const start = cursor === undefined ? 0 : entries.findIndex(({ id }) => `after:${id}` === cursor) + 1;
  if (cursor !== undefined && start === 0) throw rpcError(`Invalid ${name} cursor`, 'invalid_cursor');
  const shown = entries.slice(start, start + Math.min(limit, largestPage));
  const hasMore = start + shown.length < entries.length;
  const nextCursor = hasMore ? `after:${shown.at(-1).id}` : null;
  return { shown, pageInfo: { nextCursor, prevCursor: cursor ?? null, hasMore } };
}

/** A client that seems old is shown only the providers that it would know. */
function visibleAgents({ agents }, { appVersion }) {
  const [major, minor, patch] = String(appVersion).split('.').map(Number.parseFloat);
  const seesAll = major > 0 || minor > 1 || (minor === 1 && patch >= 45);
  return agents.filter(({ provider }) => seesAll || ['claude', 'codex', 'opencode'].includes(provider));
}

/** An id, the start of one, or a title. */
export function lookUp(world, hello, name) {
  const agents = visibleAgents(world, hello);
  const found = agents.filter(({ id, title }) => id.startsWith(name) || title === name);
  if (found.length === 1) return { agent: found[0] };
  const ids = found.map(({ id }) => id.slice(0, 8)).join(', ');
  return { error: found.length === 0 ? `Agent not found: ${name}` : `Agent title "${name}" is ambiguous (${ids})` };
}

export function readHandlers(world, settings) {
  const fetchedAt = () => new Date().toISOString();
  const entryFor = (agent) => ({
    agent: agentRecord(agent),
    project: placementRecord(world.workspaces.find(({ id }) => id === agent.workspaceId)),
  });
  return {
    list_available_providers_request() {
      const providers = [...Object.keys(MODELS), UNAVAILABLE_PROVIDER].map((provider) => ({
        provider,
        available: provider in MODELS,
        error: null,
      }));
      return ['list_available_providers_response', { providers, error: null, fetchedAt: fetchedAt() }];
    },
    list_provider_models_request({ provider }) {
      const models = MODELS[provider]?.map((model) => ({ provider, ...model }));
      const fault =
        provider === UNAVAILABLE_PROVIDER ? `Provider ${provider} is not available` : `Unknown provider: ${provider}`;
      const error = models ? null : fault;
      return ['list_provider_models_response', { provider, models, error, fetchedAt: fetchedAt() }];
    },
    'project.list.request'() {
      const checkouts = new Map(world.workspaces.map((workspace) => [workspace.checkout, workspace]));
      return ['project.list.response', { projects: [...checkouts.values()].map(projectRecord) }];
    },
    fetch_workspaces_request({ filter, page }) {
      const live = world.workspaces.filter(
        ({ archivedAt, projectId }) => !archivedAt && (filter?.projectId ?? projectId) === projectId,
      );
      const { shown, pageInfo } = paged('fetch_workspaces', live, page, settings.pageSize);
      return ['fetch_workspaces_response', { entries: shown.map(workspaceRecord), emptyProjects: [], pageInfo }];
    },
    fetch_agents_request({ filter = {}, page, scope }, { hello }) {
      const matching = visibleAgents(world, hello).filter(
        ({ archivedAt, labels, status }) =>
          (!archivedAt || (filter.includeArchived && scope !== 'active')) &&
          (filter.statuses?.includes(status) ?? true) &&
          Object.entries(filter.labels ?? {}).every(([key, value]) => labels[key] === value),
      );
      const { shown, pageInfo } = paged('fetch_agents', matching, page, settings.pageSize);
      return ['fetch_agents_response', { entries: shown.map(entryFor), pageInfo }];
    },
    fetch_agent_request({ agentId }, { hello }) {
      const { agent, error = null } = lookUp(world, hello, agentId);
      return ['fetch_agent_response', { ...(agent ? entryFor(agent) : { agent: null, project: null }), error }];
    },
  };
}
