import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './errors.mjs';
import { runNode } from './programs.mjs';
import { readJson, root, vsix } from './project.mjs';
import { makeScratchFolder, removeFolder } from './scratch.mjs';

/** The SVG is the source of the icon. */
const NOT_FOR_AN_EDITOR = /(marketplace\.svg|\.DS_Store)$/;
const FOR_DEVELOPMENT = ['scripts', 'devDependencies', 'prettier', 'mocha'];

export function build() {
  if (!runNode(['esbuild.mjs'])) throw new SetupError('The build failed.');
}

/**
 * Packages what `build` made, and returns the packager's listing of it. What only a publisher can supply goes into a
 * copy of the manifest, so the checkout stays as it is.
 */
export function packageExtension({ publisher, repository, ...baseUrls } = {}) {
  const manifest = readJson(join(root, 'package.json'));
  for (const key of FOR_DEVELOPMENT) delete manifest[key];
  if (publisher) manifest.publisher = publisher;
  if (repository) manifest.repository = { type: 'git', url: repository };
  const linkOptions = manifest.repository
    ? Object.entries(baseUrls).map(([name, url]) => `--${name}=${url}`)
    : // The README's links have nothing to be rewritten to.
      ['--allow-missing-repository', '--no-rewrite-relative-links'];

  const copy = makeScratchFolder();
  try {
    const filter = (path) => !NOT_FOR_AN_EDITOR.test(path);
    for (const name of manifest.files) cpSync(join(root, name), join(copy, name), { recursive: true, filter });
    writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest, null, 2));
    return runPackager(copy, linkOptions);
  } finally {
    removeFolder(copy);
  }
}

function runPackager(cwd, options) {
  const vsce = join(root, 'node_modules', '@vscode', 'vsce', 'vsce');
  const args = [vsce, 'package', '--no-dependencies', `--out=${vsix}`, ...options];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new SetupError(`Packaging failed.\n${stdout}${stderr}`);
  return stdout + stderr;
}
