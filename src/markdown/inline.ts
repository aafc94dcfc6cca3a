import type { Span } from './outline';

export interface Link extends Span {
  text: string;
  target: string;
}

// Every repeat is bounded, so that a line of a million brackets is still read in linear time.
const LINK_TEXT = String.raw`(?:[^[\]\\]|\\.|\[[^[\]]{0,200}\]){0,600}`;
const LINK_TARGET = String.raw`<[^<>\n]{0,2000}>|(?:[^()\n]|\([^()\n]{0,200}\)){0,2000}`;
const LINK_OR_CODE = new RegExp(String.raw`\[(${LINK_TEXT})\]\((${LINK_TARGET})\)|\\.|\x60[^\x60\n]{0,2000}\x60`, 'g');

export function findLinks(markdown: string): Link[] {
  const links: Link[] = [];
  if (!markdown.includes('](')) return links;
  for (let match = LINK_OR_CODE.exec(markdown); match; match = LINK_OR_CODE.exec(markdown)) {
    const { 0: whole, 1: text, 2: target, index } = match;
    if (text === undefined || target === undefined) continue;
    links.push({ start: index, end: index + whole.length, text, target: bareTarget(target) });
  }
  return links;
}

function bareTarget(written: string): string {
  const target = written.trim();
  if (target.startsWith('<')) return target.slice(1, target.indexOf('>'));
  const title = target.search(/\s["']/);
  return title < 0 ? target : target.slice(0, title).trimEnd();
}

/** The file that a relative link names: no fragment, no percent escapes, forward slashes. */
export function linkPath(target: string): string {
  const path = target.replace(/[#?].*/s, '').replaceAll('\\', '/');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

export function isUrl(target: string): boolean {
  return /^[a-z][a-z0-9+.-]+:/i.test(target);
}

export function withoutComments(markdown: string): string {
  let open = markdown.indexOf('<!--');
  if (open < 0) return markdown;
  let kept = '';
  let from = 0;
  for (; open >= 0; open = markdown.indexOf('<!--', from)) {
    const literal = markdown[open - 1] === '`' || markdown[open - 1] === '\\';
    const close = literal ? open + 1 : markdown.indexOf('-->', open + 2);
    if (close < 0) break;
    kept += markdown.slice(from, literal ? open + 4 : open);
    from = close + 3;
  }
  return kept + markdown.slice(from);
}

// Marks inside a word, and the underscores of a name like __proto__, are not emphasis.
const MARKUP =
  /\\([!-/:-@[-`{-~])|(`+)([^`]{1,2000})\2|(?<![\w*])(\*\*|__(?!\w+__)|~~)(?=[^\s/])(.{0,600}?\S)\4(?!\w)|(?<![\w*])([*_])(?=[^\s./])([^*_]{0,600}[^\s*_\\])\6(?![\w*])/g;

/** The words of one line of Markdown, without its links' targets and its emphasis. */
export function plainText(markdown: string): string {
  return toText(markdown.slice(0, 4000), ({ text }) => text);
}

/** The same with nothing left out: each link is followed by its address. */
export function wholeText(markdown: string): string {
  return toText(markdown, ({ text, target }) => (text === target ? text : `${text} (${escapeInline(target)})`));
}

function toText(markdown: string, wordsOf: (link: Link) => string): string {
  if (!/[\\`*_~[<]/.test(markdown)) return markdown.trim();
  const source = withoutComments(markdown);
  let [text, from] = ['', 0];
  for (const link of findLinks(source)) {
    text += source.slice(from, link.start) + wordsOf(link);
    from = link.end;
  }
  return withoutMarkup(text + source.slice(from)).trim();
}

function withoutMarkup(text: string): string {
  return text.replace(MARKUP, (_, ...groups: (string | undefined)[]) => {
    const [escaped, , code, , strong, , emphasised] = groups;
    return escaped ?? code ?? withoutMarkup(strong ?? emphasised ?? '');
  });
}

/** Plain text as one line of Markdown that shows, and reads back as, exactly that text. */
export function escapeInline(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*~[\]<]|(?<![a-z0-9])_|_(?![a-z0-9])|&(?=#?\w+;)|#$|^[#>+-]/gi, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

export function formatLink(text: string, target: string): string {
  const escape = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  const safe = target.replace(isUrl(target) ? /[ \t\n()<>]/g : /[ \t\n()<>%#?]/g, escape);
  // A title from front matter or from an issue has its code spans as they were typed.
  const label = escapeInline(text).replace(
    /\\`((?:[^\\`]|\\[_*~#])+)\\`/g,
    (_, code: string) => `\`${code.replaceAll('\\', '')}\``,
  );
  return `[${label}](${safe})`;
}

/** A code block whose fence is longer than any in its content. */
export function fenced(content: string, language = ''): string {
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${content.trimEnd()}\n${fence}`;
}
