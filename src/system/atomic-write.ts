import { randomBytes } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasErrorCode } from './error-code';
import { withLock } from './lock';

/** On Windows a virus scanner or indexer that has the file open fails a rename for a moment. */
const WINDOWS_RETRY_PAUSES_MS = [10, 20, 40, 80, 160, 320, 640];
const NO_HARD_LINKS = ['EPERM', 'EACCES', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EINVAL', 'EISDIR', 'EXDEV', 'EMLINK'];

export class FileChangedError extends Error {
  override readonly name = 'FileChangedError';

  constructor(readonly path: string) {
    super(`${path} changed after it was read, so it was not written. Try again.`);
  }
}

/**
 * Replaces a file so that a reader, or a crash, sees all of the old bytes or all of the new. With `expected`, the file
 * must still hold those bytes. Without it, a missing file is created. A symbolic link stays one: its target is written.
 */
export async function replaceFile(path: string, bytes: Uint8Array, expected?: Uint8Array): Promise<void> {
  const target = (await unlessMissing(fs.realpath(path))) ?? path;
  const original = await unlessMissing(fs.stat(target));
  if (original) await refuseReadOnly(target, original);
  else if (expected) throw new FileChangedError(path);

  await publish(target, bytes, original, (draft) =>
    retryWhileBusy(async () => {
      if (expected && !(await holds(target, expected))) throw new FileChangedError(path);
      await fs.rename(draft, target);
    }),
  );
}

/** Creates a file, and its folders, so that it appears whole or not at all. Fails with EEXIST if the name is taken. */
export async function createFile(path: string, bytes: Uint8Array): Promise<void> {
  await fs.mkdir(dirname(path), { recursive: true });
  await publish(path, bytes, undefined, async (draft) => {
    try {
      // Unlike a rename, a link never replaces what is there.
      await fs.link(draft, path);
    } catch (error) {
      if (!hasErrorCode(error, ...NO_HARD_LINKS)) throw error;
      await renameIfAbsent(draft, path);
    }
  });
}

/** Writes a durable draft beside `path`, has `moveIntoPlace` give it its name, and leaves no draft behind. */
async function publish(
  path: string,
  bytes: Uint8Array,
  original: Stats | undefined,
  moveIntoPlace: (draft: string) => Promise<void>,
): Promise<void> {
  // Hidden and not Markdown, so that nothing takes it for a ticket.
  const draft = join(dirname(path), `.wayfinder-${randomBytes(8).toString('hex')}.tmp`);
  try {
    await writeDraft(draft, bytes, original);
    await moveIntoPlace(draft);
  } finally {
    await fs.rm(draft, { force: true }).catch(ignore);
  }
  await syncFolder(dirname(path));
}

async function writeDraft(draft: string, bytes: Uint8Array, original: Stats | undefined): Promise<void> {
  const file = await fs.open(draft, 'wx', original?.mode);
  try {
    await file.writeFile(bytes);
    if (original) {
      // Only root may give a file away, and some file systems have neither owners nor modes.
      await file.chown(original.uid, original.gid).catch(ignore);
      await file.chmod(original.mode).catch(ignore);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** A rename needs no permission on the file itself, and root passes any access check, so look at the mode too. */
async function refuseReadOnly(path: string, stats: Stats): Promise<void> {
  if ((stats.mode & 0o222) === 0) throw systemError('EACCES', `${path} is read-only.`);
  await fs.access(path, constants.W_OK);
}

/** For file systems with no hard links. The lock closes the gap between looking and renaming, among our own writers. */
async function renameIfAbsent(draft: string, path: string): Promise<void> {
  await withLock(`new files in ${await fs.realpath(dirname(path))}`, () =>
    retryWhileBusy(async () => {
      if (await unlessMissing(fs.lstat(path))) throw systemError('EEXIST', `${path} already exists.`);
      await fs.rename(draft, path);
    }),
  );
}

async function retryWhileBusy(attempt: () => Promise<void>): Promise<void> {
  for (const pauseMs of process.platform === 'win32' ? WINDOWS_RETRY_PAUSES_MS : []) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (!hasErrorCode(error, 'EPERM', 'EBUSY', 'EACCES')) throw error;
      await sleep(pauseMs);
    }
  }
  await attempt();
}

/** Makes the new name survive a power cut. Windows and some network file systems cannot, and the write stands anyway. */
async function syncFolder(path: string): Promise<void> {
  const folder = await fs.open(path, 'r').catch(ignore);
  await folder?.sync().catch(ignore);
  await folder?.close();
}

async function holds(path: string, expected: Uint8Array): Promise<boolean> {
  return (await unlessMissing(fs.readFile(path)))?.equals(expected) ?? false;
}

async function unlessMissing<T>(result: Promise<T>): Promise<T | undefined> {
  try {
    return await result;
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

function systemError(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

function ignore(): undefined {
  return undefined;
}
