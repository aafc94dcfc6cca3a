/** Finds a map's copies in the other worktrees of its repository. It reads git's files, so it starts no program. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { checkoutOf } from '../../system/checkout';
import { canonicalPath } from '../../system/paths';
import { readTextFile } from './read-file';

export interface MapCopy {
  worktree: string;
  /** The map's folder in it. */
  folder: string;
  /** It is the repository's first worktree, and not a linked one. */
  isMain: boolean;
}

/** The path that one of git's files holds, which may be relative to that file. */
function pathIn(file: string, line = /^(.+)/): string | undefined {
  const path = line.exec(readTextFile(file).text ?? '')?.[1];
  return path === undefined ? undefined : canonicalPath(resolve(dirname(file), path));
}

function repositoryOf(mapFolder: string) {
  const folder = canonicalPath(mapFolder);
  const worktree = checkoutOf(folder);
  const entry = join(worktree, '.git');
  if (!existsSync(entry)) return undefined;
  const own = pathIn(entry, /^gitdir: (.+)/) ?? canonicalPath(entry);
  const common = pathIn(join(own, 'commondir')) ?? own;
  return { common, below: relative(worktree, folder), here: { worktree, folder, isMain: own === common } };
}

/** What to lock, which is the same for every copy of the map. */
export function lockOf(mapFolder: string): { name: string; folder: string } {
  const repository = repositoryOf(mapFolder);
  if (!repository) return { name: canonicalPath(mapFolder), folder: mapFolder };
  return { name: join(dirname(repository.common), repository.below), folder: repository.common };
}

/** Nothing when the map has no other copy. */
export function copiesOf(mapFolder: string): { here: MapCopy; others: MapCopy[] } | undefined {
  const repository = repositoryOf(mapFolder);
  if (!repository) return undefined;
  const { common, below, here } = repository;
  const register = join(common, 'worktrees');
  if (!existsSync(register)) return undefined;
  // A submodule's git folder lies elsewhere and names its worktree. A bare repository has none.
  const main = basename(common) === '.git' ? dirname(common) : pathIn(join(common, 'config'), /^\s*worktree = (.+)/m);
  const linked = readdirSync(register).flatMap((name) => pathIn(join(register, name, 'gitdir')) ?? []);
  const others = [...(main === undefined ? [] : [main]), ...linked.map((entry) => dirname(entry))]
    .map((worktree) => ({ worktree, folder: canonicalPath(join(worktree, below)), isMain: worktree === main }))
    // The folder of a worktree that was deleted may have been used again, for another repository.
    .filter(({ folder }) => folder !== here.folder && existsSync(folder) && repositoryOf(folder)?.common === common);
  return others.length > 0 ? { here, others } : undefined;
}
