import { plainText } from '../../markdown/inline';
import { shorten } from '../../model/words';

/** An answer's first paragraph, as one short line. */
export function gistOf(answer: string): string {
  const paragraphs = answer.slice(0, 4000).split(/\n\s*\n/);
  const first = paragraphs.find((paragraph) => !/^\s*(?:#|```|~~~)/.test(paragraph)) ?? paragraphs[0] ?? '';
  // Without their marks, "> 5 users" and struck words would say something else.
  const words = first.replace(/^\s*(?:[-*+]|>(?!\s+\W?\d)|#+)\s+/gm, '').replace(/(?<![\\`~])~~(?![`~])/g, '\\~\\~');
  return shorten(plainText(words.replaceAll('\n', ' ')), 160);
}
