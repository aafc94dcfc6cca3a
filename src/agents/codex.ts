import { flag, type Agent, type Context, type Preset } from './agent';
import { inToml } from './mcp-config';

function codexFlags({ permissions, model, server }: Context): string[] {
  const sandbox = { read: 'read-only', edit: 'workspace-write', agent: undefined }[permissions];
  const settings = {
    'mcp_servers.wayfinder.command': server.command,
    'mcp_servers.wayfinder.args': server.args,
    'mcp_servers.wayfinder.default_tools_approval_mode': 'approve',
    // An automatic reviewer, which the user may have configured, could approve what the sandbox forbids.
    ...(sandbox && { sandbox_mode: sandbox, approvals_reviewer: 'user', web_search: 'live' }),
  };
  return [
    ...Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]),
    ...flag('--model', model),
  ];
}

export const codex: Agent & Preset = {
  name: 'codex',
  title: 'Codex',
  home: { variable: 'CODEX_HOME', replaces: ['.codex/'] },
  skills: { project: ['.agents/skills', '.codex/skills'], user: ['.agents/skills', '.codex/skills'] },
  mcpFile: '.codex/config.toml',
  addServer: inToml,
  choosesOwnId: true,
  headless: (turn) => ({
    args: ['exec', ...(turn.resumes ? ['resume', turn.resumes] : []), '--json', ...codexFlags(turn), '-'],
    input: turn.prompt,
  }),
  resume: (id, context) => ({ args: ['resume', id, ...codexFlags(context)] }),
  interactive: (prompt, context) => ({ args: [...codexFlags(context), prompt] }),
  sessionId: /"thread_id":"([\w-]+)"/,
  // It exits 0 all the same. A command that fails at once inside the sandbox may leave nothing in the output.
  refusal: /approval request failed|"status":"declined"|rejected by user approval settings|Read-only file system/,
};
