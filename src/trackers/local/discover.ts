import type { Dirent } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import {
  isFeatureFolder,
  isMapName,
  isSpecName,
  isTemplateName,
  isTicketFolder,
  mayBeRead,
  preferredSpecName,
} from './layout';
import { isMapText } from '../../format/read/map-signs';
import { withLineFeeds } from '../../markdown/editable-text';
import { readTextFile } from './read-file';

const SKIPPED = new Set(['node_modules', '.git']);
const AT_ONCE = 16;
const FILES_AT_A_TIME = 50;

/** A map.md is taken on its name, and shows whether it is a map when it is read. Any other file must look like one. */
export function mayBeMap(root: string, path: string): boolean {
  const name = basename(path);
  if (isMapName(name)) return true;
  if (!mayBeRead(name) || relative(root, path).split(sep).some(isTemplateName)) return false;
  const { text } = readTextFile(path);
  return text !== undefined && isMapText(withLineFeeds(text));
}

/** Names alone tell it, so any other spec costs nothing. */
function specWithTickets(root: string, folder: string, entries: Dirent[]): string[] {
  const hasTickets = entries.some((entry) => isTicketFolder(entry.name) && entry.isDirectory());
  if (!hasTickets && !isFeatureFolder(folder)) return [];
  const name = preferredSpecName(entries.flatMap((entry) => (entry.isFile() ? entry.name : [])));
  const isListed =
    !entries.some((entry) => isMapName(entry.name)) && !relative(root, folder).split(sep).some(isTemplateName);
  return name && isListed ? [join(folder, name)] : [];
}

/** The spec with no map.md that `path` is, or is a ticket or the ticket folder of. */
export async function findSpecAround(root: string, path: string): Promise<string[]> {
  const inner = isSpecName(basename(path)) ? path : [path, dirname(path)].find((one) => isTicketFolder(basename(one)));
  if (inner === undefined || inner.length <= root.length || !(await isSearched(root, dirname(inner)))) return [];
  return specWithTickets(root, dirname(inner), await readdir(dirname(inner), { withFileTypes: true }).catch(() => []));
}

/** Every file under `root` that may be a map, or a spec that has tickets and no map, git-ignored or not. */
export async function findMapFiles(
  root: string,
  start = root,
  beforeReading?: (folder: string) => void,
): Promise<string[]> {
  const [found, specs]: [string[], string[]] = [[], []];
  const pending = (await isSearched(root, start)) ? [start] : [];
  const filesIn = async (folder: string) => {
    beforeReading?.(folder);
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    if (folder !== root && entries.some((entry) => entry.name === '.git') && (await isWorktree(folder))) return [];
    for (const entry of entries)
      if (entry.isDirectory() && !SKIPPED.has(entry.name)) pending.push(join(folder, entry.name));
    specs.push(...specWithTickets(root, folder, entries));
    const holdsTickets =
      isTicketFolder(basename(folder)) && [...found, ...specs].some((map) => dirname(map) === dirname(folder));
    return entries
      .filter((entry) => (isMapName(entry.name) ? !entry.isDirectory() : entry.isFile() && !holdsTickets))
      .flatMap(({ name }) => (mayBeRead(name) ? join(folder, name) : []));
  };
  let opened = 0;
  while (pending.length > 0) {
    for (const path of (await Promise.all(pending.splice(-AT_ONCE).map(filesIn))).flat()) {
      if (mayBeMap(root, path)) found.push(path);
      // Files are read synchronously, which is several times faster, so the editor is given its turns.
      if (++opened % FILES_AT_A_TIME === 0) await new Promise(setImmediate);
    }
  }
  const mapFolders = new Set(found.map(dirname));
  return [...found, ...specs.filter((spec) => !mapFolders.has(dirname(spec)))].sort();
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
