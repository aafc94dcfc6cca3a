/** Finds tickets that a map links but that lie where no ticket is read from. */
import { readdirSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import type { MapText } from '../../format/read/map-reader';
import { readTicketText } from '../../format/read/ticket-reader';
import { withLineFeeds } from '../../markdown/editable-text';
import { isUrl, linkPath } from '../../markdown/inline';
import type { Problem } from '../../model/problem';
import { isMapName, isMarkdown, mayHoldTickets } from './layout';
import { looksLikeTicket } from './membership';
import { readTextFile } from './read-file';

const MOST_OPENED = 100;
/** A bullet or a row that starts with a link, with at most a number or a check box before it. */
const LISTED = /^\s*(?:[-*+|]|\d+\.) (?:\[[ xX]\])?[^\p{L}[]{0,20}\[/u;

export function findUnreadTickets(map: MapText, folder: string, wasRead: (handle: string) => boolean): Problem[] {
  const lineOf = new Map<string, number>();
  for (const { target, line } of map.links) {
    if (wasRead(target) || isUrl(target) || lineOf.size >= MOST_OPENED) continue;
    const handle = posix.normalize(linkPath(target));
    const isElsewhere = isMarkdown(handle) && !handle.startsWith('/') && !wasRead(handle);
    if (isElsewhere && mayHoldTickets(posix.dirname(handle)) && !lineOf.has(handle)) lineOf.set(handle, line);
  }
  const unread = [...lineOf.keys()].filter((handle) => {
    const path = resolve(folder, handle);
    const { text } = readTextFile(path);
    const read = text === undefined ? undefined : readTicketText(withLineFeeds(text));
    return read?.hasFields === true && looksLikeTicket({ handle, read }, true) && !isOfAnotherMap(path, folder);
  });
  const [first] = unread;
  if (first === undefined) return [];
  const what =
    unread.length === 1 ? `${first}, a ticket that was` : `${unread.length} tickets, such as ${first}, that were`;
  const message = `The map links ${what} not read. Tickets are read from tickets/ or issues/ beside the map, and from the map’s own folder.`;
  return [{ code: 'not-understood', message, line: lineOf.get(first) }];
}

/** For a map with no ticket files. One that lists issues is a copy of a map that is worked on a tracker. */
export function findTicketsOnline({ links, document: { lines, sections } }: MapText): Problem[] {
  const lists = sections.filter(({ name }) => name === undefined || name === 'decisions');
  const entries = new Set(
    lists.flatMap(({ from, to }) =>
      lines.slice(from, to).flatMap(({ text, number }) => (LISTED.test(text) ? number : [])),
    ),
  );
  const issue = links.find(({ target, line }) => entries.has(line) && isUrl(target) && /\/issues\/\d+$/.test(target));
  if (!issue) return [];
  const message = `The map has no ticket files. It lists issues, such as ${issue.target}, which were not read. Open the map’s own issue instead.`;
  return [{ code: 'not-understood', message, line: issue.line }];
}

function isOfAnotherMap(path: string, ownFolder: string): boolean {
  return [dirname(path), dirname(dirname(path))].some((home) => {
    try {
      return home !== ownFolder && readdirSync(home).some(isMapName);
    } catch {
      return false;
    }
  });
}
