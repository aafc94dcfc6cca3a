import { basename, dirname, join, sep } from 'node:path';
import type { Encoding } from '../../format/encoding';
import { readHandoffText } from '../../format/handoff-text';
import { hasMapHeadings, readMapInSteps, type MapText } from '../../format/map-reader';
import { readTicketText, unreadableTicket, type TicketText } from '../../format/ticket-reader';
import { withLineFeeds } from '../../markdown/editable-text';
import type { Effort } from '../../model/effort';
import { InputError, messageOf } from '../../model/errors';
import { atOnce, type Steps } from '../../model/steps';
import { inSlices } from '../../system/slices';
import { assembleEffort } from './assemble';
import { ForeignTickets } from './foreign';
import { HANDOFF_FILE, listTickets, type Listing } from './layout';
import { readTextFile, type FileContent } from './read-file';
import type { LocalNames } from './ticket-names';

export interface TicketFile {
  handle: string;
  /** As it is on disk, line endings and all; absent when the file cannot be read. */
  text: string | undefined;
  encoding: Encoding;
  read: TicketText;
}

/** An effort with the files that it was read from, which is what a write is checked against. */
export interface Snapshot {
  effort: Effort;
  names: LocalNames;
  files: Map<string, TicketFile>;
  map: { text: string; encoding: Encoding; read: MapText };
  listing: Listing;
  foreignFolders: Set<string>;
}

export class NotAMapError extends InputError {}

const FILES_AT_A_TIME = 50;

/** Reads one effort again and again, parsing only the files whose text has changed. */
export class EffortReader {
  readonly folder: string;
  last: Snapshot | undefined;

  constructor(
    readonly mapPath: string,
    private readonly followsOtherEfforts = true,
  ) {
    this.folder = dirname(mapPath);
  }

  /** With `changed`, tickets that it does not name are taken to be as they were in `last`. */
  read(changed?: ReadonlySet<string>, last = this.last): Promise<Snapshot> {
    // Small files are read fastest synchronously.
    return inSlices(this.steps(changed, last));
  }

  private *steps(changed?: ReadonlySet<string>, last?: Snapshot): Steps<Snapshot> {
    const { folder } = this;
    const onlyTicketsChanged = last && changed?.size && [...changed].every((handle) => last.files.has(handle));
    const map = onlyTicketsChanged ? last.map : yield* this.readMap(last);
    yield;
    const listing = this.list();
    yield;
    if (!hasMapHeadings(map.read.document) && listing.folders.length === 0) {
      throw new NotAMapError(
        `${this.mapPath} is not a Wayfinder map: it has no Destination or Decisions so far heading, and no tickets/ or issues/ folder.`,
      );
    }
    const files = yield* this.readTickets(listing, changed, last);

    const readOther = (mapPath: string) => atOnce(new EffortReader(mapPath, false).steps()).effort;
    const foreign = new ForeignTickets(folder, this.followsOtherEfforts ? readOther : undefined);
    const { effort, names } = yield* assembleEffort(
      {
        folder: folder.split(sep).join('/'),
        mapName: basename(this.mapPath),
        map: map.read,
        tickets: [...files.values()],
        problems: listing.problems,
      },
      foreign,
    );
    if (listing.hasHandoff) effort.handoff = onlyTicketsChanged ? last.effort.handoff : this.readHandoff();
    return (this.last = { effort, names, files, map, listing, foreignFolders: foreign.folders });
  }

  private list(): Listing {
    try {
      return listTickets(this.folder);
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(`${this.folder} cannot be read: ${messageOf(error)}`);
    }
  }

  private *readMap(last: Snapshot | undefined): Steps<Snapshot['map']> {
    const content = readTextFile(this.mapPath, this.folder);
    if (content.text === undefined) throw new InputError(`${this.mapPath} cannot be read. ${content.unreadable}`);
    return {
      ...content,
      read: last?.map.text === content.text ? last.map.read : yield* readMapInSteps(withLineFeeds(content.text)),
    };
  }

  private readHandoff(): Effort['handoff'] {
    const { text } = readTextFile(join(this.folder, HANDOFF_FILE));
    return text === undefined ? undefined : readHandoffText(text, HANDOFF_FILE);
  }

  /** A batch is read whole and then parsed, since a system call between two parses slows the second. */
  private *readTickets(listing: Listing, changed?: ReadonlySet<string>, last?: Snapshot): Steps<Snapshot['files']> {
    const { folder } = this;
    const files = new Map<string, TicketFile>();
    for (let from = 0; from < listing.handles.length; from += FILES_AT_A_TIME) {
      const handles = listing.handles.slice(from, from + FILES_AT_A_TIME);
      const contents = handles.map((handle) =>
        changed && !changed.has(handle) && last?.files.has(handle)
          ? undefined
          : readTextFile(`${folder}/${handle}`, listing.links.has(handle) ? folder : undefined),
      );
      yield;
      handles.forEach((handle, at) => {
        const known = last?.files.get(handle);
        const content = contents[at];
        const file = content ? toTicketFile(handle, content, known) : known;
        if (file) files.set(handle, file);
      });
      yield;
    }
    return files;
  }
}

function toTicketFile(handle: string, content: FileContent, known: TicketFile | undefined): TicketFile | undefined {
  if (content.text === undefined) {
    if (content.missing) return undefined;
    return { handle, text: undefined, encoding: 'utf-8', read: unreadableTicket(content.unreadable) };
  }
  const read = known?.text === content.text ? known.read : readTicketText(withLineFeeds(content.text));
  return { handle, text: content.text, encoding: content.encoding, read };
}
