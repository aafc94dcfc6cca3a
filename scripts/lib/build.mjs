import { spawnSync } from 'node:child_process';
import { SetupError } from './errors.mjs';
import { runNode } from './programs.mjs';
import { root, vsix } from './project.mjs';

export function build() {
  if (!runNode(['esbuild.mjs'])) throw new SetupError('The build failed.');
}

/** Packages what `build` made, and returns the packager's listing of it. */
export function packageExtension() {
  const args = [
    'node_modules/@vscode/vsce/vsce',
    'package',
    '--no-dependencies',
    // With no repository URL, the README's links have nothing to be rewritten to.
    '--allow-missing-repository',
    '--no-rewrite-relative-links',
    `--out=${vsix}`,
  ];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  if (status !== 0) throw new SetupError(`Packaging failed.\n${stdout}${stderr}`);
  return stdout + stderr;
}
