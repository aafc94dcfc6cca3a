import { readdirSync, statSync, type Dirent } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { MAX_TICKETS } from '../../model/effort';
import { InputError } from '../../model/errors';
import type { Problem } from '../../model/problem';
import { causeOf, hasErrorCode } from '../../system/error-code';
import { realEntry, realPath } from '../../system/paths';

export const HANDOFF_FILE = 'handoff.yaml';

const MARKDOWN = /\.(?:md|markdown)$/i;
const NOT_A_TICKET =
  /^(?:\.|~\$)|^(?:readme|index|map)\.|^(?:_|0+[-_]|(?:ticket|issue|task|decision)[-_.])*template(?:[-_](?:ticket|issue|task))?\.|^_template|[._]template\.|\.tmpl\./i;
const NOT_A_TICKET_FOLDER = /^(?:\.|(?:assets|research|prototypes|_?templates?|node_modules)$)/i;

export function isMapName(name: string): boolean {
  return name.toLowerCase() === 'map.md';
}

function isTicketFolder(name: string): boolean {
  return /^(?:tickets|issues)$/i.test(name);
}

/** Whether a path relative to the map's folder is where a ticket would be. */
export function isTicketHandle(handle: string): boolean {
  const parts = handle.split('/');
  const name = parts.pop() ?? '';
  if (!MARKDOWN.test(name) || NOT_A_TICKET.test(name)) return false;
  const [top, ...below] = parts;
  return top === undefined
    ? /^ticket-/i.test(name)
    : isTicketFolder(top) && !below.some((folder) => NOT_A_TICKET_FOLDER.test(folder));
}

export function handleFor(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/');
}

/** Runs `look`, and says in plain words why `named` could not be looked at. */
export function reading<T>(named: string, look: () => T): T {
  try {
    return look();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      hasErrorCode(error, 'ENOENT') ? `${named} does not exist.` : `${named} cannot be read: ${causeOf(error)}.`,
    );
  }
}

/** The real path of the map that a user named by its file or its folder. */
export function locateMap(named: string): string {
  return reading(named, () => {
    const path = resolve(named);
    if (!statSync(path).isDirectory()) return realEntry(path);
    const name = readdirSync(path).find(isMapName);
    if (!name) throw new InputError(`There is no map.md in ${named}.`);
    return join(realPath(path), name);
  });
}

export function locateFolder(named: string): string {
  return reading(named, () => {
    if (!statSync(named, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${named} is not a folder.`);
    return realPath(named);
  });
}

export interface Listing {
  handles: string[];
  /** Those that are symbolic links, and so need checking before they are read. */
  links: Set<string>;
  /** The ticket folders that exist, even empty. */
  folders: string[];
  /** Those, and the folders inside them that may hold tickets. */
  searched: string[];
  hasHandoff: boolean;
  problems: Problem[];
}

export function listTickets(folder: string): Listing {
  const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }));
  const pending: string[] = [];
  const listing: Listing = {
    handles: [],
    links: new Set(),
    folders: [],
    searched: pending,
    hasHandoff: false,
    problems: [],
  };
  const take = (entry: Dirent, handle: string) => {
    if (entry.isSymbolicLink()) listing.links.add(handle);
    if (listing.handles.push(handle) > MAX_TICKETS) {
      throw new InputError(
        `The map in ${folder} has more than ${MAX_TICKETS.toLocaleString('en')} tickets, which is the limit.`,
      );
    }
  };
  const unread = (handle: string, why: string) => {
    listing.problems.push({ code: 'unreadable-file', message: `The tickets in ${handle}/ were not read: ${why}` });
  };

  for (const entry of entries) {
    if (entry.name === HANDOFF_FILE) listing.hasHandoff = entry.isFile();
    if (!isTicketFolder(entry.name)) continue;
    if (entry.isDirectory()) pending.push(entry.name);
    else if (entry.isSymbolicLink()) unread(entry.name, 'it is a symbolic link.');
  }
  listing.folders = [...pending];
  if (pending.length === 0) {
    for (const entry of entries) if (!entry.isDirectory() && isTicketHandle(entry.name)) take(entry, entry.name);
  }
  for (const below of pending) {
    let children: Dirent[] = [];
    try {
      children = readdirSync(join(folder, below), { withFileTypes: true });
    } catch (error) {
      unread(below, `${causeOf(error)}.`);
    }
    // A folder with a map of its own is another effort.
    if (below.includes('/') && children.some((entry) => isMapName(entry.name))) continue;
    for (const entry of children) {
      const { name } = entry;
      if (entry.isDirectory()) {
        if (!NOT_A_TICKET_FOLDER.test(name)) pending.push(`${below}/${name}`);
      } else if (MARKDOWN.test(name) && !NOT_A_TICKET.test(name)) take(entry, `${below}/${name}`);
    }
  }
  return listing;
}
