import type { Block } from '../../markdown/blocks';
import type { EditableText } from '../../markdown/editable-text';
import { escapeInline } from '../../markdown/inline';
import type { MapStatus } from '../../model/effort';
import { oneLine } from '../../model/words';
import { goalParts } from '../read/boundaries';
import { fieldNamedIn, sectionsNamed } from '../read/document';
import { addField, replaceValue } from './field-edits';
import { escapeEntry } from './protect';
import { acceptorField, blocksIn, readMapStatus } from '../read/map-reader';
import { addSection, appendBlock, readForEditing, removeSection, replaceBody } from './section-edits';
import { fold, isPlaceholder, saysNothing } from '../read/vocabulary';
import { withSectionsPlaced, readMapDocument } from '../read/map-sections';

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

export const readMapForEditing = (text: EditableText) => withSectionsPlaced(readForEditing(text));

function addMapSection(text: EditableText, name: MapSection, body: string): void {
  const order = Object.keys(MAP_HEADINGS) as MapSection[];
  addSection(text, MAP_HEADINGS[name], body, order.slice(order.indexOf(name) + 1));
}

/** A section that stands twice is read as one, so it is written as one. */
export function setSection(text: EditableText, name: MapSection, body: string): void {
  const document = readMapForEditing(text);
  const [section, ...others] = sectionsNamed(document, name);
  for (const other of others.reverse()) removeSection(text, document, other);
  if (section) replaceBody(text, document, section, body);
  else addMapSection(text, name, body);
}

/** Replaces what Destination says before its scope and acceptance. */
export function setGoal(text: EditableText, goal: string): void {
  const document = readMapForEditing(text);
  const parts = goalParts(document);
  for (const part of parts.slice(1).reverse()) replaceBody(text, document, part, '');
  if (parts[0]) replaceBody(text, document, parts[0], goal);
  else addMapSection(text, 'destination', goal);
}

export function appendToSection(text: EditableText, name: MapSection, body: string): void {
  const document = readMapForEditing(text);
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
  const document = readMapDocument(text.text);
  for (const section of sectionsNamed(document, name).reverse()) removeSection(text, document, section);
}

/** "None yet" gives way to the first entry; a remark in brackets is somebody's note, and stays. */
export function isStandIn(block: Block): boolean {
  return saysNothing(block.text) || (isPlaceholder(block.text) && !/^[*_]*[(（]/.test(block.text));
}

/** Only a map that already uses the protocol's statuses is given one. */
export function setMapStatus(text: EditableText, status: MapStatus): void {
  const field = fieldNamedIn(readMapDocument(text.text).header, 'status');
  const current = field && readMapStatus(field.value);
  if (field && current && current !== status && fold(field.value).includes(fold(current))) {
    replaceValue(text, field, /[a-z]/.test(field.value.slice(0, 4)) ? status.toLowerCase() : status);
  }
}

export function addMapStatus(text: EditableText, status: MapStatus): void {
  const document = readMapDocument(text.text);
  const field = fieldNamedIn(document.header, 'status');
  if (field) replaceValue(text, field, status);
  else addField(text, document, document.header.at(-1), {}, ['status', status]);
}

/** Replaces the line about the latest packet, and leaves whatever else the section says. */
export function setHandoffLine(text: EditableText, line: string): void {
  const lead = line.slice(0, line.indexOf('('));
  const present = blocksIn(readMapDocument(text.text), 'handoff').find((block) => block.text.startsWith(lead));
  if (!present) appendToSection(text, 'handoff', line);
  else if (oneLine(present.text) !== line) text.replace(present, line);
}

export function setUpdated(text: EditableText, time: string): void {
  const field = fieldNamedIn(readMapDocument(text.text).header, 'updated');
  if (field) replaceValue(text, field, /^\d{4}-\d\d-\d\d$/.test(field.value) ? time.slice(0, 10) : time);
}

export function setAcceptor(text: EditableText, name: string): void {
  const field = acceptorField(readMapDocument(text.text));
  if (field) replaceValue(text, field, escapeInline(name));
  else appendToSection(text, 'authority', `Product acceptor: ${escapeInline(name)}`);
}

export function formatBoundary(label: 'Scope' | 'Acceptance', entries: readonly string[]): string {
  const lines = entries.map(escapeEntry);
  return lines.length === 1
    ? `${label}: ${lines.join('')}`
    : [`${label}:\n`, ...lines.map((line) => `- ${line}`)].join('\n');
}
