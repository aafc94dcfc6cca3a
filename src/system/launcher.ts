import { existsSync } from 'node:fs';
import { chmod, cp, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { digestOf } from '../model/digest';
import { renameFolder, replaceFile } from './atomic-write';
import { withLock } from './lock';
import { launcherPath } from './paths';
import { spellingOf } from './same-path';

const forShell = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A batch file is read in the console's code page, so a user's name that is not ASCII is left to a variable. */
export function forCmd(path: string, env = process.env): string {
  const variable = ['LOCALAPPDATA', 'APPDATA', 'USERPROFILE'].find(
    (name) => /[^ -~]/.test(env[name] ?? '') && path.toLowerCase().startsWith(`${env[name] ?? ''}\\`.toLowerCase()),
  );
  const rest = path.slice(variable ? env[variable]?.length : 0).replaceAll('%', '%%');
  return `"${variable ? `%${variable}%` : ''}${rest}"`;
}

/** An editor's update can move its runtime, so a Node on PATH is the fallback until the editor next starts. */
function scriptFor(runtime: string, cli: string, state: string): string {
  if (process.platform === 'win32') {
    return [
      '@echo off',
      'setlocal',
      'set ELECTRON_RUN_AS_NODE=1',
      'set NoDefaultCurrentDirectoryInExePath=1',
      `set runtime=${forCmd(runtime)}`,
      'if not exist %runtime% set runtime=node',
      `%runtime% ${forCmd(cli)} %* --state ${forCmd(state)}`,
      '',
    ].join('\r\n');
  }
  return [
    '#!/bin/sh',
    `runtime=${forShell(runtime)}`,
    '[ -x "$runtime" ] || runtime=node',
    `ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${forShell(cli)} "$@" --state ${forShell(state)}`,
    '',
  ].join('\n');
}

async function copyOf(stateFolder: string, build: string): Promise<string> {
  return join(stateFolder, 'bin', 'builds', digestOf(await readFile(join(build, 'cli.js'), 'utf8')).slice(0, 12));
}

/** The script that the launcher runs, for a caller that has the runtime itself. */
export async function installedCli(stateFolder: string, build: string): Promise<string> {
  await installLauncher(stateFolder, build);
  return join(await copyOf(stateFolder, build), 'cli.js');
}

/**
 * Keeps a `wayfinder` command at a path that never changes. It runs a copy of `build` with this process's runtime, so
 * it outlives the extension's own folder and needs no Node of its own.
 */
export async function installLauncher(stateFolder: string, build: string): Promise<string> {
  const launcher = launcherPath(stateFolder);
  const copies = join(stateFolder, 'bin', 'builds');
  await mkdir(copies, { recursive: true });
  await withLock(launcherPath(spellingOf(stateFolder)), async () => {
    const copy = await copyOf(stateFolder, build);
    if (!existsSync(copy)) {
      await cp(build, `${copy}.partial`, {
        recursive: true,
        filter: (path) => !/[/\\](?:webview|extension\.js)$/.test(path),
      });
      await renameFolder(`${copy}.partial`, copy);
    }
    const script = scriptFor(process.execPath, join(copy, 'cli.js'), stateFolder);
    const present = await readFile(launcher, 'utf8').catch(() => '');
    if (script !== present) await replaceFile(launcher, Buffer.from(script));
    // Every time, since a crash may have come between the two steps.
    await chmod(launcher, 0o755);
    if (script === present) return;
    // The build before this one stays, for whatever is still running from it.
    const unused = (await readdir(copies)).filter((name) => name !== basename(copy) && !present.includes(name));
    for (const name of unused) await rm(join(copies, name), { recursive: true, force: true });
  });
  return launcher;
}
