import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';

/** Git's output, or nothing when git is missing or refuses. */
export function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile('git', args, { cwd, timeout: 60_000, windowsHide: true }, (error, stdout) => {
      resolve(error ? undefined : stdout.trimEnd());
    });
  });
}

export async function userName(cwd: string): Promise<string> {
  return (await git(cwd, 'config', 'user.name')) || userInfo().username;
}

/** Nothing when HEAD is detached, or this is no repository. */
export function currentBranch(cwd: string): Promise<string | undefined> {
  return git(cwd, 'symbolic-ref', '--quiet', '--short', 'HEAD');
}
