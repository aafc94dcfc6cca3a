import type { Block } from '../markdown/blocks';
import type { EditableText } from '../markdown/editable-text';
import { escapeInline, findLinks, formatLink, isUrl, type Link } from '../markdown/inline';
import type { MapEntry, MapStatus } from '../model/effort';
import { fieldNamedIn, readDocument, sectionsNamed } from './document';
import { addField, replaceValue } from './field-edits';
import { gistOf } from './gist';
import { acceptorField, blocksIn, isStruck, liveFog, readMapStatus } from './map-reader';
import { addSection, appendBlock, readForEditing, removeSection, replaceBody } from './section-edits';
import { fold, isPlaceholder, saysNothing } from './vocabulary';

/** In the order that a map has them. */
export const MAP_HEADINGS = {
  destination: 'Destination',
  authority: 'Authority and persistence',
  notes: 'Notes',
  decisions: 'Decisions so far',
  fog: 'Not yet specified',
  outOfScope: 'Out of scope',
  handoff: 'Handoff',
  chartPlan: 'Chart plan',
} as const;
type MapSection = keyof typeof MAP_HEADINGS;
type ListSection = 'decisions' | 'fog' | 'outOfScope';

/** Where a list's next bullet goes, for as long as the map is still `text`. */
interface ListEnd {
  name: ListSection;
  text: string;
  entries: Set<string>;
  at: number;
  marker: string;
  gap: string;
}

// Reconcile may list thousands of tickets in one edit, and reading the map again for each would take minutes.
const listEnds = new WeakMap<EditableText, ListEnd>();
const firstLinks = new WeakMap<EditableText, Link | undefined>();

function addMapSection(text: EditableText, name: MapSection, body: string): void {
  const order = Object.keys(MAP_HEADINGS) as MapSection[];
  addSection(text, MAP_HEADINGS[name], body, order.slice(order.indexOf(name) + 1));
}

/** A section that stands twice is read as one, so it is written as one. */
export function setSection(text: EditableText, name: MapSection, body: string): void {
  const document = readForEditing(text);
  const [section, ...others] = sectionsNamed(document, name);
  for (const other of others.reverse()) removeSection(text, document, other);
  if (section) replaceBody(text, document, section, body);
  else addMapSection(text, name, body);
}

export function appendToSection(text: EditableText, name: MapSection, body: string): void {
  const document = readForEditing(text);
  const section = sectionsNamed(document, name).at(-1);
  if (!section) {
    addMapSection(text, name, body);
    return;
  }
  const present = text.text.slice(section.heading.end, document.lines[section.to - 1]?.end);
  if (`${present}\n`.includes(`\n${body}\n`)) return;
  const blocks = blocksIn(document, name);
  const standIn = blocks.every(isStandIn) ? blocks.at(-1) : undefined;
  if (standIn) text.replace(standIn, body);
  else appendBlock(text, document, section, body);
}

export function dropSection(text: EditableText, name: MapSection): void {
  const document = readDocument(text.text);
  for (const section of sectionsNamed(document, name).reverse()) removeSection(text, document, section);
}

/** "None yet" gives way to the first entry; a remark in brackets is somebody's note, and stays. */
function isStandIn(block: Block): boolean {
  return saysNothing(block.text) || (isPlaceholder(block.text) && !/^[*_]*[(（]/.test(block.text));
}

/** Adds one line of Markdown to a list, in the list's own style, unless it is there already. */
export function addEntry(text: EditableText, name: ListSection, entry: string): void {
  const known = listEnds.get(text);
  if (known?.name === name && known.text === text.text) {
    appendBullet(text, known, entry);
    return;
  }
  const blocks = blocksIn(readForEditing(text), name);
  if (blocks.some((block) => block.text === entry)) return;
  const bullets = blocks.filter((block) => block.marker);
  const last = bullets.findLast((block) => !/supersed|open|frontier/i.test(block.group));
  if (last && isStandIn(last)) {
    text.replace({ start: last.start + last.marker.length, end: last.end }, entry);
  } else if (last) {
    const previous = bullets[bullets.indexOf(last) - 1];
    const gap = previous && text.text.slice(previous.end, last.start) === '\n\n' ? '\n\n' : '\n';
    const entries = new Set(blocks.map((block) => block.text));
    appendBullet(text, { name, text: text.text, entries, at: last.end, marker: last.marker, gap }, entry);
  } else if (bullets.length > 0) {
    const [section] = sectionsNamed(readDocument(text.text), name);
    text.insertBlock(section?.heading.end ?? 0, `- ${entry}`);
  } else {
    // Beside a bullet, paragraphs would stop counting as entries.
    const paragraphs =
      name !== 'decisions' && blocks.some((block) => !isPlaceholder(block.text) && !block.text.endsWith(':'));
    appendToSection(text, name, paragraphs ? entry : `- ${entry}`);
  }
}

function appendBullet(text: EditableText, end: ListEnd, entry: string): void {
  if (end.entries.has(entry)) return;
  const marker = end.marker.replace(/\d+/, (number) => String(Number(number) + 1));
  const { length } = text.text;
  text.insert(end.at, end.gap + marker + entry);
  listEnds.set(text, {
    ...end,
    text: text.text,
    entries: end.entries.add(entry),
    at: end.at + text.text.length - length,
    marker,
  });
}

/** The one line that the map keeps about a ticket. The rest stays in the ticket. */
export function ticketEntry(text: EditableText, ticket: { title: string; handle: string }, about: string): string {
  const firstLink =
    firstLinks.get(text) ?? blocksIn(readDocument(text.text), 'decisions').flatMap((block) => findLinks(block.text))[0];
  firstLinks.set(text, firstLink);
  const dotted = firstLink?.target.startsWith('./') && !isUrl(ticket.handle);
  const link = formatLink(ticket.title, dotted ? `./${ticket.handle}` : ticket.handle);
  const gist = gistOf(about);
  return gist && gist !== ticket.title ? `${link} — ${escapeInline(gist)}` : link;
}

/** Entries are found by their text, since a teammate's edit may have moved them. */
function findEntry(text: EditableText, name: ListSection, entry: Pick<MapEntry, 'text'>): Block | undefined {
  return blocksIn(readDocument(text.text), name).findLast((block) => block.text === entry.text);
}

export function removeEntry(text: EditableText, name: ListSection, entry: Pick<MapEntry, 'text'>): void {
  const block = findEntry(text, name, entry);
  if (!block) return;
  const others = blocksIn(readDocument(text.text), name).filter((other) => other.start !== block.start);
  const lastBullet = block.marker && others.length > 0 && !others.some((other) => other.marker);
  // With no bullet left, the paragraph that introduced them would itself count as an entry.
  if (lastBullet && name !== 'decisions') text.replace(block, `${block.marker}None.`);
  else text.removeLines(block);
}

export function removeFog(text: EditableText, entry: Pick<MapEntry, 'text'>): void {
  if (liveFog(readDocument(text.text)).some((block) => block.text === entry.text)) removeEntry(text, 'fog', entry);
}

/** Strikes an entry through and says why, keeping its words. */
export function strikeEntry(text: EditableText, name: ListSection, entry: Pick<MapEntry, 'text'>, note: string): void {
  const block = findEntry(text, name, entry);
  if (!block || isStruck(block.text)) return;
  const start = block.start + block.marker.length;
  const [firstParagraph = ''] = text.text.slice(start, block.end).split(/\n\s*(?:\n|[-*+] )/, 1);
  text.insert(start + firstParagraph.trimEnd().length, `~~ (${note})`);
  text.insert(start, '~~');
}

/** Only a map that already uses the protocol's statuses is given one. */
export function setMapStatus(text: EditableText, status: MapStatus): void {
  const field = fieldNamedIn(readDocument(text.text).header, 'status');
  const current = field && readMapStatus(field.value);
  if (field && current && current !== status && fold(field.value).includes(fold(current))) {
    replaceValue(text, field, /[a-z]/.test(field.value.slice(0, 4)) ? status.toLowerCase() : status);
  }
}

export function addMapStatus(text: EditableText, status: MapStatus): void {
  const document = readDocument(text.text);
  const field = fieldNamedIn(document.header, 'status');
  if (field) replaceValue(text, field, status);
  else addField(text, document, document.header.at(-1), {}, ['status', status]);
}

/** Replaces the line about the latest packet, and leaves whatever else the section says. */
export function setHandoffLine(text: EditableText, line: string): void {
  const lead = line.slice(0, line.indexOf('('));
  const present = blocksIn(readDocument(text.text), 'handoff').find((block) => block.text.startsWith(lead));
  if (present) text.replace(present, line);
  else appendToSection(text, 'handoff', line);
}

export function setUpdated(text: EditableText, time: string): void {
  const field = fieldNamedIn(readDocument(text.text).header, 'updated');
  if (field) replaceValue(text, field, /^\d{4}-\d\d-\d\d$/.test(field.value) ? time.slice(0, 10) : time);
}

export function setAcceptor(text: EditableText, name: string): void {
  const field = acceptorField(readDocument(text.text));
  if (field) replaceValue(text, field, escapeInline(name));
  else appendToSection(text, 'authority', `Product acceptor: ${escapeInline(name)}`);
}

export function formatBoundary(label: 'Scope' | 'Acceptance', entries: readonly string[]): string {
  const lines = entries.map(escapeInline);
  return lines.length === 1
    ? `${label}: ${lines.join('')}`
    : [`${label}:\n`, ...lines.map((line) => `- ${line}`)].join('\n');
}
