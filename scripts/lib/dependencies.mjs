import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './errors.mjs';
import { findOnPath, run } from './programs.mjs';
import { readJson, root } from './project.mjs';

export function ensureDependencies() {
  if (Number.parseInt(process.versions.node) < 20) {
    throw new SetupError(`Wayfinder needs Node.js 20 or later, and this is ${process.version}.`);
  }
  if (installMatchesLockfile()) return;
  console.log('Installing dependencies…');
  if (!run(findOnPath('npm') ?? 'npm', ['ci', '--include=dev', '--no-audit', '--no-fund'])) {
    throw new SetupError('The dependencies could not be installed. Fix what npm reports above, then try again.');
  }
}

function installMatchesLockfile() {
  // npm writes this record last, so an interrupted install has none.
  const record = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson(join(root, 'package-lock.json')).packages).every(([path, wanted]) =>
    path in installed ? installed[path].version === wanted.version : path === '' || wanted.optional,
  );
}
