import { realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';

/** The one spelling that the system itself gives: no links, and the stored case of each name and drive letter. */
export function spellingOf(path: string): string {
  try {
    return isAbsolute(path) ? realpathSync.native(path) : path;
  } catch {
    return path;
  }
}

export function isSamePath(a: string, b: string): boolean {
  return a === b || spellingOf(a) === spellingOf(b);
}
