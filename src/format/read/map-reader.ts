import { splitBlocks, type Block } from '../../markdown/blocks';
import { findLinks, plainText, wholeText, withoutComments, type Link } from '../../markdown/inline';
import { MAP_STATUSES, type Effort, type MapFacts, type MapEntry, type MapStatus } from '../../model/effort';
import type { Problem } from '../../model/problem';
import { oneLine, shorten } from '../../model/words';
import { boundaryEntries, goalOf, withBoundarySections } from './boundaries';
import { withoutMarkers } from './conflicts';
import { fieldNamedIn, fieldsIn, isProtected, linesOf, sectionsNamed, textOf, type Document } from './document';
import { isNobody, readStatus } from './field-values';
import type { Field } from './fields';
import { readStamp } from './index-line';
import { readMapDocument, hasUnplacedSections } from './map-sections';
import { fold, isPlaceholder, saysNothing, saysThereIsNoFog, withoutDecoration, type SectionName } from './vocabulary';

export interface MapBlock extends Block {
  links: Link[];
  stamp: MapEntry['stamp'];
}

/** All that a map's own text says; what its links point at is for the tracker to say. */
export interface MapText {
  document: Document;
  about: Omit<Effort, keyof MapFacts | 'handle' | 'index' | 'indexed' | 'handoff' | 'tickets' | 'foreign' | 'builds'>;
  decisions: MapBlock[];
  ruledOut: MapBlock[];
  /** Every link outside code and comments. */
  links: { text: string; target: string; line: number }[];
}

export function readMapText(text: string): MapText {
  const written = readMapDocument(text);
  const { conflict: conflictLine } = written;
  const document = conflictLine ? { ...readMapDocument(withoutMarkers(text)), conflict: conflictLine } : written;
  const decisions = blocksIn(document, 'decisions')
    .filter((block) => block.text.includes('](') || !isPlaceholder(block.text))
    .map((block) => withLinks(document, block));
  const links: MapText['links'] = [];
  for (const { kind, text: written, number: line } of document.lines) {
    if (kind !== 'prose') continue;
    for (const { text, target } of findLinks(withoutComments(written))) links.push({ text, target, line });
  }
  const sectionText = (name: SectionName) =>
    sectionsNamed(document, name)
      .flatMap((section) => {
        const content = textOf(document, section);
        return isPlaceholder(content) && !isProtected(document, section) ? [] : content;
      })
      .join('\n\n');
  const ruledOut = entriesIn(document, 'outOfScope')
    .filter((block) => !isStruck(block.text))
    .map((block) => withLinks(document, block));
  const outOfScope = ruledOut.map(toEntry);
  const destination = sectionText('destination');
  const [plan] = sectionsNamed(document, 'chartPlan');
  return {
    document,
    about: {
      title: titleOf(document),
      text,
      status: readMapStatus(fieldNamedIn(document.header, 'status')?.value ?? ''),
      destination: withBoundarySections(document, destination),
      goal: goalOf(document) || destination,
      scope: boundaryEntries(document, 'scope'),
      acceptance: boundaryEntries(document, 'acceptance'),
      authority: sectionText('authority'),
      acceptor: readAcceptor(document),
      notes: sectionText('notes'),
      fog: liveFog(document).map(toEntry),
      outOfScope,
      outOfScopeStated: outOfScope.length > 0 || blocksIn(document, 'outOfScope').some(saysNone),
      chartPlan: plan && jsonIn(textOf(document, plan)),
      problems: problemsOf(document),
    },
    decisions,
    ruledOut,
    links,
  };
}

function problemsOf(document: Document): Problem[] {
  if (document.conflict)
    return [
      { code: 'unreadable-file', message: 'The map has unresolved merge conflict markers.', line: document.conflict },
    ];
  const message =
    'It is not clear which of the map’s sections hold its destination and its fog. Call them Destination and Not yet specified.';
  return hasUnplacedSections(document) ? [{ code: 'not-understood', message }] : [];
}

function withLinks(document: Document, block: Block): MapBlock {
  const { start, end, marker, text, line, group } = block;
  const stamp = readStamp(document.text.slice(start, end));
  return { start, end, marker, text, line, group, links: findLinks(text), stamp };
}

/** The owner's own word that the effort is over, such as `closed` or `done`. */
export function isClosedByOwner({ header }: Document): boolean {
  const written = fieldNamedIn(header, 'status')?.value ?? '';
  const { status, clean } = readStatus(written);
  return readMapStatus(written) === null && clean && status === 'RESOLVED';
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
  return entriesIn(document, 'fog').filter(
    ({ text }) => !isStruck(text) && !/^\[x\] /i.test(text) && !saysThereIsNoFog(text),
  );
}

export function isStruck(text: string): boolean {
  return /^[*_]*(?:~~|<(?:s|del)>)/.test(text);
}

/** "None" is an answer; "(none yet)" is a space left for one. */
function saysNone(block: Block): boolean {
  return saysNothing(block.text) && !/\byet\b/i.test(block.text);
}

function toEntry({ text, line, stamp }: Block & Partial<MapBlock>): MapEntry {
  const lead = /^(\*\*|__)(.{1,200}?)\1/s.exec(text)?.[2];
  const ownText = text.split(/\n\s*(?:[-*+]\s|\n)/, 1)[0] ?? '';
  const title = lead
    ? plainText(oneLine(lead)).replace(/[.:：。]$/, '')
    : shorten(plainText(oneLine(ownText.slice(0, 2000))), 200);
  return { title, text, plain: wholeText(oneLine(text)), line, stamp };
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
