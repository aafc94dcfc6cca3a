/** Merges a conflict that lies only in the lines of a map that Wayfinder keeps. */
import { findLinks } from '../../markdown/inline';
import type { Line, Span } from '../../markdown/outline';
import { withoutMarkers } from '../read/conflicts';
import { linesOf, sectionsNamed } from '../read/document';
import { STAMP } from '../read/index-line';
import { readMapDocument } from '../read/map-sections';

const HUNK = /^<{7}(?: .*)?\n([^]*?)(?:^\|{7}(?: .*)?\n[^]*?)?^={7}\n([^]*?)^>{7}(?: .*)?(?:\n|$)/gm;
/** Lines of which the map has one. The greater wins, and the status is worked out again afterwards. */
const SINGLE_LINES = [
  /^\W*(?:last )?updated\W+\d{4}-\d\d-\d\d[\w:.+-]*\W*$/i,
  /^<!-- wayfinder:last-id \d+ -->$/,
  /^\W*status\W+(?:ACTIVE|BLOCKED|RECONCILE_REQUIRED)\W*$/i,
];
const INDEX_LINE = /^(?:[-*+]|\d+[.)]) [*_~]*\[/;

/** What to put in place of each conflict, the last first. Nothing if any of them is the user's to settle. */
export function mergeOwnConflicts(text: string): (Span & { merged: string })[] | undefined {
  const document = readMapDocument(withoutMarkers(text));
  const inIndex = new Set(
    sectionsNamed(document, 'decisions').flatMap((section) => linesOf(document, section).map(numberOf)),
  );
  const merges = [];
  for (const { 0: hunk, 1: ours = '', 2: theirs = '', index } of text.matchAll(HUNK)) {
    const first = text.slice(0, index).split('\n').length;
    const last = first + hunk.trimEnd().split('\n').length - 1;
    const merged = mergeLines(
      ours.split('\n').slice(0, -1),
      theirs.split('\n').slice(0, -1),
      inIndex.has(last) || inIndex.has(first),
    );
    if (!merged) return undefined;
    merges.unshift({ start: index, end: index + hunk.length, merged: merged.map((line) => `${line}\n`).join('') });
  }
  const isWhole = merges.length > 0 && !/^(?:<{7}|>{7})/m.test(text.replace(HUNK, ''));
  return isWhole ? merges : undefined;
}

const numberOf = ({ number }: Line) => number;

function mergeLines(ours: string[], theirs: string[], isInIndex: boolean): string[] | undefined {
  const isIndexLine = (line: string) => isInIndex && INDEX_LINE.test(line);
  const kindOf = (line: string) => SINGLE_LINES.find((pattern) => pattern.test(line));
  const onlyIn = (side: string[], other: string[]) =>
    side.filter((line) => line.trim() !== '' && !other.includes(line));
  const added = onlyIn(theirs, ours);
  if (![...onlyIn(ours, theirs), ...added].every((line) => kindOf(line) ?? isIndexLine(line))) return undefined;

  const merged = [...ours];
  for (const line of added) {
    const kind = kindOf(line);
    const isRival = (other: string) =>
      kind ? kind.test(other) : isIndexLine(other) && !theirs.includes(other) && targetOf(other) === targetOf(line);
    const rival = merged.find(isRival);
    if (rival === undefined) merged.splice(kind ? merged.length : endOfList(merged, isIndexLine), 0, line);
    else if (kind && rival.localeCompare(line, 'en', { numeric: true }) < 0) merged[merged.indexOf(rival)] = line;
    // Two wordings about one ticket: those that Wayfinder stamped follow the ticket, and any other is the user's.
    else if (!kind && !(STAMP.test(rival) && STAMP.test(line))) return undefined;
  }
  return merged;
}

const targetOf = (line: string) => findLinks(line)[0]?.target;

function endOfList(lines: string[], isItem: (line: string) => boolean): number {
  return lines.findLastIndex(isItem) + 1 || lines.length;
}
