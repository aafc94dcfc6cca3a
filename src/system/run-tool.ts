import { execFile } from 'node:child_process';
import { dirname } from 'node:path';

/**
 * What one of the user's own programs prints, or nothing when it is missing or fails. It never runs in a checkout:
 * Windows looks for a program in the working folder first, where a cloned repository could have put one.
 */
export function runTool(
  name: string,
  args: string[],
  options: { timeout: number; env?: NodeJS.ProcessEnv },
): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(name, args, { ...options, cwd: dirname(process.execPath), windowsHide: true }, (error, stdout) => {
      resolve(error ? undefined : stdout);
    });
  });
}
