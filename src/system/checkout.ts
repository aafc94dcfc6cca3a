import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const HIDDEN_MAP_FOLDER = /^\.(?:scratch|hermes|plan|wayfinder)$/;

/** The project that a folder belongs to: its git checkout, or else what lies above the nearest usual map folder. */
export function checkoutOf(start: string): string {
  const upwards: string[] = [];
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
    upwards.push(folder);
  }
  const hidden = upwards.find((folder) => HIDDEN_MAP_FOLDER.test(basename(folder)));
  // People keep whole projects under docs/ or wayfinder/ too, so those count only above a map.
  const mapFolder = hidden ?? (holdsMap(start) ? upwards.find(isPlainMapFolder) : undefined);
  return mapFolder === undefined ? start : dirname(mapFolder);
}

function isPlainMapFolder(folder: string): boolean {
  return basename(folder) === 'docs' || (basename(folder) === 'wayfinder' && basename(dirname(folder)) !== 'docs');
}

function holdsMap(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => name.toLowerCase() === 'map.md');
  } catch {
    return false;
  }
}
