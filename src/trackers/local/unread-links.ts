/** Finds tickets that a map links but that lie where no ticket is read from. */
import { readdirSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { linesOf } from '../../format/read/document';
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
const STARTS_WITH_LINK = /^\s*(?:[-*+|]|\d+\.) (?:\[[ xX]\])?[^\p{L}[]{0,20}\[/u;
const STARTS_WITH_NUMBER = /^\s*(?:\d+\. |[-*+|][^\p{L}\d]{0,10}(?:x\] \W{0,4})?[A-Z]{0,4}-?\d)/u;

export function findUnreadTickets(map: MapText, folder: string, wasRead: (handle: string) => boolean): Problem[] {
  const lineOf = new Map<string, number>();
  for (const { target, line } of map.links) {
    if (wasRead(target.startsWith('./') ? target.slice(2) : target) || isUrl(target) || lineOf.size >= MOST_OPENED)
      continue;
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

/** For a map with no ticket files, which may keep its tickets in its own text or be a copy of a map on a tracker. */
export function findTicketsWithoutFiles({ links, document }: MapText): Problem[] {
  const lists = document.sections.filter(({ name }) => name === undefined || name === 'decisions');
  const lines = lists.flatMap((section) => linesOf(document, section));
  const entries = new Set(lines.flatMap(({ text, number }) => (STARTS_WITH_LINK.test(text) ? number : [])));
  const issue = links
    .filter(({ line }, at) => entries.has(line) && links[at - 1]?.line !== line)
    .find(({ target }) => isUrl(target) && /\/issues\/\d+$/.test(target));
  if (issue) {
    const message = `The map has no ticket files. It lists issues, such as ${issue.target}, which were not read. Open the map’s own issue instead.`;
    return [{ code: 'not-understood', message, line: issue.line }];
  }
  const entry = lists
    .filter(({ name, heading }) => name === undefined && /\btickets\b/i.test(heading.text))
    .flatMap((section) => linesOf(document, section))
    .find(({ kind, text }) => kind === 'prose' && STARTS_WITH_NUMBER.test(text));
  const message = 'The map lists tickets that have no files, so they were not read. Give each a file in tickets/.';
  return entry ? [{ code: 'not-understood', message, line: entry.number }] : [];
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
