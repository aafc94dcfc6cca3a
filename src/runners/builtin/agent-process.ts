import type { ChildProcess, StdioOptions } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import spawn from 'cross-spawn';
import { RUNNABLE_AGENTS } from '../../agents';
import type { Invocation, Preset } from '../../agents/agent';
import { customPreset } from '../../agents/custom';
import type { AgentSettings } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { findProgram, withoutCurrentFolder } from '../../system/programs';
import { workerEnvironment } from '../../system/secrets';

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

/** Arguments stay an array all the way, so nothing in them meets a shell. */
export function startAgent(
  settings: AgentSettings,
  invocation: Invocation,
  options: { cwd: string; stdio: StdioOptions; detached?: boolean },
): ChildProcess {
  for (const [path, text] of Object.entries(invocation.files ?? {})) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  // Some agents believe PWD over their real working folder.
  const env = { ...withoutCurrentFolder(workerEnvironment()), ...invocation.env, PWD: options.cwd };
  return spawn(requireAgent(settings), invocation.args, { ...options, env, windowsHide: true });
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
