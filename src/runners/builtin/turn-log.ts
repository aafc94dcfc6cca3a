import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  truncateSync,
  appendFileSync,
} from 'node:fs';
import { shorten } from '../../model/words';
import type { Preset } from './presets';
import type { TurnRecord } from './session-store';

const LONGEST_LOG = 1024 * 1024;
const KEPT_START = 16 * 1024;
const KEPT_END = 256 * 1024;
const USAGE_LIMIT = /usage limit|rate.?limit|quota|credit balance|too many requests|\b429\b/i;

export function readLog(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** Keeps the start, which names the session, and the end. The agent appends, so it goes on from the new end. */
export function boundLog(path: string): void {
  if (statSync(path).size <= LONGEST_LOG) return;
  const descriptor = openSync(path, 'r');
  const end = Buffer.alloc(KEPT_END);
  readSync(descriptor, end, 0, KEPT_END, fstatSync(descriptor).size - KEPT_END);
  closeSync(descriptor);
  truncateSync(path, KEPT_START);
  appendFileSync(path, Buffer.concat([Buffer.from('\n[…]\n'), end]));
}

/** How a turn ended, from its exit and its output. */
export function judgeTurn(
  preset: Preset,
  exit: { code: number | null; fault?: string },
  log: string,
  wasRefused: boolean,
): Pick<TurnRecord, 'state' | 'detail' | 'cause'> {
  if (exit.code === 0) {
    if (!wasRefused && !preset.refusal.test(log)) return { state: 'done' };
    return {
      state: 'failed',
      cause: 'refused',
      detail:
        'It was refused a permission. Allow more in Set Up Dispatch and use Retry Turn, or answer it in Open Session.',
    };
  }
  const ending = log.trimEnd().slice(-2000);
  const lastLine = shorten(ending.split('\n').at(-1) ?? '', 200);
  if (USAGE_LIMIT.test(ending))
    return { state: 'failed', cause: 'limit', detail: `${preset.title} has reached a usage limit. ${lastLine}` };
  return {
    state: 'failed',
    detail: `Its turn failed. ${exit.fault ?? `It exited with ${exit.code ?? 0}.`} ${lastLine}`.trim(),
  };
}
