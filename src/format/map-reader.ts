import { splitBlocks, type Block } from '../markdown/blocks';
import { findLinks, plainText, withoutComments, type Link } from '../markdown/inline';
import { MAP_STATUSES, type Effort, type MapEntry, type MapStatus } from '../model/effort';
import { atOnce, inBatches, type Steps } from '../model/steps';
import { oneLine, shorten } from '../model/words';
import { boundaryEntries, goalOf, withBoundarySections } from './boundaries';
import { withoutMarkers } from './conflicts';
import { fieldNamedIn, fieldsIn, linesOf, readDocument, sectionsNamed, textOf, type Document } from './document';
import { isNobody, readStatus } from './field-values';
import type { Field } from './fields';
import { fold, isPlaceholder, saysNothing, withoutDecoration, type SectionName } from './vocabulary';

export interface MapBlock extends Block {
  links: Link[];
}

/** All that a map's own text says; what its links point at is for the tracker to say. */
export interface MapText {
  document: Document;
  about: Omit<Effort, 'backend' | 'handle' | 'index' | 'indexed' | 'handoff' | 'tickets' | 'foreign'>;
  decisions: MapBlock[];
  ruledOut: MapBlock[];
  /** Every link outside code and comments. */
  links: (Link & { line: number })[];
}

const BATCH = 250;

export function readMapText(text: string): MapText {
  return atOnce(readMapInSteps(text));
}

export function* readMapInSteps(text: string): Steps<MapText> {
  const written = readDocument(text);
  const document = written.conflict ? { ...readDocument(withoutMarkers(text)), conflict: written.conflict } : written;
  yield;
  const decisions: MapBlock[] = [];
  yield* inBatches(blocksIn(document, 'decisions'), BATCH, (block) => {
    if (block.text.includes('](') || !isPlaceholder(block.text)) decisions.push(withLinks(block));
  });
  const links: MapText['links'] = [];
  yield* inBatches(document.lines, BATCH, ({ kind, text: written, number: line }) => {
    if (kind !== 'prose') return;
    for (const { start, end, text, target } of findLinks(withoutComments(written)))
      links.push({ start, end, text, target, line });
  });
  const sectionText = (name: SectionName) =>
    sectionsNamed(document, name)
      .map((section) => textOf(document, section))
      .filter((content) => !isPlaceholder(content))
      .join('\n\n');
  const ruledOut = entriesIn(document, 'outOfScope').filter((block) => !isStruck(block.text));
  const outOfScope = ruledOut.map(toEntry);
  const destination = sectionText('destination');
  const [plan] = sectionsNamed(document, 'chartPlan');
  const conflict = { code: 'unreadable-file', message: 'The map has unresolved merge conflict markers.' } as const;
  return {
    document,
    about: {
      title: titleOf(document),
      status: readMapStatus(fieldNamedIn(document.header, 'status')?.value ?? ''),
      destination: withBoundarySections(document, destination),
      goal: goalOf(destination),
      scope: boundaryEntries(document, 'scope'),
      acceptance: boundaryEntries(document, 'acceptance'),
      authority: sectionText('authority'),
      acceptor: readAcceptor(document),
      notes: sectionText('notes'),
      fog: liveFog(document).map(toEntry),
      outOfScope,
      outOfScopeStated: outOfScope.length > 0 || blocksIn(document, 'outOfScope').some(saysNone),
      chartPlan: plan && jsonIn(textOf(document, plan)),
      problems: document.conflict ? [{ ...conflict, line: document.conflict }] : [],
    },
    decisions,
    ruledOut: ruledOut.map(withLinks),
    links,
  };
}

function withLinks({ start, end, marker, text, line, group }: Block): MapBlock {
  return { start, end, marker, text, line, group, links: findLinks(text) };
}

export function hasMapHeadings(document: Document): boolean {
  return document.sections.some(
    ({ name, heading }) => name === 'destination' || (name === 'decisions' && fold(heading.text) !== 'decisions'),
  );
}

export function blocksIn(document: Document, name: SectionName): Block[] {
  return sectionsNamed(document, name).flatMap((section) => splitBlocks(linesOf(document, section)));
}

/** Where there are bullets, the paragraphs only introduce them. */
function entriesIn(document: Document, name: SectionName): Block[] {
  const blocks = blocksIn(document, name);
  const bullets = blocks.filter((block) => block.marker);
  const entries = bullets.length > 0 ? bullets : blocks.filter((block) => !block.text.endsWith(':'));
  return entries.filter((block) => !isPlaceholder(block.text));
}

export function liveFog(document: Document): Block[] {
  return entriesIn(document, 'fog').filter((block) => !isStruck(block.text) && !/^\[x\] /i.test(block.text));
}

export function isStruck(text: string): boolean {
  return /^[*_]*(?:~~|<(?:s|del)>)/.test(text);
}

/** "None" is an answer; "(none yet)" is a space left for one. */
function saysNone(block: Block): boolean {
  return saysNothing(block.text) && !/\byet\b/i.test(block.text);
}

function toEntry({ text, line }: Block): MapEntry {
  const lead = /^(\*\*|__)(.{1,200}?)\1/s.exec(text)?.[2];
  const ownText = text.split(/\n\s*(?:[-*+]\s|\n)/, 1)[0] ?? '';
  const title = lead
    ? plainText(oneLine(lead)).replace(/[.:：。]$/, '')
    : shorten(plainText(oneLine(ownText.slice(0, 2000))), 200);
  return { title, text, line };
}

function jsonIn(text: string): string | undefined {
  const opening = /^`{3,}json\n/m.exec(text);
  return opening ? /^(.*)\n`{3,}(?![^\n])/s.exec(text.slice(opening.index + opening[0].length))?.[1] : undefined;
}

function titleOf(document: Document): string {
  const written = document.title ? plainText(document.title.text) : fieldNamedIn(document.header, 'title')?.value;
  return withoutMapPrefix(written ?? '');
}

export function withoutMapPrefix(title: string): string {
  return title.replace(/^(?:wayfind(?:er|ing)(?:[ :]map)?|mapa?)(?:\s*[:：—–·]\s*|\s+-\s+|$)/i, '');
}

/** Only the protocol's own words, and those that plainly mean it is under way. */
export function readMapStatus(written: string): MapStatus | null {
  const words = `${withoutDecoration(fold(written))} `.replace(/[^a-z]/g, ' ');
  const status = MAP_STATUSES.find((known) => words.startsWith(`${fold(known)} `));
  if (status) return status;
  const { status: asTicket } = readStatus(written);
  return asTicket === 'OPEN' || asTicket === 'CLAIMED' ? 'ACTIVE' : null;
}

export function acceptorField(document: Document): Field | undefined {
  const fields = sectionsNamed(document, 'authority').flatMap((section) => fieldsIn(document, section));
  return fieldNamedIn([...fields, ...document.header], 'acceptor');
}

function readAcceptor(document: Document): string | null {
  const [name = ''] = plainText(acceptorField(document)?.value ?? '').split(/[.;] (?=backend|mutation|persistence)/i);
  return isNobody(name) ? null : name.replace(/(?<=[a-z]{3})\.$/, '');
}
