import { indexTickets } from '../../format/read/map-index';
import { isClosedByOwner, type MapText } from '../../format/read/map-reader';
import type { TicketText } from '../../format/read/ticket-reader';
import { isUrl, linkPath, plainText } from '../../markdown/inline';
import type { Effort } from '../../model/effort';
import type { Problem } from '../../model/problem';
import { type Ticket } from '../../model/ticket';
import { addTo } from '../../model/words';
import type { ForeignTickets } from './foreign';
import { isTicketHandle } from './layout';
import { idKey, leadingId } from '../../model/ticket-id';
import { MAP_FILE_FACTS, TICKET_FILE_FACTS } from './file-facts';
import { effortNameIn, idPrefixOf, naturalKey, stemOf, titleFromStem } from './file-names';
import { LocalNames } from './ticket-names';
import { sectionsNamed } from '../../format/read/document';
import { applyTableRow } from '../../format/read/map-evidence';
import { readTicketRows } from '../../format/read/map-table';
import { linkTicket, holdForRemarks } from './link-tickets';

export interface EffortFiles {
  /** The map's folder, with forward slashes. */
  folder: string;
  mapName: string;
  map: MapText;
  tickets: { handle: string; read: TicketText }[];
  /** The tickets of other maps that share the folder. They can be blockers. */
  neighbours: EffortFiles['tickets'];
  /** Whether there is such a file, though it may be no ticket of this map. */
  exists: (handle: string) => boolean;
  problems: Problem[];
}

interface Row {
  ticket: Ticket & { statedId: string | undefined };
  read: TicketText;
  order: string;
}

/** Makes one effort of files that were each read alone. */
export function assembleEffort(files: EffortFiles, foreign: ForeignTickets): { effort: Effort; names: LocalNames } {
  const rows = files.tickets.map(toRow);
  const tickets = rows.map((row) => row.ticket);
  const neighbours = files.neighbours.map(toRow);
  const findNames = () => new LocalNames(tickets, files.folder, (path) => foreign.find(path));
  let names = findNames();
  const hasDuplicates = names.byId.size < rows.length;
  if (hasDuplicates) {
    lengthenIds(rows);
    names = findNames();
  }
  names.addNeighbours(neighbours.map(({ ticket }) => ticket));
  rows.sort((a, b) => (a.order < b.order ? -1 : a.order > b.order ? 1 : a.ticket.handle < b.ticket.handle ? -1 : 1));

  const byHandle = new Map<string, Ticket>(tickets.map((ticket) => [ticket.handle, ticket]));
  const links = readMapLinks(files, names, byHandle);
  for (const ticket of tickets)
    ticket.title ||= plainText(links.texts.get(ticket) ?? '') || titleFromStem(stemOf(ticket.handle), ticket.id);
  const { about, document } = files.map;
  const table = readTicketRows(document, links.find);
  for (const [ticket, row] of table) applyTableRow(ticket, row);
  const index = indexTickets(files.map, tickets, links.find);
  const hasIndex = sectionsNamed(document, 'decisions').length > 0;
  for (const [{ handle }, { status }] of hasIndex ? [] : table) if (status) index.indexed.add(handle);
  for (const row of [...rows, ...neighbours]) linkTicket(row, table.get(row.ticket), names, byHandle);
  holdForRemarks(rows, names, byHandle);
  if (hasDuplicates) reportDuplicates(names, byHandle);
  const waitedFor = new Set(neighbours.length > 0 ? tickets.flatMap((t) => [...t.blockedBy, t.successor]) : []);

  const effort: Effort = {
    ...about,
    ...index,
    ...MAP_FILE_FACTS,
    isClosed: isClosedByOwner(document),
    handle: files.mapName,
    title: about.title || titleFromStem(effortNameIn(files.folder) ?? 'Map', '\0'),
    tickets: rows.map((row) => row.ticket),
    foreign: [
      ...foreign.found,
      ...neighbours.flatMap(({ ticket }) => (waitedFor.has(ticket.handle) ? { ...ticket, blockedBy: [] } : [])),
    ],
    problems: [...about.problems, ...files.problems, ...links.problems],
  };
  return { effort, names };
}

function toRow({ handle, read }: EffortFiles['tickets'][number]): Row {
  const stem = stemOf(handle);
  const id = leadingId(stem)?.id ?? (read.statedId || stem);
  // Field by field, since a spread here would slow a whole assessment by a third.
  const ticket = {
    handle,
    id,
    statedId: read.statedId,
    title: read.title.slice(idPrefixOf(read.title, id).length),
    type: read.type,
    typeWord: read.typeWord,
    mode: read.mode,
    status: read.status,
    statusText: read.statusText,
    statesStatus: read.statesStatus,
    builtOn: read.builtOn,
    passedGate: read.passedGate,
    proposedBy: read.proposedBy,
    earlierAnswers: read.earlierAnswers,
    nonBlocking: read.nonBlocking,
    claim: read.claim,
    blockedBy: [],
    successor: undefined,
    stillHolds: [],
    question: read.question,
    answer: read.answer,
    details: read.details,
    reason: read.reason,
    proposal: read.proposal,
    rejection: read.rejection,
    isReadinessGate: read.isReadinessGate,
    decidedBy: read.decidedBy,
    approvedRoute: read.approvedRoute,
    problems: read.problems.slice(),
    lines: read.lines,
    ...TICKET_FILE_FACTS,
  };
  return { ticket, read, order: naturalKey(id) };
}

/** Files named `01-01-…`, `01-02-…` share a phase, not an id. */
function lengthenIds(rows: Row[]): void {
  const groups = new Map<string, Row[]>();
  for (const row of rows) addTo(groups, idKey(row.ticket.id), row);
  for (const group of groups.values()) {
    if (group.length < 2) continue;
    for (const row of group) {
      const long = leadingId(stemOf(row.ticket.handle))?.long ?? row.ticket.id;
      row.ticket.id = long;
      row.order = naturalKey(long);
    }
  }
}

function reportDuplicates(names: LocalNames, byHandle: Map<string, Ticket>): void {
  for (const handles of names.byId.values()) {
    for (const handle of handles.length > 1 ? handles : []) {
      const other = handles[0] === handle ? handles[1] : handles[0];
      const ticket = byHandle.get(handle);
      ticket?.problems.push({
        code: 'duplicate-id',
        message: `${other ?? ''} has the id ${ticket.id} too.`,
        related: other,
      });
    }
  }
}

/** The map's links to tickets. One whose slug is wrong but whose number exists still counts, with a warning. */
function readMapLinks({ map, exists }: EffortFiles, names: LocalNames, byHandle: Map<string, Ticket>) {
  const only = (handles: readonly string[]) => (handles.length === 1 ? byHandle.get(handles[0] ?? '') : undefined);
  const missingTicket = (target: string) => {
    const handle = isUrl(target) ? '' : names.relativeToMap(linkPath(target));
    return isTicketHandle(handle) && !exists(handle);
  };
  const byNumber = (target: string) => only(names.named(leadingId(stemOf(linkPath(target)))?.id ?? ''));
  const named = (target: string) =>
    byHandle.get(target.startsWith('./') ? target.slice(2) : target) ?? only(names.named(target));
  const find = (target: string) => named(target) ?? (missingTicket(target) ? byNumber(target) : undefined);

  const texts = new Map<Ticket, string>();
  const problems: Problem[] = [];
  for (const { target, text, line } of map.links) {
    const ticket = named(target);
    if (ticket && !ticket.title && !texts.has(ticket))
      texts.set(ticket, text.slice(idPrefixOf(text, ticket.id).length));
    if (ticket || !missingTicket(target)) continue;
    const meant = byNumber(target);
    const message = `The link to ${target} leads nowhere${meant ? `; it probably means ${meant.handle}` : ''}.`;
    problems.push({ code: 'broken-link', message, line, related: meant?.handle });
  }
  return { find, texts, problems };
}
