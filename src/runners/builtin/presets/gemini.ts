import { flag, type Context, type Invocation, type Preset } from './preset';

function invoke(args: string[], { permissions, model, server, scratch }: Context, input?: string): Invocation {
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

export const gemini: Preset = {
  title: 'Gemini CLI',
  choosesOwnId: false,
  // A new worktree is a folder that it has never been told to trust, and without that it starts no MCP server.
  headless: (turn) =>
    invoke(
      [
        '--skip-trust',
        '--output-format',
        'stream-json',
        ...(turn.resumes ? ['--resume', turn.resumes] : ['--session-id', turn.newId]),
      ],
      turn,
      turn.prompt,
    ),
  resume: (id, context) => invoke(['--resume', id], context),
  interactive: (prompt, context) => invoke(['-i', prompt], context),
  sessionId: /"session_id":"([\w-]+)"/,
  refusal: /denied by policy|tool_not_registered|requires user confirmation/i,
};
