import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const cache = join(root, '.cache');
export const vsix = join(root, 'wayfinder.vsix');

export function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}
