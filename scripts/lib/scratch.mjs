import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { MissingProgramError } from './errors.mjs';
import { findOnPath } from './programs.mjs';
import { root } from './project.mjs';

/** A new temporary folder, by its real path: on macOS the usual one is behind a symbolic link. */
export function makeScratchFolder() {
  return realpathSync.native(mkdtempSync(join(tmpdir(), 'wayfinder-')));
}

export function removeFolder(folder) {
  // An editor that is shutting down may still be writing its logs there.
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

export function writeFileWithFolders(path, content, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, options);
}

/** Makes `folder` a git repository whose one commit holds whatever is there. */
export function initRepository(folder) {
  if (!findOnPath('git')) throw new MissingProgramError('Install git (https://git-scm.com) and put it on PATH.');
  mkdirSync(folder, { recursive: true });
  // Inside a git hook, these variables would point every command at the project's own repository.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  const git = (...args) => execFileSync('git', args, { cwd: folder, env, stdio: 'pipe' });
  git('-c', 'init.defaultBranch=main', 'init');
  git('config', 'user.name', 'Example User');
  git('config', 'user.email', 'user@example.com');
  git('config', 'commit.gpgSign', 'false');
  // Git for Windows would otherwise give a worktree other line endings than its checkout.
  git('config', 'core.autocrlf', 'false');
  // Many people ignore .scratch globally.
  git('config', 'core.excludesFile', '');
  git('add', '--all');
  git('commit', '--allow-empty', '--no-verify', '--message', 'Start');
  return folder;
}

/** A git repository in `parent` that holds a copy of the example effort. */
export function copyExample(parent) {
  const folder = join(parent, 'field-notes');
  cpSync(join(root, 'media', 'example'), folder, { recursive: true });
  return initRepository(folder);
}
