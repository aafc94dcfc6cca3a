import { fenced, findLinks, isUrl } from './inline';
import { outline } from './outline';

/** HTML, which a renderer hides, or the definition of a link, which it hides and applies to the whole document. */
const HIDDEN = /(?<!\\)<(?![a-z][\w+.-]+:[^\s<>]*>)[a-z!/?]|^[ \t>*+-]*\[[^\]\n]{1,200}\]:/im;

/** A user's text as a quotation. A heading or an open fence in it ends where the quotation does. */
export function blockquote(markdown: string): string {
  const body = HIDDEN.test(markdown) && wouldHide(markdown) ? fenced(markdown, 'text') : markdown;
  return body.includes('\n') ? body.replace(/^(?=.)/gm, '> ').replace(/^$/gm, '>') : `> ${body}`;
}

function wouldHide(markdown: string): boolean {
  return outline(`#\n${markdown}`).lines.some(
    ({ kind, text }) => kind !== 'code' && HIDDEN.test(text.replace(/`[^`]+`|\]\(<[^<>]*>/g, '')),
  );
}

export function unquote(quotation: string): string {
  return quotation.replace(/^[ \t]*> ?/gm, '');
}

/** The text of the document `handle`, with its relative links starting from where handles do. */
export function withLinksFrom(handle: string, markdown: string): string {
  return moveLinks(handle, markdown, joinPath);
}

/** The reverse: text whose links start from where handles do, made ready to go into the document `handle`. */
export function withLinksFor(handle: string, markdown: string): string {
  return moveLinks(handle, markdown, (folder, target) => {
    const [from, to] = [folder.split('/'), joinPath('', target).split('/')];
    const differs = from.findIndex((part, at) => part !== to[at] || at === to.length - 1);
    const shared = differs < 0 ? from.length : differs;
    return '../'.repeat(from.length - shared) + to.slice(shared).join('/');
  });
}

function moveLinks(handle: string, markdown: string, move: (folder: string, target: string) => string): string {
  if (!handle.includes('/') || !markdown.includes('](') || isUrl(handle)) return markdown;
  const folder = handle.slice(0, handle.lastIndexOf('/')).replaceAll(' ', '%20');
  const { lines } = outline(`#\n${markdown}`);
  let [moved, from, line] = ['', 0, 0];
  for (const { start, text, target } of findLinks(markdown)) {
    while ((lines[line]?.end ?? Infinity) < start + '#\n'.length) line++;
    if (lines[line]?.kind === 'code' || isUrl(target) || /^(?:[/#]|$)/.test(target)) continue;
    const at = markdown.indexOf(target, start + text.length + '[]('.length);
    moved += markdown.slice(from, at) + move(folder, target);
    from = at + target.length;
  }
  return moved + markdown.slice(from);
}

/** `path` as seen from the start of `folder`, without its `.` and with no more `..` than it needs. */
export function joinPath(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${path}`.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}
