// Runs before the dependencies are installed, so it can use only Node's own modules.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { root } from './project.mjs';

const onWindows = process.platform === 'win32';

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The full path of the first of these programs that is on PATH. */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const files = onWindows ? names.flatMap((name) => [`${name}.exe`, `${name}.cmd`]) : names;
  return files.flatMap((file) => folders.map((folder) => resolve(folder, file))).find(isExecutable);
}

/** Runs a program to its end, showing its output, and says whether it succeeded. */
export function run(program, args, options = {}) {
  const settings = { cwd: root, stdio: 'inherit', ...options };
  // Windows starts a batch file only through the shell, which needs its words quoted.
  const result = program.endsWith('.cmd')
    ? spawnSync([program, ...args].map((word) => `"${word}"`).join(' '), { ...settings, shell: true })
    : spawnSync(program, args, settings);
  if (result.error) console.error(`Could not run ${program}: ${result.error.message}`);
  return result.status === 0;
}

export function runNode(args, options) {
  return run(process.execPath, args, options);
}
