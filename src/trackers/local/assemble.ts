import { indexTickets } from '../../format/map-index';
import type { MapText } from '../../format/map-reader';
import { readReferences, type References, type TicketNames } from '../../format/references';
import type { Mention, TicketText } from '../../format/ticket-reader';
import { isUrl, linkPath, plainText } from '../../markdown/inline';
import type { Effort } from '../../model/effort';
import type { Problem } from '../../model/problem';
import { inBatches, type Steps } from '../../model/steps';
import type { Ticket } from '../../model/ticket';
import { addTo, fitted } from '../../model/words';
import type { ForeignTickets } from './foreign';
import { isTicketHandle } from './layout';
import { idKey } from '../../model/ticket-id';
import { idPrefixOf, leadingId, naturalKey, stemOf, titleFromStem } from './file-names';
import { LocalNames } from './ticket-names';

export interface EffortFiles {
  /** The map's folder, with forward slashes. */
  folder: string;
  mapName: string;
  map: MapText;
  tickets: { handle: string; read: TicketText }[];
  problems: Problem[];
}

const BATCH = 250;
const MAY_START_WITH_ID = /^(?:(?:ticket|issue)\s+)?\S{0,12}\d/i;

interface Row {
  ticket: Ticket & { statedId: string | undefined };
  read: TicketText;
  order: string;
}

/** Makes one effort of files that were each read alone. */
export function* assembleEffort(
  files: EffortFiles,
  foreign: ForeignTickets,
): Steps<{ effort: Effort; names: LocalNames }> {
  const rows: Row[] = [];
  yield* inBatches(files.tickets, BATCH, (file) => rows.push(toRow(file)));
  const tickets = rows.map((row) => row.ticket);
  const names = new LocalNames(tickets, files.folder, (path) => foreign.find(path));
  yield* names.readIds();
  if (names.byId.size < rows.length && lengthenIds(rows)) yield* names.readIds();
  rows.sort((a, b) => (a.order < b.order ? -1 : a.order > b.order ? 1 : a.ticket.handle < b.ticket.handle ? -1 : 1));
  yield;

  const byHandle = new Map<string, Ticket>();
  yield* inBatches(tickets, BATCH, (ticket) => byHandle.set(ticket.handle, ticket));
  const links = yield* readMapLinks(files.map, names, byHandle);
  yield* inBatches(tickets, BATCH, (ticket) => {
    ticket.title ||= plainText(links.texts.get(ticket) ?? '') || titleFromStem(stemOf(ticket.handle), ticket.id);
  });
  const index = yield* indexTickets(files.map, tickets, links.find);
  yield* inBatches(rows, BATCH, (row) => {
    linkTicket(row, names, byHandle);
  });
  if (names.byId.size < rows.length) reportDuplicates(names, byHandle);

  const { about } = files.map;
  const effort: Effort = {
    ...about,
    ...index,
    backend: 'local',
    handle: files.mapName,
    title: about.title || titleFromFolder(files.folder),
    tickets: rows.map((row) => row.ticket),
    foreign: foreign.found,
    problems: [...about.problems, ...files.problems, ...links.problems],
  };
  return { effort, names };
}

function toRow({ handle, read }: EffortFiles['tickets'][number]): Row {
  const stem = stemOf(handle);
  const id = leadingId(stem)?.id ?? (read.statedId || stem);
  // V8 copies a literal that has others nested in it by a slow path.
  const blockedBy: string[] = [];
  const stillHolds: string[] = [];
  const ticket = {
    handle,
    id,
    statedId: read.statedId,
    title: MAY_START_WITH_ID.test(read.title) ? read.title.slice(idPrefixOf(read.title, id).length) : read.title,
    type: read.type,
    typeWord: read.typeWord,
    mode: read.mode,
    status: read.status,
    statusText: read.statusText,
    nonBlocking: read.nonBlocking,
    claim: read.claim,
    blockedBy,
    successor: undefined,
    stillHolds,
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
  };
  return { ticket, read, order: naturalKey(id) };
}

/** Files named `01-01-…`, `01-02-…` share a phase, not an id. */
function lengthenIds(rows: Row[]): boolean {
  const groups = new Map<string, Row[]>();
  for (const row of rows) addTo(groups, idKey(row.ticket.id), row);
  let changed = false;
  for (const group of groups.values()) {
    if (group.length < 2) continue;
    for (const row of group) {
      const long = leadingId(stemOf(row.ticket.handle))?.long ?? row.ticket.id;
      changed ||= long !== row.ticket.id;
      row.ticket.id = long;
      row.order = naturalKey(long);
    }
  }
  return changed;
}

function linkTicket({ ticket, read }: Row, names: LocalNames, byHandle: Map<string, Ticket>): void {
  names.from = ticket.handle;
  const blockers: References = { handles: ticket.blockedBy, problems: ticket.problems };
  for (const mention of read.blockers) readReferences(mention, names, blockers);
  ticket.blockedBy = fitted(ticket.blockedBy);
  if (read.blocks.length === 0 && read.stillHolds.length === 0 && !read.successor) return;

  const resolve = (mentions: readonly Mention[]) => {
    const found: References = { handles: [], problems: [] };
    for (const mention of mentions) readReferences(mention, names, found);
    return found;
  };
  for (const handle of dependentsNamed(read.blocks, names)) {
    const dependent = byHandle.get(handle);
    if (dependent && !dependent.blockedBy.includes(ticket.handle)) dependent.blockedBy.push(ticket.handle);
  }
  ticket.stillHolds = resolve(read.stillHolds).handles;
  if (read.successor) {
    const { handles, problems } = resolve([read.successor]);
    // "Superseded by a shorter plan" names nobody. An id that matches nothing is kept, to hold the dependents.
    const unknown = handles.length > 1 || problems.some(({ code }) => code !== 'unreadable-blockers');
    ticket.successor = unknown ? `“${read.successor.text.trim()}”` : handles[0];
  }
}

/** A name that fits several tickets blocks them all, since it must not leave the one that it means free. */
function dependentsNamed(mentions: readonly Mention[], names: LocalNames): string[] {
  const found: References = { handles: [], problems: [] };
  const ambiguous: string[] = [];
  const noting = (handles: readonly string[]) => {
    if (handles.length > 1) for (const handle of handles) ambiguous.push(handle);
    return handles;
  };
  const watched: TicketNames = {
    named: (name) => noting(names.named(name)),
    titled: (title) => noting(names.titled(title)),
    between: (from, to) => names.between(from, to),
  };
  for (const mention of mentions) readReferences(mention, watched, found);
  return [...found.handles, ...ambiguous];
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
function* readMapLinks(map: MapText, names: LocalNames, byHandle: Map<string, Ticket>) {
  const only = (handles: readonly string[]) => (handles.length === 1 ? byHandle.get(handles[0] ?? '') : undefined);
  const missingTicket = (target: string) => !isUrl(target) && isTicketHandle(names.relativeToMap(linkPath(target)));
  const byNumber = (target: string) => only(names.named(leadingId(stemOf(linkPath(target)))?.id ?? ''));
  const named = (target: string) =>
    byHandle.get(target.startsWith('./') ? target.slice(2) : target) ?? only(names.named(target));
  const find = (target: string) => named(target) ?? (missingTicket(target) ? byNumber(target) : undefined);

  const texts = new Map<Ticket, string>();
  const problems: Problem[] = [];
  yield* inBatches(map.links, BATCH, ({ target, text, line }) => {
    const ticket = named(target);
    if (ticket && !ticket.title && !texts.has(ticket))
      texts.set(ticket, text.slice(idPrefixOf(text, ticket.id).length));
    if (ticket || !missingTicket(target)) return;
    const meant = byNumber(target);
    const message = `The link to ${target} leads nowhere${meant ? `; it probably means ${meant.handle}` : ''}.`;
    problems.push({ code: 'broken-link', message, line, related: meant?.handle });
  });
  return { find, texts, problems };
}

function titleFromFolder(folder: string): string {
  const name = folder.split('/').findLast((part) => !/^(?:\..*|wayfinder|docs)$/i.test(part)) ?? 'Map';
  return titleFromStem(name, '\0');
}
