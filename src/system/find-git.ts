import { delimiter, dirname, join } from 'node:path';
import { findBinary, runProgram } from './programs';

const APPLE_STUB = '/usr/bin/git';

let preferred: () => readonly string[] = () => [];
let hasDeveloperTools = false;

/** The programs to try before PATH, asked for at each use. They must be the user's choice, and never a workspace's. */
export function preferGit(paths: () => readonly string[]): void {
  preferred = paths;
}

function firstOf(names: readonly string[], env: NodeJS.ProcessEnv): string | undefined {
  return names.map((name) => findBinary(name, env)).find((path) => path !== undefined);
}

/** Git for Windows can be installed without being put on PATH. */
function usualPlaces({ ProgramW6432, ProgramFiles, LOCALAPPDATA, ...env }: NodeJS.ProcessEnv): string[] {
  return [ProgramW6432, env['ProgramFiles(x86)'], ProgramFiles, LOCALAPPDATA && join(LOCALAPPDATA, 'Programs')].flatMap(
    (folder) => (folder ? join(folder, 'Git', 'cmd', 'git.exe') : []),
  );
}

export async function findGit(env = process.env, platform = process.platform): Promise<string> {
  const path = firstOf([...preferred(), 'git', ...(platform === 'win32' ? usualPlaces(env) : [])], env);
  if (path === undefined) throw new Error('git was not found on PATH. Install it, or set git.path in the editor.');
  // Without the developer tools, running it opens a dialog that offers to install them.
  if (platform === 'darwin' && path === APPLE_STUB && !hasDeveloperTools) {
    await runProgram('/usr/bin/xcode-select', ['-p'], { timeout: 30_000 }).catch(() => {
      throw new Error('git is not installed. Run xcode-select --install, or set git.path in the editor.');
    });
    hasDeveloperTools = true;
  }
  return path;
}

/** For our own child processes, which cannot ask the editor. */
export function withGitOnPath(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const path = firstOf(preferred(), env);
  if (path === undefined || findBinary('git', env) !== undefined) return env;
  const name = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  return { ...env, [name]: [env[name], dirname(path)].filter(Boolean).join(delimiter) };
}
