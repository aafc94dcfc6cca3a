/** The one line that a map keeps about a ticket, and the stamp that tells it from a person's wording. */
import { escapeInline, findLinks, formatLink, plainText } from '../../markdown/inline';
import { textDigest } from '../../model/digest';
import type { IndexEntry, MapEntry } from '../../model/effort';
import type { Ticket } from '../../model/ticket';
import { oneLine, sameWordsKey } from '../../model/words';
import { gistOf } from './gist';

export const STAMP = /\s*<!-- wayfinder:gist (\w+) (\w+) -->/;
export const NOT_RESOLVED = 'not resolved';
/** In a stamp, the line's digest where the wording is a person's. */
const THEIRS = 'own';

type Entry = Pick<MapEntry, 'text' | 'stamp'>;

export function readStamp(markdown: string): MapEntry['stamp'] {
  const [, line, source] = (markdown.includes('wayfinder:gist') && STAMP.exec(markdown)) || [];
  return line && source ? { line, source } : undefined;
}

/** What the line sums up. */
function sourceOf({ status, reason, answer }: Ticket): string {
  return status === 'OUT_OF_SCOPE' ? reason : answer;
}

/** Mending the link's address, or striking the line through, is no rewording. */
function lineDigest(text: string): string {
  return textDigest(plainText(oneLine(unstruck(text))));
}

function unstruck(text: string): string {
  return /^~~(.*)~~\s+\(not\s+resolved\)$/s.exec(text)?.[1] ?? text;
}

function wording(title: string, target: string, source: string): string {
  const gist = gistOf(source);
  return formatLink(title, target) + (gist && gist !== title ? ` — ${escapeInline(gist)}` : '');
}

/** With no `line`, it marks a person's wording as checked against the ticket as it is now. */
export function stampFor(ticket: Ticket, line?: string): string {
  return ` <!-- wayfinder:gist ${line === undefined ? THEIRS : lineDigest(line)} ${textDigest(sourceOf(ticket))} -->`;
}

export function lineAbout(ticket: Ticket, target: string): string {
  const line = wording(ticket.title, target, sourceOf(ticket));
  return line + stampFor(ticket, line);
}

/** Version 1 stamped nothing, so its lines are known by their words. `formerTitle` is the title before a rename. */
export function isOurLine({ text, stamp }: Entry, ticket: Ticket, formerTitle = ticket.title): boolean {
  if (stamp) return stamp.line === lineDigest(text);
  const line = oneLine(unstruck(text));
  const [link] = findLinks(line);
  if (link?.start !== 0 || !/^(?: — |$)/.test(line.slice(link.end))) return false;
  const words = sameWordsKey(plainText(line));
  return [sourceOf(ticket), ...ticket.earlierAnswers].some(
    (source) => source !== '' && words === sameWordsKey(plainText(wording(formerTitle, '', source))),
  );
}

/** Whether the line is what would be written for the ticket now. */
export function isCurrentLine({ text }: Entry, ticket: Ticket): boolean {
  return lineDigest(text) === lineDigest(wording(ticket.title, '', sourceOf(ticket)));
}

export function outdatedBy(entry: Entry, ticket: Ticket): IndexEntry['outdated'] {
  const { stamp } = entry;
  const isMisread = ticket.problems.some(({ code }) => code === 'not-utf8');
  if (ticket.status !== 'RESOLVED' || isMisread || (!stamp && ticket.earlierAnswers.length === 0)) return undefined;
  const source = textDigest(ticket.answer);
  const hasChanged = stamp
    ? stamp.source !== source
    : ticket.earlierAnswers.some((earlier) => textDigest(earlier) !== source);
  if (isCurrentLine(entry, ticket)) return undefined;
  if (!isOurLine(entry, ticket)) return hasChanged ? 'theirs' : undefined;
  const linked = plainText(oneLine(findLinks(entry.text)[0]?.text ?? ''));
  return hasChanged || linked !== plainText(formatLink(ticket.title, '')) ? 'ours' : undefined;
}
