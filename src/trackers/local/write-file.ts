import { realpathSync } from 'node:fs';
import { encodeText, type DecodedText } from '../../format/encoding';
import { MAX_FILE_BYTES } from '../../model/effort';
import { Blocked, messageOf } from '../../model/errors';
import { createFile, FileChangedError, replaceFile } from '../../system/atomic-write';
import { isInside } from '../../system/paths';

/** Lets the editor refuse a write, by throwing, to a file with unsaved changes. */
export type WriteGuard = (path: string) => void | Promise<void>;

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the folder is read-only',
  EACCES: 'it or its folder is read-only',
  EPERM: 'it or its folder is read-only',
  ENOENT: 'it was deleted',
  EEXIST: 'it already exists',
};

/** Replaces the file if it still holds `before`; with no `before`, creates it. */
export async function writeTextFile(folder: string, path: string, after: DecodedText, before?: string): Promise<void> {
  const bytes = encodeText(after);
  const refuse = (cause: string) => new Blocked(`${path} was not written: ${cause}.`);
  if (!isInside(folder, path)) throw refuse('it is outside the effort');
  if (bytes.length > MAX_FILE_BYTES) throw refuse('it would be larger than 2 MiB, which is the limit');
  try {
    if (before === undefined) await createFile(path, bytes);
    else {
      const target = realpathSync(path);
      if (!isInside(folder, target)) throw refuse('it is a symbolic link that leads out of the effort');
      await replaceFile(target, bytes, encodeText({ text: before, encoding: after.encoding }));
    }
  } catch (error) {
    if (error instanceof Blocked) throw error;
    if (error instanceof FileChangedError) {
      throw refuse(
        before?.includes('\ufffd')
          ? 'it has bytes that are not valid in its encoding, or it just changed'
          : 'something else changed it meanwhile. Try again',
      );
    }
    throw refuse(CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error));
  }
}
