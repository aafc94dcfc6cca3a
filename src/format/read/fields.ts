import { bulletOf } from '../../markdown/blocks';
import { withoutComments } from '../../markdown/inline';
import type { Line, Span } from '../../markdown/outline';
import { itemOf } from './list-text';
import { fieldNamed, remembered, type FieldName } from './vocabulary';
import { continuesParagraph, continuesWrappedLine } from './wrapped-lines';

/** A `Key: value` in any header style. Its own span is the whole lines that it stands on. */
export interface Field extends Span {
  name: FieldName;
  value: string;
  /** Its entries, when it is written as a list. */
  items?: string[];
  /** What to replace to change the value. */
  valueSpan: Span;
  /** All that precedes the value on its line: `- **Status**: `. */
  lead: string;
  line: number;
  /** `shared` has other fields on its line. */
  style: 'line' | 'shared' | 'row' | 'yaml' | 'toml';
}

const LONGEST_KEY = 48;
/** More than a list may hold, so one that is cut off here is reported as unreadable. */
const LONGEST_WRAPPED_VALUE = 101_000;
const LONGEST_TAIL = 600;
const MOST_WRAPPED_LINES = 40;
const SHORTEST_FILLED_LINE = 40;
const COLON = /[:：]/;
/** The usual `Key: value`, with nothing in it to strip or split. Taking it directly is needed for `assess`'s target. */
const PLAIN_FIELD = /^[A-Za-z][A-Za-z ]{0,40}: \w(?:[\w ,-]*\w)?$/;
/** A formatter that fills paragraphs runs a header's lines together, with only a space before each key. */
const RUN_ON_KEY = String.raw`(?:ID|[Tt]ype|[Mm]ode|[Ss]tatus|[Aa]ssignee|[Cc]laim|Labels?|Gate|Updated|Map handle|Blocks|Depends on|(?:[Bb]locked|Superseded|Claimed|Decided)[ -][Bb]y|Claimed at|Still holds despite|Tipo|Estado|Asignado|Bloqueado por):|(?:类型|状态|阻塞于|认领)[:：]`;
const SEPARATOR = new RegExp(
  String.raw`(?:[·•|;,.；，]|\s[—–/-]|\s\s|\s(?=\*\*|${RUN_ON_KEY})|<br ?\/?>)\s*((?:\*\*|__)?[^\s:：·•|;,.()][^:：·•|;,.()]{0,30})[:：]`,
  'g',
);
/** Where a claim is over, since its owner's name may hold anything. */
const END_OF_CLAIM = /^none(?= )|\dZ [\w-]{6,}(?= \S)/;
/** Fields whose value is cut by a line break only when a formatter put it there. */
const WRAPPED_FIELDS: readonly FieldName[] = [
  'status',
  'claim',
  'blockedBy',
  'supersededBy',
  'stillHolds',
  'decidedBy',
  'approvedRoute',
  'acceptor',
];
const BLOCKED_WITHOUT_COLON = /^([\s>#*_-]*(?:blocked[ -](?:by|on)|depends on)[*_]*\s+)\S/i;
/** A key alone on its line, in bold or as a sub-heading, with its list below. */
const BLOCKED_LABEL = /^(?:#{3,6} +|\*\*)(?:blocked[ -]by|depends on|blockers)\**\s*$/i;
const FIELD_AFTER_UNKNOWN_KEY = /^[^.:：]{1,30}[:：].*(?:[·•|]| (?:Type|Status|Claim):)/;
const BLOCKED_AFTER_PROSE = /[·•|;.—] +[*_]*Blocked[ -][Bb]y[*_]*:/;
const STARTS_WITH_TICKET = /^(?:#?[A-Z]{0,3}-?\d|\[)/;
const ONLY_IDS = /^(?:#?[A-Z]{0,3}-?\d+(?:, |$))+$/;

const keyIn = remembered((lead) => fieldNamed(lead.replace(/^[\s>]*(?:(?:[-*+•]|\d+[.)])\s+)?/, '')));
const keyInPlainLead = remembered((lead) => fieldNamed(lead.slice(0, -2)));

/** Adds the fields that start on `lines[at]`, and returns the position of the last line that they take up. */
export function readFields(lines: readonly Line[], at: number, into: Field[]): number {
  const count = into.length;
  const last = readLineFields(lines, at, into);
  const field = into.at(-1);
  if (!field || into.length === count || field.style === 'row') return last;
  const mayGoOn = field.style === 'shared' || WRAPPED_FIELDS.includes(field.name);
  if (!mayGoOn && !/ (?:Blocked|Still|Still holds|Map|Superseded|Claimed|Depends)$/.test(field.value)) return last;

  // Our own edits shorten the lines of a header that was filled, so there its width says nothing.
  const text = lines[at]?.text ?? '';
  const isFilled = field.style === 'shared' && text.length > SHORTEST_FILLED_LINE && !/[·•|;]/.test(text);
  let end = at;
  while (end - at < MOST_WRAPPED_LINES && goesOn(lines, end + 1, isFilled)) end++;
  if (end === at || (end <= last && field.style !== 'shared')) return last;
  into.length = count;
  return at + readUnwrapped(lines.slice(at, end + 1), lines.slice(end + 1, end + 1 + MOST_WRAPPED_LINES), into);
}

function goesOn(lines: readonly Line[], at: number, isFilled: boolean): boolean {
  const line = lines[at];
  const above = lines[at - 1]?.text ?? '';
  if (line?.kind !== 'prose') return false;
  if (startsWithKey(line) && !/ (?:Blocked|Still|holds|Map|Superseded|Claimed)$/.test(above)) return false;
  return isFilled ? continuesParagraph(lines, at) : continuesWrappedLine(lines, at);
}

/** Reads lines as the one that they were. Returns how many more than one it took up. */
function readUnwrapped(wrapped: Line[], after: Line[], into: Field[]): number {
  const [first] = wrapped;
  if (!first) return 0;
  // A space takes the place of each line break, so every offset stays as it is in the text.
  const joined = { ...first, text: wrapped.map(({ text }) => text).join(' '), end: wrapped.at(-1)?.end ?? first.end };
  const fields: Field[] = [];
  const more = readLineFields([joined, ...after], 0, fields);
  for (const field of fields) {
    const line = wrapped.findLast(({ start }) => start <= field.valueSpan.start - field.lead.length)?.number;
    into.push({ ...field, value: field.value.replace(/ {2,}/g, ' '), line: line ?? field.line });
  }
  return wrapped.length - 1 + more;
}

function readLineFields(lines: readonly Line[], at: number, into: Field[]): number {
  const line = lines[at];
  if (!line) return at;
  let field = plainField(line);
  if (field) into.push(field);
  else if (line.text.startsWith('|')) return readTableRow(lines, at, into);
  else field = readDressedFields(line, into);
  return field && isList(field.name) ? readContinuation(lines, at, field) : at;
}

function isList(name: FieldName): boolean {
  return name === 'blockedBy' || name === 'dependsOn' || name === 'needs' || name === 'blocks';
}

function plainField({ text, start, end, number }: Line): Field | undefined {
  if (!PLAIN_FIELD.test(text)) return undefined;
  const lead = text.slice(0, text.indexOf(':') + 2);
  const name = keyInPlainLead(lead);
  if (!name) return undefined;
  const valueSpan = { start: start + lead.length, end };
  return { name, value: text.slice(lead.length), valueSpan, lead, start, end, line: number, style: 'line' };
}

/** Adds the fields on a line of any other style, and returns the last. */
function readDressedFields(line: Line, into: Field[]): Field | undefined {
  const { text } = line;
  const colon = text.slice(0, LONGEST_KEY).search(COLON);
  const name = colon > 0 ? keyIn(text.slice(0, colon)) : undefined;
  let field: Field;
  if (name) field = fieldAt(line, name, 0, colon + 1);
  else if (BLOCKED_LABEL.test(text)) field = fieldAt(line, 'blockedBy', text.length, text.length);
  else {
    const lead = BLOCKED_WITHOUT_COLON.exec(text)?.[1];
    if (lead === undefined) return undefined;
    field = fieldAt(line, 'dependsOn', 0, lead.length);
  }
  into.push(field);
  return field.name !== 'title' && COLON.test(field.value) ? splitShared(line, field, into) : field;
}

/** Fields may also follow prose, or a key that we do not know: `Sprint: 4 · Status: open`. */
export function readFieldsAfterUnknownKey(line: Line, into: Field[]): void {
  const text = line.text.slice(0, 500);
  if (FIELD_AFTER_UNKNOWN_KEY.test(text)) splitShared(line, fieldAt(line, 'other', 0, text.search(COLON) + 1), into);
  else if (BLOCKED_AFTER_PROSE.test(text)) splitShared(line, fieldAt(line, 'other', 0, 0), into);
}

function fieldAt(line: Line, name: FieldName, keyStart: number, afterColon: number): Field {
  const { text } = line;
  let start = afterColon;
  let end = text.trimEnd().length;
  const unclosed = unclosedEmphasis(text.slice(keyStart, afterColon));
  if (unclosed && text.startsWith(unclosed, start)) start += unclosed.length;
  else if (unclosed && text.endsWith(unclosed, end)) end -= unclosed.length;
  while (start < end && text.charAt(start).trim() === '') start++;
  let value = text.slice(start, end);
  if (value.includes('<') || value.endsWith('\\')) {
    value = withoutComments(value)
      .replace(/(?<!\\)(?:<!--.*|(?:<br ?\/?>|\\)$)/s, '')
      .trim();
    if (text.startsWith(value, start)) end = start + value.length;
  }
  const valueSpan = { start: line.start + start, end: line.start + Math.max(start, end) };
  const lead = text.slice(keyStart, start);
  return { name, value, valueSpan, lead, start: line.start, end: line.end, line: line.number, style: 'line' };
}

const unclosedEmphasis = remembered((key) => {
  const opening = /(\*{1,3}|_{1,2}|`)[^\s*_`]/.exec(key.replace(/(?<=[a-z])_(?=[a-z])/gi, ' '));
  const mark = opening?.[1];
  return mark && !key.slice(0, -1).trimEnd().endsWith(mark) ? mark : undefined;
});

function splitShared(line: Line, first: Field, into: Field[]): Field {
  const text = line.text.slice(0, 4000);
  let field = first;
  const searchAfter = ({ name, value, valueSpan }: Field) => {
    const claim = name === 'claim' ? END_OF_CLAIM.exec(value) : undefined;
    if (claim === null) return text.length;
    return Math.max(valueSpan.start - line.start + (claim ? claim.index + claim[0].length : -1), 0);
  };
  SEPARATOR.lastIndex = searchAfter(field);
  for (let match = SEPARATOR.exec(text); match; match = SEPARATOR.exec(text)) {
    const key = match[1] ?? '';
    const before = text.slice(field.valueSpan.start - line.start, match.index).trimEnd();
    const name = fieldNamed(key) ?? (/^[·•|]/.test(match[0]) ? 'other' : undefined);
    if (!name || hasOpenBracket(before)) {
      SEPARATOR.lastIndex = match.index + 1;
      continue;
    }
    field.value = before;
    field.valueSpan.end = field.valueSpan.start + before.length;
    field.style = 'shared';
    field = fieldAt(line, name, SEPARATOR.lastIndex - 1 - key.length, SEPARATOR.lastIndex);
    field.style = 'shared';
    into.push(field);
    if (END_OF_CLAIM.test(field.value) && name === 'claim') SEPARATOR.lastIndex = searchAfter(field);
  }
  return field;
}

/** A list of blockers may wrap, or follow its key as bullets. */
function readContinuation(lines: readonly Line[], at: number, field: Field): number {
  const following = lines[at + 1];
  if (field.value !== '' && (following?.kind !== 'prose' || startsWithKey(following))) return at;
  const keyLine = lines[at]?.text ?? '';
  const indent = keyLine.search(/\S/);
  const keyIsBullet = /^\s*[-*+] /.test(field.lead);
  let last = at;
  // Kept apart, since a look at the end of a growing value would copy all of it for each line.
  let tail = field.value.slice(-LONGEST_TAIL);
  const gap = field.value === '' && lines[at + 1]?.kind === 'blank' ? 1 : 0;
  for (let next = at + 1 + gap, line = lines[next]; line?.kind === 'prose'; line = lines[++next]) {
    if (field.value.length > LONGEST_WRAPPED_VALUE) break;
    if (startsWithKey(line)) break;
    const bullet = bulletOf(line.text);
    const deeper = line.text.search(/\S/) > indent;
    const text = withoutComments(line.text.slice(bullet?.length)).trim();
    if (bullet !== undefined && (deeper || (!keyIsBullet && (field.items ?? field.value === '')))) {
      (field.items ??= field.value ? [field.value] : []).push(itemOf(bullet, text));
    } else if (field.items && deeper) {
      field.items.push(`${field.items.pop() ?? ''} ${text}`);
    } else if (bullet === undefined && !field.items && (deeper || continues(tail, text, keyLine))) {
      const added = tail && text ? ` ${text}` : text;
      field.value += added;
      tail = (tail + added).slice(-LONGEST_TAIL);
    } else break;
    field.end = field.valueSpan.end = line.end;
    last = next;
  }
  if (field.items) field.value = field.items.join('; ');
  return last;
}

export function startsWithKey({ text }: Line): boolean {
  const colon = text.slice(0, LONGEST_KEY).search(COLON);
  return colon > 0 && keyIn(text.slice(0, colon)) !== undefined;
}

function continues(tail: string, next: string, keyLine: string): boolean {
  if (tail === '') return STARTS_WITH_TICKET.test(next) || BLOCKED_LABEL.test(keyLine);
  if (/(?:[,;&+、，]|\band)$/.test(tail) || hasOpenBracket(tail)) return true;
  return /^(?:and|&) /.test(next)
    ? STARTS_WITH_TICKET.test(next.replace(/^\S+ /, ''))
    : ONLY_IDS.test(next.slice(0, 600));
}

function hasOpenBracket(text: string): boolean {
  return text.split(/[([]/).length > text.split(/[)\]]/).length;
}

function cellsOf(line: Line): (Span & { text: string })[] {
  return [...line.text.matchAll(/\|( *)((?:\\\||[^|]){0,2000})(?=\||(?<=[^\s|])$)/g)].map(
    ({ index, 1: gap = '', 2: cell = '' }) => {
      const start = line.start + index + 1 + gap.length;
      return { start, end: start + cell.trimEnd().length, text: cell.trimEnd() };
    },
  );
}

/** `| Type | grilling |` is one field; a row of keys over a single row of values is several. */
function readTableRow(lines: readonly Line[], at: number, into: Field[]): number {
  const [row, rule, values, after] = lines.slice(at, at + 4);
  if (!row) return at;
  const cells = cellsOf(row);
  const names = cells.map((cell) => fieldNamed(cell.text.replace(COLON, '')));
  const add = (
    name: FieldName | undefined,
    cell: (Span & { text: string }) | undefined,
    line: Line,
    style: Field['style'],
  ) => {
    if (!name || !cell) return;
    const { start, end, number, text } = line;
    const lead = style === 'row' ? text.slice(0, cell.start - start) : '';
    into.push({ name, value: cell.text, valueSpan: cell, lead, start, end, line: number, style });
  };
  if (rule && values && /^\|[-:| ]+$/.test(rule.text) && names.filter(Boolean).length > 1) {
    if (after?.text.startsWith('|')) return at;
    cellsOf(values).forEach((cell, column) => {
      add(names[column], cell, values, 'shared');
    });
    return at + 2;
  }
  if (cells.length === 2) add(names[0], cells[1], row, 'row');
  return at;
}
