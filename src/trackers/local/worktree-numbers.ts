import { join } from 'node:path';
import { InputError } from '../../model/errors';
import { leadingId } from '../../model/ticket-id';
import { EffortReader, type Snapshot } from './effort-reader';
import { stemOf } from './file-names';
import { listTickets } from './layout';
import { readTextFile } from './read-file';
import { highestNumber, numberOf, rememberedNumber } from './ticket-numbers';
import { copiesOf } from './worktrees';

/** A number that no worktree of the repository has given out, so that their branches merge with no clash of ids. */
export async function nextNumber(folder: string, snapshot: Snapshot): Promise<number> {
  const mapName = snapshot.effort.handle;
  let highest = highestNumber(snapshot);
  for (const copy of copiesOf(folder)?.others ?? []) {
    const mapPath = join(copy.folder, mapName);
    highest = Math.max(highest, rememberedNumber(readTextFile(mapPath).text ?? ''));
    try {
      const { handles, beside } = listTickets(copy.folder, mapName);
      const isHigher = (handle: string) =>
        !snapshot.files.has(handle) && numberOf(leadingId(stemOf(handle))?.id ?? '') > highest;
      // Only reading shows whether such a file is a ticket, and few copies have one.
      if ([...handles, ...beside].some(isHigher))
        highest = Math.max(highest, highestNumber(await new EffortReader(mapPath).read()));
    } catch (error) {
      // On that branch the folder holds no map.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return highest + 1;
}
