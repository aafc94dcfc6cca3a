/** A decision's constraints, one by one, and how their words are looked for. */
import { bulletOf } from '../../markdown/blocks';
import { findLinks, withoutComments } from '../../markdown/inline';
import { splitPassages } from '../../markdown/passages';
import { saysNothing } from './vocabulary';

const LINE_LEAD = /^(?:[ \t]*(?:>|[-*+•](?=\s)|\d{1,9}[.)](?=\s)|#{1,6}(?=\s)|\[[ xX]\](?=\s)))+/gm;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', le: '≤', ge: '≥', amp: '&', nbsp: ' ', quot: '"' };
/** Signs that change a meaning are words. So is each character of a script that has no spaces to wrap at. */
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[\p{L}\p{N}\p{M}])+(?:[.,]\d+)*|[<>=≤≥≠%+\p{Sc}]|!(?==)|(?<![\w-])[-−](?=\d)/gu;
const ASCII_WORD = /[a-z\d]+(?:[.,]\d+)*|[<>=%+$]|!(?==)|(?<![\w-])-(?=\d)/g;
/** The end of a sentence, or of a line that is too short to have been wrapped. */
const NEXT_CONSTRAINT =
  /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc|approx|incl|[A-Z][a-z]?)\.)\s+(?=[\p{Lu}\d])|(?<=[。！？])\s*|(?<=^.{1,55})\n(?=\p{Lu})/mu;

/** The words of some Markdown, without its formatting, quoting, wrapping, punctuation or case. */
export function wordsOf(markdown: string): string {
  let text = withoutComments(markdown);
  const links = findLinks(text);
  if (links.length > 0) {
    const between = links.map((link, at) => text.slice(links[at - 1]?.end ?? 0, link.start) + link.text);
    text = between.join('') + text.slice(links.at(-1)?.end);
  }
  text = text.replace(LINE_LEAD, '').replace(/&(\w{2,4});/g, (whole, name: string) => ENTITIES[name] ?? whole);
  const words = /[^\0-~]/.test(text)
    ? text.normalize('NFKC').toLowerCase().match(WORD)
    : text.toLowerCase().match(ASCII_WORD);
  return words?.join(' ') ?? '';
}

/** Both are what `wordsOf` returns. */
export function hasWords(within: string, words: string): boolean {
  for (let at = words === '' ? -1 : within.indexOf(words); at >= 0; at = within.indexOf(words, at + 1))
    if ((within[at - 1] ?? ' ') === ' ' && (within[at + words.length] ?? ' ') === ' ') return true;
  return false;
}

/** Each item of a list, row of a table, block of code and sentence of a paragraph. What only introduces them is none. */
export function splitConstraints(constraints: string): string[] {
  if (constraints === '') return [];
  const text = `#\n${constraints}`;
  const passages = splitPassages(text);
  const parts = passages.flatMap((passage, at) => {
    const code = text.slice(passage.end, passages[at + 1]?.start).trim();
    const isTableHead = passage.kind === 'row' && !passage.continues;
    if (passage.kind === 'heading' || isTableHead) return [code];
    if (passage.kind !== 'paragraph') return [passage.text.slice(bulletOf(passage.text)?.length), code];
    const sentences = passage.text.split(NEXT_CONSTRAINT);
    const introduces = /[:：][*_]*$|^\*\*[^*]+[^.]\*\*$/.test(sentences.at(-1) ?? '') && (code || passages[at + 1]);
    return [...sentences.slice(0, introduces ? -1 : undefined), code];
  });
  return parts.map((part) => part.trim()).filter((part) => /[\p{L}\p{N}]/u.test(part) && !saysNothing(part));
}
