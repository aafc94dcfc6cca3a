import { plainText, wholeText, type Link } from '../../markdown/inline';
import type { Effort, IndexEntry } from '../../model/effort';
import type { Ticket } from '../../model/ticket';
import { oneLine, shorten, titleKey } from '../../model/words';
import { isTriageLabel } from './field-values';
import { outdatedBy } from './index-line';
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
  /`([^`\n]{1,300}\.md)`|(?:^[\s*_~]*(?:ticket )?|\bticket |\()(#?[A-Z]{0,4}-?\d+[a-z]?)(?=\s*[—–:)*·]|\s-\s|\s\()|(#\d+)\b/gi;

const LEADING_RANGE = /^[\s*_[]*(?:tickets? )?(#?[A-Z]{0,4}-?)(\d{1,5})(?: ?[–—-] ?| to |\.\.)\1?(\d{1,5})(?![\w-])/i;
const LONGEST_RANGE = 200;

/** Ties the map's lists to its tickets, and applies what only the map says about them. */
export function indexTickets(
  map: MapText,
  tickets: readonly Ticket[],
  find: FindTicket,
): Pick<Effort, 'index' | 'indexed'> {
  const indexed = new Set<string>();
  const index: IndexEntry[] = [];
  const hasBullets = map.decisions.some((block) => block.marker);
  const unlinked: string[] = [];
  let titles: Set<string> | undefined;
  const startsWithTitle = (text: string) => {
    titles ??= new Set(tickets.filter(({ status }) => status === 'RESOLVED').map(({ title }) => titleKey(title)));
    return titles.has(titleKey(plainText(oneLine(text)).split(/\s[—–-]\s|[:：]\s/, 1)[0] ?? ''));
  };
  for (const block of map.decisions) {
    let subject: Ticket | undefined;
    const { text, line, stamp, links } = block;
    const struck = isStruck(text);
    for (const link of links) {
      const ticket = find(link.target);
      if (ticket && !struck) indexed.add(ticket.handle);
      if (link === links[0] && isSubject(text, link)) subject = ticket;
    }
    const decided = struck ? [] : [subject ?? [], ticketsInRange(text, find)].flat();
    for (const { handle } of decided) indexed.add(handle);
    let namesItsTicket = !subject && decided.length > 0;
    if (!subject) {
      for (const match of text.matchAll(BARE_NAME)) {
        const ticket = find(match[1] ?? match[2] ?? match[3] ?? '');
        if (ticket) indexed.add(ticket.handle);
        if (ticket && match.index === 0 && !struck) decided.push(ticket);
        const isDecided =
          ticket && (ticket.status === 'RESOLVED' || (decided.includes(ticket) && followsIndex(ticket)));
        namesItsTicket ||= isDecided === true && (match.index === 0 || match[1] !== undefined);
      }
      unlinked.push(text);
    }
    if ((hasBullets && !block.marker) || (block.group && LISTS_OPEN_TICKETS.test(block.group))) continue;
    if (subject?.status === 'RESOLVED' && struck && /supersed/i.test(block.group)) subject.status = 'SUPERSEDED';
    const record = !subject && links[0]?.start === 0 ? links[0].target : undefined;
    const isCurrent = !struck && !/supersed/i.test(block.group);
    // A line that Wayfinder stamped only follows its ticket.
    for (const ticket of isCurrent && !stamp ? decided.filter(followsIndex) : []) {
      ticket.status = 'RESOLVED';
      ticket.claim = undefined;
    }
    const isPlainBullet = block.marker !== '' && !subject && !namesItsTicket && !startsWithTitle(text);
    index.push({
      title: subject?.title ?? shorten(plainText(oneLine(text.split(/\n\s*[-*+]\s/, 1)[0] ?? '')), 200),
      text,
      plain: subject?.title ?? wholeText(oneLine(text)),
      line,
      stamp,
      ticket: subject?.handle,
      record,
      struck,
      isMapDecision: isCurrent && (record !== undefined || isPlainBullet),
      outdated: subject && isCurrent ? outdatedBy(block, subject) : undefined,
    });
  }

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

/** Its own text says nothing about where it stands, so the map's word counts. */
export function statesNothing({ statesStatus, statusText, status }: Ticket): boolean {
  return !statesStatus && statusText === '' && (status === 'OPEN' || status === 'CLAIMED');
}

/** An answer and an index line together outweigh a label that was left from triage. */
function followsIndex(ticket: Ticket): boolean {
  if (statesNothing(ticket)) return true;
  const { status, statusText, answer, claim } = ticket;
  return (status === 'OPEN' || status === 'CLAIMED') && answer !== '' && !claim?.token && isTriageLabel(statusText);
}

/** "02–04 — the cast". Both of its ends must be tickets, which those of a date or an amount rarely are. */
function ticketsInRange(text: string, find: FindTicket): Ticket[] {
  const [, prefix = '', from = '', to = ''] = LEADING_RANGE.exec(text) ?? [];
  const length = Number(to) - Number(from) + 1;
  const isAmount = prefix === '' && !from.startsWith('0') && /^\W*\d+\D+\d+ [a-z]/.test(text);
  if (length < 2 || length > LONGEST_RANGE || isAmount || !find(prefix + from) || !find(prefix + to)) return [];
  return Array.from({ length }, (_, at) => find(prefix + String(Number(from) + at)) ?? []).flat();
}

/** A line is about the ticket that it leads with or sets apart. A link inside its sentence only cites one. */
function isSubject(text: string, { start }: Link): boolean {
  if (start === 0) return true;
  const before = text.slice(0, start);
  return !before.includes('\n') && !/(?:[a-z]{2}|,)\s+[*_]*$/.test(before.replace(/^\W*(?:ticket|issue)\s/i, ''));
}

/** The tickets whose titles stand in one of the texts. Walking the words keeps this linear in both. */
function titledIn(texts: string[], tickets: Ticket[]): Ticket[] {
  const wordsOf = (text: string) => titleKey(plainText(text)).split(' ');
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
    if (!/^(?:[\s*_,/&+、，和]|and\b)*$/.test(text.slice(from, link.start))) break;
    const ticket = find(link.target);
    if (ticket && !isStruck(link.text)) tickets.push(ticket);
    from = link.end;
  }
  return tickets;
}
