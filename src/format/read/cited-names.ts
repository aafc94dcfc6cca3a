/** The links and ids in a spec or a build ticket that may cite a decision. */
import { findLinks } from '../../markdown/inline';
import type { Span } from '../../markdown/outline';
import { splitPassages, type Passage } from '../../markdown/passages';

/** A passage, with the quotations that follow it. */
export interface CitingPassage extends Span {
  text: string;
  line: number;
  quotes: string[];
  /** The end of its list or table, where a paragraph can be added without splitting that. */
  blockEnd: number;
}

export interface CitedName extends Span {
  /** `decision` is an id that is called a decision's. `id` is one that a build ticket might also have. */
  form: 'link' | 'address' | 'decision' | 'id' | 'prefixed';
  name: string;
  /** A link's text. */
  label?: string;
  /** How the decision stood when the link was written. */
  stamp?: string;
  /** The id opens its line, as the document's own numbering would. */
  isLeading?: boolean;
  line: number;
  passage: CitingPassage;
}

export const CONSTRAINTS_LEAD = 'It holds under these constraints.';
export const CITATION_STAMP = /\s+["']cited as (\w+)["']\s*(?=\)$)/;

const WRAPPED_LEAD = new RegExp(`^${CONSTRAINTS_LEAD.replaceAll(' ', String.raw`\s`)}$`);
const ORDERING = String.raw`(?:blocked[ _-](?:by|on)|blockers?|blocks|depends[ _-]on|dependencies|parent)`;
const ORDERING_HEADING = new RegExp(String.raw`^[*_]*${ORDERING}(?:[*_]*(?::|$)| #?\d)`, 'i');
/** The field, up to the next one. */
const ORDERING_FIELD = new RegExp(
  String.raw`(?:(?<![a-z])${ORDERING}[*_]*(?::|\s*\|)|\b(?:blocked by|depends on)(?= (?:tickets? )?[#[\dT]))(?:.|\n(?![*_]*\w[\w ]{0,30}[*_]*:))*`,
  'gi',
);
const DEFINITION = /^ {0,3}\[([^\]\n]{1,200})\]:\s*<?([^\s>]+).*$/gm;
const REFERENCE = /\[([^[\]]{1,600})\](?:\[([^[\]]{0,200})\])?/g;
const ADDRESS =
  /https?:\/\/[^\s<>`)\]|"]*[^\s<>`)\]|".,;:!?*_]|`[^`\n]{1,300}\.md(?:[#:][\w-]+)?`|(?<![^\s(*"'])[^\s(*"'`]{1,300}\.md\b/g;
const ID = String.raw`#?(?:[A-Z]{1,12}-?)?\d{1,7}[a-z]?`;
/** Not the start of a date, an amount or a measure. */
const ID_ENDS = String.raw`(?![\w%]|[.,:/]\d|-\d+-\d|-[a-z]|\s+(?:of \d|times|days?|weeks?|months?|years?|hours?|minutes?|seconds?|ms|percent|[KMG]B|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:\b|(?<=[A-Z]..)[a-z]))`;
const RANGE = String.raw`\s?[–-]\s?|\s+(?:to|through)\s+`;
const WORDED = new RegExp(
  String.raw`(?<!(?:[Bb]uild|[Ii]mplementation|[Tt]esting)\s)\b(?:([Dd]ecision(?:\s+ticket)?|(?:[Mm]ap|[Ww]ayfinder|[Pp]lanning)\s+ticket)|[Tt]icket)(s?)[*_]*(:?)[*_]*\s+(${ID}${ID_ENDS}(?:(?:,?\s+(?:and|&)\s+|,\s*|${RANGE})${ID}${ID_ENDS}){0,100})`,
  'g',
);
const IN_LIST = new RegExp(`(${RANGE})?(${ID})`, 'g');
const BARE_ID = new RegExp(
  String.raw`(?<![\w&#/.-])(?<!\b(?:PR|[Rr]equest|[Ss]tory|[Ss]tep|[Ii]tem|[Oo]ption|[Cc]riterion|[Rr]ule|[Bb]ug)\s)((?:[\w./-]{0,150}#\d{1,7})|[A-Z]{1,12}-?\d{1,7}[a-z]?)(?![\w%]|[.-]\w)`,
  'g',
);
const LONGEST_RANGE = 200;

const blank = (text: string) => text.replace(/[^\n]/g, ' ');

/** `text` has line feeds. What a ticket is blocked by, or is part of, is no citation. */
export function findCitedNames(text: string): { names: CitedName[]; passages: CitingPassage[] } {
  const definitions = new Map<string, string>();
  for (const [, label = '', target = ''] of text.includes(']:') ? text.matchAll(DEFINITION) : [])
    definitions.set(label.toLowerCase(), target);
  const [names, passages]: [CitedName[], CitingPassage[]] = [[], []];
  let block: CitingPassage[] = [];
  let isOrdering = false;
  let quotesDecision = false;
  const endBlock = () => {
    for (const member of block) member.blockEnd = block.at(-1)?.end ?? member.end;
    block = [];
  };
  for (const part of splitPassages(text)) {
    let passage = passages.at(-1);
    const isTail = part.kind === 'quote' || WRAPPED_LEAD.test(part.text);
    if (passage && isTail) {
      passage.end = part.end;
      if (part.kind === 'quote') passage.quotes.push(part.text);
    } else {
      if (!part.continues) endBlock();
      passage = { start: part.start, end: part.end, text: part.text, line: part.line, quotes: [], blockEnd: part.end };
      passages.push(passage);
      block.push(passage);
    }
    isOrdering &&= part.kind === 'item';
    if (isOrdering || ORDERING_HEADING.test(part.heading)) continue;
    isOrdering = part.kind === 'paragraph' && /:[*_]*$/.test(part.text) && ORDERING_HEADING.test(lastLine(part.text));
    const found = namesIn(part, passage, definitions);
    // What a quoted answer itself refers to is not cited by whoever quotes it.
    for (const name of found) if (!isTail || !quotesDecision || name.stamp) names.push(name);
    if (!isTail) quotesDecision = found.some(({ stamp }) => stamp);
  }
  endBlock();
  return { names, passages };
}

function lastLine(text: string): string {
  return text.slice(text.lastIndexOf('\n') + 1);
}

function namesIn(part: Passage, passage: CitingPassage, definitions: Map<string, string>): CitedName[] {
  if (!/[\d[]|\.md/.test(part.text)) return [];
  const names: CitedName[] = [];
  let [line, counted] = [part.line, 0];
  const add = (form: CitedName['form'], name: string, at: number, length: number, more?: Partial<CitedName>) => {
    if (at < counted) [line, counted] = [part.line, 0];
    for (; counted < at; counted++) if (part.text[counted] === '\n') line++;
    names.push({ form, name, start: part.start + at, end: part.start + at + length, line, passage, ...more });
  };
  let rest = part.text.replace(/<!--[^]*?(?:-->|$)/g, blank).replace(ORDERING_FIELD, blank);
  let [masked, from] = ['', 0];
  for (const { start, end, text: label, target } of findLinks(rest)) {
    add('link', target, start, end - start, { label, stamp: CITATION_STAMP.exec(rest.slice(start, end))?.[1] });
    masked += rest.slice(from, start) + '_'.repeat(end - start);
    from = end;
  }
  rest = masked + rest.slice(from);
  if (definitions.size > 0) {
    rest = rest.replace(DEFINITION, blank).replace(REFERENCE, (whole, label: string, key: string, at: number) => {
      const target = definitions.get((key || label).replace(/\s+/g, ' ').toLowerCase());
      if (target !== undefined) add('address', target, at, whole.length, { label });
      return target === undefined ? whole : blank(whole);
    });
  }
  if (rest.includes('.md') || rest.includes('://')) {
    rest = rest.replace(ADDRESS, (whole, at: number) => {
      add('address', whole.replace(/^`|(?::\d[\d-]*)?`$/g, ''), at, whole.length);
      return blank(whole);
    });
  }
  if (!/\d/.test(rest)) return names;
  rest = rest.replace(
    WORDED,
    (whole, kind: string | undefined, many: string, colon: string, ids: string, at: number) => {
      const isLeading = /^[\s#*_>+-]*$/.test(lastLine(rest.slice(Math.max(at - 20, 0), at)));
      for (const id of idsIn(ids, many !== '')) {
        // "Decisions: 12" is as likely to be a count.
        if (!colon || !/^[1-9]\d*$/.test(ids)) add(kind ? 'decision' : 'id', id, at, whole.length, { isLeading });
      }
      return blank(whole);
    },
  );
  for (const { 0: id, index } of rest.matchAll(BARE_ID))
    add(id.includes('#') ? 'id' : 'prefixed', id, index, id.length);
  return names;
}

/** After a word in the singular, only ids that cannot be plain numbers go on: "decision 03, 2 of which". */
function idsIn(list: string, isPlural: boolean): string[] {
  const ids: string[] = [];
  for (const [, range, id = ''] of list.matchAll(IN_LIST)) {
    if (ids.length > 0 && !isPlural && /^[1-9]/.test(id)) break;
    const [, prefix = '', first = ''] = (range && /^(\D*)(\d+)$/.exec(ids.at(-1) ?? '')) || [];
    const last = first === '' ? 0 : Math.min(Number(id.replace(/^\D*/, '')), Number(first) + LONGEST_RANGE);
    for (let number = Number(first) + 1; number < last; number++)
      ids.push(prefix + String(number).padStart(first.length, '0'));
    ids.push(id);
  }
  return ids;
}
