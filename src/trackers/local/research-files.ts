import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Blocked } from '../../model/errors';
import { createFile } from '../../system/atomic-write';
import { isInside } from '../../system/paths';

/** Copies a file into the effort's `research/<id>/`. One of the same name with other content is never overwritten. */
export async function keepResearchFile(effort: string, id: string, name: string, bytes: Buffer): Promise<string> {
  const folder = `research/${id.replace(/[^\p{L}\p{N}_-]+/gu, '-')}`;
  for (const existing of ['research', folder].map((part) => join(effort, part)).filter((path) => existsSync(path))) {
    if (!isInside(effort, realpathSync(existing)))
      throw new Blocked(`${existing} is a symbolic link that leads out of the effort.`);
  }
  const { name: stem, ext } = posix.parse(name);
  // A map.md there would be taken for an effort of its own.
  for (let count = stem.toLowerCase() === 'map' ? 2 : 1; ; count++) {
    const handle = `${folder}/${stem}${count === 1 ? '' : `-${count}`}${ext}`;
    const path = join(effort, handle);
    if (!existsSync(path)) await createFile(path, bytes);
    if (readFileSync(path).equals(bytes)) return handle;
  }
}
