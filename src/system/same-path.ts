import { isAbsolute } from 'node:path';
import { canonicalPath } from './paths';

/** The system's own spelling of a full path. Anything else, such as a repository's id, stays as it is. */
export function spellingOf(path: string): string {
  return isAbsolute(path) ? canonicalPath(path) : path;
}

export function isSamePath(a: string, b: string): boolean {
  return a === b || spellingOf(a) === spellingOf(b);
}
