/** The kernel's lock on a folder. It needs no socket and no write access, so it is the same lock inside a sandbox. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { hasErrorCode } from './error-code';

/** From macOS's fcntl.h; Node does not export it. */
export const O_EXLOCK = 0x20;
/** Not from PATH, which a sandbox may change: every process on the machine must find it, or none. */
const FLOCK_PATHS = ['/usr/bin/flock', '/bin/flock'];
const FLOCK_HELD = 1;

export type Release = () => Promise<void>;

/** Nothing if someone else holds it, and `unavailable` if this system cannot lock this folder. */
export async function tryLockFolder(folder: string): Promise<Release | 'unavailable' | undefined> {
  const { O_RDONLY, O_NONBLOCK } = constants;
  const flock = process.platform === 'linux' ? FLOCK_PATHS.find((path) => existsSync(path)) : undefined;
  if (flock === undefined && process.platform !== 'darwin') return 'unavailable';
  let opened;
  try {
    opened = await open(folder, flock === undefined ? O_RDONLY | O_NONBLOCK | O_EXLOCK : O_RDONLY);
  } catch (error) {
    return hasErrorCode(error, 'EAGAIN', 'EWOULDBLOCK') ? undefined : 'unavailable';
  }
  const release = opened.close.bind(opened);
  if (flock === undefined) return release;
  try {
    // Node has no flock call. The program locks our descriptor, and the lock lasts until we close it or die.
    const child = spawn(flock, ['-n', '3'], { stdio: ['ignore', 'ignore', 'ignore', opened.fd] });
    const [code] = (await once(child, 'exit')) as [number | null];
    if (code === 0) return release;
    await release();
    return code === FLOCK_HELD || code === null ? undefined : 'unavailable';
  } catch (error) {
    await release();
    throw error;
  }
}
