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
import { withoutSecrets } from '../../system/secrets';
import type { Preset } from '../../agents/agent';
import type { TurnRecord } from './session-store';

const LONGEST_LOG = 1024 * 1024;
const LONGEST_BUSY_LOG = 8 * LONGEST_LOG;
const KEPT_START = 16 * 1024;
const KEPT_END = 256 * 1024;
/** Not a bare 429 or `rate_limit`, which the JSON of a healthy turn is full of. */
const USAGE_LIMIT =
  /usage.limit|hit your (?:\w+ )?limit|rate[ -]limit|rate_limit(?:_error|_exceeded|ed|")|quota(?!Snapshot)|credit balance|too many requests|(?:status|code|error|HTTP)\W{0,4}429\b/i;

export function readLog(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/**
 * Keeps the start, which names the session, and the end. The agent appends, so it goes on from the new end. What it
 * writes during the cut is lost, so a log that is still growing is given more room.
 */
export function trimLog(path: string, isQuiet: boolean): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= (isQuiet ? LONGEST_LOG : LONGEST_BUSY_LOG)) return;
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
  const ending = log.trimEnd().slice(-2000);
  const lastLine = shorten(withoutSecrets(log.trimEnd().split('\n').at(-1) ?? ''), 200);
  if (exit.code !== 0 && !exit.fault && USAGE_LIMIT.test(ending))
    return { state: 'failed', cause: 'limit', detail: `A usage limit stopped ${preset.title}. ${lastLine}` };
  if (!exit.fault && (wasRefused || preset.refusal.test(log))) {
    return {
      state: 'failed',
      cause: 'refused',
      detail:
        'It was refused a permission. Allow more in Set Up Dispatch and use Retry Turn, or answer it in Open Session.',
    };
  }
  if (exit.code === 0) return { state: 'done' };
  return {
    state: 'failed',
    detail: `Its turn failed. ${exit.fault ?? `It exited with ${exit.code ?? 0}.`} ${lastLine}`.trim(),
  };
}
