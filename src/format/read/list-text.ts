/** The punctuation of a hand-written list: where it divides, what is only a remark, and when it says "none". */
import { findLinks } from '../../markdown/inline';
import { fold, withoutDecoration } from './vocabulary';

export interface Piece {
  text: string;
  /** The separator before it. */
  after: string;
}

const BRACKET = /[()[\]（）]/;
const BRACKET_OR_SEPARATOR = /[()[\]（）]|[,;，；、·]|\s(?:and|&|\+|y|e|和)\s|(?<=\d)[+&](?=#?[A-Z]{0,4}-?\d)/g;
const ALL_IN_BRACKETS = /^[*_`"']*[([（]([^]*)[)\]）][*_`"'.]{0,8}$/;
export const REMARK_DASH = /\s[-–—]{1,2}\s|—|[:：]\s/;

/** A dash or empty brackets, perhaps with a remark after it. Before a word, "[ ]" is a check box. */
const BLANK = /^[-–—~∅.\s]*(?:$|\[ ?\](?! ?[^\s(—–-]))|^[-–—]+ ?\(|^\(? ?[-–—] ?\)?$/;
const NONE_WORD =
  'none|nothing|no (?:blockers?|dependencies|one)|no|false|nil|null|n/a|na|not blocked|unblocked|' +
  'ningun[oa]|nenhuma?|nada|aucun|无|暂无|没有';
const NONE_FILLER =
  'yet|now|currently|so far|for now|right now|at present|at the moment|any ?more|else|left|open|known|remaining|' +
  'outstanding|here|blocks this|blocking|required';
const NONE = new RegExp(String.raw`^(?:${NONE_WORD})(?: (?:${NONE_FILLER}))?(?= *(?:$|[^a-z0-9\s]))`);
const EXCEPTION = /^\W*(?:except|other than|apart from|besides|but for|only|after|once|until)\b/;
const ID_STRAIGHT_AFTER = /^\W*[,;&+] ?(?:#?[a-z]{0,4}-?\d+\W*$|but #?[a-z]{0,4}-?\d)/;
const NUMBERED = /^no\. ?\d/;
const STARTS_WITH_LINK = /^\[[^\]]*\]\(/;

/** Whether a list says that it is empty. "None except 02" says so and then takes it back. */
export function readNone(text: string): 'none' | 'contradicted' | undefined {
  if (STARTS_WITH_LINK.test(text)) return undefined;
  const folded = fold(text.slice(0, 300));
  if (BLANK.test(folded)) return 'none';
  const words = withoutDecoration(folded);
  const none = NONE.exec(words)?.[0];
  if (none === undefined || NUMBERED.test(words)) return undefined;
  const rest = words.slice(none.length);
  return EXCEPTION.test(rest) || ID_STRAIGHT_AFTER.test(rest) ? 'contradicted' : 'none';
}

export function splitOutsideBrackets(text: string): Piece[] {
  const pieces: Piece[] = [];
  // An unclosed bracket must not swallow the items after it.
  const nests = isBalanced(text);
  let depth = 0;
  let start = 0;
  let after = '';
  for (const { 0: mark, index } of text.matchAll(BRACKET_OR_SEPARATOR)) {
    if (BRACKET.test(mark)) depth += nests ? depthChange(mark) : 0;
    else if (depth === 0) {
      pieces.push({ text: text.slice(start, index), after });
      after = mark;
      start = index + mark.length;
    }
  }
  pieces.push({ text: text.slice(start), after });
  return pieces;
}

/** A bullet's item. "02." on a line of its own is a ticket with a full stop, though Markdown makes it an empty bullet. */
export function itemOf(bullet: string, text: string): string {
  return /^\s*(?!1\D)\d/.test(bullet) && withoutDecoration(text) === ''
    ? `${bullet.trim().slice(0, -1)} ${text}`
    : text;
}

/** What is inside, when one pair of brackets holds the whole text. */
export function insideBrackets(text: string): string | undefined {
  const inner = ALL_IN_BRACKETS.exec(text)?.[1];
  return inner !== undefined && isBalanced(inner) ? inner.trim() : undefined;
}

export function withoutBrackets(text: string): string {
  if (!BRACKET.test(text) || !isBalanced(text)) return text;
  let depth = 0;
  let kept = '';
  for (const character of text) {
    const change = depthChange(character);
    if (depth === 0) kept += change === 0 ? character : ' ';
    depth += change;
  }
  return kept;
}

/** Swaps each link for one word, which no later step can split. */
export function replaceLinks(text: string, wordFor: (target: string) => string): string {
  let replaced = '';
  let from = 0;
  for (const { start, end, target } of findLinks(text)) {
    replaced += text.slice(from, start) + wordFor(target);
    from = end;
  }
  return replaced + text.slice(from);
}

/** A remark after a dash runs on over any commas that follow. */
export function opensRemark(item: string): boolean {
  return REMARK_DASH.test(withoutBrackets(replaceLinks(item, () => 'link')));
}

function depthChange(character: string): number {
  return '([（'.includes(character) ? 1 : ')]）'.includes(character) ? -1 : 0;
}

function isBalanced(text: string): boolean {
  let depth = 0;
  for (const character of text) if ((depth += depthChange(character)) < 0) return false;
  return depth === 0;
}
