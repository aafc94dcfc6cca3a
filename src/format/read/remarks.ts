/** Finds the tickets that a list of blockers names only in passing, as in "01 (also needs 02)". */
import { withoutStruck } from './field-values';
import { replaceLinks } from './list-text';
import type { TicketNames } from './references';

const LONGEST_TEXT = 4000;
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
export const DATE_OR_AMOUNT = new RegExp(
  String.raw`\d{4}-\d\d(?:-\d\d)?|\d+(?:[/.:]\d+)+|\d+ ${MONTH}\b|\b${MONTH}\.? \d+|[$€£]\d+|\d+ ?%`,
  'gi',
);
const MARKED_ID = /(?<![\w#-])(?:#\d+|0\d+[a-z]?|[A-Z]{1,4}-?\d+[a-z]?)(?!\w)/g;
/** A plain number is a ticket only between words that leave it nothing to count. */
const PLAIN_ID =
  /(?<=\b(?:needs?|requires?|after|until|also|plus|then|and|or|tickets?|issues?) )[1-9]\d*(?= *(?:$|[,;.)\]]|(?:first|too|also|and|or|is|must|done)\b))/gi;

export function ticketsNamedIn(text: string, names: TicketNames): string[] {
  const targets: string[] = [];
  const words = replaceLinks(withoutStruck(text.slice(0, LONGEST_TEXT)), (target) => {
    targets.push(target);
    return ' ';
  }).replace(DATE_OR_AMOUNT, ' ');
  const written = [...targets, ...(words.match(MARKED_ID) ?? []), ...(words.match(PLAIN_ID) ?? [])];
  return written.flatMap((name) => names.named(name));
}
