import { join } from 'node:path';
import { flag, type Agent, type Context, type Invocation, type Preset } from './agent';
import { inJson, stdio } from './mcp-config';

const EDITS = ['Edit', 'Write', 'NotebookEdit', 'EnterWorktree'];
const COMMANDS = ['Bash', 'PowerShell', 'Monitor'];

/**
 * A rule to ask outranks any rule that allows. The user's own checkout has gathered such rules from their other work,
 * so there every command is asked about. In a worktree, those that Claude Code knows to be harmless go through.
 */
function toAskAbout({ permissions, worktree }: Context): string[] {
  if (permissions !== 'read') return [];
  return worktree === undefined ? [...EDITS, ...COMMANDS] : EDITS;
}

function invoke(args: string[], context: Context): Invocation {
  const { permissions, model, server, folder } = context;
  const tools = [
    'mcp__wayfinder',
    ...(permissions === 'agent' ? [] : ['Read', 'Glob', 'Grep', 'WebSearch', 'WebFetch']),
  ];
  const mode = { read: 'default', edit: 'acceptEdits', agent: undefined }[permissions];
  const [servers, settings] = [join(folder, 'claude-mcp.json'), join(folder, 'claude-settings.json')];
  return {
    args: [
      // These two take any number of values, so with a space they would swallow a prompt.
      `--mcp-config=${servers}`,
      `--allowedTools=${tools.join(',')}`,
      `--settings=${settings}`,
      ...flag('--permission-mode', mode),
      ...flag('--model', model),
      ...args,
    ],
    files: {
      [servers]: JSON.stringify({ mcpServers: { wayfinder: server } }),
      [settings]: JSON.stringify({ permissions: { ask: toAskAbout(context) } }),
    },
  };
}

export const claude: Agent & Preset = {
  name: 'claude',
  title: 'Claude Code',
  home: { variable: 'CLAUDE_CONFIG_DIR', replaces: ['.claude/', ''] },
  skills: { project: ['.claude/skills'], user: ['.claude/skills'] },
  mcpFile: '.claude.json',
  addServer: inJson('mcpServers', (launcher) => ({ type: 'stdio', ...stdio(launcher) })),
  // It files a conversation under the folder's path.
  resumesElsewhere: false,
  headless: (turn) =>
    invoke(
      [
        ...['-p', '--verbose', '--input-format=stream-json', '--output-format=stream-json'],
        '--permission-prompt-tool=stdio',
        // Only a question through Wayfinder's own tool reaches the person.
        '--disallowedTools=AskUserQuestion',
        ...(turn.resumes ? ['--resume', turn.resumes] : ['--session-id', turn.newId]),
      ],
      turn,
    ),
  drive: async (link, turn) => (await import('./drivers/claude-stream')).driveClaude(link, turn),
  resume: (id, context) => invoke(['--resume', id], context),
  interactive: (prompt, context) => invoke([prompt], context),
  limit: /hit your (?:\w+ )?limit|(?:usage|hour|weekly) limit reached|out of extra usage/i,
};
