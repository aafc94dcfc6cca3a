import { lstat, mkdir, readFile, readlink, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { Blocked } from '../model/errors';
import { forCmd } from './launcher';

/** Links the launcher into the user's own folder of commands. Another program of that name is left alone. */
export async function linkCommand(launcher: string, home = homedir(), platform = process.platform): Promise<string> {
  const onWindows = platform === 'win32';
  const link = join(home, onWindows ? 'AppData/Local/Microsoft/WindowsApps/wayfinder.cmd' : '.local/bin/wayfinder');
  // Windows lets only some users make a symbolic link.
  const ours = onWindows ? `@${forCmd(launcher)} %*\r\n` : launcher;
  if (!(await lstat(link).catch(() => undefined))) {
    await mkdir(dirname(link), { recursive: true });
    await (onWindows ? writeFile(link, ours) : symlink(ours, link));
  } else if ((await (onWindows ? readFile(link, 'utf8') : readlink(link)).catch(() => '')) !== ours) {
    throw new Blocked(
      `${link} already exists, and is not this editor’s. Remove it first, or run ${launcher} directly.`,
    );
  }
  return link;
}
