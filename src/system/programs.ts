/**
 * The system looks for a program in the current folder: always on Windows, and elsewhere when PATH has a relative or
 * empty entry. That folder belongs to a repository, so every program is found here, and started by its full path.
 */
import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

const onWindows = process.platform === 'win32';
const DEFAULT_PATH = onWindows ? '' : '/usr/bin:/bin';
const isPathVariable = (name: string) => (onWindows ? name.toUpperCase() : name) === 'PATH';

function foldersOnPath(env: NodeJS.ProcessEnv): string[] {
  const [, path = DEFAULT_PATH] = Object.entries(env).find(([name]) => isPathVariable(name)) ?? [];
  return path
    .split(delimiter)
    .map((folder) => (onWindows ? folder.replaceAll('"', '') : folder))
    .filter((folder) => isAbsolute(folder));
}

/** For a child's own searches: a script's `#!/usr/bin/env node`, a `.cmd` shim's `node`, or git's helpers. */
export function withoutCurrentFolder(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !isPathVariable(name))),
    // An empty PATH would itself mean the current folder.
    PATH: foldersOnPath(env).join(delimiter) || DEFAULT_PATH,
    ...(onWindows && { NoDefaultCurrentDirectoryInExePath: '1' }),
  };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** `name` may also be a full path. On Windows it may lack its extension. */
export function findProgram(name: string, env = process.env, extensions = /\.(?:com|exe|bat|cmd)$/i) {
  const files = onWindows
    ? ['', '.com', '.exe', '.bat', '.cmd'].map((extension) => name + extension).filter((file) => extensions.test(file))
    : [name];
  if (isAbsolute(name)) return files.find(isExecutable);
  return foldersOnPath(env)
    .flatMap((folder) => files.map((file) => join(folder, file)))
    .find(isExecutable);
}

/** Node starts a batch file only through a shell, so this passes them over. */
export function findBinary(name: string, env = process.env): string | undefined {
  return findProgram(name, env, /\.(?:com|exe)$/i);
}

export function requireProgram(name: string, env = process.env): string {
  const program = findBinary(name, env);
  if (program === undefined) throw new Error(`${name} was not found on PATH.`);
  return program;
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  timeout: number;
  input?: string;
}

/** A program's output. If it fails, the error is what it said. */
export function runProgram(name: string, args: string[], { env = process.env, input, ...rest }: RunOptions) {
  return new Promise<string>((resolve, reject) => {
    const options = { ...rest, env: withoutCurrentFolder(env), maxBuffer: 64 * 1024 * 1024, windowsHide: true };
    const { stdin } = execFile(requireProgram(name, env), args, options, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim() || error.message));
      else resolve(stdout.trimEnd());
    });
    // It may end before it has read anything.
    stdin?.on('error', () => undefined).end(input);
  });
}
