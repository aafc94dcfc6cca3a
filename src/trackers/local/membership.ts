/** Decides which of the files around a map are tickets, and which map each belongs to. */
import { posix } from 'node:path';
import type { BuildText } from '../../format/read/build-ticket';
import { fieldNamedIn } from '../../format/read/document';
import type { MapText } from '../../format/read/map-reader';
import type { TicketText } from '../../format/read/ticket-reader';
import { findLinks, linkPath, plainText } from '../../markdown/inline';
import { idKey, leadingId } from '../../model/ticket-id';
import { addTo, titleKey } from '../../model/words';
import { pathBelow, stemOf } from './file-names';
import { isMapName, isMarkdown, mayBeTicket } from './layout';

interface File {
  handle: string;
  read: TicketText;
  build?: Pick<BuildText, 'sign'>;
}

export interface FolderMap {
  name: string;
  read: MapText;
  /** With forward slashes. */
  folder: string;
}

const NOTES_SUFFIX = /(?:\.[a-z]+|[-_](?:notes?|research|findings|draft|log))\.\w+$/i;

const pathsOf = (links: readonly { target: string }[], folder: string) =>
  links.flatMap(({ target }) => [posix.normalize(linkPath(target)), pathBelow(folder, target) ?? []].flat());

/** In a ticket folder a file is a ticket unless it is plainly notes. Beside the map, it has to look like one. */
export function onlyTickets<Candidate extends File>(
  inFolders: Candidate[],
  beside: Candidate[],
  maps: FolderMap[],
): Candidate[] {
  if (beside.length === 0 && inFolders.every((file) => file.read.hasFields && !isAttachment(file))) return inFolders;
  const linked = new Set(maps.flatMap(({ read, folder }) => pathsOf(read.links, folder)));
  const files = [...inFolders, ...beside.filter((file) => looksLikeTicket(file, linked.has(file.handle)))];
  const stems = new Set(files.map(({ handle }) => handle.replace(/\.\w+$/, '')));
  const fielded = files.filter(({ read }) => read.hasFields);
  const fieldedIds = new Set(fielded.map(({ handle }) => idOf(handle)));
  const isNotes = ({ handle, read, build }: File) => {
    if (read.hasFields || read.status === 'UNKNOWN' || build?.sign === 'certain') return false;
    if (stems.has(handle.replace(NOTES_SUFFIX, ''))) return true;
    if (read.hasQuestion || read.answer || read.blockers.length > 0) return false;
    const id = idOf(handle);
    return id === undefined ? fielded.length * 2 >= files.length && !linked.has(handle) : fieldedIds.has(id);
  };
  return files.filter((file) => !isNotes(file) && !isAttachment(file));
}

/** A plan or the like: it asks nothing, and its parent is the ticket whose number it bears. */
function isAttachment({ handle, read: { parent, hasQuestion } }: File): boolean {
  if (parent === undefined || hasQuestion) return false;
  const path = pathIn(parent);
  const id = idOf(handle);
  return id !== undefined && isMarkdown(path) && id === idOf(posix.join(posix.dirname(handle), path));
}

const pathIn = (field: string) => linkPath(findLinks(field)[0]?.target ?? plainText(field));

/** A specification has a status and may have questions, so neither is enough by itself. */
export function looksLikeTicket({ handle, read, build }: File, isLinked: boolean): boolean {
  const isNumbered = idOf(handle) !== undefined;
  if (!mayBeTicket(posix.basename(handle))) return false;
  if (read.problems.some(({ code }) => code === 'unreadable-file')) return isNumbered;
  if (build?.sign === 'certain' && isNumbered) return true;
  if (read.type !== 'OTHER')
    return read.hasQuestion || ((isNumbered || isLinked) && read.statusText !== '' && read.status !== 'UNKNOWN');
  return read.hasQuestion && (isNumbered || (read.parent !== undefined && read.hasFields));
}

function idOf(handle: string): string | undefined {
  const id = leadingId(stemOf(handle))?.long;
  return id && `${posix.dirname(handle)}/${idKey(id)}`;
}

/** A ticket belongs to the map that it names, else to one that lists it as decided or links it, else to map.md. */
export function ticketsByMap<Ticket extends File>(tickets: Ticket[], maps: FolderMap[]): Map<string, Ticket[]> {
  if (maps.length === 1) return new Map(maps.map(({ name }) => [name, tickets]));
  const ownerOf = ownerFinder(maps);
  const byMap = new Map<string, Ticket[]>();
  for (const ticket of tickets) addTo(byMap, ownerOf(ticket), ticket);
  return byMap;
}

function ownerFinder(maps: FolderMap[]): (ticket: File) => string {
  const known = maps
    .toSorted((a, b) => Number(isMapName(b.name)) - Number(isMapName(a.name)) || (a.name < b.name ? -1 : 1))
    .map(({ name, read, folder }) => ({
      name,
      keys: [name, stemOf(name), fieldNamedIn(read.document.header, 'id')?.value, read.about.title].flatMap((key) =>
        key ? titleKey(key) : [],
      ),
      decided: new Set(read.decisions.flatMap(({ links }) => pathsOf(links.slice(0, 1), folder))),
      linked: new Set(pathsOf(read.links, folder)),
    }));
  return ({ handle, read: { parent = '' } }) => {
    const named = titleKey(posix.basename(pathIn(parent)));
    const owner =
      known.find(({ keys }) => keys.includes(named)) ??
      known.find(({ decided }) => decided.has(handle)) ??
      known.find(({ linked }) => linked.has(handle));
    return (owner ?? known[0])?.name ?? '';
  };
}
