import { join } from 'node:path';
import { flag, type Agent, type Context, type Invocation, type Preset } from './agent';
import { inJson, stdio } from './mcp-config';

const QUIRKS = {
  // It starts no server that the protocol names by its command.
  hasServer: true,
  stopsAtRefusal: true,
  errorPrefix: 'Error: ',
  noticePrefix: 'Info: ',
  tokensOf: () => 'process' as const,
};

/** It remembers what the user has always allowed in their checkout, and nothing makes it ask again. A denial outranks that. */
function denials({ permissions, worktree }: Context): string[] {
  return permissions === 'read' && worktree === undefined ? ['--deny-tool=write', '--deny-tool=shell'] : [];
}

function invoke(args: string[], { permissions, model, server, folder }: Context): Invocation {
  const servers = join(folder, 'copilot-mcp.json');
  const tools = ['wayfinder', ...{ read: ['url'], edit: ['url', 'write'], agent: [] }[permissions]];
  return {
    args: [
      `--additional-mcp-config=@${servers}`,
      ...tools.map((tool) => `--allow-tool=${tool}`),
      ...flag('--model', model),
      ...args,
    ],
    env: permissions === 'agent' ? {} : { COPILOT_ALLOW_ALL: 'false' },
    files: { [servers]: JSON.stringify({ mcpServers: { wayfinder: { type: 'local', ...server, tools: ['*'] } } }) },
  };
}

export const copilot: Agent & Preset = {
  name: 'copilot',
  title: 'GitHub Copilot CLI',
  home: { variable: 'COPILOT_HOME', replaces: ['.copilot/'] },
  skills: {
    project: ['.agents/skills', '.github/skills', '.claude/skills'],
    user: ['.agents/skills', '.copilot/skills'],
  },
  mcpFile: '.copilot/mcp-config.json',
  addServer: inJson('mcpServers', (launcher) => ({ type: 'local', ...stdio(launcher), tools: ['*'] })),
  // A conversation records its folder.
  resumesElsewhere: false,
  headless: (turn) => invoke(['--acp', '--stdio', ...denials(turn)], turn),
  drive: async (link, turn) => (await import('./drivers/acp')).driveAcp(link, turn, QUIRKS),
  resume: (id, context) => invoke([`--resume=${id}`], context),
  interactive: (prompt, context) => invoke(['-i', prompt], context),
  limit: /^Error: (?:402|429)\b|You have no quota|(?:hit|reached|exceeded) [\w ]*rate limit/,
};
