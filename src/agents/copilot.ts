import { flag, type Agent, type Context, type Preset } from './agent';
import { inJson, stdio } from './mcp-config';

function copilotFlags({ permissions, model, server }: Context): string[] {
  const servers = JSON.stringify({ mcpServers: { wayfinder: { type: 'local', ...server, tools: ['*'] } } });
  const tools = ['wayfinder', ...{ read: ['url'], edit: ['url', 'write'], agent: [] }[permissions]];
  return [
    `--additional-mcp-config=${servers}`,
    ...tools.map((tool) => `--allow-tool=${tool}`),
    ...flag('--model', model),
  ];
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
  refusal: /"code":"denied"/,
};
