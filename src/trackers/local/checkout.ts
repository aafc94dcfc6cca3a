import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

const MAP_FOLDER = /[/\\](?:\.scratch|\.hermes|\.plan|\.?wayfinder|docs)(?:[/\\].*)?$/;

/** The project that a map's folder belongs to: its git checkout, or else what lies above the usual map folders. */
export function checkoutOf(mapFolder: string): string {
  for (let folder = mapFolder; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
  }
  return mapFolder.replace(MAP_FOLDER, '');
}
