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
import { shorten } from '../../model/words';
import { withoutSecrets } from '../../system/secrets';
import type { Preset } from '../../agents/agent';
import { PROVIDER_LIMIT } from '../../agents/output';

const LONGEST_LOG = 1024 * 1024;
const LONGEST_BUSY_LOG = 8 * LONGEST_LOG;
const KEPT_START = 16 * 1024;
const KEPT_END = 256 * 1024;
const LONGEST_LAST_WORDS = 600;

export function readLog(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

export function readLogEnd(path: string): string {
  if (!existsSync(path)) return '';
  const descriptor = openSync(path, 'r');
  const { size } = fstatSync(descriptor);
  const end = Buffer.alloc(Math.min(size, KEPT_END));
  readSync(descriptor, end, 0, end.length, size - end.length);
  closeSync(descriptor);
  return end.toString();
}

/**
 * Keeps the start, which names the session, and the end. The agent appends, so it goes on from the new end. What it
 * writes during the cut is lost, so a log that is still growing is given more room.
 */
export function trimLog(path: string, isQuiet: boolean): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= (isQuiet ? LONGEST_LOG : LONGEST_BUSY_LOG)) return;
  const end = readLogEnd(path);
  truncateSync(path, KEPT_START);
  appendFileSync(path, `\n[…]\n${end}`);
}

function parseEvent(line: string): unknown {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

/** The agent's last words, and the error that followed them. What its tools read or printed is neither. */
function readEnding(preset: Preset, log: string): { words: string; error: string; errorLine: string } {
  const lines = stripVTControlCharacters(log)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !/^wayfinder-(?:session:|refused\b)/.test(line));
  const last = lines.at(-1) ?? '';
  if (!preset.read) return { words: lines.slice(-10).join('\n'), error: last, errorLine: last };
  let words = '';
  let isInParts = false;
  let failure: { error: string; errorLine: string } | undefined;
  for (const line of lines) {
    const event = parseEvent(line);
    if (event === undefined) continue;
    const { words: whole, part, error } = preset.read(event);
    words = part === undefined ? whole || words : (isInParts ? words : '') + part;
    isInParts = part !== undefined;
    if (error !== undefined) failure = { error, errorLine: line };
    else if (whole || part) failure = undefined;
  }
  // An agent that fails before its first event, or crashes, says so in plain text.
  const complaint = last.startsWith('{') ? '' : last;
  return { words, ...(failure ?? { error: complaint, errorLine: complaint }) };
}

export function lastWordsIn(preset: Preset, log: string): string {
  // Before the cut, which could leave half a secret.
  const words = withoutSecrets(readEnding(preset, log).words).trim();
  if (words.length <= LONGEST_LAST_WORDS) return words;
  return `…${words.slice(-LONGEST_LAST_WORDS).replace(/^[\udc00-\udfff]/, '')}`;
}

/** How a turn ended, from its exit and its output. */
export function judgeTurn(
  preset: Preset,
  exit: { code: number | null; fault?: string },
  log: string,
  wasRefused: boolean,
): { state: 'done' | 'failed'; detail?: string; cause?: 'limit' | 'refused' } {
  const { error, errorLine } = readEnding(preset, log);
  const lastLine = shorten(withoutSecrets(error), 200);
  const isLimit = PROVIDER_LIMIT.test(error) || PROVIDER_LIMIT.test(errorLine) || preset.limit?.test(errorLine);
  if (exit.code !== 0 && !exit.fault && isLimit)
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
