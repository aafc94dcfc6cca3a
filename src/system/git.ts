import { userInfo } from 'node:os';
import { messageOf } from '../model/errors';
import { findGit } from './find-git';
import { runProgram } from './programs';
import { withoutSecrets } from './secrets';

const SETTINGS = [
  // A clone can supply hooks, where the user's configuration names a relative folder for them.
  'core.hooksPath=/dev/null',
  // A clone can also hold a folder that is laid out as a bare repository, with a configuration of its own.
  'safe.bareRepository=explicit',
  // A worktree lies deep in the data folder, and Windows stops at 260 characters.
  'core.longpaths=true',
].flatMap((setting) => ['-c', setting]);

export async function gitWithInput(cwd: string, args: string[], input?: string): Promise<string> {
  try {
    return await runProgram(await findGit(), [...SETTINGS, ...args], { cwd, input, timeout: 5 * 60_000 });
  } catch (error) {
    throw new Error(`git ${args[0] ?? ''} failed: ${withoutSecrets(messageOf(error))}`);
  }
}

export function gitOrThrow(cwd: string, ...args: string[]): Promise<string> {
  return gitWithInput(cwd, args);
}

/** Git's output, or nothing when git is missing or refuses. */
export function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  return gitOrThrow(cwd, ...args).catch(() => undefined);
}

export async function userName(cwd: string): Promise<string> {
  return (await git(cwd, 'config', 'user.name')) || userInfo().username;
}

/** Nothing when HEAD is detached, or this is no repository. */
export function currentBranch(cwd: string): Promise<string | undefined> {
  return git(cwd, 'symbolic-ref', '--quiet', '--short', 'HEAD');
}
