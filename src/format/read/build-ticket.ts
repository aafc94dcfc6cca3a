/** Tells a build ticket from a planning ticket by what it holds, and reads the parts that only it has. */
import { bulletOf, splitBlocks } from '../../markdown/blocks';
import { wholeText } from '../../markdown/inline';
import type { Line, Span } from '../../markdown/outline';
import type { Criterion } from '../../model/spec';
import { oneLine } from '../../model/words';
import { withoutMarkers } from './conflicts';
import { readDocument, textOf, type Document } from './document';
import { isTriageLabel } from './field-values';
import { startsWithKey } from './fields';
import { readTicketText, type TicketText } from './ticket-reader';
import { fold, remembered, sectionNamed, withoutDecoration, type SectionName } from './vocabulary';

/**
 * `certain`: its type says so, or it has no type and says what to build. `withSpec`: it asks nothing, and has criteria
 * or a triage status. `withOnlySpec`: it asks nothing. The last two count where a spec, or a spec with no map, is near.
 */
export type BuildSign = 'certain' | 'withSpec' | 'withOnlySpec';

export interface BuildText {
  sign: BuildSign;
  whatToBuild: string;
  criteria: Criterion[];
  /** Its prose and sections that have no meaning to Wayfinder, such as the decisions that it cites. */
  otherText: string;
}

export interface WrittenCriterion extends Criterion {
  /** Its check box, or the empty place for one. */
  box: Span;
  /** Positions in the document's lines; `to` is exclusive. */
  from: number;
  to: number;
}

export interface WhatToBuild {
  /** Positions in the document's lines, from its heading or lead-in on. */
  from: number;
  to: number;
  /** How much of the first line is the heading or the lead-in. */
  leadLength: number;
  isHeading: boolean;
}

const BUILD_TYPE = /^(?:build|implementation|implement|impl)$/i;
const WHAT_TO_BUILD = /^(?:what to (?:build|implement)|que construir|o que construir|要构建什么|构建内容)$/;
const MAY_SAY_WHAT = /what.to.(?:build|implement)|construir|构建/i;
const CRITERIA =
  /^(?:acceptance(?: criteria)?|criteria|done when|definition of done|criterios de (?:aceptacion|aceitacao|aceite)|验收(?:标准|条件)?)$/;
const LEAD_IN = /^(?:(\*\*|__)([^*_:：]{1,40})(?:[:：]\1|\1[:：]?)|([^*_:：#>-]{1,40})[:：])\s*/;
const CHECK_BOX = /^\[([ xX~-])\](?=\s)/;
/** What stands in these is about the work or about the ticket, and is no criterion. */
const RECORDS: readonly (SectionName | undefined)[] = [
  'answer',
  'rationale',
  'constraints',
  'proposal',
  'followUps',
  'ruledOut',
  'reason',
  'comments',
  'history',
  'blockedBy',
  'dependencies',
  'status',
  'type',
  'decisions',
  'outOfScope',
];

const wordsOf = remembered((label) =>
  withoutDecoration(fold(label.slice(0, 100)))
    .replace(/\s*(?:[(（].*|[:：?.])$/, '')
    .replace(/^\d{1,2}[.)] /, ''),
);

export function countsAsBuild(sign: BuildSign | undefined, near: { hasSpec: boolean; hasMap: boolean }): boolean {
  return sign === 'certain' || (near.hasSpec && (sign === 'withSpec' || (sign === 'withOnlySpec' && !near.hasMap)));
}

/** A quick test, which spares a map with no spec a second reading of its tickets. */
export function mayBeCertain(text: string, { type, typeWord, hasQuestion }: TicketText): boolean {
  return type === 'OTHER' && (BUILD_TYPE.test(typeWord) || (!hasQuestion && MAY_SAY_WHAT.test(text)));
}

/** Nothing, where the ticket is plainly one of planning. `read` is the same text's reading as any ticket. */
export function readBuildText(text: string, read: TicketText): BuildText | undefined {
  if (!isUnread(read)) return readSigns(text, read);
  // A ticket in a merge conflict keeps its kind, or a decision could drop out of the exit gate.
  const bothSides = withoutMarkers(text);
  const merged = readTicketText(bothSides);
  return isUnread(merged) ? undefined : readSigns(bothSides, merged);
}

export function isUnread({ problems }: TicketText): boolean {
  return problems.some(({ code }) => code === 'unreadable-file');
}

function readSigns(text: string, read: TicketText): BuildText | undefined {
  const isTyped = read.type === 'OTHER' && BUILD_TYPE.test(read.typeWord);
  // "Task" is the word for a prerequisite on a map, and for any piece of work under a spec.
  const mayBeWork = (read.type === 'OTHER' || read.type === 'PREREQUISITE') && !read.hasQuestion;
  if (read.isReadinessGate || !(isTyped || mayBeWork)) return undefined;
  const document = readDocument(text);
  const [place, criteria] = [findWhatToBuild(document), findCriteria(document)];
  const isUntyped = read.type === 'OTHER';
  const hasWorkSigns = place !== undefined || (isUntyped && (criteria.length > 0 || isTriageLabel(read.statusText)));
  const parts = partsOf(document, read, place, criteria);
  return { sign: isTyped || (place && isUntyped) ? 'certain' : hasWorkSigns ? 'withSpec' : 'withOnlySpec', ...parts };
}

/** The parts of a text that is known to be a build ticket. */
export function readBuildParts(text: string, read: TicketText): Omit<BuildText, 'sign'> {
  const document = readDocument(text);
  return partsOf(document, read, findWhatToBuild(document), findCriteria(document));
}

function partsOf(document: Document, read: TicketText, place: WhatToBuild | undefined, criteria: WrittenCriterion[]) {
  const lines = document.lines.map((line, at) =>
    at === place?.from
      ? { ...line, start: line.start + place.leadLength, text: line.text.slice(place.leadLength) }
      : line,
  );
  const stated = place && textOf({ ...document, lines }, place);
  const [opening, ...rest] = otherParts(document, [...(place ? [place] : []), ...criteria]);
  const first = stated !== undefined || read.hasQuestion ? undefined : opening;
  return {
    whatToBuild: stated ?? (read.hasQuestion ? read.question : (first?.text ?? '')),
    criteria: criteria.map(({ text, isDone }) => ({ text, isDone })),
    otherText: [...(opening && !first ? [opening] : []), ...rest]
      .map(({ heading, text }) => heading + text)
      .join('\n\n'),
  };
}

/** The opening prose and the sections with no meaning, without the fields and without the lines that are `taken`. */
function otherParts(document: Document, taken: { from: number; to: number }[]): { heading: string; text: string }[] {
  const { lines, header, title, headerEnd, sections } = document;
  const omitted: Span[] = [
    ...header,
    ...taken.map(({ from, to }) => ({ start: lines[from]?.start ?? 0, end: lines[to - 1]?.end ?? 0 })),
    ...lines.filter((line) => isLabel(line, CRITERIA)),
  ].sort((a, b) => a.start - b.start);
  const opening = { heading: '', from: (title?.last ?? -1) + 1, to: headerEnd };
  const others = sections
    .filter(({ name }) => name === undefined || name === 'decisions' || name === 'notes' || name === 'outOfScope')
    .map(({ heading, from, to }) => ({ heading: `## ${heading.text}\n\n`, from, to }));
  return [opening, ...others]
    .map((part) => ({ heading: part.heading, text: textOf(document, part, omitted) }))
    .filter(({ text }) => text !== '');
}

function leadInOf({ kind, text }: Line): { words: string; length: number; isBold: boolean } | undefined {
  const match = kind === 'prose' ? LEAD_IN.exec(text) : null;
  if (!match) return undefined;
  return { words: wordsOf(match[2] ?? match[3] ?? ''), length: match[0].length, isBold: match[1] !== undefined };
}

/** A lead-in that is alone on its line. */
function isLabel(line: Line, words: RegExp): boolean {
  const lead = leadInOf(line);
  return lead?.length === line.text.length && words.test(lead.words);
}

function hasCheckBox({ kind, text }: Line): boolean {
  const bullet = kind === 'prose' ? bulletOf(text) : undefined;
  return bullet !== undefined && CHECK_BOX.test(text.slice(bullet.length));
}

function isInRecord({ sections }: Document, at: number): boolean {
  return sections.some(({ name, from, to }) => at >= from && at < to && RECORDS.includes(name));
}

export function findWhatToBuild(document: Document): WhatToBuild | undefined {
  const { lines, headings } = document;
  const heading = headings.find(({ text, first }) => WHAT_TO_BUILD.test(wordsOf(text)) && !isInRecord(document, first));
  const from =
    heading?.last ??
    lines.findIndex((line, at) => WHAT_TO_BUILD.test(leadInOf(line)?.words ?? '') && !isInRecord(document, at));
  const first = lines[from];
  if (!first) return undefined;
  const next = headings.find(
    ({ first, level, text }) =>
      first > from && (level <= (heading?.level ?? 3) || CRITERIA.test(wordsOf(text)) || sectionNamed(text)),
  );
  const fieldStarts = new Set(document.header.map(({ start }) => start));
  const ends = (line: Line) => {
    const lead = leadInOf(line);
    const isField = fieldStarts.has(line.start) || (lead?.isBold === true && startsWithKey(line));
    return isField || hasCheckBox(line) || CRITERIA.test(lead?.words ?? '');
  };
  let to = from + 1;
  for (let line = lines[to]; line && to !== next?.first && !ends(line);) line = lines[++to];
  const leadLength = heading ? first.text.length : (leadInOf(first)?.length ?? 0);
  return { from, to, leadLength, isHeading: heading !== undefined };
}

/** Its check boxes, or where it has none, the bullets under "Acceptance criteria". */
export function findCriteria(document: Document): WrittenCriterion[] {
  const { lines, headings } = document;
  const isListed = new Set<number>();
  for (const [at, line] of lines.entries()) {
    const heading = line.kind === 'heading' ? headings.find(({ last }) => last === at) : undefined;
    if (!(heading ? CRITERIA.test(wordsOf(heading.text)) : isLabel(line, CRITERIA))) continue;
    for (let next = at + 1, below = lines[next]; below; below = lines[++next]) {
      if (below.kind === 'heading' || leadInOf(below)?.isBold) break;
      if (below.kind === 'prose' && /^\S/.test(below.text) && bulletOf(below.text) !== undefined) isListed.add(next);
    }
  }
  const starts = [...lines.keys()].filter((at) => {
    const line = lines[at];
    return line !== undefined && (isListed.has(at) || hasCheckBox(line)) && !isInRecord(document, at);
  });
  return starts.flatMap((from, position) => {
    const own = lines.slice(from, starts[position + 1]);
    const fieldAt = own.findIndex((line, at) => at > 0 && /^\S/.test(line.text) && startsWithKey(line));
    const [block] = splitBlocks(fieldAt < 0 ? own : own.slice(0, fieldAt));
    if (!block) return [];
    const [box = '', mark = ''] = CHECK_BOX.exec(block.text) ?? [];
    const start = block.start + block.marker.length;
    const text = wholeText(oneLine(block.text.slice(box.length)));
    const to = from + own.filter((line) => line.end <= block.end).length;
    return text ? { text, isDone: /x/i.test(mark), box: { start, end: start + box.length }, from, to } : [];
  });
}
