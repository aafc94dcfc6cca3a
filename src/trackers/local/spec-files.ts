/** Finds the spec among an effort's files, and the tickets that are its build tickets. */
import { posix } from 'node:path';
import { countsAsBuild, isUnread, type BuildText } from '../../format/read/build-ticket';
import { readDocument } from '../../format/read/document';
import { readMapText, type MapText } from '../../format/read/map-reader';
import { isTemplate } from '../../format/read/map-signs';
import type { TicketText } from '../../format/read/ticket-reader';
import { withLineFeeds } from '../../markdown/editable-text';
import { linkPath, plainText } from '../../markdown/inline';
import type { Spec } from '../../model/spec';
import { effortNameIn, titleFromStem } from './file-names';
import { preferredSpecName } from './layout';
import { looksLikeTicket } from './membership';

export interface File {
  handle: string;
  read: TicketText;
  /** Set where it may be a build ticket. `text` is the whole of it. */
  build?: BuildText & { text: string };
}

/** Of the files beside a map, the one that has a spec's name and is neither a ticket nor a template. */
export function findSpecFile<Candidate extends File & { content?: { text: string } }>(beside: Candidate[]) {
  const name = preferredSpecName(beside.map(({ handle }) => handle));
  const file = beside.find(({ handle }) => handle === name);
  if (!file?.content) return file;
  const { text } = file.content;
  const isSpec = text.trim() !== '' && !looksLikeTicket(file, false) && !isTemplate(readDocument(withLineFeeds(text)));
  return isSpec ? file : undefined;
}

export function toSpec(handle: string, text: string, folder: string): Spec {
  const title = plainText(readDocument(text).title?.text ?? '').replace(
    /^(?:spec|prd)(?:\s*[:：—–·]\s*|\s+-\s+|$)/i,
    '',
  );
  return { handle, title: title || titleFromStem(effortNameIn(folder) ?? 'Spec', '\0'), text, isTrusted: true };
}

/** A spec with no map stands in its place, and says none of what a map says, whatever its headings are. */
export function inPlaceOfMap({ title, text }: Spec): MapText {
  const empty = readMapText('');
  return { ...empty, about: { ...empty.about, title, text } };
}

/** A ticket that the map lists as decided stays a decision, unless it plainly is none and has a status of its own. */
export function splitByKind<Ticket extends File>(
  tickets: Ticket[],
  map: MapText,
  near: { hasSpec: boolean; hasMap: boolean },
): { planning: Ticket[]; builds: Ticket[] } {
  const likely = tickets.filter(
    ({ build, read }) => countsAsBuild(build?.sign, near) || (!near.hasMap && isUnread(read)),
  );
  if (likely.length === 0) return { planning: tickets, builds: [] };
  const decided = new Set(
    map.decisions.flatMap(({ links: [first] }) => (first ? posix.normalize(linkPath(first.target)) : [])),
  );
  const builds = new Set(
    likely.filter(
      ({ handle, build, read }) => !decided.has(handle) || (build?.sign === 'certain' && read.statesStatus),
    ),
  );
  return { planning: tickets.filter((ticket) => !builds.has(ticket)), builds: [...builds] };
}
