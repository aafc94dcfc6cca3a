import { findLinks, plainText } from '../../markdown/inline';
import type { Problem } from '../../model/problem';
import { sameWordsKey, shorten } from '../../model/words';
import { withoutStruck } from './field-values';
import { idInBrackets, isBareNumber, isPaddedId, looksLikeName, parseItem, rangeIn, splitLeadingId } from './list-item';
import type { Item, Word } from './list-item';
import { insideBrackets, opensRemark, readNone, splitOutsideBrackets, withoutBrackets, type Piece } from './list-text';
import type { Mention } from './mentions';

/** How a tracker turns names into handles. Each gives every ticket that matches. */
export interface TicketNames {
  /** An id, a file's stem or name, a path or a URL. */
  named(name: string): readonly string[];
  titled(title: string): readonly string[];
  /** The tickets from one id to another, or nothing when the two do not make a range. */
  between(from: string, to: string): readonly string[] | undefined;
}

export interface References {
  handles: string[];
  problems: Problem[];
}

const LONGEST_LIST = 100_000;
const LONGEST_TITLE = 400;
const MOST_PIECES_IN_A_TITLE = 5;
const MOST_PROBLEMS = 20;
const DEEPEST_BRACKETS = 3;

const PLAIN_IDS = /^[A-Z]{0,4}-?\d+(?:, [A-Z]{0,4}-?\d+)*$/;
const LINE_BREAK_TAG = /<br ?\/?>/g;
const LINK_IN_BACKTICKS = /`(\[[^`\]]{1,400}\]\([^`)]{1,400}\))`/g;
const LEADING_DASH = /^[-–—]\s+(?=\S)/;
const HAS_WORDS = /[?？…0-9a-z\u00c0-\u1fff\u3040-\ud7ff]/i;
const UNKNOWN_ITEM = /(?:^|[,;&+、] ?)[?？…]/;
const JOINING_WORD = /^(?:or|then|after|plus)$/i;
/** "(and 02)" carries the list on, where other brackets only remark on it. */
const ADDITION =
  /(?<!\])[(（[] ?(?:(?:and|also|plus|then|or|y) |[&+] ?)(?:(?:also|maybe|possibly|probably|perhaps) )?((?:[^()（）[\]]|\[[^[\]]{0,400}\]|\([^()]{0,400}\)){1,600})[)）\]](?!\()/gi;
/** Said of the blockers just named, as in "01, resolved". */
const STATE_REMARK =
  /^[\s([*_,;:—–✓✔✅-]*(?:(?:both|all|now) )?(?:resolved|done|closed|cleared|unblocked|none (?:remaining|left))[^\w?]*$/i;

/** Reads a list of tickets as people write one. What cannot be read is a problem, never "no tickets". */
export function readReferences(mention: Mention, names: TicketNames, into: References): void {
  const { text } = mention;
  if (text === 'none' || text === '') return;
  const reader = new ListReader(mention, names, into);
  if (text.length > LONGEST_LIST) reader.unreadable(text);
  else if (PLAIN_IDS.test(text)) reader.readIds(text);
  else {
    const list = withoutStruck(text).replace(LINE_BREAK_TAG, '; ').replace(LINK_IN_BACKTICKS, '$1');
    reader.readList(list.replace(/\s+/g, ' ').trim());
  }
}

/** A list's items as they are written, each with its remark. */
export function splitReferences(text: string): string[] {
  return splitOutsideBrackets(text.replace(/^\[([^[\]]*)\]$/, '$1')).map((piece) => piece.text.trim());
}

function mayBePartOfTitle(piece: string): boolean {
  return !piece.includes('](') && !piece.includes('[[') && sameWordsKey(withoutBrackets(piece)) !== '';
}

/** Each `take` step tries one reading, and says whether it fitted. */
class ListReader {
  /** Mirrors a long `into.handles`, which is slow to search. */
  private seen: Set<string> | undefined;
  /** A ticket was named, or a problem raised. */
  private saidSomething = false;

  constructor(
    private readonly mention: Mention,
    private readonly names: TicketNames,
    private readonly into: References,
  ) {}

  /** A list of bare ids needs none of the readings below. */
  readIds(list: string): void {
    for (const id of list.split(', ')) {
      const handles = this.names.named(id);
      this.add(id, handles.length > 0 ? handles : this.names.titled(id));
    }
  }

  readList(text: string, depth = 0): void {
    if (this.takeTitle(text) || this.takeNone(text)) return;
    const hadStruckItem = withoutStruck(this.mention.text) !== this.mention.text;
    // A list that is all in brackets is not a remark, unless what it remarks on was struck out.
    const inner = hadStruckItem || depth >= DEEPEST_BRACKETS ? undefined : insideBrackets(text);
    if (inner !== undefined) this.readList(inner, depth + 1);
    else if (!hadStruckItem || !STATE_REMARK.test(text)) {
      // A long dash stands for "none", so what follows it is a remark.
      const startsInRemark = (hadStruckItem ? /^[-–—:]/ : /^[–—] /).test(text);
      const items = text.replace(LEADING_DASH, '');
      // With its neighbour struck out, an "and" may be left at either end.
      this.readPieces(splitOutsideBrackets(hadStruckItem ? ` ${items} ` : items), startsInRemark);
      // "(02) (03)" is all remarks, with nothing that they remark on.
      if (!this.saidSomething && !hadStruckItem && !startsInRemark && HAS_WORDS.test(text)) this.unreadable(text);
    }
  }

  unreadable(text: string): void {
    if (this.mention.form === 'optional') return;
    this.problem('unreadable-blockers', `Its blocker “${shorten(text, 80)}” names no ticket.`);
  }

  private readPieces(pieces: Piece[], startsInRemark: boolean): void {
    const isList = this.mention.form === 'list';
    let inRemark = startsInRemark;
    let next = 0;
    for (const [at, { text, after }] of pieces.entries()) {
      if (at < next) continue;
      if (this.into.problems.length >= MOST_PROBLEMS) return;
      if (isList && inRemark && this.endsRemark(after, text)) inRemark = false;
      next = at + this.takeTitleAcross(pieces.slice(at, at + MOST_PIECES_IN_A_TITLE));
      const understood = next > at || this.takeItem(parseItem(text), inRemark) || (at > 0 && STATE_REMARK.test(text));
      if (!understood && !inRemark) this.readProse(text);
      if (!inRemark) this.readAdditions(text);
      inRemark ||= !isList || opensRemark(text);
    }
  }

  /** A remark runs on over a semicolon, unless what follows is the next item of the list. */
  private endsRemark(separator: string, next: string): boolean {
    const { words } = parseItem(next);
    return separator === '·' || (/[;；]/.test(separator) && words.every((word) => this.isName(word)));
  }

  /** The prose holds the ticket, and the tickets that it links are blockers all the same. */
  private readProse(text: string): void {
    this.unreadable(text);
    if (this.mention.form !== 'optional') for (const { target } of findLinks(text)) this.takeName(target);
  }

  private readAdditions(item: string): void {
    if (!/[(（[]/.test(item)) return;
    for (const [, added = ''] of item.matchAll(ADDITION)) {
      for (const { text } of splitOutsideBrackets(added)) this.takeItem(parseItem(text), true);
    }
  }

  private takeNone(text: string): boolean {
    const none = readNone(text);
    if (none === 'contradicted') this.unreadable(text);
    return none !== undefined;
  }

  private takeTitle(text: string): boolean {
    const handles = this.titled(text);
    if (handles.length === 0 || this.names.named(text).length > 0 || UNKNOWN_ITEM.test(text)) return false;
    this.add(text, handles);
    return true;
  }

  /** A title may hold commas or "and" of its own. Returns how many pieces it takes up. */
  private takeTitleAcross(pieces: Piece[]): number {
    // A title is matched by its words alone, and must not swallow a neighbour that has none, such as a link.
    const foreign = pieces.findIndex(({ text }) => !mayBePartOfTitle(text));
    for (let count = foreign < 0 ? pieces.length : foreign; count > 1; count--) {
      const parts = pieces.slice(0, count).map(({ text, after }, at) => (at === 0 ? text : after + text));
      const joined = parts.join('').trim();
      if (this.takeTitle(joined) || this.takeTitle(withoutBrackets(joined)) || this.takeIdAndTitle(joined))
        return count;
    }
    return 0;
  }

  /** "2 Pick a site": the title shows that the number is an id. */
  private takeIdAndTitle(text: string): boolean {
    const split = splitLeadingId(text);
    if (!split) return false;
    const handles = this.names.named(split.id);
    const agrees = handles.length === 1 && this.titled(withoutBrackets(split.rest)).includes(handles[0] ?? '');
    if (agrees) this.add(split.id, handles);
    return agrees;
  }

  /** In a remark, only what is unmistakably a ticket counts. */
  private takeItem(item: Item, inRemark: boolean): boolean {
    const { text, head, words } = item;
    return (
      this.takeTitle(text) ||
      head === '' ||
      this.takeTitle(head) ||
      this.takeName(head) ||
      this.takeRange(head, inRemark) ||
      this.takeIdAndTitle(head) ||
      this.takeWords(words, inRemark) ||
      (!inRemark && this.takeName(idInBrackets(text)))
    );
  }

  private takeName(name: string | undefined): boolean {
    const handles = name === undefined ? [] : this.names.named(name);
    if (name !== undefined && handles.length > 0) this.add(name, handles);
    return handles.length > 0;
  }

  private takeRange(head: string, inRemark: boolean): boolean {
    const range = rangeIn(head);
    if (!range) return false;
    const members = this.names.between(range.from, range.to);
    if (members) for (const handle of members) this.add(head, [handle]);
    else if (inRemark) return false;
    else this.add(range.text, []);
    return true;
  }

  /** "02 05", "02 then 05" and "02 must land first" name tickets; "3 quotes from suppliers" does not. */
  private takeWords(words: Word[], inRemark: boolean): boolean {
    const [first, second] = words;
    if (!first) return false;
    const leadsWithName = this.isName(first);
    // One word may introduce a link: "See [Oven](01-oven.md)".
    if (!leadsWithName && (inRemark || !second?.isLink)) return false;
    const onlyNames = words.every((word) => this.isName(word) || JOINING_WORD.test(word.text));
    if (!onlyNames && isBareNumber(first)) return false;
    if (inRemark && !first.isLink && !isPaddedId(first) && this.names.named(first.text).length === 0) return false;

    for (const word of words.filter((candidate) => this.isName(candidate))) {
      const handles = this.names.named(word.text);
      const certain = word === first || onlyNames || (word.isLink && !leadsWithName);
      const likely = this.mention.form === 'list' && handles.length > 0 && !isBareNumber(word);
      if (certain || likely) this.add(word.text, handles);
    }
    return true;
  }

  private isName(word: Word): boolean {
    return looksLikeName(word) || (/\W/.test(word.text) && this.names.named(word.text).length > 0);
  }

  private titled(text: string): readonly string[] {
    return text.length < LONGEST_TITLE && !text.includes('](') ? this.names.titled(plainText(text)) : [];
  }

  private add(name: string, handles: readonly string[]): void {
    this.saidSomething = true;
    const handle = handles[0];
    if (handles.length > 1) {
      const some = handles.slice(0, 5).join(', ');
      this.problem('duplicate-id', `Its blocker “${shorten(name, 80)}” could be any of ${some}.`);
    } else if (handle !== undefined) this.addOnce(handle);
    else if (this.mention.form !== 'optional') {
      this.problem('dangling-blocker', `Its blocker “${shorten(name, 80)}” does not exist.`);
    }
  }

  private addOnce(handle: string): void {
    const { handles } = this.into;
    if (this.seen ? this.seen.has(handle) : handles.includes(handle)) return;
    this.seen?.add(handle);
    if (handles.push(handle) === 50) this.seen = new Set(handles);
  }

  private problem(code: Problem['code'], message: string): void {
    this.saidSomething = true;
    const { problems } = this.into;
    if (problems.length < MOST_PROBLEMS) problems.push({ code, message, line: this.mention.line, holds: true });
  }
}
