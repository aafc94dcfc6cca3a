import type { Block } from '../markdown/blocks';
import type { EditableText } from '../markdown/editable-text';
import { escapeInline } from '../markdown/inline';
import type { MapStatus } from '../model/effort';
import { fieldNamedIn, readDocument, sectionsNamed } from './document';
import { addField, replaceValue } from './field-edits';
import { acceptorField, blocksIn, readMapStatus } from './map-reader';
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
export function isStandIn(block: Block): boolean {
  return saysNothing(block.text) || (isPlaceholder(block.text) && !/^[*_]*[(（]/.test(block.text));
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
