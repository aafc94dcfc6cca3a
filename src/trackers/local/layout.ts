import { readdirSync, statSync, type Dirent } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { MAX_TICKETS } from '../../model/effort';
import { InputError } from '../../model/errors';
import type { Problem } from '../../model/problem';
import { causeOf, hasErrorCode } from '../../system/error-code';
import { realEntry, realPath } from '../../system/paths';

const HANDOFF_FILE = 'handoff.yaml';

const MARKDOWN = /\.(?:md|markdown)$/i;
const NOT_A_TICKET =
  /^(?:\.|~\$)|^(?:readme|index|map)\.|^(?:_|0+[-_]|(?:ticket|issue|task|decision)[-_.])*template(?:[-_](?:ticket|issue|task))?\.|^_template|[._]template\.|\.tmpl\./i;
const TEMPLATES = '_?templates?';
const NOT_A_TICKET_FOLDER = new RegExp(`^(?:\\.|(?:assets|research|prototypes|${TEMPLATES}|node_modules)$)`, 'i');
const TEMPLATE_OR_SKILL = new RegExp(`^(?:${TEMPLATES}|_?skills?)(?:\\.md)?$`, 'i');

export function isMapName(name: string): boolean {
  return name.toLowerCase() === 'map.md';
}

export function isSpecName(name: string): boolean {
  return /^(?:spec|prd)\.md$/i.test(name);
}

/** The skills put a spec in `.scratch/FEATURE/`, so one that lies there is an effort even before it is cut. */
export function isFeatureFolder(folder: string): boolean {
  return basename(dirname(folder)) === '.scratch';
}

/** A folder with both has its spec in spec.md. */
export function preferredSpecName(names: readonly string[]): string | undefined {
  const specs = names.filter(isSpecName);
  return specs.find((name) => /^spec/i.test(name)) ?? specs[0];
}

export function isMarkdown(name: string): boolean {
  return MARKDOWN.test(name);
}

/** A file or folder of templates or of an agent's skills, which show what a map looks like without being one. */
export function isTemplateName(name: string): boolean {
  return TEMPLATE_OR_SKILL.test(name);
}

/** Whether a file of this name is read to see if it is a map or a ticket. */
export function mayBeRead(name: string): boolean {
  return mayBeTicket(name) || /^(?:map|readme|index)\.md$/i.test(name);
}

export function mayBeTicket(name: string): boolean {
  return MARKDOWN.test(name) && !NOT_A_TICKET.test(name);
}

/** False for a folder of research, templates and the like. */
export function mayHoldTickets(folder: string): boolean {
  return !folder.split('/').some((name) => !/^\.\.?$/.test(name) && NOT_A_TICKET_FOLDER.test(name));
}

/** Maps that share a folder each keep a packet of their own. */
export function handoffFileOf(mapName: string, isShared: boolean): string {
  return isShared && !isMapName(mapName) ? mapName.replace(MARKDOWN, `.${HANDOFF_FILE}`) : HANDOFF_FILE;
}

export function isTicketFolder(name: string): boolean {
  return /^(?:tickets|issues)$/i.test(name);
}

/** Whether a path relative to the map's folder is where a ticket would be. */
export function isTicketHandle(handle: string): boolean {
  const parts = handle.split('/');
  const name = parts.pop() ?? '';
  if (!mayBeTicket(name)) return false;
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

/** The real path of the map that a user named by its file, its folder or its spec; or of a spec that has no map. */
export function locateMap(named: string): string {
  return reading(named, () => {
    const path = resolve(named);
    if (!statSync(path).isDirectory()) {
      const map = isSpecName(basename(path)) ? readdirSync(dirname(path)).find(isMapName) : undefined;
      return realEntry(map ? join(dirname(path), map) : path);
    }
    const names = readdirSync(path);
    const name = names.find(isMapName) ?? preferredSpecName(names);
    if (name) return join(realPath(path), name);
    const help = names.some(isTicketFolder)
      ? ' To work its tickets, add a spec.md beside them. A title is enough.'
      : '';
    throw new InputError(`There is no map.md in ${named}.${help}`);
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
  /** The other Markdown files in the map's own folder, which may be tickets or maps. */
  beside: string[];
  /** Those that are symbolic links, and so need checking before they are read. */
  links: Set<string>;
  /** The ticket folders that exist, even empty. */
  folders: string[];
  /** Those, and the folders inside them that may hold tickets. */
  searched: string[];
  handoffs: string[];
  problems: Problem[];
}

export function listTickets(folder: string, mapName: string): Listing {
  const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }));
  const pending: string[] = [];
  const listing: Listing = {
    handles: [],
    beside: [],
    links: new Set(),
    folders: [],
    searched: pending,
    handoffs: [],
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
    if (entry.name.endsWith(HANDOFF_FILE) && entry.isFile()) listing.handoffs.push(entry.name);
    if (!isTicketFolder(entry.name)) continue;
    if (entry.isDirectory()) pending.push(entry.name);
    else if (entry.isSymbolicLink()) unread(entry.name, 'it is a symbolic link.');
  }
  listing.folders = [...pending];
  for (const entry of entries) {
    if (entry.isDirectory() || entry.name === mapName || !mayBeRead(entry.name)) continue;
    if (pending.length === 0 && isTicketHandle(entry.name)) take(entry, entry.name);
    else if (entry.isFile() && listing.beside.length < MAX_TICKETS) listing.beside.push(entry.name);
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
      } else if (mayBeTicket(name)) take(entry, `${below}/${name}`);
    }
  }
  return listing;
}
