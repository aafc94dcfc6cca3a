import { withoutComments } from '../../markdown/inline';
import {
  KEEP_END,
  outline,
  VERBATIM_MARK,
  type Heading,
  type Line,
  type Outline,
  type Span,
} from '../../markdown/outline';
import { findConflict, hasMarkers } from './conflicts';
import { readFields, readFieldsAfterUnknownKey, type Field } from './fields';
import { readFrontMatter } from './front-matter';
import { sectionNamed, type FieldName, type SectionName } from './vocabulary';

export interface Section {
  name: SectionName | undefined;
  heading: Heading;
  /** Its body, as positions in the document's lines; `to` is exclusive. */
  from: number;
  to: number;
}

/** A map or ticket, cut into its title, header fields and sections. */
export interface Document extends Outline {
  title: Heading | undefined;
  header: Field[];
  /** The position of the first line after the header. */
  headerEnd: number;
  sections: Section[];
  /** The line of a merge conflict's first marker. */
  conflict: number | undefined;
}

const HEADER_FENCE = /^```(?:ya?ml|text)?\s*$/;

export function readDocument(text: string): Document {
  const outlined = outline(text);
  const { frontMatter, lines, headings, closer } = outlined;
  const sections: Section[] = [];
  let title: Heading | undefined;
  let firstHashed: Heading | false | undefined;
  for (const heading of headings) {
    const first = !title && sections.length === 0;
    if (heading.level === 1 && first) {
      title = heading;
      continue;
    }
    if (heading.level > 3) continue;
    const previous = sections.at(-1);
    if (heading.level === 3) {
      firstHashed ??= headings.find(isHashedSection) ?? false;
      if (firstHashed && !staysSection(heading, firstHashed, sections)) continue;
    }
    const name = sectionNamed(heading.text);
    const underlined = heading.first !== heading.last;
    // Fields or prose with a rule straight under them are a heading to Markdown, but not to their author.
    if (underlined && (heading.text.includes(':') || (!name && lines[heading.last]?.text.trim() === '---'))) continue;
    if (heading.level === 3 && !name && previous && previous.heading.level < 3) continue;
    if (previous) previous.to = heading.first;
    sections.push({ name, heading, from: heading.last + 1, to: lines.length });
  }

  const header: Field[] = [];
  if (frontMatter) readFrontMatter(frontMatter.lines, header);
  const headerEnd = sections[0]?.heading.first ?? lines.length;
  const fencedHeaderEnd = readHeader(lines, headerEnd, title, header);
  const conflict = hasMarkers(text) ? findConflict(outlined, dataLines(lines, fencedHeaderEnd, sections)) : undefined;
  return { text, frontMatter, lines, headings, closer, title, header, headerEnd, sections, conflict };
}

function isHashedSection(heading: Heading): boolean {
  return heading.level === 2 && heading.first === heading.last;
}

/** A ticket that opens with `### Question` keeps its sections when a `##` is added to it. */
function staysSection(subheading: Heading, firstHashed: Heading, earlier: Section[]): boolean {
  const name = sectionNamed(subheading.text);
  const isMain = name === 'question' || name === 'answer';
  if (subheading.start < firstHashed.start) return isMain || earlier.length > 0;
  // Blockers are the one section that is written in above the answer.
  return isMain && earlier[0]?.heading.level === 3 && earlier.at(-1)?.name === 'blockedBy';
}

/** Returns the position where a fence that holds the fields closes, or 0. */
function readHeader(lines: Line[], end: number, title: Heading | undefined, into: Field[]): number {
  let fenceEnd = 0;
  let isFirst = true;
  for (let at = 0; at < end; at++) {
    const line = lines[at];
    if (!line || line.kind === 'blank' || line.kind === 'comment') continue;
    if (title && at >= title.first && at <= title.last) continue;
    if (isFirst && line.kind === 'code' && HEADER_FENCE.test(line.text)) {
      at = fenceEnd = readFencedHeader(lines, at, into);
    } else if (mayHoldFields(line)) {
      const count = into.length;
      at = readFields(lines, at, into);
      if (into.length === count) readFieldsAfterUnknownKey(line, into);
    }
    isFirst = false;
  }
  if (lines.slice(0, end).some(({ kind }) => kind === 'comment'))
    readCommentedFields(lines.slice(0, title?.first ?? end), into);
  return fenceEnd;
}

/** Some tools keep their fields in comments above the title. A visible field of the same name wins. */
function readCommentedFields(lines: Line[], into: Field[]): void {
  for (const line of lines) {
    if (line.kind !== 'comment' && line.kind !== 'blank') return;
    const [, opening = '', content = '', closing = ''] =
      /^(<!--\s*)?(.*?)(\s*-->\s*)?$/.exec(line.text.slice(0, 2000)) ?? [];
    const fields: Field[] = [];
    const start = line.start + opening.length;
    const inside = { ...line, kind: 'prose' as const, text: content, start, end: start + content.length };
    readFields([inside], 0, fields);
    // A new field can be written like this one only if the line is a whole comment, or wholly inside one.
    const isPattern = Boolean(opening) === Boolean(closing) && fields.length === 1;
    if (fields.length === 0) readFieldsAfterUnknownKey(inside, fields);
    for (const field of fields.filter(({ name }) => !fieldNamedIn(into, name))) {
      const look = isPattern ? { lead: opening + field.lead } : { lead: '', style: 'shared' as const };
      into.push({ ...field, ...look, start: line.start, end: line.end });
    }
  }
}

/** A fence that opens the document holds its fields; any later one is an example. Returns where it closes. */
function readFencedHeader(lines: Line[], opening: number, into: Field[]): number {
  const closing = lines.findIndex((line, at) => at > opening && line.text.startsWith('```'));
  if (closing < 0) return opening;
  readFrontMatter(lines.slice(opening + 1, closing), into);
  return closing;
}

function mayHoldFields(line: Line | undefined): boolean {
  return line?.kind === 'prose' || (line?.kind === 'heading' && line.text.startsWith('###'));
}

/** A fence is read as data where it is the header, a proposal or a chart plan. */
function dataLines(lines: Line[], fencedHeaderEnd: number, sections: Section[]): Set<Line> {
  const packets = sections.filter(({ name }) => name === 'proposal' || name === 'followUps' || name === 'chartPlan');
  return new Set([{ from: 0, to: fencedHeaderEnd }, ...packets].flatMap(({ from, to }) => lines.slice(from, to)));
}

export function sectionsNamed(document: Document, name: SectionName): Section[] {
  return document.sections.filter((section) => section.name === name);
}

export function linesOf(document: Document, section: Section): Line[] {
  return document.lines.slice(section.from, section.to);
}

/** The fields that stand in a section, with the heading's own when it is written like one: `## Status: open`. */
export function fieldsIn(document: Document, section: Section): Field[] {
  const fields: Field[] = [];
  const { heading } = section;
  const headingLine = document.lines[heading.first];
  if (headingLine && /:|^(?:blocked by|depends on) /i.test(heading.text)) {
    const skip = headingLine.text.indexOf(heading.text);
    readFields([{ ...headingLine, text: heading.text, start: headingLine.start + skip }], 0, fields);
    for (const field of fields) Object.assign(field, { start: headingLine.start, style: 'shared', lead: '' });
  }
  for (let at = section.from; at < section.to; at++) {
    if (mayHoldFields(document.lines[at])) at = readFields(document.lines, at, fields);
  }
  return fields;
}

export function fieldNamedIn(fields: readonly Field[], name: FieldName): Field | undefined {
  return fields.find((field) => field.name === name);
}

/** The Markdown of some lines, without comments, and with protected text given back as it was. */
export function textOf(document: Document, { from, to }: { from: number; to: number }, omit?: readonly Span[]): string {
  const first = document.lines[from];
  const last = document.lines[to - 1];
  if (!first || !last || from >= to) return '';
  const whole = document.text.slice(first.start, last.end);
  if (!omit && !whole.includes('<!--')) return withoutClosingRule(whole.trim());

  const lines = linesOutside(document.lines.slice(from, to), omit ?? []);
  const kept = lines
    .filter((line, at) => line.kind !== 'comment' && !(line.kind === 'blank' && lines[at + 1]?.text === KEEP_END))
    .map((line) => {
      if (line.kind === 'quoted') return line.text.replace(/^> ?/, '');
      return line.kind === 'code' ? line.text : withoutComments(line.text);
    });
  const text = kept.join('\n').trim();
  return lines.findLast((line) => line.kind !== 'blank')?.kind === 'quoted' ? text : withoutClosingRule(text);
}

/** The spans are in order. Taking one out leaves no second blank line behind. */
function linesOutside(lines: Line[], spans: readonly Span[]): Line[] {
  const kept: Line[] = [];
  let next = 0;
  let afterGap = false;
  for (const line of lines) {
    while ((spans[next]?.end ?? Infinity) < line.start) next++;
    const omitted = (spans[next]?.start ?? Infinity) <= line.start;
    if (!omitted && !(afterGap && line.kind === 'blank' && kept.at(-1)?.kind === 'blank')) kept.push(line);
    afterGap = omitted;
  }
  return kept;
}

function withoutClosingRule(text: string): string {
  return text.endsWith('---') ? text.replace(/(?:^|\n)-{3,80}$/, '').trimEnd() : text;
}

export function isProtected(document: Document, section: Section): boolean {
  return linesOf(document, section).some((line) => line.text.startsWith(VERBATIM_MARK));
}

/** Where the last line with something on it ends; for an empty section, where its heading does. */
export function contentEnd(document: Document, section: Section): number {
  return linesOf(document, section).findLast((line) => line.kind !== 'blank')?.end ?? section.heading.end;
}
