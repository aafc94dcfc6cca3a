import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { git } from './git';
import { isInside, realPath } from './paths';

export type Whereabouts =
  /** A URL, a citation or anything else that cannot be checked from here. */
  | { kind: 'external' }
  | { kind: 'missing' }
  | { kind: 'git' }
  /** `canonical` is inside the checkout that the map belongs to. */
  | { kind: 'file'; path: string; canonical: boolean };

const NOT_LOCAL =
  /^(?:(?:https?|s?ftp|ssh|doi|urn|arxiv|mailto):|[\w+-]+:\/\/|(?:[\w-]+\.)+[a-z]{2,}\/|[\w.-]+\/[\w.-]+(?:#\d+|@\w+)$|#\d+$)/i;
const PATH_OR_REF =
  /^(?:\.{0,2}[/\\]|[a-z]:[/\\]|git:|[0-9a-f]{7,40}$|\S*[/\\]\S*$|\S+\.[a-z]\w{0,7}$|[\w.-]+[/\\].*\.[a-z]\w{0,7}$)/i;

export function looksLikeHandle(text: string): boolean {
  return (NOT_LOCAL.test(text) && !/\s/.test(text)) || PATH_OR_REF.test(text);
}

function pathOf(handle: string): string {
  try {
    return handle.startsWith('file://') ? fileURLToPath(handle) : handle;
  } catch {
    // It names another host, or no file at all, and so is found missing.
    return handle;
  }
}

/** A worktree may be nested in the checkout, and is still not part of it. A submodule is. */
function isInCheckout(checkout: string, path: string): boolean {
  if (!isInside(checkout, path)) return false;
  for (let folder = path; !isInside(folder, checkout); folder = dirname(folder)) {
    const mark = join(folder, '.git');
    if (existsSync(mark) && statSync(mark).isFile() && /\/worktrees\/[^/]+\s*$/.test(readFileSync(mark, 'utf8')))
      return false;
  }
  return true;
}

/** Looks for what a packet's handle names. `roots` end with the checkout; `worktree` is a worker's own copy. */
export async function locateHandle(written: string, roots: readonly string[], worktree?: string): Promise<Whereabouts> {
  const handle = written.trim().replace(/^`(.*)`$/, '$1');
  const name = pathOf(handle).replace(/#[\w-]+$|:\d+(?:[-:]\d+)?$/, '');
  const checkout = roots.at(-1);
  for (const root of name === '' ? [] : [...roots, ...(worktree ? [worktree] : [])]) {
    // A network path would make Windows contact the host that it names.
    if (/^[/\\]{2}/.test(name) || !existsSync(resolve(root, name))) continue;
    const path = realPath(resolve(root, name));
    const inWorktree = worktree !== undefined && existsSync(worktree) && isInside(realPath(worktree), path);
    return {
      kind: 'file',
      path,
      canonical: !inWorktree && checkout !== undefined && isInCheckout(realPath(checkout), path),
    };
  }
  if (!handle.startsWith('file://') && NOT_LOCAL.test(handle)) return { kind: 'external' };
  const ref = name.replace(/^(?:git|branch|commit):\s*/, '');
  if (
    checkout !== undefined &&
    /^\w[^\s\p{C}]*$/u.test(ref) &&
    (await git(checkout, 'cat-file', '-e', ref)) !== undefined
  )
    return { kind: 'git' };
  return { kind: PATH_OR_REF.test(name) ? 'missing' : 'external' };
}
