/** Edits to a map's lists. Each takes many entries and reads the map once, since reconciling may bring thousands. */
import type { Block } from '../../markdown/blocks';
import type { EditableText } from '../../markdown/editable-text';
import { findLinks, isUrl, withoutComments } from '../../markdown/inline';
import type { MapEntry } from '../../model/effort';
import type { Ticket } from '../../model/ticket';
import { addTo, oneLine } from '../../model/words';
import { sectionsNamed } from '../read/document';
import { lineAbout, STAMP } from '../read/index-line';
import { appendToSection, isStandIn, readMapForEditing } from './map-edits';
import { blocksIn, isStruck, liveFog } from '../read/map-reader';
import { isPlaceholder } from '../read/vocabulary';
import { readMapDocument } from '../read/map-sections';

type ListSection = 'decisions' | 'fog' | 'outOfScope';
type Entry = Pick<MapEntry, 'text'>;

/** Adds lines of Markdown to a list, in the list's own style, leaving out those that are there already. */
export function addEntries(text: EditableText, name: ListSection, entries: readonly string[]): void {
  if (entries.length === 0) return;
  const blocks = blocksIn(readMapForEditing(text), name);
  const present = new Set(blocks.map((block) => oneLine(block.text)));
  const added = [...new Set(entries)].filter((entry) => !present.has(oneLine(withoutComments(entry))));
  const [first, ...rest] = added;
  if (first === undefined) return;
  const bullets = blocks.filter((block) => block.marker);
  const last = bullets.findLast((block) => !/supersed|open|frontier/i.test(block.group));
  if (last && isStandIn(last)) {
    text.replace({ start: last.start + last.marker.length, end: last.end }, first);
    addEntries(text, name, rest);
  } else if (last) {
    const previous = bullets[bullets.indexOf(last) - 1];
    const gap = previous && text.text.slice(previous.end, last.start) === '\n\n' ? '\n\n' : '\n';
    const markerAt = (at: number) => last.marker.replace(/\d+/, (number) => String(Number(number) + at + 1));
    text.insert(last.end, added.map((entry, at) => gap + markerAt(at) + entry).join(''));
  } else if (bullets.length > 0) {
    const [section] = sectionsNamed(readMapDocument(text.text), name);
    text.insertBlock(section?.heading.end ?? 0, asBullets(added));
  } else {
    // Beside a bullet, paragraphs would stop counting as entries.
    const paragraphs =
      name !== 'decisions' && blocks.some((block) => !isPlaceholder(block.text) && !block.text.endsWith(':'));
    appendToSection(text, name, paragraphs ? added.join('\n\n') : asBullets(added));
  }
}

function asBullets(entries: string[]): string {
  return entries.map((entry) => `- ${entry}`).join('\n');
}

export type TicketLine = (ticket: Ticket) => string;

/** Words the one line that the map keeps about a ticket, linked as its decisions now are. The rest stays in the ticket. */
export function ticketLinesFor(text: EditableText): TicketLine {
  const [firstLink] = blocksIn(readMapDocument(text.text), 'decisions').flatMap((block) => findLinks(block.text));
  const isDotted = firstLink?.target.startsWith('./');
  return (ticket) => lineAbout(ticket, isDotted && !isUrl(ticket.handle) ? `./${ticket.handle}` : ticket.handle);
}

export type Rewrite = Entry & ({ line: string } | { stamp: string });

/** Gives each entry a new line, or only a new stamp. Its bullet stays. */
export function rewriteEntries(text: EditableText, name: ListSection, entries: readonly Rewrite[]): void {
  if (entries.length === 0) return;
  for (const [block, entry] of locate(blocksIn(readMapDocument(text.text), name), entries)) {
    const start = block.start + block.marker.length;
    const unstamped = text.text.slice(start, block.end).replace(STAMP, '');
    const end = firstParagraphOf(unstamped).length;
    const comments = unstamped.match(/ ?<!--.*?-->/gs)?.join('') ?? '';
    const written =
      'line' in entry ? entry.line + comments : unstamped.slice(0, end) + entry.stamp + unstamped.slice(end);
    text.replace({ start, end: block.end }, written);
  }
}

function firstParagraphOf(entry: string): string {
  return entry.split(/\n\s*(?:\n|[-*+] |```|~~~)/, 1)[0]?.trimEnd() ?? '';
}

/** Entries are found by their text, since a teammate's edit may have moved them. The last in the map comes first. */
function locate<Wanted extends Entry>(blocks: Block[], entries: readonly Wanted[]): [Block, Wanted][] {
  const byText = new Map<string, Wanted[]>();
  for (const entry of entries) addTo(byText, oneLine(entry.text), entry);
  return blocks.toReversed().flatMap((block): [Block, Wanted][] => {
    const entry = byText.get(oneLine(block.text))?.pop();
    return entry ? [[block, entry]] : [];
  });
}

export function removeEntries(text: EditableText, name: ListSection, entries: readonly Entry[]): void {
  if (entries.length === 0) return;
  const blocks = blocksIn(readMapDocument(text.text), name);
  const removed = new Set(locate(blocks, entries).map(([block]) => block));
  const others = blocks.filter((block) => !removed.has(block));
  // With no bullet left, the paragraph that introduced them would itself count as an entry.
  const needsBullet = name !== 'decisions' && others.length > 0 && !others.some((other) => other.marker);
  const kept = needsBullet ? [...removed].findLast((block) => block.marker) : undefined;
  for (const block of removed) {
    if (block === kept) text.replace(block, `${block.marker}None.`);
    else text.removeLines(block);
  }
}

export function removeFog(text: EditableText, entry: Entry): void {
  const isLive = liveFog(readMapDocument(text.text)).some((block) => oneLine(block.text) === oneLine(entry.text));
  if (isLive) removeEntries(text, 'fog', [entry]);
}

export type Struck = Entry & { note: string };

/** Strikes decisions through and says why, keeping their words. */
export function strikeDecisions(text: EditableText, entries: readonly Struck[]): void {
  if (entries.length === 0) return;
  for (const [block, { note }] of locate(blocksIn(readMapDocument(text.text), 'decisions'), entries)) {
    if (isStruck(block.text)) continue;
    const start = block.start + block.marker.length;
    const [words = ''] = firstParagraphOf(text.text.slice(start, block.end)).split(STAMP, 1);
    text.insert(start + words.length, `~~ (${note})`);
    text.insert(start, '~~');
  }
}
