import { splitBlocks, type Block } from '../markdown/blocks';
import { findLinks, plainText, withoutComments, type Link } from '../markdown/inline';
import { MAP_STATUSES, type Effort, type MapEntry, type MapStatus } from '../model/effort';
import { oneLine, shorten } from '../model/words';
import { fieldNamedIn, fieldsIn, linesOf, readDocument, sectionsNamed, textOf, type Document } from './document';
import { isNobody, readStatus } from './field-values';
import { readFields, type Field } from './fields';
import { fieldNamed, fold, isPlaceholder, saysNothing, withoutDecoration, type SectionName } from './vocabulary';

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

export function readMapText(text: string): MapText {
  const document = readDocument(text);
  const sectionText = (name: SectionName) =>
    sectionsNamed(document, name)
      .map((section) => textOf(document, section))
      .filter((content) => !isPlaceholder(content))
      .join('\n\n');
  const ruledOut = entriesIn(document, 'outOfScope');
  const outOfScope = ruledOut.filter((block) => !isStruck(block.text)).map(toEntry);
  const [plan] = sectionsNamed(document, 'chartPlan');
  const conflict = { code: 'unreadable-file', message: 'The map has unresolved merge conflict markers.' } as const;
  return {
    document,
    about: {
      title: titleOf(document),
      status: readMapStatus(fieldNamedIn(document.header, 'status')?.value ?? ''),
      destination: sectionText('destination'),
      goal: goalOf(sectionText('destination')),
      scope: boundaryEntries(document, 'scope'),
      acceptance: boundaryEntries(document, 'acceptance'),
      authority: sectionText('authority'),
      acceptor: readAcceptor(document),
      notes: sectionText('notes'),
      fog: liveFog(document).map(toEntry),
      outOfScope,
      outOfScopeStated: outOfScope.length > 0 || blocksIn(document, 'outOfScope').some(saysNone),
      chartPlan: plan && /^`{3,}json\n(.*)\n`{3,}$/ms.exec(textOf(document, plan))?.[1],
      problems: document.conflict ? [{ ...conflict, line: document.conflict }] : [],
    },
    decisions: blocksIn(document, 'decisions')
      .filter((block) => block.text.includes('](') || !isPlaceholder(block.text))
      .map(withLinks),
    ruledOut: ruledOut.map(withLinks),
    links: linksIn(document),
  };
}

function withLinks({ start, end, marker, text, line, group }: Block): MapBlock {
  return { start, end, marker, text, line, group, links: findLinks(text) };
}

function linksIn({ lines }: Document): MapText['links'] {
  const links: MapText['links'] = [];
  for (const line of lines) {
    if (line.kind !== 'prose') continue;
    for (const { start, end, text, target } of findLinks(withoutComments(line.text))) {
      links.push({ start, end, text, target, line: line.number });
    }
  }
  return links;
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

export function toEntry({ text, line }: Block): MapEntry {
  const lead = /^(\*\*|__)(.{1,200}?)\1/s.exec(text)?.[2];
  const ownText = text.split(/\n\s*(?:[-*+]\s|\n)/, 1)[0] ?? '';
  const title = lead
    ? plainText(oneLine(lead)).replace(/[.:：。]$/, '')
    : shorten(plainText(oneLine(ownText.slice(0, 2000))), 200);
  return { title, text, line };
}

function goalOf(destination: string): string {
  return destination.split(/^(?:#+ |[-*+] )?[*_]*(?:scope|acceptance)[*_]*(?::|$)/im, 1)[0]?.trim() || destination;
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

/** `Scope:` or `Acceptance:` under Destination: on a line, over bullets, or as a sub-heading. */
function boundaryEntries(document: Document, name: 'scope' | 'acceptance'): string[] {
  const entries: string[] = [];
  for (const section of sectionsNamed(document, 'destination')) {
    const lines = linesOf(document, section);
    const starts = lines.flatMap((line, at) => {
      const fields: Field[] = [];
      const label = line.kind === 'heading' || /^\*\*[^:]{1,30}\*\*\s*$/.test(line.text);
      if (label) return [{ at, name: fieldNamed(line.text.replace(/[#:]/g, '')), value: '' }];
      if (line.kind === 'prose') readFields([line], 0, fields);
      return fields.map((field) => ({ at, name: field.name, value: field.value }));
    });
    for (const [position, start] of starts.entries()) {
      if (start.name !== name) continue;
      const below = lines.slice(start.at + 1, starts[position + 1]?.at);
      const blocks = splitBlocks(below);
      const wrapped =
        start.value && blocks[0]?.marker === '' && blocks[0].start === below[0]?.start ? blocks[0].text : '';
      const bullets = blocks.filter((block) => block.marker);
      const listed = start.value
        ? [`${start.value} ${wrapped}`]
        : (bullets.length > 0 ? bullets : blocks).map(({ text }) => text);
      entries.push(
        ...listed
          .map((text) => plainText(oneLine(text)))
          .filter((text) => !isPlaceholder(text) && !/^tb[dc]\W*$/i.test(text)),
      );
    }
  }
  return entries;
}
