/** A map's scope and acceptance: under Destination, or in sections of their own. */
import { splitBlocks, type Block } from '../../markdown/blocks';
import { wholeText } from '../../markdown/inline';
import type { Line } from '../../markdown/outline';
import { oneLine } from '../../model/words';
import { linesOf, sectionsNamed, textOf, type Document, type Section } from './document';
import { readFields, type Field } from './fields';
import { continuesWrappedLine } from './wrapped-lines';
import { fieldNamed, isPlaceholder, sectionNamed } from './vocabulary';

type Boundary = 'scope' | 'acceptance';

/** A line that starts a part of a section: a field, a sub-heading or a bold label. */
interface Label {
  at: number;
  name: string | undefined;
  value: string;
}

const STARTS_BOUNDARY = /^(?:#+ |[-*+] )?[*_]*(?:scope|acceptance)[*_]*(?::|$)/i;

/** Destination, cut off where its scope and acceptance begin. */
export function goalParts(document: Document): Section[] {
  const parts: Section[] = [];
  for (const section of sectionsNamed(document, 'destination')) {
    const lines = linesOf(document, section);
    const end = lines.findIndex(
      (line, at) => line.kind !== 'quoted' && STARTS_BOUNDARY.test(line.text) && !continuesWrappedLine(lines, at),
    );
    parts.push({ ...section, to: end < 0 ? section.to : section.from + end });
    if (end >= 0) break;
  }
  return parts;
}

export function goalOf(document: Document): string {
  const parts = goalParts(document).map((part) => textOf(document, part));
  return parts.filter((part) => !isPlaceholder(part)).join('\n\n');
}

/** Wherever the boundaries stand, they are part of the destination that is approved and handed to workers. */
export function withBoundarySections(document: Document, destination: string): string {
  if (destination === '') return '';
  const parts = document.sections.flatMap((section) => {
    const text = boundaryOf(section) ? textOf(document, section) : '';
    return isPlaceholder(text) ? [] : `### ${section.heading.text}\n\n${text}`;
  });
  return [destination, ...parts].join('\n\n');
}

export function boundaryEntries(document: Document, name: Boundary): string[] {
  return document.sections
    .flatMap((section) => {
      const own = boundaryOf(section);
      if (!own && section.name !== 'destination') return [];
      const lines = linesOf(document, section);
      // In a section of its own, any other label is part of the boundary.
      const labels = own ? [{ at: -1, name: own, value: '' }, ...labelsIn(lines).filter(isLimit)] : labelsIn(lines);
      return labels.flatMap((label, position) =>
        label.name === name ? entriesUnder(label, lines.slice(label.at + 1, labels[position + 1]?.at)) : [],
      );
    })
    .map((text) => wholeText(oneLine(text)))
    .filter((text) => !isPlaceholder(text) && !/^tb[dc]\W*$/i.test(text));
}

function boundaryOf({ name, heading }: Section): Boundary | undefined {
  const field = name ? undefined : nameOf(heading.text);
  return field === 'scope' || field === 'acceptance' ? field : undefined;
}

function nameOf(label: string): string | undefined {
  const words = label.slice(0, 200).replace(/[#:]/g, '');
  return fieldNamed(words.replace(/^\s*\d{1,2}[.)] /, '')) ?? sectionNamed(words);
}

function isLimit({ name }: Pick<Label, 'name'>): boolean {
  return name === 'scope' || name === 'acceptance' || name === 'outOfScope';
}

function labelsIn(lines: Line[]): Label[] {
  return lines.flatMap((line, at): Label[] => {
    if (line.kind === 'heading' || /^\*\*[^:]{1,30}\*\*\s*$/.test(line.text)) {
      return [{ at, name: nameOf(line.text), value: '' }];
    }
    if (line.kind !== 'prose' || continuesWrappedLine(lines, at)) return [];
    if (/^[\s*_+-]*out of scope[*_]*:/i.test(line.text)) return [{ at, name: 'outOfScope', value: '' }];
    const fields: Field[] = [];
    readFields([line], 0, fields);
    // "Scope: bread. Owner: Ann" is one boundary, though it looks like two fields.
    const [first] = fields;
    if (first && fields.length > 1 && !fields.slice(1).some(isLimit))
      return [{ at, name: first.name, value: line.text.slice(first.valueSpan.start - line.start) }];
    return fields.map(({ name, value }) => ({ at, name, value }));
  });
}

/** The label's own value with the lines that it wraps on to; else the bullets below it, or else the paragraphs. */
function entriesUnder({ value }: Label, below: Line[]): string[] {
  const blocks = splitBlocks(below);
  const isWrapped = (block: Block | undefined): block is Block =>
    block?.marker === '' && block.start === below[0]?.start;
  if (value) return [isWrapped(blocks[0]) ? `${value} ${blocks[0].text}` : value];
  const bullets = blocks.filter((block) => block.marker);
  return (bullets.length > 0 ? bullets : blocks).map(({ text }) => text);
}
