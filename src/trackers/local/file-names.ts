import { idKey } from '../../model/ticket-id';

const LEADING_ID =
  /^(?:ticket[-_ ]?)?((?:[a-z]{1,4}|[a-z]{1,3}-|(?:task|issue)-)?\d+(?:\.\d+)*[a-z]?)(?![a-z0-9])(-\d\d(?![a-z0-9]))?/i;
/** `T-12` or `03-pick-an-oven`: an id that cannot be a date, or have a second part. */
const PLAIN_STEM = /^(?:[A-Z]-?)?\d+(?=$|-[a-z])/;
const SHOUTED_ID = /^[A-Z]{4,12}-\d+(?![A-Za-z0-9])/;
const DATE = /^\d{4}-\d\d-\d\d/;

export function stemOf(handle: string): string {
  return handle.slice(handle.lastIndexOf('/') + 1, handle.lastIndexOf('.'));
}

/**
 * The number that a file name starts with, and its prefix. A second pair of digits belongs to it after a prefix
 * (`P1b-02`); after a plain number it may be the slug's (`04-10-year-lease`), so it is only offered as `long`.
 */
export function leadingId(stem: string): { id: string; long: string } | undefined {
  const plain = PLAIN_STEM.exec(stem)?.[0];
  if (plain !== undefined) return { id: plain, long: plain };
  const match = LEADING_ID.exec(stem);
  const short = match?.[1] ?? SHOUTED_ID.exec(stem)?.[0];
  if (short === undefined || DATE.test(stem)) return undefined;
  const second = match?.[2];
  if (second === undefined) return { id: short, long: short };
  const isPart = /^[a-z]/i.test(short) && (second.startsWith('-0') || /[a-z]$/i.test(short));
  return { id: isPart ? short + second : short, long: short + second };
}

/** Text that sorts as people expect ids to: `T9` before `T10`. */
export function naturalKey(id: string): string {
  const lower = id.toLowerCase();
  // Most ids end in their only number, and slicing is much quicker than replacing.
  if (!/^\D*\d+$/.test(lower)) return lower.replace(/\d+/g, padDigits);
  const at = lower.search(/\d/);
  return lower.slice(0, at) + padDigits(lower.slice(at));
}

function padDigits(digits: string): string {
  return digits.padStart(12, '0');
}

export function splitId(id: string): { prefix: string; digits: string } | undefined {
  const match = /^(.*?)(\d+)[a-z]?$/i.exec(id);
  return match ? { prefix: match[1] ?? '', digits: match[2] ?? '' } : undefined;
}

/** What a heading repeats of the id before its title: "03 — " in "03 — Pick an oven". */
export function idPrefixOf(heading: string, id: string): string {
  const match =
    /^(?:(?:ticket|issue)\s+)?\\?\[?(#?(?:[a-z]{1,8}-?)?\d[\w.-]{0,12}?)(\\?\]\s*[—–:-]?\s*|\s*[—–·|:：]\s*|\s+-\s+|[.)]\s+|\s+)(?=\S)/i.exec(
      heading,
    );
  if (!match) return '';
  const [whole, written = '', separator = ''] = match;
  // The number in a heading can be out of step with the file's, but "2 ovens or 3" has no id in it.
  const looksLikeId = separator.trim() !== '' && /^#?(?:0\d|\d{1,3}$)/.test(written) && /^\d/.test(id);
  const isOwn = idKey(written) === idKey(id) && (separator.trim() !== '' || !/^[1-9]/.test(written));
  return isOwn || (looksLikeId && (written.startsWith('0') || separator.includes('—'))) ? whole : '';
}

export function titleFromStem(stem: string, id: string): string {
  const at = stem.indexOf(id);
  const words =
    (at < 0 ? stem : stem.slice(at + id.length)).replace(/[-_]+/g, ' ').trim() || stem.replace(/[-_]+/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
