import { flag, type Agent, type Context, type Preset } from './agent';
import { inJson, stdio } from './mcp-config';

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

export const claude: Agent & Preset = {
  name: 'claude',
  title: 'Claude Code',
  home: { variable: 'CLAUDE_CONFIG_DIR', replaces: ['.claude/', ''] },
  skills: { project: ['.claude/skills'], user: ['.claude/skills'] },
  mcpFile: '.claude.json',
  addServer: inJson('mcpServers', (launcher) => ({ type: 'stdio', ...stdio(launcher) })),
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
};
