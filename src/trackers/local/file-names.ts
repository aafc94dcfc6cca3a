import { linkPath } from '../../markdown/inline';
import { idKey } from '../../model/ticket-id';

export function stemOf(handle: string): string {
  return handle.slice(handle.lastIndexOf('/') + 1, handle.lastIndexOf('.'));
}

/** What follows the name of the map's folder, in a path from the repository's root or from another machine's. */
export function pathBelow(folder: string, target: string): string | undefined {
  const parts = linkPath(target).split('/');
  const at = parts.lastIndexOf(folder.slice(folder.lastIndexOf('/') + 1));
  return at < 0 ? undefined : parts.slice(at + 1).join('/');
}

/** Text that sorts as people expect ids to: `T9` before `T10`. */
export function naturalKey(id: string): string {
  return id.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, '0'));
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

/** The last name in a map's folder that is not one of the usual containers, such as `.scratch` or `docs`. */
export function effortNameIn(folder: string): string | undefined {
  return folder.split('/').findLast((part) => !/^(?:\..*|wayfinder|docs)$/i.test(part));
}

export function titleFromStem(stem: string, id: string): string {
  const at = stem.indexOf(id);
  const words =
    (at < 0 ? stem : stem.slice(at + id.length)).replace(/[-_]+/g, ' ').trim() || stem.replace(/[-_]+/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
