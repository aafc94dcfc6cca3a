/** One item of a list of tickets, cut down to the words that might name them. */
import { REMARK_DASH, replaceLinks, withoutBrackets } from './list-text';
import { withoutDecoration } from './vocabulary';

export interface Word {
  /** For a link, its target. */
  text: string;
  isLink: boolean;
}

export interface Item {
  /** As written, from its first word that matters. */
  text: string;
  /** Without remarks, quotes and emphasis; empty when no word is left. */
  head: string;
  words: Word[];
}

const ID = String.raw`#?(?:[A-Za-z]{1,8}-?)?\d+[a-z]?`;
const RANGE = new RegExp(String.raw`^(${ID})(?:\s*(?:[-–—~]|\.{2,3}|…)|\s+(?:to|through|thru|a)\s)\s*(${ID})(?![\w-])`);
const ID_OR_PATH = new RegExp(String.raw`^(?:${ID}(?:[-_.].*)?|.*\.(?:md|markdown)(?:#.*)?|\.\.?[/\\].*)$`, 'is');
const ID_IN_BRACKETS = new RegExp(String.raw`\((?![1-9])(${ID})\)`);
const LEADING_ID = new RegExp(String.raw`^(${ID})\s+(?:[-–—]\s+)?`);

const LEAD_IN =
  /^(?:\[[ xX]\]\s+|(?:and|also|both|then|now|still|plus|only|all of|blocked by|depends on|tickets?|issues?|no\.)\s+|(?:ticket|issue)-(?=\d+$)|and$|[&+]\s+)+/i;
const WIKI_LINK = /\[\[([^\]|]{1,200})(?:\|[^\]]{0,200})?\]\]/g;
const LEADING_SQUARE_BRACKETS = /^\[([^\]]{1,200})\]/;
const QUOTES_AND_EMPHASIS = /[*`"“”]|(?<!\w)['_]|['_](?!\w)/g;
/** Between two ids a dash makes a range, and starts no remark. */
const RANGE_DASH = /(?<=\d)(?:\s*[-–—]\s*(?=#?[A-Z]{0,4}\d+\s*$)|—(?=[A-Z]{0,4}\d))/g;
const CLOSING_MARK = /[.!。✓✔✅]\ufe0f?$/;
const WORD_GAP = /\s+|(?<=\d)\/(?=#?[A-Z]{0,4}\d+\b(?!-))/;
const HAS_SUBSTANCE = /[\w\uE000\u3040-\ud7ff]/;
/** A private-use character, followed by the link's number. */
const LINK_MARK = '\uE000';

export function parseItem(written: string): Item {
  const text = written.trim().replace(LEAD_IN, '');
  const targets: string[] = [];
  const marked = replaceLinks(text, (target) => ` ${LINK_MARK}${targets.push(target) - 1} `);
  const unwrapped = marked.replace(WIKI_LINK, '$1').replace(LEADING_SQUARE_BRACKETS, '$1');
  const plain = withoutBrackets(unwrapped).replace(QUOTES_AND_EMPHASIS, '').replace(RANGE_DASH, '-');
  const [beforeRemark = ''] = plain.split(REMARK_DASH, 1);
  const head = beforeRemark.trim().replace(LEAD_IN, '').replace(CLOSING_MARK, '');
  const words = head
    .split(WORD_GAP)
    .filter((word) => HAS_SUBSTANCE.test(word))
    .map((word) => {
      const target = word.startsWith(LINK_MARK) ? targets[Number(word.slice(1))] : undefined;
      return { text: target ?? word.replace(CLOSING_MARK, ''), isLink: target !== undefined };
    });
  // "?" has no word in it, but it is not nothing.
  const isEmpty = withoutDecoration(head) === '' && !/[?？…]/.test(head);
  return { text, head: isEmpty ? '' : head, words };
}

export function rangeIn(head: string): { text: string; from: string; to: string } | undefined {
  const [text, from, to] = RANGE.exec(head) ?? [];
  return text && from && to ? { text, from, to } : undefined;
}

/** "01" in "The oven (01)". A plain "(2)" is more often a count. */
export function idInBrackets(text: string): string | undefined {
  return ID_IN_BRACKETS.exec(text)?.[1];
}

export function splitLeadingId(text: string): { id: string; rest: string } | undefined {
  const [lead, id] = LEADING_ID.exec(text) ?? [];
  return lead && id ? { id, rest: text.slice(lead.length) } : undefined;
}

export function looksLikeName({ text, isLink }: Word): boolean {
  return isLink || ID_OR_PATH.test(text);
}

/** It could as well be a quantity, as in "3 quotes" or "2-day trial". */
export function isBareNumber({ text, isLink }: Word): boolean {
  return !isLink && /^[1-9]\d*(?:[a-z]|-[a-z].*)?$/.test(text);
}

export function isPaddedId({ text }: Word): boolean {
  return /^#?[A-Z]{0,4}-?0\d/.test(text);
}
