import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './errors.mjs';
import { findOnPath, run } from './programs.mjs';
import { readJson, root } from './project.mjs';

/** The last two undo flags that a surrounding npm command hands down through the environment. */
const INSTALL_FLAGS = ['--include=dev', '--no-audit', '--no-fund', '--global=false', '--dry-run=false'];

export function ensureDependencies() {
  if (Number.parseInt(process.versions.node) < 20) {
    throw new SetupError(`Wayfinder needs Node.js 20 or later, and this is ${process.version}.`);
  }
  if (installMatchesLockfile()) return;
  // Standard output is left to the caller: `npm pack` prints the tarball's name there.
  console.error('Installing dependencies…');
  if (!run(findOnPath('npm') ?? 'npm', ['ci', ...INSTALL_FLAGS], { stdio: ['inherit', process.stderr, 'inherit'] })) {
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
