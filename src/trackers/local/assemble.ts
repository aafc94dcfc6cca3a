import { posix } from 'node:path';
import { indexTickets } from '../../format/read/map-index';
import { isClosedByOwner, type MapText } from '../../format/read/map-reader';
import type { TicketText } from '../../format/read/ticket-reader';
import { isUrl, linkPath, plainText } from '../../markdown/inline';
import type { Effort } from '../../model/effort';
import type { Problem } from '../../model/problem';
import { isBuild, type Spec } from '../../model/spec';
import { type Ticket } from '../../model/ticket';
import { addTo } from '../../model/words';
import type { ForeignTickets } from './foreign';
import { isTicketHandle } from './layout';
import { idKey, leadingId } from '../../model/ticket-id';
import { MAP_FILE_FACTS, TICKET_FILE_FACTS } from './file-facts';
import { effortNameIn, idPrefixOf, naturalKey, stemOf, titleFromStem } from './file-names';
import type { File } from './spec-files';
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
  tickets: File[];
  builds: File[];
  spec: Spec | undefined;
  /** The other maps that share the folder. Their tickets can be blockers. */
  neighbours: Pick<EffortFiles, 'mapName' | 'map' | 'tickets'>[];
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
export function assembleEffort(files: EffortFiles, foreign: ForeignTickets) {
  const { rows, names, hasDuplicates } = nameTickets(files, foreign);
  const tickets = rows.map((row) => row.ticket);
  const neighbours = files.neighbours.flatMap((neighbour) => readNeighbour({ ...files, ...neighbour }));
  names.addNeighbours(neighbours.map(({ ticket }) => ticket));
  rows.sort(inOrder);

  const { byHandle, table, index, problems } = applyMap(files, tickets, names);
  const { about, document } = files.map;
  // The map has been applied by now, so none of its lines can be taken to mean a build ticket.
  const built = nameBuilds(files, foreign);
  const builds = built.rows.map(({ ticket }) => ticket as Ticket).filter(isBuild);
  if (builds.length > 0) {
    for (const ticket of builds) byHandle.set(ticket.handle, ticket);
    built.names.addOtherSeries([...tickets, ...neighbours.map(({ ticket }) => ticket)]);
    names.addOtherSeries(builds);
    const isBuildFile = (path: string) => byHandle.get(posix.normalize(linkPath(path)))?.type === 'BUILD';
    index.index = index.index.filter(({ record }) => record === undefined || !isBuildFile(record));
  }
  for (const row of built.rows) linkTicket(row, undefined, built.names, byHandle);
  for (const row of rows) linkTicket(row, table.get(row.ticket), names, byHandle);
  for (const row of neighbours) linkTicket(row, undefined, names, byHandle);
  holdForRemarks(rows, names, byHandle);
  holdForRemarks(built.rows, built.names, byHandle);
  if (hasDuplicates) reportDuplicates(names, byHandle);
  if (built.hasDuplicates) reportDuplicates(built.names, byHandle);
  const waitedFor = new Set(
    neighbours.length > 0 ? [...tickets, ...builds].flatMap((t) => [...t.blockedBy, t.successor]) : [],
  );

  const effort: Effort = {
    ...about,
    ...index,
    ...MAP_FILE_FACTS,
    isClosed: isClosedByOwner(document),
    handle: files.mapName,
    title: about.title || titleFromStem(effortNameIn(files.folder) ?? 'Map', '\0'),
    tickets: rows.map((row) => row.ticket),
    spec: files.spec,
    builds,
    foreign: [
      ...foreign.found,
      ...neighbours.flatMap(({ ticket }) => (waitedFor.has(ticket.handle) ? { ...ticket, blockedBy: [] } : [])),
    ],
    problems: [...about.problems, ...files.problems, ...problems],
  };
  return { effort, names, buildNames: built.names };
}

function inOrder(a: Row, b: Row): number {
  return a.order < b.order ? -1 : a.order > b.order ? 1 : a.ticket.handle < b.ticket.handle ? -1 : 1;
}

/** Their ids are a series of their own. */
function nameBuilds(files: EffortFiles, foreign: ForeignTickets) {
  const named = nameTickets({ ...files, tickets: files.builds }, foreign);
  for (const [at, { ticket }] of named.rows.entries()) {
    const { whatToBuild = '', otherText, criteria = [], text = '' } = files.builds[at]?.build ?? {};
    Object.assign(ticket, { type: 'BUILD', mode: 'HITL', question: whatToBuild, otherText, criteria, text });
    ticket.title ||= titleFromStem(stemOf(ticket.handle), ticket.id);
  }
  named.rows.sort(inOrder);
  return named;
}

function nameTickets(files: EffortFiles, foreign?: ForeignTickets) {
  const rows = files.tickets.map(toRow);
  const tickets = rows.map((row) => row.ticket);
  const findNames = () => new LocalNames(tickets, files.folder, (path) => foreign?.find(path));
  const names = findNames();
  if (names.byId.size === rows.length) return { rows, names, hasDuplicates: false };
  lengthenIds(rows);
  return { rows, names: findNames(), hasDuplicates: true };
}

/** Gives the tickets what their map says of them, in its links, its table and its index. */
function applyMap(files: EffortFiles, tickets: Ticket[], names: LocalNames) {
  const byHandle = new Map<string, Ticket>();
  for (const ticket of tickets) byHandle.set(ticket.handle, ticket);
  const { find, texts, problems } = readMapLinks(files, names, byHandle);
  for (const ticket of tickets)
    ticket.title ||= plainText(texts.get(ticket) ?? '') || titleFromStem(stemOf(ticket.handle), ticket.id);
  const { document } = files.map;
  const table = readTicketRows(document, find);
  for (const [ticket, row] of table) applyTableRow(ticket, row);
  const index = indexTickets(files.map, tickets, find);
  const hasIndex = sectionsNamed(document, 'decisions').length > 0;
  for (const [{ handle }, { status }] of hasIndex ? [] : table) if (status) index.indexed.add(handle);
  return { byHandle, table, index, problems };
}

/** A neighbour's tickets stand as their own map has them. What that map links elsewhere is not followed. */
function readNeighbour(files: EffortFiles): Row[] {
  const { rows, names } = nameTickets(files);
  applyMap(
    files,
    rows.map((row) => row.ticket),
    names,
  );
  return rows;
}

function toRow({ handle, read }: EffortFiles['tickets'][number]): Row {
  const stem = stemOf(handle);
  const id = idOf(stem, read.statedId);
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
    earlierConstraints: read.earlierConstraints,
    nonBlocking: read.nonBlocking,
    claim: read.claim,
    blockedBy: [],
    successor: undefined,
    stillHolds: [],
    question: read.question,
    otherText: read.otherText,
    answer: read.answer,
    details: read.details,
    constraints: read.constraints,
    historyLength: read.historyLength,
    discussion: read.discussion,
    reason: read.reason,
    proposal: read.proposal,
    followUps: read.followUps,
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

/** The file's name gives the id. The `ID` field can only show that more of the name belongs to it, as in `v2-001`. */
function idOf(stem: string, statedId = ''): string {
  const id = leadingId(stem)?.id;
  if (id === undefined) return statedId || stem;
  return statedId.length > id.length && statedId === withSecondNumber(id, stem) ? statedId : id;
}

function withSecondNumber(id: string, stem: string): string {
  return id + (/^-\d+(?![a-z\d])/i.exec(stem.slice(stem.indexOf(id) + id.length))?.[0] ?? '');
}

/** Files named `01-01-…`, `01-02-…` share a phase, not an id, and `v2-001-…`, `v2-002-…` a series. */
function lengthenIds(rows: Row[]): void {
  const groups = new Map<string, Row[]>();
  for (const row of rows) addTo(groups, idKey(row.ticket.id), row);
  for (const group of groups.values()) {
    if (group.length < 2) continue;
    for (const row of group) {
      const { id, handle } = row.ticket;
      const stem = stemOf(handle);
      const long = /^[a-z]+\d+$/i.test(id) ? withSecondNumber(id, stem) : (leadingId(stem)?.long ?? id);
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
