/** How each agent's command line is driven. No preset ever passes a flag that skips every permission. */
import type { AgentName, Permissions } from '../../dispatch/config';

export interface McpServer {
  command: string;
  args: string[];
}

export interface Invocation {
  args: string[];
  env?: Record<string, string>;
  /** Given on standard input, which has no length limit and shows in no process list. */
  input?: string;
  /** Files to write first, by absolute path. */
  files?: Record<string, string>;
}

export interface Context {
  permissions: Permissions;
  model: string | undefined;
  /** Wayfinder's own tools, which are always allowed. */
  server: McpServer;
  /** A folder of ours, for a preset that needs a file. */
  scratch: string;
}

export interface Turn extends Context {
  prompt: string;
  /** The agent's own session id, once it has one. */
  resumes: string | undefined;
  /** The id to ask for, where the agent lets its caller choose. */
  newId: string;
}

export interface Preset {
  title: string;
  choosesOwnId: boolean;
  headless(turn: Turn): Invocation;
  /** Resumes a session in a terminal, and sends nothing. */
  resume(id: string, context: Context): Invocation;
  /** Starts a new session in a terminal. */
  interactive(prompt: string, context: Context): Invocation;
  /** Finds the agent's session id in its output. */
  sessionId: RegExp;
  /** Shows in its output when it was refused a permission. */
  refusal: RegExp;
}

const flag = (name: string, value: string | undefined) => (value === undefined ? [] : [name, value]);

function claudeFlags({ permissions, model, server }: Context): string[] {
  const tools = [
    'mcp__wayfinder',
    ...(permissions === 'agent' ? [] : ['Read', 'Glob', 'Grep', 'WebSearch', 'WebFetch']),
  ];
  const mode = { read: 'default', edit: 'acceptEdits', agent: undefined }[permissions];
  const servers = JSON.stringify({ mcpServers: { wayfinder: server } });
  // These two take any number of values, so with a space they would swallow a prompt.
  return [
    `--mcp-config=${servers}`,
    `--allowedTools=${tools.join(',')}`,
    ...flag('--permission-mode', mode),
    ...flag('--model', model),
  ];
}

function codexFlags({ permissions, model, server }: Context): string[] {
  const sandbox = { read: 'read-only', edit: 'workspace-write', agent: undefined }[permissions];
  const settings = {
    'mcp_servers.wayfinder.command': server.command,
    'mcp_servers.wayfinder.args': server.args,
    'mcp_servers.wayfinder.default_tools_approval_mode': 'approve',
    ...(sandbox && { sandbox_mode: sandbox, web_search: 'live' }),
  };
  return [
    ...Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]),
    ...flag('--model', model),
  ];
}

function gemini(args: string[], { permissions, model, server, scratch }: Context, input?: string): Invocation {
  const path = `${scratch}/gemini-settings.json`;
  const tools = permissions === 'agent' ? {} : { tools: { allowed: ['web_fetch', 'google_web_search'] } };
  const mode = { read: 'default', edit: 'auto_edit', agent: undefined }[permissions];
  return {
    args: [...flag('--approval-mode', mode), ...flag('--model', model), ...args],
    env: { GEMINI_CLI_SYSTEM_DEFAULTS_PATH: path },
    files: { [path]: JSON.stringify({ mcpServers: { wayfinder: { ...server, trust: true } }, ...tools }) },
    input,
  };
}

function copilotFlags({ permissions, model, server }: Context): string[] {
  const servers = JSON.stringify({ mcpServers: { wayfinder: { type: 'local', ...server, tools: ['*'] } } });
  const tools = ['wayfinder', ...{ read: ['url'], edit: ['url', 'write'], agent: [] }[permissions]];
  return [
    `--additional-mcp-config=${servers}`,
    ...tools.map((tool) => `--allow-tool=${tool}`),
    ...flag('--model', model),
  ];
}

function opencode(args: string[], { permissions, model, server }: Context, input?: string): Invocation {
  const edit = permissions === 'edit' ? 'allow' : 'ask';
  const permission =
    permissions === 'agent' ? {} : { permission: { edit, bash: 'ask', webfetch: 'allow', websearch: 'allow' } };
  const config = { mcp: { wayfinder: { type: 'local', command: [server.command, ...server.args] } }, ...permission };
  return {
    args: [...args, ...flag('--model', model)],
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    input,
  };
}

export const PRESETS: Record<AgentName, Preset> = {
  claude: {
    title: 'Claude Code',
    choosesOwnId: false,
    headless: (turn) => ({
      args: [
        '-p',
        '--output-format',
        'stream-json',
        '--verbose',
        ...claudeFlags(turn),
        ...(turn.resumes ? ['--resume', turn.resumes] : ['--session-id', turn.newId]),
      ],
      input: turn.prompt,
    }),
    resume: (id, context) => ({ args: [...claudeFlags(context), '--resume', id] }),
    interactive: (prompt, context) => ({ args: [...claudeFlags(context), prompt] }),
    sessionId: /"session_id":"([\w-]+)"/,
    refusal: /"permission_denials":\[\{/,
  },
  codex: {
    title: 'Codex',
    choosesOwnId: true,
    headless: (turn) => ({
      args: ['exec', ...(turn.resumes ? ['resume', turn.resumes] : []), '--json', ...codexFlags(turn), '-'],
      input: turn.prompt,
    }),
    resume: (id, context) => ({ args: ['resume', id, ...codexFlags(context)] }),
    interactive: (prompt, context) => ({ args: [...codexFlags(context), prompt] }),
    sessionId: /"thread_id":"([\w-]+)"/,
    refusal: /"status":"declined"|rejected by user approval settings|Read-only file system/,
  },
  gemini: {
    title: 'Gemini CLI',
    choosesOwnId: false,
    // A new worktree is a folder that it has never been told to trust, and without that it starts no MCP server.
    headless: (turn) =>
      gemini(
        [
          '--skip-trust',
          '--output-format',
          'stream-json',
          ...(turn.resumes ? ['--resume', turn.resumes] : ['--session-id', turn.newId]),
        ],
        turn,
        turn.prompt,
      ),
    resume: (id, context) => gemini(['--resume', id], context),
    interactive: (prompt, context) => gemini(['-i', prompt], context),
    sessionId: /"session_id":"([\w-]+)"/,
    refusal: /denied by policy|tool_not_registered|requires user confirmation/i,
  },
  copilot: {
    title: 'GitHub Copilot CLI',
    choosesOwnId: false,
    headless: (turn) => ({
      args: [
        ...copilotFlags(turn),
        '--output-format=json',
        turn.resumes ? `--resume=${turn.resumes}` : `--session-id=${turn.newId}`,
      ],
      input: turn.prompt,
    }),
    resume: (id, context) => ({ args: [...copilotFlags(context), `--resume=${id}`] }),
    interactive: (prompt, context) => ({ args: [...copilotFlags(context), '-i', prompt] }),
    sessionId: /"sessionId":"([\w-]+)"/,
    refusal: /Permission denied and could not request permission/,
  },
  opencode: {
    title: 'opencode',
    choosesOwnId: true,
    headless: (turn) =>
      opencode(
        ['run', '--format', 'json', ...(turn.resumes ? ['--session', turn.resumes] : ['--title', 'Wayfinder ticket'])],
        turn,
        turn.prompt,
      ),
    resume: (id, context) => opencode(['--session', id], context),
    interactive: (prompt, context) => opencode(['--prompt', prompt], context),
    sessionId: /"sessionID":"(\w+)"/,
    refusal: /auto-rejecting|rejected permission/i,
  },
};

/** The user's own command. It gets the prompt on standard input, and all else in its environment. */
export function customPreset(args: string[]): Preset {
  const invoke = (mode: string, session: string, { permissions, model, server }: Context, more = {}): Invocation => ({
    args,
    env: {
      WAYFINDER_MODE: mode,
      WAYFINDER_SESSION: session,
      WAYFINDER_PERMISSIONS: permissions,
      WAYFINDER_MODEL: model ?? '',
      WAYFINDER_MCP_SERVER: JSON.stringify(server),
      ...more,
    },
  });
  return {
    title: 'the custom command',
    choosesOwnId: false,
    headless: (turn) => ({
      ...invoke(turn.resumes ? 'resume' : 'start', turn.resumes ?? turn.newId, turn),
      input: turn.prompt,
    }),
    resume: (id, context) => invoke('open', id, context),
    interactive: (prompt, context) => invoke('interactive', '', context, { WAYFINDER_PROMPT: prompt }),
    sessionId: /^wayfinder-session: (\S+)\r?\n/m,
    refusal: /^wayfinder-refused\b/m,
  };
}
