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
import { stripVTControlCharacters } from 'node:util';
import { withoutSecrets } from '../../system/secrets';

const LONGEST_LOG = 1024 * 1024;
const LONGEST_BUSY_LOG = 8 * LONGEST_LOG;
export const KEPT_START = 16 * 1024;
const KEPT_END = 256 * 1024;
const LONGEST_LAST_WORDS = 600;

export function readLog(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

function endOf(path: string): { end: Buffer; size: number } {
  const descriptor = openSync(path, 'r');
  const { size } = fstatSync(descriptor);
  const end = Buffer.alloc(Math.min(size, KEPT_END));
  readSync(descriptor, end, 0, end.length, size - end.length);
  closeSync(descriptor);
  return { end, size };
}

export function readLogEnd(path: string): string {
  return existsSync(path) ? endOf(path).end.toString() : '';
}

/**
 * Keeps the start, which names the session, and the end. The agent appends, so it goes on from the new end. What it
 * writes during the cut is lost, so a log that is still growing is given more room. Returns how many bytes went.
 */
export function trimLog(path: string, isQuiet: boolean): number {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= (isQuiet ? LONGEST_LOG : LONGEST_BUSY_LOG)) return 0;
  const { end, size } = endOf(path);
  const kept = Buffer.concat([Buffer.from('\n[…]\n'), end]);
  truncateSync(path, KEPT_START);
  appendFileSync(path, kept);
  return size - KEPT_START - kept.length;
}

/** What a custom command prints for Wayfinder alone. */
export const MARKER_LINE = /^wayfinder-(?:session:|refused\b)/;

/** The JSON form is for a turn of version 0.1, whose supervisor stored the id only at the end. */
export function sessionIdIn(log: string, isPlain: boolean): string | undefined {
  const pattern = isPlain ? /^wayfinder-session: (\S+)\r?\n/m : /"(?:session_id|thread_id|sessionI[dD])":"([\w-]+)"/;
  return pattern.exec(log)?.[1];
}

export function lastLinesIn(log: string, count = 10): string {
  return stripVTControlCharacters(log)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !MARKER_LINE.test(line))
    .slice(-count)
    .join('\n');
}

/** An agent that fails before it speaks its protocol, or crashes, says so in plain text. */
export function complaintIn(log: string): string {
  const last = lastLinesIn(log, 1);
  return last.startsWith('{') ? '' : last;
}

export function shortLastWords(said: string): string {
  // Before the cut, which could leave half a secret.
  const words = withoutSecrets(said).trim();
  if (words.length <= LONGEST_LAST_WORDS) return words;
  return `…${words.slice(-LONGEST_LAST_WORDS).replace(/^[\udc00-\udfff]/, '')}`;
}
