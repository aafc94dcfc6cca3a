import { withLineFeeds } from '../markdown/editable-text';
import { outline, VERBATIM_MARK } from '../markdown/outline';
import { readFields, type Field } from './fields';
import { isNoAnswer } from './ticket-reader';

/** A text as it is stored and compared: no outer white space, one kind of line break, nothing that a file cannot hold. */
export function tidy(text: string): string {
  return Buffer.from(withLineFeeds(text).replaceAll('\0', '\ufffd')).toString().trim();
}

/**
 * A user's text as the body of a section. Where any of it could be taken for the document's own structure, by us or
 * by a script that greps for `Status:`, it is stored as a marked quotation, which the reader unquotes.
 */
export function protect(written: string, sectionLevel = 3): string {
  const text = tidy(written);
  if (text === '' || isInert(text, sectionLevel)) return text;
  return [VERBATIM_MARK, ...text.split('\n').map((line) => (line ? `> ${line}` : '>'))].join('\n');
}

function isInert(text: string, sectionLevel: number): boolean {
  if (isNoAnswer(text) || text.includes('<!--') || /^(?:---|\+\+\+)|---$|^[ \t]*(?:<|>{7})/m.test(text)) return false;
  const { lines, headings, closer } = outline(text);
  if (closer || headings.some((heading) => heading.level <= Math.max(sectionLevel, 2) || heading.text.includes(':')))
    return false;
  const fields: Field[] = [];
  for (let at = 0; at < lines.length && fields.length === 0; at++) readFields(lines, at, fields);
  return fields.length === 0;
}
