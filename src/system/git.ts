import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';

export function gitOrThrow(cwd: string, ...args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd, timeout: 5 * 60_000, maxBuffer: 64 * 1024 * 1024, windowsHide: true };
    execFile('git', args, options, (error, stdout, stderr) => {
      if (error) reject(new Error(`git ${args[0] ?? ''} failed: ${stderr.trim() || error.message}`));
      else resolve(stdout.trimEnd());
    });
  });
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
