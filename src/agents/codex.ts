import { flag, type Agent, type Context, type Preset } from './agent';
import { inToml } from './mcp-config';
import { textAt } from './output';

/** TOML's literal strings have no double quotes, which npm's `.cmd` shims do not pass on. */
function toToml(value: string | string[]): string {
  if (Array.isArray(value)) return `[${value.map(toToml).join(',')}]`;
  if (/'''|\p{Cc}/u.test(value)) return JSON.stringify(value);
  return value.includes("'") ? `'''${value}'''` : `'${value}'`;
}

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
    ...Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${toToml(value)}`]),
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
  resumesElsewhere: true,
  headless: (turn) => ({
    args: ['exec', ...(turn.resumes ? ['resume', turn.resumes] : []), '--json', ...codexFlags(turn), '-'],
    input: turn.prompt,
  }),
  resume: (id, context) => ({ args: ['resume', id, ...codexFlags(context)] }),
  interactive: (prompt, context) => ({ args: [...codexFlags(context), prompt] }),
  sessionId: /"thread_id":"([\w-]+)"/,
  // It exits 0 all the same. A command that fails at once inside the sandbox may leave nothing in the output.
  refusal: /approval request failed|"status":"declined"|rejected by user approval settings|Read-only file system/,
  read: (event) => ({
    words: textAt(event, 'item.text', { 'item.type': 'agent_message' }),
    error: textAt(event, 'error.message', { type: 'turn.failed' }),
  }),
  limit: /Quota exceeded\. Check your plan|last status: 429|out of credits/,
};
