import { posix } from 'node:path';
import type { Ticket } from '../../model/ticket';
import { git } from '../../system/git';
import { slugOf } from '../../trackers/local/portable-names';

/** Handles that the ticket may have had: the names that we would give it, and those that git knows in `folder`. */
export async function possibleFormerHandles({ handle, id, title }: Ticket, folder: string): Promise<string[]> {
  const listings = await Promise.all([
    git(folder, 'ls-files', '-z'),
    git(folder, 'log', '-z', '--max-count=200', '--format=', '--name-only', '--no-renames', '--relative', '--', '.'),
  ]);
  return [
    ...[id, `${id}-${slugOf(title)}`].map((stem) => posix.join(posix.dirname(handle), `${stem}.md`)),
    ...listings.flatMap((listing) => listing?.split('\0') ?? []),
  ];
}
