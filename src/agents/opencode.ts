import { flag, type Agent, type Context, type Invocation, type Preset } from './agent';
import { inJson } from './mcp-config';

/** `ask` is a refusal where nobody can answer, and unlike `deny` it shows in the output. */
function limits(permissions: Context['permissions']): object {
  if (permissions === 'agent') return {};
  const edit = permissions === 'edit' ? 'allow' : 'ask';
  const rules = { permission: { edit, bash: 'ask', webfetch: 'allow', websearch: 'allow' } };
  // A repository's rules for one of opencode's agents would outrank the general ones.
  return { ...rules, agent: { build: rules, general: rules } };
}

function invoke(args: string[], { permissions, model, server }: Context, input?: string): Invocation {
  const config = {
    mcp: { wayfinder: { type: 'local', command: [server.command, ...server.args] } },
    // Otherwise the first command that it tries would end the turn, with nothing reported.
    ...(input !== undefined && { experimental: { continue_loop_on_deny: true } }),
    ...limits(permissions),
  };
  return {
    args: [...args, ...flag('--model', model)],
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
  mcpFile: '.config/opencode/opencode.json',
  addServer: inJson('mcp', (launcher) => ({ type: 'local', command: [launcher, 'mcp'] })),
  choosesOwnId: true,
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
};
