import { basename, dirname, join, sep } from 'node:path';
import type { Encoding } from '../../format/encoding';
import { readHandoffText } from '../../format/handoff-text';
import { hasMapHeadings, readMapText, type MapText } from '../../format/map-reader';
import { readTicketText, unreadableTicket, type TicketText } from '../../format/ticket-reader';
import { withLineFeeds } from '../../markdown/editable-text';
import type { Effort } from '../../model/effort';
import { InputError, messageOf } from '../../model/errors';
import { assembleEffort } from './assemble';
import { ForeignTickets } from './foreign';
import { HANDOFF_FILE, listTickets, type Listing } from './layout';
import { readTextFile } from './read-file';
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

const SLICE_MS = 10;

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

  /** With `changed`, files that it does not name are taken to be as they were in `last`. */
  async read(changed?: ReadonlySet<string>, last = this.last): Promise<Snapshot> {
    const steps = this.steps(changed, last);
    // Small files are read fastest synchronously, so the work is cut into slices that let the editor breathe.
    for (let sliceStart = Date.now(); ;) {
      const step = steps.next();
      if (step.done) return step.value;
      if (Date.now() - sliceStart < SLICE_MS) continue;
      await new Promise(setImmediate);
      sliceStart = Date.now();
    }
  }

  private readAtOnce(): Snapshot {
    const steps = this.steps();
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }

  private *steps(changed?: ReadonlySet<string>, last?: Snapshot): Generator<undefined, Snapshot> {
    const { folder } = this;
    const map = this.readMap(last);
    const listing = this.list();
    if (!hasMapHeadings(map.read.document) && listing.folders.length === 0) {
      throw new NotAMapError(
        `${this.mapPath} is not a Wayfinder map: it has no Destination or Decisions so far heading, and no tickets/ or issues/ folder.`,
      );
    }
    const files = new Map<string, TicketFile>();
    for (let from = 0; from < listing.handles.length; from += 50) {
      yield;
      this.readTickets(listing.handles.slice(from, from + 50), listing.links, last, changed, files);
    }
    yield;

    const readOther = (mapPath: string) => new EffortReader(mapPath, false).readAtOnce().effort;
    const foreign = new ForeignTickets(folder, this.followsOtherEfforts ? readOther : undefined);
    const { effort, names } = assembleEffort(
      {
        folder: folder.split(sep).join('/'),
        mapName: basename(this.mapPath),
        map: map.read,
        tickets: [...files.values()],
        problems: listing.problems,
      },
      foreign,
    );
    const packet = listing.hasHandoff ? readTextFile(join(folder, HANDOFF_FILE)).text : undefined;
    if (packet !== undefined) effort.handoff = readHandoffText(packet, HANDOFF_FILE);
    return (this.last = { effort, names, files, map, listing, foreignFolders: foreign.folders });
  }

  private list(): Listing {
    try {
      return listTickets(this.folder);
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(`${this.folder} cannot be read: ${messageOf(error)}`);
    }
  }

  private readMap(last: Snapshot | undefined): Snapshot['map'] {
    const content = readTextFile(this.mapPath, this.folder);
    if (content.text === undefined) throw new InputError(`${this.mapPath} cannot be read. ${content.unreadable}`);
    return {
      ...content,
      read: last?.map.text === content.text ? last.map.read : readMapText(withLineFeeds(content.text)),
    };
  }

  private readTickets(
    handles: string[],
    links: Set<string>,
    last: Snapshot | undefined,
    changed: ReadonlySet<string> | undefined,
    into: Snapshot['files'],
  ): void {
    for (const handle of handles) {
      const known = last?.files.get(handle);
      if (known && changed && !changed.has(handle)) {
        into.set(handle, known);
        continue;
      }
      const content = readTextFile(`${this.folder}/${handle}`, links.has(handle) ? this.folder : undefined);
      if (content.text !== undefined) {
        const read = known?.text === content.text ? known.read : readTicketText(withLineFeeds(content.text));
        into.set(handle, { handle, text: content.text, encoding: content.encoding, read });
      } else if (!content.missing) {
        into.set(handle, { handle, text: undefined, encoding: 'utf-8', read: unreadableTicket(content.unreadable) });
      }
    }
  }
}
