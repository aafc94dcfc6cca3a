import { basename, dirname, join, sep } from 'node:path';
import { mayBeCertain, readBuildText } from '../../format/read/build-ticket';
import { firstBadLine, type DecodedText } from '../../format/read/encoding';
import { readHandoffText } from '../../format/read/handoff-text';
import { readMapText, type MapText } from '../../format/read/map-reader';
import { readTicketText, unreadableTicket } from '../../format/read/ticket-reader';
import { withLineFeeds } from '../../markdown/editable-text';
import type { Effort } from '../../model/effort';
import { InputError } from '../../model/errors';
import type { Problem } from '../../model/problem';
import type { Spec } from '../../model/spec';
import { assembleEffort, type EffortFiles } from './assemble';
import { ForeignTickets } from './foreign';
import { isFeatureFolder, isMapName, isSpecName, handoffFileOf, listTickets, type Listing } from './layout';
import { readTextFile, type FileContent } from './read-file';
import { findSpecFile, inPlaceOfMap, splitByKind, toSpec, type File } from './spec-files';
import type { LocalNames } from './ticket-names';
import { isTemplate, hasMapLabel, isMapText, hasMapHeadings } from '../../format/read/map-signs';
import { onlyTickets, ticketsByMap } from './membership';
import { findTicketsWithoutFiles, findUnreadTickets } from './unread-links';

export interface TicketFile extends File {
  /** As it is on disk, line endings and all; absent when the file cannot be read. */
  content: DecodedText | undefined;
  /** It has been read for what a build ticket holds. Until there is a spec, few need to be. */
  isReadAsBuild?: true;
  /** Set where the file, which lies beside the map, is another map. */
  asMap?: MapText;
}

/** An effort with the files that it was read from, which is what a write is checked against. */
export interface Snapshot {
  effort: Effort;
  names: LocalNames;
  /** The names as a build ticket means them. */
  buildNames: LocalNames;
  files: Map<string, TicketFile>;
  /** `spec` is set where the effort's own file is a spec, and there is no map. */
  map: DecodedText & { read: MapText; spec?: Spec };
  listing: Listing;
  foreignFolders: Set<string>;
  /** Other maps take their tickets from the same folder. */
  isShared: boolean;
  neighbours: EffortFiles['neighbours'];
  /** What was found of the tickets that the map links elsewhere. */
  unread: Problem[];
}

export class NotAMapError extends InputError {}

const FILES_AT_A_TIME = 100;

/** Reads one effort again and again, parsing only the files whose text has changed. */
export class EffortReader {
  readonly folder: string;
  last: Snapshot | undefined;

  constructor(readonly mapPath: string) {
    this.folder = dirname(mapPath);
  }

  /** With `changed`, tickets that it does not name are taken to be as they were in `last`. */
  async read(changed?: ReadonlySet<string>, last = this.last): Promise<Snapshot> {
    const onlyTicketsChanged = last && changed?.size && [...changed].every((handle) => last.files.has(handle));
    const map = onlyTicketsChanged ? last.map : this.readMap(last);
    const listing = this.list(map);
    const tickets: TicketFile[] = [];
    const all = [...listing.handles, ...listing.beside];
    const isLarge = all.length > FILES_AT_A_TIME;
    if (isLarge) await new Promise(setImmediate);
    // Small files are read fastest synchronously. The pause between batches keeps the editor responsive.
    for (let from = 0; from < all.length; from += FILES_AT_A_TIME) {
      const handles = all.slice(from, from + FILES_AT_A_TIME);
      tickets.push(...this.readTickets(handles, listing, changed, last));
      if (isLarge) await new Promise(setImmediate);
    }
    const foreign = new ForeignTickets(this.folder, EffortReader.readForeign);
    const snapshot = this.assemble(map, listing, tickets, foreign, onlyTicketsChanged ? last.unread : undefined);
    const packet = handoffFileOf(snapshot.effort.handle, snapshot.isShared);
    if (listing.handoffs.includes(packet) && !map.spec)
      snapshot.effort.handoff = onlyTicketsChanged ? last.effort.handoff : this.readHandoff(packet);
    return (this.last = snapshot);
  }

  /** Every snapshot keeps this function. One made inside `read` would keep `last`, and so every earlier snapshot. */
  private static readonly readForeign = (mapPath: string) => new EffortReader(mapPath).readAsForeign();

  /** Another effort, which one of this one's tickets names. Its own links to further efforts are not followed. */
  private readAsForeign(): Effort {
    const map = this.readMap(undefined);
    const listing = this.list(map);
    const tickets = this.readTickets([...listing.handles, ...listing.beside], listing);
    return this.assemble(map, listing, tickets, new ForeignTickets(this.folder), []).effort;
  }

  private assemble(
    map: Snapshot['map'],
    listing: Listing,
    all: TicketFile[],
    foreign: ForeignTickets,
    knownUnread: Problem[] | undefined,
  ): Snapshot {
    const mapName = basename(this.mapPath);
    const files = new Map<string, TicketFile>();
    for (const file of all) files.set(file.handle, file);
    if (map.spec ?? listing.beside.some(isSpecName)) all.forEach(readAsBuild);
    const beside = listing.beside.flatMap((name) => files.get(name) ?? []);
    const inFolders = all.slice(0, all.length - beside.length);
    const folder = this.forwardFolder;
    const others = beside.flatMap(({ handle, asMap }) => (asMap ? { name: handle, read: asMap, folder } : []));
    const maps = [{ name: mapName, read: map.read, folder }, ...others];
    const besideMaps = beside.filter(({ asMap }) => !asMap);
    const byMap = ticketsByMap(onlyTickets(inFolders, besideMaps, maps), maps);
    const own = byMap.get(mapName) ?? [];
    if (map.spec) this.requireSpecOfItsOwn(others[0]?.name, own);
    const found = map.spec ? undefined : findSpecFile(besideMaps);
    const specFile = found && ticketsByMap([found], maps).get(mapName)?.[0];
    const spec =
      map.spec ?? (specFile?.content && toSpec(specFile.handle, withLineFeeds(specFile.content.text), folder));
    const near = { hasSpec: (spec ?? specFile) !== undefined, hasMap: !map.spec };
    const { planning: tickets, builds } = splitByKind(own, map.read, near);
    const neighbours = others.map(({ name, read }) => ({ mapName: name, map: read, tickets: byMap.get(name) ?? [] }));
    const exists = (handle: string) => files.has(handle);
    const unread = knownUnread ?? findUnreadTickets(map.read, this.folder, exists);
    const fileless = own.length === 0 ? findTicketsWithoutFiles(map.read) : [];
    const problems = [...listing.problems, ...encodingProblems(map), ...unread, ...fileless, ...specProblems(specFile)];
    const read = assembleEffort(
      { folder, mapName, map: map.read, tickets, builds, spec, neighbours, exists, problems },
      foreign,
    );
    const isShared = others.length > 0;
    return { ...read, files, map, listing, foreignFolders: foreign.folders, isShared, neighbours, unread };
  }

  private get forwardFolder(): string {
    return this.folder.split(sep).join('/');
  }

  /** A spec is an effort of its own only where it has no map, and has tickets or is waiting to be cut. */
  private requireSpecOfItsOwn(mapName: string | undefined, tickets: TicketFile[]): void {
    if (mapName !== undefined)
      throw new NotAMapError(`${this.mapPath} is the spec of the map beside it. Open ${join(this.folder, mapName)}.`);
    if (
      !isFeatureFolder(this.folder) &&
      !tickets.some(
        ({ read, build }) => read.hasFields || read.status === 'UNKNOWN' || (build && build.sign !== 'withOnlySpec'),
      )
    )
      throw new NotAMapError(`${this.mapPath} is a spec with no map, and no tickets in issues/ or tickets/ beside it.`);
  }

  private list(map: Snapshot['map']): Listing {
    const listing = listTickets(this.folder, basename(this.mapPath));
    if (map.spec) return listing;
    const { document } = map.read;
    const isEmptyTemplate = listing.handles.length === 0 && isTemplate(document);
    if (isEmptyTemplate) throw new NotAMapError(`${this.mapPath} is a template: its destination is not filled in.`);
    if (hasMapHeadings(document) || hasMapLabel(document) || listing.folders.length > 0) return listing;
    throw new NotAMapError(
      `${this.mapPath} is not a Wayfinder map: it has no Destination or Decisions so far heading, and no tickets/ or issues/ folder.`,
    );
  }

  private readMap(last: Snapshot | undefined): Snapshot['map'] {
    const content = readTextFile(this.mapPath, this.folder);
    if (content.text === undefined) throw new InputError(`${this.mapPath} cannot be read. ${content.unreadable}`);
    if (last?.map.text === content.text) return { ...last.map, ...content };
    const [name, text] = [basename(this.mapPath), withLineFeeds(content.text)];
    if (!isSpecName(name) || isMapText(text)) return { ...content, read: readMapText(text) };
    const spec = toSpec(name, text, this.forwardFolder);
    return { ...content, read: inPlaceOfMap(spec), spec };
  }

  private readHandoff(handle: string): Effort['handoff'] {
    const { text } = readTextFile(join(this.folder, handle));
    return text === undefined ? undefined : readHandoffText(text, handle);
  }

  /** All are read before any is parsed, since a system call between two parses slows the second. */
  private readTickets(handles: string[], listing: Listing, changed?: ReadonlySet<string>, last?: Snapshot) {
    const contents = handles.map((handle) =>
      changed && !changed.has(handle) && last?.files.has(handle)
        ? undefined
        : readTextFile(`${this.folder}/${handle}`, listing.links.has(handle) ? this.folder : undefined),
    );
    return handles.flatMap((handle, at) => {
      const known = last?.files.get(handle);
      return (contents[at] ? toTicketFile(handle, contents[at], known) : known) ?? [];
    });
  }
}

function toTicketFile(handle: string, content: FileContent, known: TicketFile | undefined): TicketFile | undefined {
  if (content.text === undefined) {
    if (content.missing) return undefined;
    return { handle, content: undefined, read: unreadableTicket(content.unreadable) };
  }
  if (known?.content?.text === content.text && known.content.isLossy === content.isLossy) return { ...known, content };
  const text = withLineFeeds(content.text);
  const read = readTicketText(text);
  read.problems.push(...encodingProblems(content));
  const isMap = !handle.includes('/') && (isMapName(handle) || isMapText(text));
  const file = { handle, content, read, asMap: isMap ? readMapText(text) : undefined };
  if (mayBeCertain(text, read)) readAsBuild(file);
  return file;
}

function readAsBuild(file: TicketFile): void {
  if (file.isReadAsBuild || !file.content) return;
  const text = withLineFeeds(file.content.text);
  const build = readBuildText(text, file.read);
  file.build = build && { ...build, text };
  file.isReadAsBuild = true;
}

/** It holds nothing up, since no rule of the route rests on the spec. */
function specProblems(file: TicketFile | undefined): Problem[] {
  if (!file || file.content) return [];
  return [
    { code: 'unreadable-spec', message: `${file.handle} cannot be read. ${file.read.problems[0]?.message ?? ''}` },
  ];
}

function encodingProblems({ text, isLossy }: DecodedText): Problem[] {
  const message =
    'It has bytes that are not UTF-8, and is not written until it is converted. Use the quick fix, or: wayfinder fix MAP not-utf8';
  return isLossy ? [{ code: 'not-utf8', message, line: firstBadLine(text) }] : [];
}
