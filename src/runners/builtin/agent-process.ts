import type { ChildProcess, StdioOptions } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import spawn from 'cross-spawn';
import { RUNNABLE_AGENTS } from '../../agents';
import type { Invocation, Preset } from '../../agents/agent';
import { customPreset } from '../../agents/custom';
import type { AgentSettings } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { shorten } from '../../model/words';
import { findProgram, withoutCurrentFolder } from '../../system/programs';
import { withoutSecrets, workerEnvironment } from '../../system/secrets';

const VERSION_WITHIN_MS = 25_000;

export function presetOf({ agent, command = [] }: AgentSettings): Preset {
  return RUNNABLE_AGENTS.find(({ name }) => name === agent) ?? customPreset(command.slice(1));
}

export function requireAgent({ agent, command = [] }: AgentSettings): string {
  const name = agent === 'custom' ? (command[0] ?? '') : agent;
  // It would name a different file in each process, and in a worktree one that the repository supplies.
  if (/[/\\]/.test(name) && !isAbsolute(name))
    throw new Blocked(`${name} is a relative path. Give the command’s full path, or a name that is on PATH.`);
  const program = findProgram(name);
  if (!program) throw new Blocked(`${name} was not found on PATH. Install it, or set dispatch up with another agent.`);
  return program;
}

export function versionOf(settings: AgentSettings): string {
  const { stdout, stderr, status, error } = spawn.sync(requireAgent(settings), ['--version'], {
    env: withoutCurrentFolder(workerEnvironment()),
    encoding: 'utf8',
    timeout: VERSION_WITHIN_MS,
    windowsHide: true,
  });
  if (status === 0) return stdout.trim();
  const why = shorten(withoutSecrets(error ? error.message : stderr), 200);
  throw new Blocked(`${presetOf(settings).title} did not tell its version, which decides how it is limited. ${why}`);
}

/** Arguments stay an array all the way, so nothing in them meets a shell. */
export function startAgent(
  settings: AgentSettings,
  invocation: Invocation,
  options: { cwd: string; stdio: StdioOptions; detached?: boolean; windowsHide?: boolean },
): ChildProcess {
  for (const [path, text] of Object.entries(invocation.files ?? {})) {
    mkdirSync(dirname(path), { recursive: true });
    // Another agent may be reading it.
    if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
  }
  // Some agents believe PWD over their real working folder.
  const env = { ...withoutCurrentFolder(workerEnvironment()), ...invocation.env, PWD: options.cwd };
  return spawn(requireAgent(settings), invocation.args, { windowsHide: true, ...options, env });
}

export function exitOf(child: ChildProcess): Promise<{ code: number | null; fault?: string }> {
  return new Promise((resolve) => {
    child.on('error', ({ message }) => {
      resolve({ code: null, fault: `It could not be started: ${message}` });
    });
    child.on('exit', (code, signal) => {
      resolve({ code, fault: signal ? `It was ended by ${signal}.` : undefined });
    });
  });
}
