/** Tells a map from any other Markdown by what it holds. */
import { textOf, type Document } from './document';
import { isIndex, readMapDocument } from './map-sections';
import { fold, isPlaceholder, sectionNamed, type SectionName } from './vocabulary';

/** Spares reading the structure of most files. */
const MAY_BE_MAP = /wayfinder[:/-]map|^#+ .{0,12}(?:destin|decisions so far|目的地|终点)/im;
const LABEL = /\bwayfinder[:/-]map\b/i;
const ONLY_LABEL = /^\W*wayfinder[:/-]map\W*$/i;

/** A section that was placed only by its position is no sign, since any document may have five. */
export function hasMapHeadings(document: Document): boolean {
  return document.sections.some((section) => {
    const name = sectionNamed(section.heading.text);
    if (name === undefined) return section.name === 'decisions' && isIndex(document, section);
    return name === 'destination' || (name === 'decisions' && fold(section.heading.text) !== 'decisions');
  });
}

export function hasMapLabel({ header, lines, headerEnd }: Document): boolean {
  return (
    header.some(({ name, value }) => (name === 'labels' || name === 'type') && LABEL.test(value)) ||
    lines.slice(0, headerEnd).some(({ kind, text }) => kind !== 'code' && ONLY_LABEL.test(text))
  );
}

/** For a file of any name: it has the map's label, or most of a map's sections, and is no template or skill. */
export function isMapText(text: string): boolean {
  if (!MAY_BE_MAP.test(text)) return false;
  const document = readMapDocument(text);
  const has = (name: SectionName) => document.sections.some((section) => section.name === name);
  const hasSections = hasMapHeadings(document) && has('destination') && (has('decisions') || has('fog'));
  return (hasSections || hasMapLabel(document)) && !has('question') && !isTemplate(document);
}

/** Its destination is only a space to fill in, or it has the front matter of an agent's skill. */
export function isTemplate(document: Document): boolean {
  const keys = document.frontMatter?.lines.map(({ text }) => /^\w+(?=:)/.exec(text)?.[0]) ?? [];
  const destination = document.sections.find(({ name }) => name === 'destination');
  const goal = destination ? textOf(document, destination) : '';
  const isBlank = /^(?:<|\{\{)/.test(goal) && (isPlaceholder(goal) || goal.endsWith('}}'));
  return isBlank || (keys.includes('name') && keys.includes('description') && !hasMapLabel(document));
}
