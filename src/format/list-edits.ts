/** Edits to a map's lists. Each takes many entries and reads the map once, since reconciling may bring thousands. */
import type { Block } from '../markdown/blocks';
import type { EditableText } from '../markdown/editable-text';
import { escapeInline, findLinks, formatLink, isUrl } from '../markdown/inline';
import type { MapEntry } from '../model/effort';
import { addTo } from '../model/words';
import { readDocument, sectionsNamed } from './document';
import { gistOf } from './gist';
import { appendToSection, isStandIn } from './map-edits';
import { blocksIn, isStruck, liveFog } from './map-reader';
import { readForEditing } from './section-edits';
import { isPlaceholder } from './vocabulary';

type ListSection = 'decisions' | 'fog' | 'outOfScope';
type Entry = Pick<MapEntry, 'text'>;

/** Adds lines of Markdown to a list, in the list's own style, leaving out those that are there already. */
export function addEntries(text: EditableText, name: ListSection, entries: readonly string[]): void {
  if (entries.length === 0) return;
  const blocks = blocksIn(readForEditing(text), name);
  const present = new Set(blocks.map((block) => block.text));
  const added = [...new Set(entries)].filter((entry) => !present.has(entry));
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
    const [section] = sectionsNamed(readDocument(text.text), name);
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

export type TicketLine = (ticket: { title: string; handle: string }, about: string) => string;

/** Words the one line that the map keeps about a ticket, linked as its decisions now are. The rest stays in the ticket. */
export function ticketLinesFor(text: EditableText): TicketLine {
  const [firstLink] = blocksIn(readDocument(text.text), 'decisions').flatMap((block) => findLinks(block.text));
  return ({ title, handle }, about) => {
    const link = formatLink(title, firstLink?.target.startsWith('./') && !isUrl(handle) ? `./${handle}` : handle);
    const gist = gistOf(about);
    return gist && gist !== title ? `${link} — ${escapeInline(gist)}` : link;
  };
}

/** Entries are found by their text, since a teammate's edit may have moved them. The last in the map comes first. */
function locate<Wanted extends Entry>(blocks: Block[], entries: readonly Wanted[]): [Block, Wanted][] {
  const byText = new Map<string, Wanted[]>();
  for (const entry of entries) addTo(byText, entry.text, entry);
  return blocks.toReversed().flatMap((block): [Block, Wanted][] => {
    const entry = byText.get(block.text)?.pop();
    return entry ? [[block, entry]] : [];
  });
}

export function removeEntries(text: EditableText, name: ListSection, entries: readonly Entry[]): void {
  if (entries.length === 0) return;
  const blocks = blocksIn(readDocument(text.text), name);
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
  if (liveFog(readDocument(text.text)).some((block) => block.text === entry.text)) removeEntries(text, 'fog', [entry]);
}

export type Struck = Entry & { note: string };

/** Strikes decisions through and says why, keeping their words. */
export function strikeDecisions(text: EditableText, entries: readonly Struck[]): void {
  if (entries.length === 0) return;
  for (const [block, { note }] of locate(blocksIn(readDocument(text.text), 'decisions'), entries)) {
    if (isStruck(block.text)) continue;
    const start = block.start + block.marker.length;
    const [firstParagraph = ''] = text.text.slice(start, block.end).split(/\n\s*(?:\n|[-*+] )/, 1);
    text.insert(start + firstParagraph.trimEnd().length, `~~ (${note})`);
    text.insert(start, '~~');
  }
}
