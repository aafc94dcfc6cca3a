import { closeSync, constants, openSync, readSync } from 'node:fs';
import { decodeText, type DecodedText } from '../../format/read/encoding';
import { MAX_FILE_BYTES } from '../../model/effort';
import { causeOf } from '../../system/error-code';
import { isInside, realPath } from '../../system/paths';

export type FileContent = DecodedText | { text?: undefined; unreadable: string; missing: boolean };

const BLOCK_BYTES = 512;

// One buffer a byte longer than the limit finds an oversized file with no stat call, and without reading the rest.
const CAPACITY = MAX_FILE_BYTES + 1;
let shared: Buffer | undefined;

function readInto(buffer: Buffer, path: string): number {
  // A named pipe would otherwise wait for a writer for ever.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    let length = 0;
    let count: number;
    // File systems cut a read short only on a block's edge, so any other count is the end, and saves a call.
    do {
      count = readSync(descriptor, buffer, length, CAPACITY - length, null);
      length += count;
    } while (count > 0 && count % BLOCK_BYTES === 0 && length < CAPACITY);
    return length;
  } finally {
    closeSync(descriptor);
  }
}

function unreadable(why: string, missing = false): FileContent {
  return { unreadable: why, missing };
}

/** `within` is given for a symbolic link, which may not lead out of that folder. */
export function readTextFile(path: string, within?: string): FileContent {
  try {
    if (within !== undefined && !isInside(within, realPath(path))) {
      return unreadable('It is a symbolic link that leads out of the effort.');
    }
    const buffer = (shared ??= Buffer.allocUnsafeSlow(CAPACITY));
    const length = readInto(buffer, path);
    if (length > MAX_FILE_BYTES) return unreadable('The file is larger than 2 MiB, which is the limit.');
    const content = decodeText(buffer.subarray(0, length));
    return content.text.includes('\0') ? unreadable('The file is binary, not text.') : content;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ELOOP') return unreadable('It is a symbolic link that loops.');
    if (code === 'ENOENT')
      return unreadable(within ? 'It is a symbolic link to nothing.' : 'The file no longer exists.', !within);
    return unreadable(`The file cannot be read: ${causeOf(error)}.`);
  }
}
