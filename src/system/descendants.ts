/** Finds and ends what a process has left running, also after that process has gone. */
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasErrorCode } from './error-code';
import type { ProcessMark } from './processes';
import { runProgram } from './programs';

/** Agents start commands in process groups of their own, but every one of those inherits this variable. */
export const FAMILY_VARIABLE = 'WAYFINDER_TURN';

const GRACE_MS = 2000;
const POLL_MS = 100;
const LIST_WITHIN = { timeout: 60_000 };
const FILE_TIME_OF_1970_MS = 11_644_473_600_000;

export interface Family {
  /** The value of `FAMILY_VARIABLE` that the first process was given. */
  name: string;
  /** For Windows, which shows nobody another process's variables. */
  first: ProcessMark | undefined;
  /** When the first process was last known to run. After that, its id may have been another's. */
  seenAt: number;
}

function environmentOf(pid: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0');
  } catch {
    // It has ended, or is another user's.
    return [];
  }
}

async function carriersOf(name: string): Promise<number[]> {
  const entry = `${FAMILY_VARIABLE}=${name}`;
  if (process.platform === 'linux')
    return readdirSync('/proc')
      .filter((pid) => /^\d+$/.test(pid) && environmentOf(pid).includes(entry))
      .map(Number);
  const lines = (await runProgram('/bin/ps', ['-xEww', '-o', 'pid=,command='], LIST_WITHIN)).split('\n');
  return lines.filter((line) => line.split(' ').includes(entry)).map((line) => parseInt(line, 10));
}

/** Windows keeps a parent's id after the parent has ended. Each line of `table` is an id, its parent's and a start. */
export function descendantsIn(table: string, first: ProcessMark, seenAt: number): number[] {
  const toMs = (fileTime: string) => Math.floor(Number(fileTime) / 10_000) - FILE_TIME_OF_1970_MS;
  const rows = [...table.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, pid, parent, started = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    at: toMs(started),
  }));
  const found = new Map([[first.pid, { from: toMs(first.started), until: seenAt }]]);
  for (const [pid, { from, until }] of found)
    for (const row of rows)
      if (row.parent === pid && row.at >= from && row.at <= until && !found.has(row.pid))
        found.set(row.pid, { from: row.at, until: Infinity });
  return [...found.keys()].slice(1);
}

async function membersOf({ name, first, seenAt }: Family): Promise<number[]> {
  if (process.platform !== 'win32') return (await carriersOf(name)).filter((pid) => pid !== process.pid);
  if (!first) return [];
  const list =
    'Get-CimInstance Win32_Process | ? CreationDate | ' +
    "% { ($_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc()) -join ' ' }";
  return descendantsIn(await runProgram('powershell', ['-NoProfile', '-Command', list], LIST_WITHIN), first, seenAt);
}

/** They are asked first, and then forced. */
export async function endFamily(family: Family): Promise<void> {
  const signalAll = (pids: number[], signal: NodeJS.Signals) => {
    for (const pid of pids) {
      try {
        process.kill(pid, signal);
      } catch (error) {
        if (!hasErrorCode(error, 'ESRCH', 'EPERM')) throw error;
      }
    }
  };
  let left = await membersOf(family);
  signalAll(left, 'SIGTERM');
  for (const end = Date.now() + GRACE_MS; left.length > 0 && Date.now() < end; left = await membersOf(family))
    await sleep(POLL_MS);
  signalAll(left, 'SIGKILL');
}
