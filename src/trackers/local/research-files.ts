import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { foldName } from '../../system/paths';
import { isMapName, reading } from './layout';
import { portableName } from './portable-names';
import { requireInside, writeBytes } from './write-file';

/** Copies a file into the effort's `research/<id>/`. One of the same name with other content is never overwritten. */
export async function keepResearchFile(effort: string, id: string, name: string, bytes: Buffer): Promise<string> {
  const home = `research/${portableName(id.replace(/[^\p{L}\p{N}_-]+/gu, '-'))}`;
  const folder = join(effort, home);
  requireInside(effort, folder);
  const entries = existsSync(folder) ? reading(folder, () => readdirSync(folder, { withFileTypes: true })) : [];
  const { name: stem, ext } = posix.parse(portableName(posix.basename(name)));
  // A map.md there would be taken for an effort of its own.
  for (let count = isMapName(stem + ext) ? 2 : 1; ; count++) {
    const wanted = `${stem}${count === 1 ? '' : `-${count}`}${ext}`;
    const holder = entries.find((entry) => foldName(entry.name) === foldName(wanted));
    const path = join(folder, holder?.name ?? wanted);
    if (!holder) await writeBytes(effort, path, bytes);
    // A symbolic link is not reused, since its target may change or be deleted.
    else if (!holder.isFile() || !reading(path, () => readFileSync(path)).equals(bytes)) continue;
    return `${home}/${holder?.name ?? wanted}`;
  }
}
