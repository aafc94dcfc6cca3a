import type { Agent, Context, Preset } from './agent';
import { inToml } from './mcp-config';

const SANDBOXES = { read: 'read-only', edit: 'workspace-write', agent: undefined };

/** TOML's literal strings have no double quotes, which npm's `.cmd` shims do not pass on. */
function toToml(value: string | string[]): string {
  if (Array.isArray(value)) return `[${value.map(toToml).join(',')}]`;
  if (/'''|\p{Cc}/u.test(value)) return JSON.stringify(value);
  return value.includes("'") ? `'''${value}'''` : `'${value}'`;
}

function codexFlags({ permissions, model, server }: Context): string[] {
  const sandbox = SANDBOXES[permissions];
  const settings = {
    'mcp_servers.wayfinder.command': server.command,
    'mcp_servers.wayfinder.args': server.args,
    'mcp_servers.wayfinder.default_tools_approval_mode': 'approve',
    // An automatic reviewer, which the user may have configured, could approve what the sandbox forbids.
    ...(sandbox && { sandbox_mode: sandbox, approvals_reviewer: 'user', web_search: 'live' }),
    ...(model !== undefined && { model }),
  };
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${toToml(value)}`]);
}

export const codex: Agent & Preset = {
  name: 'codex',
  title: 'Codex',
  home: { variable: 'CODEX_HOME', replaces: ['.codex/'] },
  skills: { project: ['.agents/skills', '.codex/skills'], user: ['.agents/skills', '.codex/skills'] },
  mcpFile: '.codex/config.toml',
  addServer: inToml,
  resumesElsewhere: true,
  headless: (turn) => ({ args: ['app-server', ...codexFlags(turn)] }),
  async drive(link, turn) {
    const sandbox = SANDBOXES[turn.permissions];
    const limits = sandbox ? { sandbox, approvalPolicy: 'on-request', approvalsReviewer: 'user' } : {};
    await (await import('./drivers/codex-server')).driveCodex(link, turn, limits);
  },
  resume: (id, context) => ({ args: ['resume', id, ...codexFlags(context)] }),
  interactive: (prompt, context) => ({ args: [...codexFlags(context), prompt] }),
  limit: /"(?:usage|rate|\w+Spend)LimitExceeded"|Quota exceeded\. Check your plan|last status: 429|out of credits/,
};
