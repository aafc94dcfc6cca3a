import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { causeOf, hasErrorCode } from './error-code';
import { O_EXLOCK, tryLockFolder, type Release } from './folder-lock';
import { foldName } from './paths';

const DEFAULT_WAIT_MS = 30_000;
const LONGEST_PAUSE_MS = 40;
/** Node versions disagree on how to pad a shorter abstract address, and would then not exclude each other. */
const ABSTRACT_ADDRESS_BYTES = 108;
/** How a socket address, or a file lock, says that someone else holds it. */
const HELD = ['EADDRINUSE', 'EAGAIN', 'EWOULDBLOCK'];
/** How a sandbox refuses a socket, or a file outside the project. */
const DENIED = ['EPERM', 'EACCES'];

interface LockOptions {
  waitMs?: number;
  /** A folder to lock as well, which also excludes callers in sandboxes and containers. All callers must give it. */
  folder?: string;
}

export class LockBusyError extends Error {
  override readonly name = 'LockBusyError';

  constructor(lockName: string) {
    super(`Another Wayfinder operation is still working on ${lockName}. Try again when it has finished.`);
  }
}

export class LockDeniedError extends Error {
  override readonly name = 'LockDeniedError';

  constructor(lockName: string, cause: unknown) {
    super(
      `The system denied the lock on ${lockName}, as an agent’s sandbox does. Use the wayfinder MCP tools, which run outside the sandbox, or ask to run this command outside it.`,
      { cause },
    );
  }
}

/**
 * Runs `work` while no other caller on this machine, in this process or another, holds the lock called `name`.
 *
 * The operating system owns the lock, so it has no expiry: a holder that dies frees it at once, and one that is only
 * paused keeps it. It is not re-entrant, and with no `folder` it does not reach into another container. Names that
 * differ only by case are one lock, since the editor spells a Windows drive `c:` and a shell spells it `C:`.
 */
export async function withLock<T>(name: string, work: () => Promise<T>, options: LockOptions = {}): Promise<T> {
  const { waitMs = DEFAULT_WAIT_MS, folder } = options;
  const key = `wayfinder-${createHash('sha256').update(foldName(name)).digest('hex')}`;
  const deadline = performance.now() + waitMs;
  const named = await acquire(name, deadline, () =>
    tryAcquire(key).catch((error: unknown) => {
      if (hasErrorCode(error, ...HELD)) return undefined;
      if (hasErrorCode(error, ...DENIED)) return new LockDeniedError(name, error);
      throw error;
    }),
  );
  let onFolder: Release | 'unavailable' = 'unavailable';
  try {
    if (folder !== undefined) onFolder = await acquire(name, deadline, () => tryLockFolder(folder));
    if (named instanceof LockDeniedError && onFolder === 'unavailable') throw named;
    return await work();
  } finally {
    for (const release of [onFolder, named]) if (typeof release === 'function') await release();
  }
}

/** Repeats `attempt` for as long as it gives nothing, which means that someone else holds the lock. */
async function acquire<T>(name: string, deadline: number, attempt: () => Promise<T | undefined>): Promise<T> {
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    const result = await attempt().catch((error: unknown) => {
      throw new Error(`The system gave no lock on ${name}: ${causeOf(error)}.`, { cause: error });
    });
    if (result !== undefined) return result;
    if (performance.now() >= deadline) throw new LockBusyError(name);
    // Jitter keeps waiters that started together from retrying together.
    await sleep(pauseMs * (0.5 + Math.random()));
  }
}

function tryAcquire(key: string): Promise<Release> {
  switch (process.platform) {
    case 'linux':
      return tryListen(`\0${key}`.padEnd(ABSTRACT_ADDRESS_BYTES, '-'));
    case 'win32':
      return tryListen(`\\\\.\\pipe\\${key}`);
    case 'darwin':
      // Not os.tmpdir(): an editor and an agent's shell may have different TMPDIRs.
      return tryLockFile(`/tmp/${key}.lock`);
    default:
      throw new Error(`Wayfinder cannot lock files on ${process.platform}. It writes on Linux, macOS and Windows.`);
  }
}

async function tryListen(path: string): Promise<Release> {
  // A connection left open would keep close() from finishing, and one that fails must not end the process.
  const server = createServer((connection) => connection.destroy()).on('error', () => undefined);
  await once(server.listen({ path, exclusive: true }), 'listening');
  return promisify(server.close.bind(server));
}

/** The file is never deleted: two holders could then lock different files of the same name. */
async function tryLockFile(path: string): Promise<Release> {
  const { O_RDONLY, O_CREAT, O_NONBLOCK, O_NOFOLLOW } = constants;
  const file = await open(path, O_RDONLY | O_CREAT | O_NONBLOCK | O_NOFOLLOW | O_EXLOCK, 0o644);
  return () => file.close();
}
