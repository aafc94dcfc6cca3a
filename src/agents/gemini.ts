import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { Blocked } from '../model/errors';
import { flag, type Agent, type Context, type Invocation, type Preset } from './agent';
import { inJson, stdio } from './mcp-config';

/**
 * For a terminal. No flag names an MCP server, and a system settings file must belong to root, which leaves the project's.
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

function flagsFor({ permissions, model }: Context): string[] {
  const mode = { read: 'default', edit: 'auto_edit', agent: undefined }[permissions];
  const allowed = permissions === 'agent' ? [] : ['--allowed-tools=web_fetch,activate_skill'];
  return [...flag('--approval-mode', mode), ...allowed, ...flag('--model', model)];
}

function inTerminal(args: string[], context: Context): Invocation {
  return { args: [...flagsFor(context), ...args], files: projectFiles(context) };
}

/** As an administrator's policy, it outranks what the settings of the user or the repository allow. */
function policyFor({ permissions }: Context): string {
  const asked = { read: ['run_shell_command', 'write_file', 'replace'], edit: ['run_shell_command'], agent: [] };
  return [
    'mcpName = "wayfinder"\ntoolName = "*"\ndecision = "allow"',
    ...asked[permissions].map((tool) => `toolName = "${tool}"\ndecision = "ask_user"`),
  ]
    .map((rule) => `[[rule]]\n${rule}\npriority = 1\n`)
    .join('\n');
}

export const gemini: Agent & Preset = {
  name: 'gemini',
  title: 'Gemini CLI',
  home: { variable: 'GEMINI_CLI_HOME', replaces: [''] },
  skills: { project: ['.agents/skills', '.gemini/skills'], user: ['.agents/skills', '.gemini/skills'] },
  leaves: ['.gemini/settings.json', '.gemini/.gitignore'],
  mcpFile: '.gemini/settings.json',
  addServer: inJson('mcpServers', stdio),
  // It files a conversation under the folder's path.
  resumesElsewhere: false,
  headless(turn) {
    const policy = join(turn.folder, 'gemini-policy.toml');
    return {
      args: ['--acp', `--admin-policy=${policy}`, ...flagsFor(turn)],
      // It starts no MCP server in a folder that it has not been told to trust.
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      files: { [policy]: policyFor(turn) },
    };
  },
  drive: async (link, turn) => (await import('./drivers/acp')).driveAcp(link, turn, {}),
  resume: (id, context) => inTerminal(['--resume', id], context),
  interactive: (prompt, context) => inTerminal(['-i', prompt], context),
  limit: /(?:Terminal|Retryable)QuotaError|RESOURCE_EXHAUSTED|exhausted your (?:daily quota|capacity)/,
};
