import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasErrorCode } from './error-code';
import { requireProgram } from './programs';

const POLL_MS = 25;
const GRACE_MS = 5000;

/** Identifies a process. The start time tells it from a later process that reuses its id. */
export interface ProcessMark {
  pid: number;
  started: string;
}

function output(program: string, ...args: string[]): string {
  // Processes with different languages or time zones must all read the same start time.
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  const options = { env, encoding: 'utf8', windowsHide: true } as const;
  return execFileSync(requireProgram(program), args, { ...options, stdio: ['ignore', 'pipe', 'ignore'] }).trim();
}

/** Empty for a zombie. It throws when there is no such process. */
function startOf(pid: number, platform: NodeJS.Platform): string {
  if (platform === 'win32') {
    // This spares starting PowerShell for a process that is gone.
    process.kill(pid, 0);
    return output('powershell', '-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`);
  }
  if (platform !== 'linux') {
    const [state = '', ...time] = output('ps', '-o', 'state=', '-o', 'lstart=', '-p', String(pid)).split(/\s+/);
    return state.startsWith('Z') ? '' : time.join(' ');
  }
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  return fields[0] === 'Z' ? '' : `${boot} ${fields[19] ?? ''}`;
}

/** Nothing when no such process is running. */
export function markOf(pid: number, platform = process.platform): ProcessMark | undefined {
  try {
    const started = startOf(pid, platform);
    return started ? { pid, started } : undefined;
  } catch {
    return undefined;
  }
}

export function isRunning(mark: ProcessMark | undefined): boolean {
  return mark !== undefined && markOf(mark.pid)?.started === mark.started;
}

/** Returns without an error when the time is up. */
export async function waitUntil(isDone: () => boolean, longestMs: number): Promise<void> {
  for (const end = Date.now() + longestMs; !isDone() && Date.now() < end;) await sleep(POLL_MS);
}

export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    // macOS gives EPERM for a group that holds only zombies.
    if (!hasErrorCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}

/** Ends a process that was started in a group of its own, with its children. It is asked first, and then forced. */
export async function endGroup(mark: ProcessMark): Promise<void> {
  if (!isRunning(mark)) return;
  if (process.platform === 'win32') {
    try {
      output('taskkill', '/pid', String(mark.pid), '/t', '/f');
    } catch (error) {
      if (isRunning(mark)) throw error;
    }
    return;
  }
  signalGroup(mark.pid, 'SIGTERM');
  await waitUntil(() => !isRunning(mark), GRACE_MS);
  // Also when the leader has gone, since a child may have ignored the request.
  signalGroup(mark.pid, 'SIGKILL');
}
