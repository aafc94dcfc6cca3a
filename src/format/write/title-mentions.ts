import { splitBlocks } from '../../markdown/blocks';
import type { EditableText } from '../../markdown/editable-text';
import { findLinks } from '../../markdown/inline';
import type { Span } from '../../markdown/outline';
import type { TicketChange } from '../../model/changes';
import { titleKey } from '../../model/words';
import { linesOf, readDocument, type Document } from '../read/document';
import { findTicketFields } from '../read/ticket-fields';
import type { FieldName } from '../read/vocabulary';

const NAME_TICKETS: readonly FieldName[] = [
  'blockedBy',
  'dependsOn',
  'needs',
  'blocks',
  'supersededBy',
  'stillHolds',
  'status',
];
const GAP = String.raw`[^\p{L}\p{N}]{1,8}?`;
const ENDS_ITEM = /^[*_`"”'\]]*(?:\s*(?:$|[\n,;，；、·(（—–|.)]|[-&+:] )|\s+and\s)/;
const STARTS_ITEM = /(?:^|[\n,;，；、·&+:]|\sand\s|\bby\s|^[-*+]\s|\n\s*[-*+]\s)[\s*_`"“'[]*$/;

/** The parts of a ticket's text that name other tickets. */
export function listsOfTickets(document: Document): Span[] {
  return [
    ...findTicketFields(document).all.flatMap((field) => (NAME_TICKETS.includes(field.name) ? field.valueSpan : [])),
    ...document.sections
      .filter((section) => section.name === 'blockedBy' || section.name === 'dependencies')
      .flatMap((section) => splitBlocks(linesOf(document, section))),
  ];
}

/** Where the ticket's fields and its section of blockers name `other` by its title alone, they get `name` instead. */
export function replaceTitleMentions(
  text: EditableText,
  { other, longerTitles }: Extract<TicketChange, { kind: 'name-by-id' }>,
  name: string,
): void {
  const lists = listsOfTickets(readDocument(text.text));
  const words = patternFor(other.title);
  const closing = other.title.includes('(') ? String.raw`[)?!.]{0,2}` : '[?!]?';
  const mention = new RegExp(`(?:#?0*${literally(other.id.replace(/^#?0*/, ''))}\\s+)?${words}${closing}`, 'giu');
  const spans = lists.flatMap(({ start, end }) => {
    const list = text.text.slice(start, end);
    const taken = [
      ...findLinks(list),
      ...longerTitles.flatMap((title) => spansOf(new RegExp(patternFor(title), 'giu'), list)),
    ];
    return spansOf(mention, list)
      .filter((span) => STARTS_ITEM.test(list.slice(0, span.start)) && ENDS_ITEM.test(list.slice(span.end)))
      .filter((span) => !taken.some((longer) => longer.start <= span.start && span.start < longer.end))
      .map((span) => ({ start: start + span.start, end: start + span.end }));
  });
  const distinct = new Map(spans.map((span) => [span.start, span]));
  for (const span of [...distinct.values()].sort((a, b) => b.start - a.start)) text.replace(span, name);
}

function patternFor(title: string): string {
  return titleKey(title).split(' ').map(literally).join(GAP);
}

function spansOf(pattern: RegExp, text: string): Span[] {
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
