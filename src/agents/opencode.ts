import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { flag, type Agent, type Context, type Invocation, type Preset, type Turn } from './agent';
import { AgentError, type Link } from './drivers/driver';
import { inJson } from './mcp-config';

const isFirst = (version: string) => /^[01]\.\d+\.\d+$/m.test(version);

function rulesFor({ permissions, worktree }: Context): Record<string, string> {
  if (permissions === 'agent') return {};
  // The tools of the user's other MCP servers are named `SERVER_TOOL`, and could change their checkout.
  const servers = worktree === undefined && { '*_*': 'ask', 'wayfinder_*': 'allow' };
  const edit = permissions === 'edit' ? 'allow' : 'ask';
  return { ...servers, edit, bash: 'ask', webfetch: 'allow', websearch: 'allow' };
}

function environment(context: Context, settings = {}, moreRules = {}): Invocation['env'] {
  // Here it replaces the server of that name from Connect an Agent, which is not limited to one ticket.
  const mcp = { wayfinder: { type: 'local', command: [context.server.command, ...context.server.args] } };
  const rules = { permission: { ...rulesFor(context), ...moreRules } };
  // A repository's rules for one of opencode's agents would outrank the general ones, as would an agent of its own.
  const agents = {
    agent: { build: rules, general: rules },
    ...(context.permissions !== 'agent' && { default_agent: 'build' }),
  };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp, ...settings, ...rules, ...agents }) };
}

function inTerminal(args: string[], context: Context): Invocation {
  // From version 2 it would run in a shared service, under the settings of whoever started that.
  const ownServer = isFirst(context.query(['--version'])) ? [] : ['--standalone'];
  return { args: [...args, ...ownServer, ...flag('--model', context.model)], env: environment(context) };
}

/** Version 1 leaves the provider's status out of its error, and has it only in the stored conversation. */
function storedError(turn: Turn, sessionId: string): string {
  const schema = z.object({ messages: z.array(z.object({ info: z.object({ error: z.unknown().optional() }) })) });
  try {
    return JSON.stringify(schema.parse(JSON.parse(turn.query(['export', sessionId]))).messages.at(-1)?.info);
  } catch {
    // The turn has failed all the same, and its own error says more than this one.
    return '';
  }
}

async function drive(link: Link, turn: Turn): Promise<void> {
  let sessionId = '';
  const begin = (id: string) => link.begin((sessionId = id));
  // Version 1 gives the tokens of a turn's last step alone.
  const tokensOf = (version: string) => (isFirst(version) ? 'other' : 'prompt');
  try {
    await (await import('./drivers/acp')).driveAcp({ ...link, begin }, turn, { tokensOf, hasServer: true });
  } catch (error) {
    if (!(error instanceof AgentError)) throw error;
    const evidence = error.evidence.includes('"APIError"') ? storedError(turn, sessionId) : error.evidence;
    throw new AgentError(error.message.replace(/^Internal error: /, ''), evidence);
  }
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
  resumesElsewhere: true,
  headless: (turn) => ({
    // This has a server of its own in version 2 as well.
    args: ['acp'],
    env: {
      ...environment(
        turn,
        // Otherwise a refusal would end the turn, with nothing reported.
        { experimental: { continue_loop_on_deny: true } },
        // Neither a sub-agent's request nor its own kind of question would reach the person, so both would wait for ever.
        { task: 'deny', question: 'deny' },
      ),
      // That server listens on loopback, where any program could otherwise answer its requests for permission.
      OPENCODE_SERVER_PASSWORD: randomUUID(),
    },
  }),
  drive,
  resume: (id, context) => inTerminal(['--session', id], context),
  interactive: (prompt, context) => inTerminal(['--prompt', prompt], context),
  limit: /"provider\.(?:quota|rate-limit)"/,
};
