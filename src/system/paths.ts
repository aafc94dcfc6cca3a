import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** The same for names that Windows or macOS would take for one: they differ by case or Unicode normalisation. */
export function foldName(name: string): string {
  return name.toUpperCase().toLowerCase().normalize('NFC');
}

/**
 * One spelling for a folder, to name its lock by. Only the system's own realpath sees through Windows's substituted
 * drives and short names, and it fails on some RAM disks.
 */
export function canonicalPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

/**
 * With links followed, and in the disk's own letter case: the editor writes `c:` where a terminal writes `C:`.
 * A mapped drive keeps its letter, since the editor refuses network paths.
 */
export function realPath(path: string): string {
  return inOwnCase(realpathSync(path));
}

/** The same for a file that is known by its own name, even if it is a link. */
export function realEntry(path: string): string {
  return inOwnCase(join(realPath(dirname(path)), basename(path)));
}

function inOwnCase(path: string): string {
  const own = canonicalPath(path);
  return foldName(own) === foldName(path) ? own : path;
}

export function launcherPath(stateFolder: string): string {
  return join(stateFolder, 'bin', process.platform === 'win32' ? 'wayfinder.cmd' : 'wayfinder');
}
