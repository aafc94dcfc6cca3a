import { join } from 'node:path';
import { flag, type Agent, type Context, type Invocation, type Preset } from './agent';
import { inJson, stdio } from './mcp-config';
import { textAt } from './output';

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
  choosesOwnId: false,
  // A conversation records its folder.
  resumesElsewhere: false,
  headless: (turn) => ({
    ...invoke(['--output-format=json', turn.resumes ? `--resume=${turn.resumes}` : `--session-id=${turn.newId}`], turn),
    input: turn.prompt,
  }),
  resume: (id, context) => invoke([`--resume=${id}`], context),
  interactive: (prompt, context) => invoke(['-i', prompt], context),
  sessionId: /"sessionId":"([\w-]+)"/,
  refusal: /"code":"denied"/,
  read: (event) => ({
    words: textAt(event, 'data.content', { type: 'assistant.message' }),
    error: textAt(event, 'data.message', { type: 'session.error' }),
  }),
  limit: /"errorType":"(?:quota|rate_limit)"|"statusCode":(?:402|429)\b|You have no quota/,
};
