/** Clean checkouts, and programs run in them. */
import assert from 'node:assert/strict';
import { cpSync, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import spawn from 'cross-spawn';
import { root } from '../../scripts/lib/project.mjs';
import { initRepository, writeFileWithFolders } from '../../scripts/lib/scratch.mjs';

const onWindows = process.platform === 'win32';
const COMMAND = onWindows ? 'wayfinder.cmd' : 'wayfinder';

/** Returns what the program printed, which must succeed. */
export function run(cwd, program, args, input = undefined) {
  const { status, stdout, stderr, error } = spawn.sync(program, args, { cwd, input, encoding: 'utf8' });
  assert.equal(status, 0, `${program} ${args.join(' ')}\n${error ?? stdout + stderr}`);
  return stdout;
}

export const npm = (cwd, ...args) => run(cwd, 'npm', ['--no-audit', '--no-fund', '--prefer-offline', ...args]);

/** A repository of this project's files as they now are, with nothing installed or built. */
export function cleanCheckout(parent) {
  const checkout = join(parent, 'checkout');
  const files = run(root, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(root, name)))) {
    cpSync(join(root, file), join(checkout, file));
  }
  assert.ok(!existsSync(join(checkout, 'dist')) && !existsSync(join(checkout, 'node_modules')));
  return initRepository(checkout);
}

/** Returns the path of the command. */
export function installInProject(folder, source) {
  writeFileWithFolders(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  npm(folder, 'install', source);
  return join(folder, 'node_modules', '.bin', COMMAND);
}

/** Returns the path of the command. */
export function installGlobally(prefix, source) {
  npm(dirname(prefix), 'install', '--global', '--prefix', prefix, source);
  return join(prefix, onWindows ? '' : 'bin', COMMAND);
}

/** The names of the files, given as `{ name: bytes }`, that name the place where they were built. */
export function namingThisMachine(files, checkout) {
  const places = [checkout, resolve(root), join(homedir(), '.npm')];
  const spellings = places.flatMap((path) => [path, path.replaceAll('\\', '/'), JSON.stringify(path).slice(1, -1)]);
  return Object.keys(files).filter((name) => spellings.some((path) => files[name].includes(path)));
}

export function assertNotices(text) {
  assert.match(text, /Matt Pocock's Wayfinder, Hermes Wayfinder and Paseo Wayfinder/);
  // A library, one that only a library uses, one in a page, the WebAssembly and the font.
  for (const name of ['zod', 'micromark', 'preact', 'sql.js', '@vscode/codicons']) {
    assert.ok(text.includes(`=\n\n${name} `), `The notices lack ${name}.`);
  }
  assert.match(text, /Creative Commons Attribution 4\.0 International Public License/);
}
