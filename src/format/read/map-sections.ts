/** Places a map's sections whose headings are in words that we do not know, by their order and what they hold. */
import { splitBlocks } from '../../markdown/blocks';
import { linesOf, readDocument, type Document, type Section } from './document';
import { fold, type SectionName } from './vocabulary';

const MAIN: readonly (SectionName | undefined)[] = ['destination', 'decisions', 'fog', 'outOfScope'];
const LINK_TO_TICKET = /^[*_~]*\[[^\n]{1,400}?\]\([^()\n]{1,400}?(?:\.md|\/issues\/\d+)\)/;
const GIST = /^[*_~]*\s*[—–:：-]\s*\S/;
const SAYS_DECIDED = /\b(?:decided|decisions?|resolved|settled|answered|locked)\b/;
const SAYS_UNDECIDED = /\b(?:open|pending|not|to be|to make|remaining|needed|tickets?)\b/;

export function readMapDocument(text: string): Document {
  return withSectionsPlaced(readDocument(text));
}

export function withSectionsPlaced(document: Document): Document {
  const has = (name: SectionName) => document.sections.some((section) => section.name === name);
  if (has('decisions')) return document;
  const unnamed = document.sections.filter(({ name }) => name === undefined || name === 'notes');
  const names = has('destination') ? byWords(unnamed) : byOrder(document, unnamed);
  const sections = document.sections.map((section) => {
    const name = names.get(section);
    return name && !has(name) ? { ...section, name: section.name ?? name } : section;
  });
  return { ...document, sections };
}

/** The map has several sections, and it is not known which holds its decisions or its fog. */
export function hasUnplacedSections({ sections }: Document): boolean {
  const placed = new Set(sections.map(({ name }) => name).filter((name) => MAIN.includes(name)));
  const isKnownLanguage = placed.has('destination') || placed.has('fog');
  return !isKnownLanguage && sections.filter(({ name }) => name === undefined).length > 1;
}

/** Beside a Destination in our words, the index is known by its own heading, such as "What we have settled". */
function byWords(unnamed: Section[]): Map<Section, SectionName> {
  const index = unnamed.find(({ heading }) => {
    const words = fold(heading.text);
    return SAYS_DECIDED.test(words) && !SAYS_UNDECIDED.test(words);
  });
  return new Map(index && [[index, 'decisions']]);
}

/** The usual order is destination, perhaps notes, decisions, fog, and out of scope. */
function byOrder(document: Document, unnamed: Section[]): Map<Section, SectionName> {
  const found = unnamed.findIndex((section) => isIndex(document, section));
  const isUntouched = found < 0 && unnamed.length === 5 && bulletsOf(document, unnamed[2]).length === 0;
  const at = isUntouched ? 2 : found;
  const isUsual = (at === 1 || at === 2) && unnamed.length >= at + 3;
  const order: SectionName[] = [
    'destination',
    ...(at === 2 ? ['notes' as const] : []),
    'decisions',
    'fog',
    'outOfScope',
  ];
  const names = isUsual ? order : unnamed.map((_, position) => (position === at ? 'decisions' : undefined));
  return new Map(unnamed.flatMap((section, position) => (names[position] ? [[section, names[position]]] : [])));
}

function bulletsOf(document: Document, section: Section | undefined): string[] {
  return section ? splitBlocks(linesOf(document, section)).flatMap(({ marker, text }) => (marker ? text : [])) : [];
}

/** Most of its bullets are a link to a ticket, and then a gist. */
export function isIndex(document: Document, section: Section): boolean {
  const bullets = bulletsOf(document, section);
  const lines = bullets.filter((text) => LINK_TO_TICKET.test(text) && GIST.test(text.replace(LINK_TO_TICKET, '')));
  return lines.length * 2 > bullets.length;
}
