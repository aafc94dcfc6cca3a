import { lstatSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { encodeText, type DecodedText } from '../../format/read/encoding';
import { MAX_FILE_BYTES } from '../../model/effort';
import { Blocked, messageOf } from '../../model/errors';
import { createFile, replaceFile } from '../../system/atomic-write';
import { causeOf, hasErrorCode } from '../../system/error-code';
import { isInside, realPath } from '../../system/paths';

/** Lets the editor refuse a write, by throwing, to a file with unsaved changes. */
export type WriteGuard = (path: string) => void | Promise<void>;

export function notWritten(path: string, why: string): Blocked {
  return new Blocked(`${path} was not written: ${why}.`);
}

/** Refuses a path that, as far as it exists, does not stay in the real folder `root`. */
export function requireInside(root: string, path: string, rootName = 'effort'): void {
  if (!isInside(root, path)) throw notWritten(path, `it is outside the ${rootName}`);
  let reached = root;
  // The first step is the root itself, which creating a file would otherwise bring back.
  for (const name of ['', ...relative(root, path).split(sep)]) {
    reached = join(reached, name);
    const refuse = (fault: string) => notWritten(path, `${reached === path ? 'it' : reached} ${fault}`);
    let isLink = false;
    try {
      isLink = lstatSync(reached).isSymbolicLink();
      if (isLink && !isInside(root, realPath(reached)))
        throw refuse(`is a symbolic link that leads out of the ${rootName}`);
      if (reached !== path && !statSync(reached).isDirectory()) throw refuse('is a file, not a folder');
    } catch (error) {
      if (error instanceof Blocked) throw error;
      if (hasErrorCode(error, 'ELOOP')) throw refuse('is a symbolic link that loops');
      if (!hasErrorCode(error, 'ENOENT')) throw notWritten(path, causeOf(error));
      if (isLink) throw refuse('is a symbolic link to nothing');
      if (reached === root) throw refuse('was deleted');
      return;
    }
  }
}

/** Replaces the file if it still holds `before`; with no `before`, creates it. It never writes outside `root`. */
export async function writeBytes(root: string, path: string, bytes: Buffer, before?: Buffer): Promise<void> {
  requireInside(root, path);
  if (bytes.length > MAX_FILE_BYTES) throw notWritten(path, 'it would be larger than 2 MiB, which is the limit');
  try {
    await (before ? replaceFile(path, bytes, before) : createFile(path, bytes));
  } catch (error) {
    throw new Blocked(messageOf(error));
  }
}

export function requireUtf8(path: string, content: DecodedText | undefined): void {
  if (content?.isLossy)
    throw notWritten(
      path,
      'it has bytes that are not UTF-8. Convert it with its quick fix, or: wayfinder fix MAP not-utf8',
    );
}

export function writeTextFile(root: string, path: string, text: string, before?: DecodedText): Promise<void> {
  requireUtf8(path, before);
  const mark = before?.mark ?? null;
  return writeBytes(root, path, encodeText(text, mark), before && encodeText(before.text, mark));
}
