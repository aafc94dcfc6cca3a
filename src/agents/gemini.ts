import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { Blocked } from '../model/errors';
import { flag, type Agent, type Context, type Invocation, type Preset } from './agent';
import { inJson, stdio } from './mcp-config';
import { textAt } from './output';

/**
 * No flag names an MCP server, and a system settings file must belong to root, which leaves the project's settings.
 * They are written only in a worktree. In the user's own checkout, Connect an Agent provides the tools.
 */
function projectFiles({ worktree, server }: Context): Record<string, string> {
  if (worktree === undefined) return {};
  const folder = join(worktree, '.gemini');
  const [settings, ignore] = [join(folder, 'settings.json'), join(folder, '.gitignore')];
  const link = [folder, settings, ignore].find((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link) throw new Blocked(`${link} is a link, so Wayfinder’s tools cannot be added to Gemini CLI’s settings.`);
  const text = existsSync(settings) ? readFileSync(settings, 'utf8') : '{}';
  return {
    [settings]: applyEdits(text, modify(text, ['mcpServers', 'wayfinder'], { ...server, trust: true }, {})),
    // Or they would count as uncommitted work, and the worktree could not be cleaned up.
    ...(!existsSync(ignore) && { [ignore]: '/.gitignore\n/settings.json\n' }),
  };
}

function invoke(args: string[], context: Context): Invocation {
  const { permissions, model } = context;
  const mode = { read: 'default', edit: 'auto_edit', agent: undefined }[permissions];
  // With nobody to ask, it would deny both.
  const allowed = permissions === 'agent' ? [] : ['--allowed-tools=web_fetch,activate_skill'];
  return {
    args: [...flag('--approval-mode', mode), ...allowed, ...flag('--model', model), ...args],
    files: projectFiles(context),
  };
}

export const gemini: Agent & Preset = {
  name: 'gemini',
  title: 'Gemini CLI',
  home: { variable: 'GEMINI_CLI_HOME', replaces: [''] },
  skills: { project: ['.agents/skills', '.gemini/skills'], user: ['.agents/skills', '.gemini/skills'] },
  leaves: ['.gemini/settings.json', '.gemini/.gitignore'],
  mcpFile: '.gemini/settings.json',
  addServer: inJson('mcpServers', stdio),
  choosesOwnId: false,
  // It files a conversation under the folder's path.
  resumesElsewhere: false,
  headless: (turn) => ({
    ...invoke(
      ['--output-format', 'stream-json', ...(turn.resumes ? ['--resume', turn.resumes] : ['--session-id', turn.newId])],
      turn,
    ),
    // It has never been told to trust a new worktree, and would ignore the settings there.
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    input: turn.prompt,
  }),
  resume: (id, context) => invoke(['--resume', id], context),
  interactive: (prompt, context) => invoke(['-i', prompt], context),
  sessionId: /"session_id":"([\w-]+)"/,
  // A tool that is denied outright is reported as one that does not exist.
  refusal:
    /"type":"policy_violation"|"tool_not_registered","message":"Tool \\"(?:write_file|replace|run_shell_command|web_fetch|activate_skill)\\"/,
  read: (event) => ({
    part: textAt(event, 'content', { type: 'message', role: 'assistant' }),
    error: textAt(event, 'error.message', { type: 'result' }),
  }),
  limit: /(?:Terminal|Retryable)QuotaError|RESOURCE_EXHAUSTED|exhausted your (?:daily quota|capacity)/,
};
