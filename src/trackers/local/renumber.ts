/** Works out the edits that give one of two tickets with the same id a new one. */
import { posix } from 'node:path';
import { readDocument, type Document } from '../../format/read/document';
import { findMark } from '../../format/read/marks';
import { DATE_OR_AMOUNT } from '../../format/read/remarks';
import { listsOfTickets } from '../../format/write/title-mentions';
import { EditableText } from '../../markdown/editable-text';
import { findLinks, linkPath } from '../../markdown/inline';
import type { Line, Span } from '../../markdown/outline';
import { allTickets } from '../../model/effort';
import { Blocked, UnclearReference } from '../../model/errors';
import type { Ticket } from '../../model/ticket';
import { idKey, leadingId } from '../../model/ticket-id';
import type { Snapshot } from './effort-reader';
import { idPrefixOf, splitId, stemOf } from './file-names';
import { presentWhenWritten } from './line-history';

interface Move {
  snapshot: Snapshot;
  folder: string;
  ticket: Ticket;
  to: Pick<Ticket, 'id' | 'handle'>;
  /** The ticket that each file's bare id means, by the file's handle, where the user has said. */
  meant: Record<string, string>;
}

type Edit = Span & { text: string };

const WORD = /#?[\p{L}\p{N}](?:[\p{L}\p{N}_-]*[\p{L}\p{N}])?/gu;

export function placeWithNumber({ id, handle }: Ticket, number: number): Move['to'] {
  const parts = splitId(id);
  const stem = stemOf(handle);
  if (!parts || !stem.includes(id))
    throw new Blocked(`${handle} has no number in its name. Give it another id by hand.`);
  const newId = parts.prefix + String(number).padStart(parts.digits.length, '0');
  return { id: newId, handle: posix.join(posix.dirname(handle), posix.basename(handle).replace(id, newId)) };
}

/** The new text of each file that changes, by its present handle. */
export async function renumberedTexts(move: Move): Promise<Map<string, string>> {
  const { effort, files, map, neighbours } = move.snapshot;
  const texts = new Map<string, string>();
  const own = { mapName: effort.handle, tickets: allTickets(effort) };
  for (const handle of [own, ...neighbours].flatMap(handlesOf)) {
    const content = handle === effort.handle ? map : files.get(handle)?.content;
    if (!content) continue;
    const text = new EditableText(content.text);
    const edits = await editsIn(handle, readDocument(text.text), move);
    for (const edit of edits.sort((a, b) => b.start - a.start)) text.replace(edit, edit.text);
    if (edits.length > 0) texts.set(handle, text.raw);
  }
  return texts;
}

function handlesOf({ mapName, tickets }: { mapName: string; tickets: { handle: string }[] }): string[] {
  return [mapName, ...tickets.map(({ handle }) => handle)];
}

/** In another map of the folder, a bare id means that map's own ticket if it has one. It never lists ours by id. */
function mayMeanOurId(handle: string, { snapshot, ticket }: Move): boolean {
  const { builds } = snapshot.effort;
  if (builds.some((build) => build.handle === handle)) return !builds.some(({ id }) => idKey(id) === idKey(ticket.id));
  const home = snapshot.neighbours.find((neighbour) => handlesOf(neighbour).includes(handle));
  if (!home) return true;
  const hasThatId = (other: { handle: string }) =>
    idKey(leadingId(stemOf(other.handle))?.id ?? '') === idKey(ticket.id);
  return handle !== home.mapName && !home.tickets.some(hasThatId);
}

async function editsIn(handle: string, document: Document, move: Move): Promise<Edit[]> {
  const { effort, files } = move.snapshot;
  const isMap = handle === effort.handle || files.get(handle)?.asMap !== undefined;
  const links = linkEdits(handle, document, move);
  const names = await nameEdits(handle, document, isMap ? indexLeads(document) : listsOfTickets(document), move);
  const own = handle === move.ticket.handle ? ownIdEdits(document, move) : [];
  const mark = links.length + names.length > 0 && findMark(document, 'built-on');
  const [from, to] = [move.ticket.id, move.to.id].map((id) => ` ${encodeURIComponent(idKey(id))}=`) as [string, string];
  const builtOnMoved = mark && (names.length > 0 || waitsForIt(handle, move));
  return [...links, ...names, ...own, ...(builtOnMoved ? [{ ...mark, text: mark.text.replace(from, to) }] : [])];
}

function waitsForIt(handle: string, { snapshot: { effort, files, names }, ticket }: Move): boolean {
  const ours = effort.tickets.find((other) => other.handle === handle);
  if (ours) return ours.blockedBy.includes(ticket.handle);
  names.from = handle;
  const links = files.get(handle)?.read.blockers.flatMap(({ text }) => findLinks(text)) ?? [];
  return links.some(({ target }) => names.named(target).includes(ticket.handle));
}

/** An answer, a proposal and history stay exactly as they were given, and so does a question that is being worked. */
function linkEdits(handle: string, document: Document, { snapshot, ticket, to }: Move): Edit[] {
  const isClaimed =
    (allTickets(snapshot.effort).find((other) => other.handle === handle) ?? snapshot.files.get(handle)?.read)
      ?.claim !== undefined;
  const kept = document.sections.filter(
    ({ name }) => name === 'answer' || name === 'proposal' || name === 'history' || (name === 'question' && isClaimed),
  );
  const lines = document.lines.filter(
    (line, at) => line.kind === 'prose' && !kept.some(({ from, to: end }) => at >= from && at < end),
  );
  snapshot.names.from = handle === snapshot.effort.handle ? '' : handle;
  return [...(document.frontMatter?.lines ?? []), ...lines].flatMap((line) =>
    findLinks(line.text).flatMap(({ start, end, text, target }) => {
      if (snapshot.names.named(target).join() !== ticket.handle) return [];
      const label = idPrefixOf(text, ticket.id) || text === ticket.id ? text.replace(ticket.id, to.id) : text;
      const folder = target.slice(0, target.lastIndexOf('/') + 1);
      const file = target.slice(folder.length);
      const renamed = linkPath(file).includes(ticket.id) ? file.replace(ticket.id, to.id) : file;
      const rest = line.text.slice(start + text.length + '[]'.length, end).replace(target, () => folder + renamed);
      return { start: line.start + start, end: line.start + end, text: `[${label}]${rest}` };
    }),
  );
}

/** Where a bullet or a table's row starts with an id or a file's name. */
function indexLeads({ lines }: Document): Span[] {
  return lines.flatMap(({ kind, text, start }) => {
    const lead = kind === 'prose' && /^\s*(?:[-*+]|\|) [*_`]*[\w#./-]+(?=[*_`]*(?:\s*[—–:·|(]|\s-\s))/.exec(text)?.[0];
    return lead ? { start, end: start + lead.length } : [];
  });
}

async function nameEdits(handle: string, document: Document, lists: Span[], move: Move): Promise<Edit[]> {
  const { ticket, to } = move;
  const edits = new Map<number, Edit>();
  for (const list of lists) {
    // A date is blanked out, since its parts look like ids.
    const text = document.text.slice(list.start, list.end).replace(DATE_OR_AMOUNT, (date) => ' '.repeat(date.length));
    const links = findLinks(text);
    for (const { 0: word, index } of text.matchAll(WORD)) {
      if (links.some(({ start, end }) => start <= index && index < end)) continue;
      const span = { start: list.start + index, end: list.start + index + word.length };
      const isCount = /^[1-9]\d* [a-z]/.test(text.slice(index)) && !/^\d+ (?:and|or) /.test(text.slice(index));
      if (idKey(word) === idKey(ticket.id) && !isCount && mayMeanOurId(handle, move)) {
        const above = document.text.slice(0, span.end).split('\n');
        const line = { number: above.length, text: above.at(-1) ?? '' };
        if ((await ticketMeant(handle, line, word, move)) === ticket.handle)
          edits.set(span.start, { ...span, text: to.id });
      } else if (word === stemOf(ticket.handle)) edits.set(span.start, { ...span, text: stemOf(to.handle) });
    }
  }
  return [...edits.values()];
}

/** The commit that wrote the line usually had only one of the tickets. */
async function ticketMeant(
  handle: string,
  line: Pick<Line, 'text' | 'number'>,
  word: string,
  { snapshot, folder, ticket, meant }: Move,
): Promise<string> {
  const { tickets } = snapshot.effort;
  const twins = tickets.filter((other) => idKey(other.id) === idKey(ticket.id) && other.handle !== handle);
  const said = meant[handle] ?? (twins.length === 1 ? twins[0]?.handle : undefined);
  if (said !== undefined) return said;
  const present = await presentWhenWritten(
    folder,
    { handle, line: line.text, word },
    twins.map((twin) => twin.handle),
  );
  if (present.length === 1 && present[0] !== undefined) return present[0];
  throw new UnclearReference(handle, line.number, ticket.id, twins);
}

function ownIdEdits({ title, header, text }: Document, { ticket, to }: Move): Edit[] {
  const field = header.find(({ name, value }) => name === 'id' && idKey(value) === idKey(ticket.id));
  const spans = [...(field ? [field.valueSpan] : []), ...(title && idPrefixOf(title.text, ticket.id) ? [title] : [])];
  return spans.map(({ start, end }) => ({
    start,
    end,
    text: text.slice(start, end).replace(/\d+/, splitId(to.id)?.digits ?? ''),
  }));
}
