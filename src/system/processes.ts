import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasErrorCode } from './error-code';

const POLL_MS = 25;
const GRACE_MS = 5000;

/** A process, told from a later one that reuses its id by when it started. */
export interface ProcessMark {
  pid: number;
  started: string;
}

const output = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true }).trim();

/** Nothing when no such process is running. */
export function markOf(pid: number): ProcessMark | undefined {
  try {
    let started: string;
    if (process.platform === 'linux') {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
        .replace(/^.*\) /s, '')
        .split(' ');
      started =
        fields[0] === 'Z'
          ? ''
          : `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${fields[19] ?? ''}`;
    } else if (process.platform === 'win32') {
      started = output('powershell', '-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.Ticks`);
    } else started = output('ps', '-o', 'lstart=', '-p', String(pid));
    return started ? { pid, started } : undefined;
  } catch {
    return undefined;
  }
}

export function isRunning(mark: ProcessMark | undefined): boolean {
  return mark !== undefined && markOf(mark.pid)?.started === mark.started;
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    // macOS says EPERM of a group that holds only zombies.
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
  for (const end = Date.now() + GRACE_MS; isRunning(mark) && Date.now() < end;) await sleep(POLL_MS);
  // Also when the leader has gone, since a child may have ignored the request.
  signalGroup(mark.pid, 'SIGKILL');
}
