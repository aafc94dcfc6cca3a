import type { ChildProcess, StdioOptions } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import spawn from 'cross-spawn';
import { RUNNABLE_AGENTS } from '../../agents';
import type { Invocation, Preset } from '../../agents/agent';
import { acpPreset, customPreset } from '../../agents/custom';
import type { AgentSettings } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { shorten } from '../../model/words';
import { findProgram, withoutCurrentFolder } from '../../system/programs';
import { withoutSecrets, workerEnvironment } from '../../system/secrets';

const QUERY_WITHIN_MS = 25_000;
const LONGEST_REPLY = 64 * 1024 * 1024;

export function presetOf({ agent, command = [], protocol }: AgentSettings): Preset {
  const custom = protocol === 'acp' ? acpPreset : customPreset;
  return RUNNABLE_AGENTS.find(({ name }) => name === agent) ?? custom(command.slice(1));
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

export function queryAgent(settings: AgentSettings, args: string[], cwd: string): string {
  const { stdout, stderr, status, error } = spawn.sync(requireAgent(settings), args, {
    cwd,
    env: { ...withoutCurrentFolder(workerEnvironment()), PWD: cwd },
    maxBuffer: LONGEST_REPLY,
    encoding: 'utf8',
    timeout: QUERY_WITHIN_MS,
    windowsHide: true,
  });
  if (status === 0) return stdout.trim();
  const why = shorten(withoutSecrets(error ? error.message : stderr), 200);
  throw new Blocked(`${presetOf(settings).title} gave no answer to “${args.join(' ')}”. ${why}`);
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

export interface Exit {
  code: number | null;
  fault?: string;
}

export function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on('error', ({ message }) => {
      resolve({ code: null, fault: `It could not be started: ${message}` });
    });
    child.on('exit', (code, signal) => {
      resolve({ code, fault: signal ? `It was ended by ${signal}.` : undefined });
    });
  });
}
