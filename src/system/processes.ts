import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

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

/** Ends a process that was started in a group of its own, with its children. */
export function endGroup(mark: ProcessMark, force = false): void {
  if (!isRunning(mark)) return;
  if (process.platform === 'win32') output('taskkill', '/pid', String(mark.pid), '/t', '/f');
  else process.kill(-mark.pid, force ? 'SIGKILL' : 'SIGTERM');
}
