import { findLinks, plainText } from '../markdown/inline';
import type { Problem } from '../model/problem';
import { shorten } from '../model/words';
import { withoutStruck } from './field-values';
import type { Mention } from './ticket-reader';
import { fold, withoutDecoration } from './vocabulary';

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

const PLAIN_IDS = /^[A-Z]{0,4}-?\d+(?:, [A-Z]{0,4}-?\d+)*$/;
const NONE =
  /^(?:none|nothing|no|nil|null|n\/a|na|no (?:blockers?|dependencies|one)|not blocked|unblocked|ningun[oa]|nenhuma?|nada|aucun|无|暂无|没有)(?: (?:yet|now|currently|so far|for now|open|known|remaining|outstanding|here|blocks this|blocking|required))?(?= *(?:$|[^a-z0-9\s]))/;
const EXCEPTION =
  /^\W*(?:(?:except|other than|apart from|besides|but for|only|after|once|until)\b|(?<=[,;&+] ?)#?[a-z]{0,4}-?\d+\W*$)/;
const ID = String.raw`#?(?:[A-Za-z]{1,8}-?)?\d+[a-z]?`;
const RANGE = new RegExp(String.raw`^(${ID})\s*(?:[-–—~]|\.{2,3}|…|\s(?:to|through|thru|a)\s)\s*(${ID})(?![\w-])`);
const LOOKS_LIKE_NAME = new RegExp(String.raw`^(?:${ID}(?:[-_.].*)?|.*\.(?:md|markdown)(?:#.*)?|\.\.?[/\\].*)$`, 'is');
const LEADING_WORDS =
  /^(?:\[[ xX]\]\s+|(?:and|also|both|then|plus|only|all of|blocked by|depends on|tickets?|issues?|no\.)\s+)+/i;
const SEPARATOR = /[,;，；、·\n]|\s(?:and|&|\+|y|e|和)\s/y;
const DASH = /\s[-–—]{1,2}\s|—|[:：]\s/;
const LONGEST_LIST = 100_000;

/** Reads a list of tickets as people write one. What cannot be read is a problem, never "no tickets". */
export function readReferences(mention: Mention, names: TicketNames, into: References): void {
  const { text } = mention;
  if (text === 'none' || text === '') return;
  const reader = new ListReader(mention, names, into);
  if (text.length > LONGEST_LIST) reader.unreadable(text);
  else if (PLAIN_IDS.test(text)) for (const id of text.split(', ')) reader.readId(id);
  else reader.readList(withoutStruck(text).trim(), 0);
}

/** A list's items as they are written, each with its remark. */
export function splitReferences(text: string): string[] {
  return splitOutsideBrackets(text.replace(/^\[([^[\]]*)\]$/, '$1')).map((piece) => piece.text.trim());
}

class ListReader {
  constructor(
    private readonly mention: Mention,
    private readonly names: TicketNames,
    private readonly into: References,
  ) {}

  readId(id: string): void {
    const handles = this.names.named(id);
    this.add(id, handles.length > 0 ? handles : this.names.titled(id));
  }

  readList(text: string, depth: number): void {
    if (this.takeTitle(text) || this.saysNone(text)) return;
    const inner = /^[*_`"']*[([（]([^]*)[)\]）][*_`"'.]*$/.exec(text)?.[1];
    // A list that is all in brackets is not a remark, unless what it remarks on was struck out.
    if (inner !== undefined && depth < 3 && isBalanced(inner) && !this.mention.text.includes('~~')) {
      this.readList(inner.trim(), depth + 1);
      return;
    }
    const pieces = splitOutsideBrackets(text.replace(/^[-–—]\s+(?=\S)/, ''));
    let inRemark = this.mention.text.trimStart().startsWith('~~') && /^[-–—:]/.test(text);
    for (let at = 0; at < pieces.length; at++) {
      const piece = pieces[at];
      if (!piece) continue;
      if (piece.after === ';' && this.mention.form === 'list') inRemark = false;
      const joined = this.titleAcross(pieces, at);
      if (joined > at) at = joined;
      else if (!this.readItem(piece.text, inRemark) && !inRemark) this.unreadable(piece.text);
      inRemark ||= this.mention.form !== 'list' || DASH.test(withoutBrackets(withoutLinks(piece.text)));
    }
  }

  unreadable(text: string): void {
    if (this.mention.form === 'optional') return;
    this.problem('unreadable-blockers', `Its blocker “${shorten(text, 80)}” names no ticket.`);
  }

  private saysNone(text: string): boolean {
    const folded = fold(text.slice(0, 300));
    if (/^[-–—~∅.\s]*(?:$|\[ ?\])|^[-–—]+ ?\(/.test(folded) || /^\(? ?[-–—] ?\)?$/.test(folded)) return true;
    const words = withoutDecoration(folded);
    const none = NONE.exec(words)?.[0];
    if (none === undefined || /^no\. ?\d/.test(words) || /^\[[^\]]*\]\(/.test(text)) return false;
    if (EXCEPTION.test(words.slice(none.length))) this.unreadable(text);
    return true;
  }

  private takeTitle(text: string): boolean {
    const handles = text.length < 400 && !text.includes('](') ? this.names.titled(plainText(text)) : [];
    if (handles.length === 0 || this.names.named(text).length > 0) return false;
    this.add(text, handles);
    return true;
  }

  /** A title may hold commas or "and" of its own. Returns the position of the last piece that it takes. */
  private titleAcross(pieces: Piece[], at: number): number {
    for (let last = Math.min(at + 4, pieces.length - 1); last > at; last--) {
      const joined = pieces
        .slice(at, last + 1)
        .reduce((text, piece) => `${text}${text && piece.after}${piece.text}`, '');
      if (this.takeTitle(joined) || this.takeTitle(withoutBrackets(joined))) return last;
    }
    return at;
  }

  /** In a remark, only what is unmistakably a ticket counts. */
  private readItem(written: string, inRemark: boolean): boolean {
    const item = written.trim().replace(LEADING_WORDS, '');
    if (this.takeTitle(item)) return true;
    const links = findLinks(item);
    // A link counts as its target, so each is swapped for one word that no other step can split.
    const marked = links.reduceRight(
      (text, link, at) => `${text.slice(0, link.start)} \uE000${at} ${text.slice(link.end)}`,
      item,
    );
    const [head = ''] = withoutBrackets(
      marked.replace(/\[\[([^\]|]{1,200})[^\]]{0,200}\]\]/g, '$1').replace(/^\[([^\]]{1,200})\]/, '$1'),
    )
      .replace(/[*`"“”]|(?<!\w)['_]|['_](?!\w)/g, '')
      .replace(/(\d)\s*[-–—]\s*(?=#?[A-Z]{0,4}\d+\s*$)|(\d)—(?=[A-Z]{0,4}\d)/g, '$1$2-')
      .split(DASH, 1);
    const bare = head
      .trim()
      .replace(LEADING_WORDS, '')
      .replace(/[.!。]$/, '');
    if (withoutDecoration(bare) === '' && !bare.includes('\uE000')) return !/[?？…]/.test(bare);
    if (this.takeTitle(bare)) return true;

    const whole = this.names.named(bare);
    const range = whole.length === 0 ? RANGE.exec(bare) : null;
    const members = range && this.names.between(range[1] ?? '', range[2] ?? '');
    if (whole.length > 0) this.add(bare, whole);
    else if (range && members) for (const handle of members) this.add(bare, [handle]);
    else if (range && !inRemark) this.add(range[0], []);
    else {
      const words = bare
        .split(/\s+|(?<=\d)\/(?=#?[A-Z]{0,4}\d+\b(?!-))/)
        .filter((word) => /[\w\uE000\u3040-\ud7ff]/.test(word));
      const targets = words.map((word) =>
        word.startsWith('\uE000') ? links[Number(word.slice(1))]?.target : undefined,
      );
      return this.readWords(words, targets, inRemark) || (!inRemark && this.readBracketedId(bare, item));
    }
    return true;
  }

  /** "02 05", "02 then 05" and "02 must land first" name tickets; "3 quotes from suppliers" does not. */
  private readWords(words: string[], targets: (string | undefined)[], inRemark: boolean): boolean {
    const [first = ''] = words;
    const isName = (word: string, at: number) =>
      targets[at] !== undefined || LOOKS_LIKE_NAME.test(word) || (this.names.named(word).length > 0 && /\W/.test(word));
    const isBareNumber = (word: string) => /^[1-9]\d*(?:[a-z]|-[a-z].*)?$/.test(word);
    const allNames = words.every((word, at) => isName(word, at) || /^(?:or|then|after|plus)$/i.test(word));
    if (!isName(first, 0) && targets[1] === undefined) return false;
    if (!isName(first, 0) && inRemark) return false;
    const own = this.names.named(targets[0] ?? first);
    const titledSo = own.length === 1 && this.names.titled(words.slice(1).join(' ')).includes(own[0] ?? '');
    if (!allNames && !titledSo && (isBareNumber(first) || (inRemark && targets[0] === undefined))) return false;
    if (inRemark && own.length === 0 && targets[0] === undefined && !/^#?[A-Z]{0,4}-?0\d/.test(first)) return false;
    for (const [at, word] of words.entries()) {
      if (!isName(word, at) || (at > 0 && titledSo)) continue;
      const name = targets[at] ?? word;
      const handles = this.names.named(name);
      const certain = at === 0 || allNames || (targets[at] !== undefined && !isName(first, 0));
      if (certain || (this.mention.form === 'list' && handles.length > 0 && !isBareNumber(word)))
        this.add(name, handles);
    }
    return true;
  }

  /** "The oven (01)": the id in brackets is the ticket, when the words before it are from that ticket's title. */
  private readBracketedId(words: string, item: string): boolean {
    const id = new RegExp(String.raw`\((${ID})\)`).exec(item)?.[1];
    const handles = id === undefined || !/^#|^0|^[A-Za-z]/.test(id) || words === '' ? [] : this.names.named(id);
    if (handles.length > 0) this.add(item, handles);
    return handles.length > 0;
  }

  private add(name: string, handles: readonly string[]): void {
    const [handle] = handles;
    if (handle === undefined) {
      if (this.mention.form !== 'optional')
        this.problem('dangling-blocker', `Its blocker “${shorten(name, 80)}” does not exist.`);
    } else if (handles.length > 1) {
      this.problem(
        'duplicate-id',
        `Its blocker “${shorten(name, 80)}” could be any of ${handles.slice(0, 5).join(', ')}.`,
      );
    } else if (!this.into.handles.includes(handle)) this.into.handles.push(handle);
  }

  private problem(code: Problem['code'], message: string): void {
    if (this.into.problems.length < 20)
      this.into.problems.push({ code, message, line: this.mention.line, holds: true });
  }
}

interface Piece {
  text: string;
  /** The separator before it. */
  after: string;
}

function splitOutsideBrackets(text: string): Piece[] {
  const pieces: Piece[] = [];
  // An unclosed bracket must not swallow the blockers after it.
  const nests = isBalanced(text);
  let depth = 0;
  let start = 0;
  let after = '';
  for (let at = 0; at < text.length; at++) {
    depth += nests ? depthChange(text.charAt(at)) : 0;
    SEPARATOR.lastIndex = at;
    const separator = depth === 0 ? SEPARATOR.exec(text)?.[0] : undefined;
    if (separator === undefined || separator === '\n') continue;
    pieces.push({ text: text.slice(start, at), after });
    after = separator === '；' ? ';' : separator;
    start = at + separator.length;
    at = start - 1;
  }
  pieces.push({ text: text.slice(start), after });
  return pieces;
}

function depthChange(character: string): number {
  return '([（'.includes(character) ? 1 : ')]）'.includes(character) ? -1 : 0;
}

function isBalanced(text: string): boolean {
  let depth = 0;
  for (const character of text) if ((depth += depthChange(character)) < 0) return false;
  return depth === 0;
}

function withoutBrackets(text: string): string {
  if (!isBalanced(text)) return text;
  let depth = 0;
  let kept = '';
  for (const character of text) {
    const change = depthChange(character);
    if (depth === 0) kept += change === 0 ? character : ' ';
    depth += change;
  }
  return kept;
}

function withoutLinks(text: string): string {
  return findLinks(text).reduceRight((rest, link) => `${rest.slice(0, link.start)}link${rest.slice(link.end)}`, text);
}
