import type { EditableText } from '../../markdown/editable-text';
import { KEEP_END, KEEP_NEXT, KEEP_START, VERBATIM_MARK, type Line } from '../../markdown/outline';
import { contentEnd, linesOf, readDocument, textOf, type Document, type Section } from '../read/document';
import { contentOf } from '../read/ticket-reader';
import type { SectionName } from '../read/vocabulary';

/** A document whose sections are `###` keeps to that. */
export function sectionLevel(document: Document): number {
  return document.sections.length > 0 && document.sections.every(({ heading }) => heading.level === 3) ? 3 : 2;
}

/** Whatever is added after an unclosed fence or comment would be inside it. */
export function readForEditing(text: EditableText): Document {
  const document = readDocument(text.text);
  if (!document.closer) return document;
  text.insert(text.text.length, `${text.text.endsWith('\n') ? '' : '\n'}${document.closer}\n`);
  return readDocument(text.text);
}

/** Adds a section before the first of `before` that exists, or else at the end. */
export function addSection(
  text: EditableText,
  heading: string,
  body: string,
  before: readonly SectionName[] = [],
): void {
  const document = readForEditing(text);
  const block = [`${'#'.repeat(sectionLevel(document))} ${heading}`, body].filter(Boolean).join('\n\n');
  const next = document.sections.find(({ name }) => name && before.includes(name));
  const above = document.lines.slice(0, next?.heading.first).findLast((line) => line.kind !== 'blank');
  text.insertBlock(above?.end ?? document.frontMatter?.span.end ?? 0, block);
}

/** Fills the section's empty heading where there is one, rather than add another. */
export function fillSection(
  text: EditableText,
  name: SectionName,
  heading: string,
  body: string,
  before: readonly SectionName[] = [],
): void {
  const document = readForEditing(text);
  const empty = document.sections.find((section) => section.name === name && contentOf(document, section) === '');
  if (!empty) addSection(text, heading, body, before);
  else if (textOf(document, empty) === '') appendBlock(text, document, empty, body);
  else replaceBody(text, document, empty, body);
}

/** A section's lines, up to the rule that may divide it from the next. */
function bodyLines(document: Document, section: Section): Line[] {
  const lines = linesOf(document, section).filter((line) => line.kind !== 'blank');
  const last = lines.at(-1);
  return last?.kind === 'prose' && /^-{3,}$/.test(last.text) ? lines.slice(0, -1) : lines;
}

export function appendBlock(text: EditableText, document: Document, section: Section, block: string): void {
  if (block) text.insertBlock(bodyLines(document, section).at(-1)?.end ?? section.heading.end, block);
}

/** Comments at the start or end of the section stay, since tools leave their marks there. */
export function replaceBody(text: EditableText, document: Document, section: Section, body: string): void {
  const lines = bodyLines(document, section);
  const guards = [VERBATIM_MARK, KEEP_NEXT, KEEP_START, KEEP_END];
  const content = lines.filter((line) => line.kind !== 'comment' || guards.includes(line.text.trim()));
  const [first] = content;
  const last = content.at(-1);
  if (!first || !last) appendBlock(text, document, section, body);
  else if (body) text.replace({ start: first.start, end: last.end }, body);
  else text.removeLines({ start: first.start, end: last.end });
}

export function removeSection(text: EditableText, document: Document, section: Section): void {
  text.removeLines({ start: section.heading.start, end: contentEnd(document, section) });
}

export function renameSection(text: EditableText, { heading }: Section, name: string): void {
  const start = text.text.indexOf(heading.text, heading.start);
  text.replace({ start, end: start + heading.text.length }, name);
}
