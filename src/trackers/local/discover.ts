import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { isMapName } from './layout';

const SKIPPED = new Set(['node_modules', '.git']);
const AT_ONCE = 16;

/** Every map.md under `root`, git-ignored or not. Whether each is a Wayfinder map shows when it is read. */
export async function findMapFiles(
  root: string,
  start = root,
  beforeReading?: (folder: string) => void,
): Promise<string[]> {
  const found: string[] = [];
  const pending = (await isSearched(root, start)) ? [start] : [];
  const visit = async (folder: string) => {
    beforeReading?.(folder);
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    if (folder !== root && entries.some((entry) => entry.name === '.git') && (await isWorktree(folder))) return;
    for (const entry of entries) {
      if (entry.isDirectory() && !SKIPPED.has(entry.name)) pending.push(join(folder, entry.name));
      else if (!entry.isDirectory() && isMapName(entry.name)) found.push(join(folder, entry.name));
    }
  };
  while (pending.length > 0) await Promise.all(pending.splice(-AT_ONCE).map(visit));
  return found.sort();
}

export function isInSkippedFolder(root: string, path: string): boolean {
  return relative(root, path)
    .split(sep)
    .some((name) => SKIPPED.has(name));
}

async function isSearched(root: string, start: string): Promise<boolean> {
  if (isInSkippedFolder(root, start)) return false;
  for (let folder = start; folder.length > root.length; folder = dirname(folder)) {
    if (await isWorktree(folder)) return false;
  }
  return true;
}

/** A nested worktree holds a copy of the maps. A submodule also has a `.git` file, and its maps are its own. */
async function isWorktree(folder: string): Promise<boolean> {
  const pointer = await readFile(join(folder, '.git'), 'utf8').catch(() => '');
  return /[/\\]worktrees[/\\][^/\\]+$/.test(pointer.trim());
}
