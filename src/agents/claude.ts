import { join } from 'node:path';
import { flag, type Agent, type Context, type Invocation, type Preset } from './agent';
import { inJson, stdio } from './mcp-config';
import { textAt } from './output';

function invoke(args: string[], { permissions, model, server, folder }: Context): Invocation {
  const tools = [
    'mcp__wayfinder',
    ...(permissions === 'agent' ? [] : ['Read', 'Glob', 'Grep', 'WebSearch', 'WebFetch']),
  ];
  const mode = { read: 'default', edit: 'acceptEdits', agent: undefined }[permissions];
  const servers = join(folder, 'claude-mcp.json');
  return {
    args: [
      // These two take any number of values, so with a space they would swallow a prompt.
      `--mcp-config=${servers}`,
      `--allowedTools=${tools.join(',')}`,
      ...flag('--permission-mode', mode),
      ...flag('--model', model),
      ...args,
    ],
    files: { [servers]: JSON.stringify({ mcpServers: { wayfinder: server } }) },
  };
}

export const claude: Agent & Preset = {
  name: 'claude',
  title: 'Claude Code',
  home: { variable: 'CLAUDE_CONFIG_DIR', replaces: ['.claude/', ''] },
  skills: { project: ['.claude/skills'], user: ['.claude/skills'] },
  mcpFile: '.claude.json',
  addServer: inJson('mcpServers', (launcher) => ({ type: 'stdio', ...stdio(launcher) })),
  choosesOwnId: false,
  // It files a conversation under the folder's path.
  resumesElsewhere: false,
  headless: (turn) => ({
    ...invoke(
      [
        '-p',
        '--output-format',
        'stream-json',
        '--verbose',
        ...(turn.resumes ? ['--resume', turn.resumes] : ['--session-id', turn.newId]),
      ],
      turn,
    ),
    input: turn.prompt,
  }),
  resume: (id, context) => invoke(['--resume', id], context),
  interactive: (prompt, context) => invoke([prompt], context),
  sessionId: /"session_id":"([\w-]+)"/,
  refusal: /"permission_denials":\[\{/,
  read: (event) => ({
    words:
      textAt(event, 'message.content.0.text', { type: 'assistant' }) ??
      textAt(event, 'result', { type: 'result', is_error: false }),
    error: textAt(event, 'result', { type: 'result', is_error: true }),
  }),
  limit: /hit your (?:\w+ )?limit|(?:usage|hour|weekly) limit reached|out of extra usage|"api_error_status":429/i,
};
