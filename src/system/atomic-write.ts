import { randomBytes } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf, hasErrorCode, unlessMissing } from './error-code';
import { withLock } from './lock';
import { canonicalPath } from './paths';

/** On Windows a virus scanner or indexer that has the file open fails a rename for a moment. */
const WINDOWS_RETRY_PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280, 2560];
/** A scanner takes far longer over a folder that has just been copied. These come to two minutes. */
const WINDOWS_FOLDER_PAUSES_MS = [...WINDOWS_RETRY_PAUSES_MS, ...Array<number>(46).fill(2500)];
const WINDOWS_BUSY = ['EPERM', 'EBUSY', 'EACCES'];
const NO_HARD_LINKS = ['EPERM', 'EACCES', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EINVAL', 'EISDIR', 'EXDEV', 'EMLINK'];

/** Says in plain words why a file was not written, and keeps the system's code. */
export class WriteError extends Error {
  constructor(
    path: string,
    why: string,
    readonly code?: string,
  ) {
    super(`${path} was not written: ${why}.`);
  }
}

export class FileChangedError extends WriteError {
  constructor(path: string) {
    super(path, 'something else changed it meanwhile. Try again');
  }
}

/** Runs a step of writing `path`, and turns what the system throws into a WriteError. */
export async function writing<T>(path: string, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof WriteError || !(error instanceof Error && 'code' in error)) throw error;
    throw new WriteError(path, whyNotWritten(error), String(error.code));
  }
}

function whyNotWritten(error: Error): string {
  if (hasErrorCode(error, 'ENOENT')) return 'it was deleted, or its folder was';
  if (!hasErrorCode(error, 'EACCES', 'EPERM')) return causeOf(error);
  // Windows has one code for both.
  return `it or its folder is read-only${process.platform === 'win32' ? ', or another program has it open' : ''}`;
}

/**
 * Replaces a file so that a reader, or a crash, sees all of the old bytes or all of the new. With `expected`, the file
 * must still hold those bytes. Without it, a missing file is created. A symbolic link stays one: its target is written.
 */
export function replaceFile(path: string, bytes: Uint8Array, expected?: Uint8Array): Promise<void> {
  return writing(path, async () => {
    const isLink = (await unlessMissing(fs.lstat(path)))?.isSymbolicLink();
    const target = isLink ? ((await unlessMissing(fs.realpath(path))) ?? path) : path;
    const original = await unlessMissing(fs.stat(target));
    if (original) await refuseReadOnly(target, original);

    await publish(target, bytes, original, (draft) =>
      retryWhileBusy(async () => {
        if (expected && !(await fs.readFile(target)).equals(expected)) throw new FileChangedError(path);
        await fs.rename(draft, target);
      }),
    );
  });
}

/** Creates a file, and its folders, so that it appears whole or not at all. Fails with EEXIST if the name is taken. */
export function createFile(path: string, bytes: Uint8Array): Promise<void> {
  return writing(path, async () => {
    await makeFolder(dirname(path));
    await publish(path, bytes, undefined, async (draft) => {
      try {
        // Unlike a rename, a link never replaces what is there.
        await fs.link(draft, path);
      } catch (error) {
        if (!hasErrorCode(error, ...NO_HARD_LINKS, ...WINDOWS_BUSY)) throw error;
        await renameIfAbsent(draft, path);
      }
    });
  });
}

/** Node's own recursive mkdir reports a full or read-only disk as ENOENT. */
export async function makeFolder(path: string): Promise<void> {
  if (await unlessMissing(fs.stat(path))) return;
  if (dirname(path) !== path) await makeFolder(dirname(path));
  await fs.mkdir(path).catch((error: unknown) => {
    if (!hasErrorCode(error, 'EEXIST')) throw error;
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
    await retryWhileBusy(() => fs.unlink(draft)).catch(ignore);
  }
  await syncFolder(dirname(path));
}

async function writeDraft(draft: string, bytes: Uint8Array, original: Stats | undefined): Promise<void> {
  const file = await fs.open(draft, 'wx', original?.mode);
  try {
    await file.writeFile(bytes);
    if (original) {
      // Only root may change a file's owner, and some file systems have neither owners nor modes.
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
  if ((stats.mode & 0o222) === 0) throw new WriteError(path, 'it is read-only', 'EACCES');
  await fs.access(path, constants.W_OK);
}

/** For file systems with no hard links. The lock closes the gap between looking and renaming, among our own writers. */
async function renameIfAbsent(draft: string, path: string): Promise<void> {
  await withLock(`new files in ${canonicalPath(dirname(path))}`, () =>
    retryWhileBusy(async () => {
      if (await unlessMissing(fs.lstat(path))) throw new WriteError(path, 'it already exists', 'EEXIST');
      await fs.rename(draft, path);
    }),
  );
}

export function renameFolder(from: string, to: string): Promise<void> {
  return retryWhileBusy(() => fs.rename(from, to), WINDOWS_FOLDER_PAUSES_MS);
}

async function retryWhileBusy(attempt: () => Promise<void>, pausesMs = WINDOWS_RETRY_PAUSES_MS): Promise<void> {
  for (const pauseMs of process.platform === 'win32' ? pausesMs : []) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (!hasErrorCode(error, ...WINDOWS_BUSY)) throw error;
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

function ignore(): undefined {
  return undefined;
}
