export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** What is left of a text when only its words matter. */
export function sameWordsKey(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ')
    .trim();
}

/** Punctuation between words. `string[]`, `C--`, `x?.y`, `!=`, `.NET` and `-5` keep theirs. */
const BETWEEN_WORDS =
  /[\s,;:"'`/“”‘’«»¿¡—–…。、·，：；？！（）]|\((?!\))|\[(?!\])|(?<!\()\)|(?<!\[)\]|[?!](?![=\w]|\.\w)|(?<=\S)\.|\.(?!\w)|(?<=[^\s-])-(?!-)|(?<!-)-(?![\w-])|(?<=\w)_(?=[a-z\d])/g;

/** Two titles are one when they differ only in case and punctuation. Symbols count: "C#" is not "C++". */
export function titleKey(title: string): string {
  return oneLine(title.toLowerCase().normalize('NFC').replace(BETWEEN_WORDS, ' ')) || title.trim();
}

/** Markdown without what a formatter chooses: white space, escapes, and the style of its marks and of its code. */
export function withoutFormatting(markdown: string): string {
  let [isCode, isQuoted, isNumbered] = [false, false, false];
  const lines = markdown.split('\n').map((written) => {
    if (/^[\s>]*(?:```|~~~)/.test(written)) isCode = !isCode;
    if (isCode) return written.replace(/[;,()'"]/g, '').replace(/^[\s>]*~{3}/, '```');
    // Only the first line of a quotation keeps its mark, and only the first item of a list its number.
    let line = isQuoted ? written.replace(/^[\s>]*>/, '') : written;
    isQuoted = /^\s*>/.test(written);
    const number = /^\s*\d{1,9}[.)]\s/.exec(line)?.[0];
    if (number !== undefined) line = (isNumbered ? '#' : number.replace(')', '.')) + line.slice(number.length);
    isNumbered = number !== undefined || (isNumbered && !/^\S/.test(line));
    return line.replace(/^(\s*>?\s*)[*+]\s/, '$1-');
  });
  return lines
    .join('')
    .replace(/\\(?=[!-/:-@[-`{-~])|\s+/g, '')
    .replaceAll('~~~', '```')
    .replaceAll('_', '*')
    .replace(/(?<=\|:?)-+(?=:?\|)|[-*]{3,}/g, '-');
}

export function shorten(text: string, limit: number): string {
  const line = oneLine(text.slice(0, limit * 8));
  if (line.length <= limit) return line;
  const space = line.lastIndexOf(' ', limit - 1);
  return `${line.slice(0, space > limit / 2 ? space : limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** A few titles in quotes, and how many more there are. */
export function quoteTitles(items: readonly { title: string }[], most = 3): string {
  const shown = items.slice(0, most).map((item) => `“${item.title}”`);
  return items.length > most ? `${shown.join(', ')} and ${items.length - most} more` : shown.join(', ');
}

export function describeAge(time: string | number, now: number): string {
  const minutes = Math.floor((now - new Date(time).getTime()) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${plural(minutes, 'minute')} ago`;
  if (minutes < 48 * 60) return `${plural(Math.floor(minutes / 60), 'hour')} ago`;
  return `${plural(Math.floor(minutes / (24 * 60)), 'day')} ago`;
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
