import { withLineFeeds } from '../../markdown/editable-text';
import { escapeInline } from '../../markdown/inline';
import { KEEP_END, KEEP_NEXT, KEEP_START, outline, VERBATIM_MARK } from '../../markdown/outline';
import { InputError } from '../../model/errors';
import { shorten } from '../../model/words';
import { readFields, type Field } from '../read/fields';
import { isNoAnswer } from '../read/ticket-reader';
import { fieldNamed } from '../read/vocabulary';

const USUAL_WIDTH = 80;
/** One line of words, which a formatter may wrap but has no cause to rewrite. */
const PLAIN_PARAGRAPH =
  /^(?!\d+[.)])[\p{L}\p{N}`"'“‘(](?:[\p{L}\p{N}\p{M},.;:?!'"()/%=@€£—–’‘“”…，。；：？！、-]|(?<=[\p{L}\p{N}])[_+#]+(?<!__)(?<!_(?![\p{L}\p{N}]))|#(?=\d)|`| (?! ))*$/u;
const BEFORE_COLON = /(?:(?:\p{L}+[ _-]){0,2}\p{L}+)(?=[*_`]*[:：])/gu;

/** No text file can hold a NUL or half of a surrogate pair, so input with one is refused rather than changed. */
export function requireStorable(input: unknown, name = 'The text'): void {
  if (Array.isArray(input) || (input instanceof Object && input.constructor === Object)) {
    for (const [key, value] of Object.entries(input))
      requireStorable(value, Array.isArray(input) ? name : `The ${key}`);
  } else if (typeof input === 'string') {
    const at = input.search(/[\0\p{Surrogate}]/u);
    if (at < 0) return;
    const what = input[at] === '\0' ? 'a NUL character' : 'half of a surrogate pair';
    const where = at === 0 ? 'at its start' : `after “${shorten(input.slice(Math.max(at - 20, 0), at), 30)}”`;
    throw new InputError(`${name} has ${what} ${where}, which cannot be stored. Remove it.`);
  }
}

/** A text as it is stored and compared: no outer white space, one kind of line break, nothing that a file cannot hold. */
export function tidy(text: string): string {
  return Buffer.from(withLineFeeds(text).replaceAll('\0', '\ufffd')).toString().trim();
}

/**
 * A user's text as the body of a section. Where any of it could be taken for the document's own structure, by us or
 * by a script that greps for `Status:`, it is stored as a marked quotation, which the reader unquotes. Where Prettier
 * would do more to it than wrap a line, comments tell Prettier to leave it alone.
 */
export function protect(written: string, sectionLevel = 3, widest = Infinity): string {
  const text = tidy(written);
  if (text === '') return text;
  if (!isInert(text, sectionLevel)) return quoteVerbatim(text);
  const isSafe = (paragraph: string) =>
    paragraph.length <= Math.min(widest, 4000) &&
    PLAIN_PARAGRAPH.test(paragraph) &&
    !/``|`\s|\s$|[^ -~]./.test(paragraph.replace(/`[^`\s](?:[^`]*[^`\s])?`|[\u00a1-\u2bff]/g, 'x')) &&
    !/(?:blocked|depends) (?:by|on)\b/i.test(paragraph) &&
    escapeKeys(paragraph) === paragraph;
  return text.split('\n\n').every(isSafe) ? text : `${KEEP_START}\n${text}\n\n${KEEP_END}`;
}

export function quoteVerbatim(text: string): string {
  return [VERBATIM_MARK, KEEP_NEXT, ...text.split('\n').map((line) => (line ? `> ${line}` : '>'))].join('\n');
}

/** An answer is not even wrapped. */
export function protectAnswer(answer: string, sectionLevel: number): string {
  return protect(answer, sectionLevel, USUAL_WIDTH);
}

/** A user's text as one entry of a list, where it cannot be taken for a field, wherever its lines are broken. */
export function escapeEntry(text: string): string {
  return escapeKeys(escapeInline(text));
}

function escapeKeys(line: string): string {
  if (!line.includes(':')) return line;
  return line.replace(BEFORE_COLON, (words: string, at: number) => {
    const endings = words.split(' ').map((_, from, all) => all.slice(from).join(' '));
    return line[at + words.length] === ':' && endings.some(fieldNamed) ? `${words}\\` : words;
  });
}

function isInert(text: string, sectionLevel: number): boolean {
  if (isNoAnswer(text) || text.includes('<!--') || /^(?:---|\+\+\+)|---$|\$\$|\{[{%]|^[ \t]*(?:<|>{7})/m.test(text))
    return false;
  const { lines, headings, closer } = outline(text);
  if (closer || headings.some((heading) => heading.level <= Math.max(sectionLevel, 2) || heading.text.includes(':')))
    return false;
  const fields: Field[] = [];
  for (let at = 0; at < lines.length && fields.length === 0; at++) readFields(lines, at, fields);
  return fields.length === 0;
}
