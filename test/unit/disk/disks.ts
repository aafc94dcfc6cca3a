/**
 * Real conditions to run the product under. Each is given the site, and returns either `{ unavailable: why }` or:
 * - `wrap`, the words that come before `node`, and `nodeOptions`
 * - `view(path)`, where this process sees what the product sees at `path`
 * - `storesNothing`, if the state folder cannot be written either
 * - `settle()`, to call when files have been arranged, and `close()`
 */
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const NOBODY = 65534;
const pageBytes = () => Number(execFileSync('getconf', ['PAGESIZE']));

export const anyDisk = () => ({});

/** Root may write anywhere, so the product then runs as another user. */
export function withPermissions({ root, paseo }) {
  if (process.platform === 'win32') return { unavailable: 'Windows has no modes on folders' };
  if (process.getuid() !== 0) return {};
  const drop = `process.setgroups([]);process.setgid(${NOBODY});process.setuid(${NOBODY})`;
  const probe = `${drop};require('node:fs').statSync(process.argv[1])`;
  if (spawnSync(process.execPath, ['-e', probe, root]).status !== 0)
    return { unavailable: 'root cannot become another user here' };
  const giveAway = (...paths) => execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, ...paths]);
  giveAway(paseo.home);
  writeFileSync(join(root, 'unprivileged.cjs'), drop);
  return { nodeOptions: ['--require', join(root, 'unprivileged.cjs')], settle: () => giveAway(root) };
}

/** No file may grow at all. */
export function withSizeLimit() {
  if (process.platform === 'win32') return { unavailable: 'Windows has no limit on the size of a process’s files' };
  return { wrap: ['sh', '-c', 'ulimit -f 0 && exec "$@"', 'sh'], storesNothing: true };
}

/** `.scratch` is a small file system, in a mount namespace that only the product is in. It ends with its holder. */
export async function withSmallDisk({ checkout }) {
  const unavailable = 'this system gives no private mount namespace';
  if (process.platform !== 'linux') return { unavailable };
  const mountPoint = join(checkout, '.scratch');
  const script = 'mount -t tmpfs -o size=2m small "$0" && echo mounted && exec cat';
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, mountPoint], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const mounted = await new Promise((resolve) => {
    holder.on('error', () => resolve(false)).on('exit', () => resolve(false));
    holder.stdout.once('data', () => resolve(true));
  });
  if (!mounted) return { unavailable };
  const enter = [`--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  const view = (path) => join(`/proc/${holder.pid}/root`, path);
  const close = () => holder.stdin.end() && once(holder, 'exit');
  if (spawnSync('nsenter', [...enter, 'true']).status !== 0) return close().then(() => ({ unavailable }));
  const filler = view(join(mountPoint, '.filler'));
  return {
    wrap: ['nsenter', ...enter, 'sh', '-c', 'cd "$0" && exec "$@"', checkout],
    view,
    close,
    fill(pagesLeft = 0) {
      try {
        writeFileSync(filler, Buffer.alloc(3 * 1024 * 1024));
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
      truncateSync(filler, statSync(filler).size - pagesLeft * pageBytes());
    },
    empty: () => rmSync(filler),
    remount: (mode) => execFileSync('nsenter', [...enter, 'mount', '-o', `remount,bind,${mode}`, mountPoint]),
  };
}
