import { plainText } from '../markdown/inline';
import type { Effort, IndexEntry } from '../model/effort';
import { inBatches, type Steps } from '../model/steps';
import type { Ticket } from '../model/ticket';
import { sameWordsKey } from '../model/words';
import { isStruck, type MapBlock, type MapText } from './map-reader';

/** The ticket that a link's target, or a bare id, names in this effort. */
type FindTicket = (name: string) => Ticket | undefined;

/** One step in a tree of titles, word by word. */
interface TitleWord {
  next: Map<string, TitleWord>;
  seen: boolean;
}

const MOST_TITLE_WORDS = 30;
const LISTS_OPEN_TICKETS = /\b(?:open|frontier|pending|in progress|next|remaining|blocked)\b/i;
const BARE_NAME =
  /`([^`\n]{1,300}\.md)`|(?:^[\s*_~]*(?:ticket )?|\bticket |\()(#?[A-Z]{0,4}-?\d+[a-z]?)(?=\s*[—–:)*]|\s-\s|\s\()|(#\d+)\b/gi;

/** Ties the map's lists to its tickets, and applies what only the map says about them. */
export function* indexTickets(
  map: MapText,
  tickets: readonly Ticket[],
  find: FindTicket,
): Steps<Pick<Effort, 'index' | 'indexed'>> {
  const indexed = new Set<string>();
  const index: IndexEntry[] = [];
  const hasBullets = map.decisions.some((block) => block.marker);
  const unlinked: string[] = [];
  yield* inBatches(map.decisions, 250, (block) => {
    let subject: Ticket | undefined;
    const struck = isStruck(block.text);
    for (const link of block.links) {
      const ticket = find(link.target);
      if (ticket && !struck) indexed.add(ticket.handle);
      if (link === block.links[0] && !block.text.slice(0, link.start).includes('\n')) subject = ticket;
    }
    if (!subject) {
      for (const match of block.text.matchAll(BARE_NAME)) {
        const ticket = find(match[1] ?? match[2] ?? match[3] ?? '');
        if (ticket) indexed.add(ticket.handle);
      }
      unlinked.push(block.text);
    }
    if ((hasBullets && !block.marker) || (block.group && LISTS_OPEN_TICKETS.test(block.group))) return;
    if (subject?.status === 'RESOLVED' && struck && /supersed/i.test(block.group)) subject.status = 'SUPERSEDED';
    const link = block.links[0];
    const record = !subject && link?.start === 0 ? link.target : undefined;
    const title = subject?.title ?? plainText(block.text.split('\n', 1)[0] ?? '');
    index.push({ title, text: block.text, line: block.line, ticket: subject?.handle, record, struck });
  });

  const decided = new Set(map.ruledOut.length > 0 ? index.map((entry) => entry.ticket) : []);
  for (const block of map.ruledOut) {
    for (const ticket of leadingTickets(block, find)) {
      if (ticket.status === 'RESOLVED' && !decided.has(ticket.handle)) ticket.status = 'OUT_OF_SCOPE';
    }
  }
  if (unlinked.length > 0) {
    const unlisted = tickets.filter(({ status, handle }) => status === 'RESOLVED' && !indexed.has(handle));
    for (const { handle } of titledIn(unlinked, unlisted)) indexed.add(handle);
  }
  return { index, indexed };
}

/** The tickets whose titles stand in one of the texts. Walking the words keeps this linear in both. */
function titledIn(texts: string[], tickets: Ticket[]): Ticket[] {
  const wordsOf = (text: string) => sameWordsKey(text).split(' ');
  const root: TitleWord = { next: new Map(), seen: false };
  const lastWords = tickets.map(({ title }) =>
    wordsOf(title)
      .slice(0, MOST_TITLE_WORDS)
      .reduce(({ next }, word) => {
        const known = next.get(word) ?? { next: new Map(), seen: false };
        next.set(word, known);
        return known;
      }, root),
  );
  for (const words of texts.map(wordsOf)) {
    for (let start = 0; start < words.length; start++) {
      let word: TitleWord | undefined = root;
      for (let at = start; word && at < words.length; at++) {
        word = word.next.get(words[at] ?? '');
        if (word) word.seen = true;
      }
    }
  }
  return tickets.filter((_, at) => lastWords[at]?.seen);
}

/** A bullet that starts with a ticket rules it out; one that mentions it later only cites it, and a struck one is past. */
function leadingTickets({ text, links }: MapBlock, find: FindTicket): Ticket[] {
  const tickets: Ticket[] = [];
  let from = 0;
  for (const link of links) {
    if (!/^(?:[\s*_,/&+]|and\b)*$/.test(text.slice(from, link.start))) break;
    const ticket = find(link.target);
    if (ticket && !isStruck(link.text)) tickets.push(ticket);
    from = link.end;
  }
  return tickets;
}
