import { flag, type Agent, type Context, type Invocation, type Preset } from './agent';
import { inJson } from './mcp-config';
import { textAt } from './output';

/** `ask` is a refusal where nobody can answer, and unlike `deny` it shows in the output. */
function limits(permissions: Context['permissions']): object {
  if (permissions === 'agent') return {};
  const edit = permissions === 'edit' ? 'allow' : 'ask';
  const rules = { permission: { edit, bash: 'ask', webfetch: 'allow', websearch: 'allow' } };
  // A repository's rules for one of opencode's agents would outrank the general ones.
  return { ...rules, agent: { build: rules, general: rules } };
}

function invoke(args: string[], context: Context, input?: string): Invocation {
  const { permissions, model, server } = context;
  // From version 2 it would run in a shared service, under the settings of whoever started that.
  const ownServer = /^[01]\.\d+\.\d+$/m.test(context.version()) ? [] : ['--standalone'];
  const config = {
    mcp: { wayfinder: { type: 'local', command: [server.command, ...server.args] } },
    // Otherwise the first command that it tries would end the turn, with nothing reported.
    ...(input !== undefined && { experimental: { continue_loop_on_deny: true } }),
    ...limits(permissions),
  };
  return {
    args: [...args, ...ownServer, ...flag('--model', model)],
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    input,
  };
}

export const opencode: Agent & Preset = {
  name: 'opencode',
  title: 'opencode',
  home: { variable: 'XDG_CONFIG_HOME', replaces: ['.config/'] },
  skills: {
    project: ['.agents/skills', '.opencode/skills', '.claude/skills'],
    user: ['.agents/skills', '.claude/skills', '.config/opencode/skills'],
  },
  leaves: ['.gitignore', 'package.json', 'package-lock.json', 'bun.lock'].map((name) => `.opencode/${name}`),
  mcpFile: '.config/opencode/opencode.json',
  addServer: inJson('mcp', (launcher) => ({ type: 'local', command: [launcher, 'mcp'] })),
  choosesOwnId: true,
  resumesElsewhere: true,
  headless: (turn) =>
    invoke(
      ['run', '--format', 'json', ...(turn.resumes ? ['--session', turn.resumes] : ['--title', 'Wayfinder ticket'])],
      turn,
      turn.prompt,
    ),
  resume: (id, context) => invoke(['--session', id], context),
  interactive: (prompt, context) => invoke(['--prompt', prompt], context),
  sessionId: /"sessionID":"(\w+)"/,
  // A line of its own. What it has only read is inside a JSON event, where no line ends.
  refusal: /; auto-rejecting$/m,
  read: (event) => ({
    words: textAt(event, 'part.text', { type: 'text' }),
    error: textAt(event, 'error.data.message', { type: 'error' }) ?? textAt(event, 'error.message', { type: 'error' }),
  }),
  limit: /"status(?:Code)?":(?:402|429)\b|"type":"provider\.(?:quota|rate-limit)"/,
};
