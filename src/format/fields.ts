import { bulletOf } from '../markdown/blocks';
import { withoutComments } from '../markdown/inline';
import type { Line, Span } from '../markdown/outline';
import { itemOf } from './list-text';
import { fieldNamed, remembered, type FieldName } from './vocabulary';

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
const COLON = /[:：]/;
/** The usual `Key: value`, with nothing in it to strip or split. */
const PLAIN_FIELD = /^[A-Za-z][A-Za-z ]{0,40}: \w(?:[\w ,-]*\w)?$/;
const SEPARATOR =
  /(?:[·•|;,.；，]|\s[—–/-]|\s\s|\s(?=\*\*|(?:Type|Mode|Status|Assignee|Blocked[ -][Bb]y):)|<br ?\/?>)\s*((?:\*\*|__)?[^\s:：·•|;,.()][^:：·•|;,.()]{0,30})[:：]/g;
const BLOCKED_WITHOUT_COLON = /^([\s>#*_-]*(?:blocked[ -](?:by|on)|depends on)[*_]*\s+)\S/i;
/** A key alone on its line, in bold or as a sub-heading, with its list below. */
const BLOCKED_LABEL = /^(?:#{3,6} +|\*\*)(?:blocked[ -]by|depends on|blockers)\**\s*$/i;
const FIELD_AFTER_UNKNOWN_KEY = /^[^.:：]{1,30}[:：].*[·•|]/;
const BLOCKED_AFTER_PROSE = /[·•|;.—] +[*_]*Blocked[ -][Bb]y[*_]*:/;
const STARTS_WITH_TICKET = /^(?:#?[A-Z]{0,3}-?\d|\[)/;
const ONLY_IDS = /^(?:#?[A-Z]{0,3}-?\d+(?:, |$))+$/;

const keyIn = remembered((lead) => fieldNamed(lead.replace(/^[\s>]*(?:(?:[-*+•]|\d+[.)])\s+)?/, '')));
const keyInPlainLead = remembered((lead) => fieldNamed(lead.slice(0, -2)));

/** Adds the fields that start on `lines[at]`, and returns the position of the last line that they take up. */
export function readFields(lines: readonly Line[], at: number, into: Field[]): number {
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
  return {
    name,
    value: text.slice(lead.length),
    items: undefined,
    valueSpan,
    lead,
    start,
    end,
    line: number,
    style: 'line',
  };
}

/** Adds the fields on a line of any other style, and returns the last. */
function readDressedFields(line: Line, into: Field[]): Field | undefined {
  const { text } = line;
  const colon = (text.length > LONGEST_KEY ? text.slice(0, LONGEST_KEY) : text).search(COLON);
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
  const mayBeShared = field.name !== 'title' && field.name !== 'claim' && COLON.test(field.value);
  return mayBeShared ? splitShared(line, field, into) : field;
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
  const first = text.charCodeAt(keyStart);
  const unclosed = first > 64 && first < 91 ? undefined : unclosedEmphasis(text.slice(keyStart, afterColon));
  if (unclosed && text.startsWith(unclosed, start)) start += unclosed.length;
  else if (unclosed && text.endsWith(unclosed, end)) end -= unclosed.length;
  while (start < end && text.charAt(start).trim() === '') start++;
  let value = text.slice(start, end);
  if (value.includes('<') || value.endsWith('\\')) {
    value = withoutComments(value)
      .replace(/<!--.*|(?:<br ?\/?>|\\)$/s, '')
      .trim();
    if (text.startsWith(value, start)) end = start + value.length;
  }
  const valueSpan = { start: line.start + start, end: line.start + Math.max(start, end) };
  const lead = text.slice(keyStart, start);
  return {
    name,
    value,
    items: undefined,
    valueSpan,
    lead,
    start: line.start,
    end: line.end,
    line: line.number,
    style: 'line',
  };
}

const unclosedEmphasis = remembered((key) => {
  const opening = /(\*{1,3}|_{1,2}|`)[^\s*_`]/.exec(key.replace(/(?<=[a-z])_(?=[a-z])/gi, ' '));
  const mark = opening?.[1];
  return mark && !key.slice(0, -1).trimEnd().endsWith(mark) ? mark : undefined;
});

function splitShared(line: Line, first: Field, into: Field[]): Field {
  const text = line.text.slice(0, 4000);
  let field = first;
  SEPARATOR.lastIndex = Math.max(field.valueSpan.start - line.start - 1, 0);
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
