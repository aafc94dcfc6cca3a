import type { EditableText } from '../../markdown/editable-text';
import type { Document } from '../read/document';
import { isNobody } from '../read/field-values';
import type { Field } from '../read/fields';
import type { FieldName } from '../read/vocabulary';

/** How one field is written: all before its value, and whatever closes its line. */
export interface FieldStyle {
  style: Field['style'];
  lead: string;
  tail: string;
}

export type FieldStyles = Partial<Record<FieldName, FieldStyle>>;

const KEYS: Partial<Record<FieldName, string>> = {
  id: 'ID',
  blockedBy: 'Blocked by',
  stillHolds: 'Still holds despite',
  acceptor: 'Product acceptor',
};
const MAY_BE_BLANK: readonly FieldName[] = ['assignee', 'claimedAt', 'claim'];
export const PLAIN: FieldStyle = { style: 'line', lead: 'Key: ', tail: '' };
const CLOSES_VALUE = /^ [|#<·]/;
const LEAD = /^((?:<!--)?[\s>*_`|+•-]*)(.*?)([*_`]*\s*[:：=|][*_`]*\s*)$/s;

export function styleOf(text: string, field: Field): FieldStyle {
  const tail = text.slice(field.valueSpan.end, field.end);
  return {
    style: field.style === 'shared' ? 'line' : field.style,
    lead: /[\s：]$/.test(field.lead) ? field.lead : `${field.lead} `,
    tail: /^(?:[\s*_`|\\]|<br ?\/?>|-->)*$/.test(tail) && field.style !== 'shared' ? tail : '',
  };
}

export function isFrontMatter({ style }: { style: Field['style'] }): boolean {
  return style === 'yaml' || style === 'toml';
}

/** A new line for `name`: as the effort already writes that key, or else dressed like its neighbour. */
export function formatField(
  name: FieldName,
  value: string | string[],
  neighbour: FieldStyle,
  known: FieldStyles,
): string {
  const habit = known[name];
  if (habit?.style === neighbour.style && /^\s*/.exec(habit.lead)?.[0] === /^\s*/.exec(neighbour.lead)?.[0]) {
    return `${habit.lead}${safeAfter(habit.lead, formatValue(name, value, habit.style))}`.trimEnd() + habit.tail;
  }
  const [, prefix = '', otherKey = 'Key', suffix = ': '] = LEAD.exec(neighbour.lead.slice(0, 200)) ?? [];
  let key = KEYS[name] ?? name.charAt(0).toUpperCase() + name.slice(1);
  if (/^[a-z]/.test(otherKey)) key = key.toLowerCase().replaceAll(' ', isFrontMatter(neighbour) ? '_' : ' ');
  return `${prefix}${key}${suffix}${safeAfter(prefix, formatValue(name, value, neighbour.style))}${neighbour.tail}`;
}

/** A value must not end the comment that its field stands in. */
function safeAfter(lead: string, value: string): string {
  return lead.startsWith('<!--') ? value.replaceAll('-->', '--\\>') : value;
}

/** `like` is the value being replaced, whose quotation marks are kept. */
function formatValue(name: FieldName, value: string | string[], style: Field['style'], like = ''): string {
  // The effort's word for nobody is copied as written: `""`, `~` or `[]` in quotation marks would be somebody.
  const isBlank = MAY_BE_BLANK.includes(name) && typeof value === 'string' && isNobody(value);
  if (isBlank && !(style === 'toml' && value === 'none')) return value;
  if (!isFrontMatter({ style })) {
    const written = typeof value === 'string' ? value : value.join(', ');
    return style === 'row' ? written.replace(/(?<!\\)\|/g, '\\|') : written;
  }
  const quote = /^[\s[-]*(["'])/.exec(like)?.[1];
  const scalar = (text: string, inList: boolean) => {
    if (quote === "'" && !text.includes("'")) return `'${text}'`;
    const special = /^[\s\-?:,[\]{}#&*!|>'"%@`]|: | #|:$|\s$/.test(text) || (inList && /[,()[\]{}]/.test(text));
    return style === 'yaml' && !quote && !special ? text : JSON.stringify(text);
  };
  return typeof value === 'string' ? scalar(value, false) : `[${value.map((item) => scalar(item, true)).join(', ')}]`;
}

export function replaceValue(text: EditableText, field: Field, value: string | string[]): void {
  const { start, end } = field.valueSpan;
  const old = text.text.slice(start, end);
  const bullet = /^[ \t]*\n+([ \t]*[-*+] )/.exec(old)?.[1];
  if (bullet !== undefined && typeof value !== 'string' && value.length > 0) {
    text.replace(
      { start, end },
      value.map((item) => `\n${bullet}${formatValue(field.name, item, field.style, old)}`).join(''),
    );
    return;
  }
  const written = safeAfter(field.lead, formatValue(field.name, value, field.style, old));
  const before = text.text.charAt(start - 1);
  if (written === '' && before === ' ' && end === field.end) {
    text.replace({ start: start - 1, end }, '');
    return;
  }
  if (written === '' && before === ' ' && CLOSES_VALUE.test(text.text.slice(end, end + 2))) {
    text.replace({ start, end: end + 1 }, '');
    return;
  }
  const space = written !== '' && field.lead !== '' && !/[\s：]/.test(before) ? ' ' : '';
  const closes = old === '' && CLOSES_VALUE.test(` ${text.text.charAt(end)}`) ? ' ' : '';
  text.replace({ start, end }, space + written + closes);
}

/** Adds a field under `anchor`, or starts a header where the document has none. */
export function addField(
  text: EditableText,
  document: Document,
  anchor: Field | undefined,
  known: FieldStyles,
  [name, value]: [FieldName, string | string[]],
): void {
  if (anchor?.lead) {
    const firstOnLine = document.header.find((field) => field.start === anchor.start) ?? anchor;
    text.insert(anchor.end, `\n${formatField(name, value, styleOf(text.text, firstOnLine), known)}`);
    return;
  }
  const usual = known[name] ?? known.status ?? known.type ?? known.blockedBy ?? PLAIN;
  const lastInFrontMatter = anchor ? undefined : document.frontMatter?.lines.at(-1);
  if (lastInFrontMatter && usual.style === 'yaml') {
    text.insert(lastInFrontMatter.end, `\n${formatField(name, value, usual, known)}`);
    return;
  }
  startHeader(text, document, formatField(name, value, usual.style === 'line' ? usual : PLAIN, known));
}

/** Puts lines under the title, set off by a blank line only where the document has one there. */
export function startHeader(text: EditableText, document: Document, lines: string): void {
  const at = document.title?.end ?? document.frontMatter?.span.end ?? 0;
  if (at > 0 && !text.text.startsWith('\n\n', at)) text.insert(at, `\n${lines}`);
  else text.insertBlock(at, lines);
}

/** A field that shares its line is emptied instead. */
export function removeField(text: EditableText, field: Field): void {
  if (field.style === 'shared' || field.lead === '') replaceValue(text, field, 'none');
  else text.removeLines(field);
}
