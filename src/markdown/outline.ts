/** Offsets into text whose lines end in "\n". `end` is exclusive, and stops before a line's break. */
export interface Span {
  start: number;
  end: number;
}

export interface Line extends Span {
  /** One-based. */
  number: number;
  text: string;
  /** `quoted` is text that `protect` wrote; it is never structure, whatever it says. */
  kind: 'prose' | 'blank' | 'heading' | 'code' | 'comment' | 'quoted';
}

export interface Heading extends Span {
  level: number;
  text: string;
  /** Positions in `Outline.lines` of its first and last line, which differ when it is underlined. */
  first: number;
  last: number;
}

export interface Outline {
  text: string;
  frontMatter?: { span: Span; lines: Line[] };
  /** Every line after the front matter. */
  lines: Line[];
  /** Those at the top level: not in a list, quotation, fence or comment. */
  headings: Heading[];
  /** What would close the fence or comment that the text leaves open. */
  closer?: string;
}

export const VERBATIM_MARK = '<!-- verbatim -->';

/** Prettier leaves alone the block after the first of these, and all between the other two. */
export const KEEP_NEXT = '<!-- prettier-ignore -->';
export const KEEP_START = '<!-- prettier-ignore-start -->';
export const KEEP_END = '<!-- prettier-ignore-end -->';

const FRONT_MATTER = /^(?:[ \t]*\n)*(?:(---)[a-z]*|(\+\+\+))[ \t]*\n/;
// A no-break space is an easy slip on a Mac, where Option types both it and, on many layouts, the hash.
const ATX = /^(#{1,6})(?:[ \t\u00a0]|$)/;
const PLAIN_HEADING = /^#{1,6} \w.*[\w?]$/;
const FENCE = /^(?:`{3,}(?![^]*`)|~{3,})/;
const UNDERLINE = /^(?:=+|-+)[ \t]*$/;
const RULE = /^([-*_])[ \t]*\1[ \t]*\1[-*_ \t]*$/;
const LIST_MARKER = /^(?:[-*+]|\d{1,9}[.)])(?: {1,4}(?! )|[ \t]|$)/;

/** Finds a document's structure line by line. A full Markdown parser is several hundred times slower. */
export function outline(text: string): Outline {
  const lines: Line[] = [];
  const headings: Heading[] = [];
  const result: Outline = { text, lines, headings };
  let number = 1;
  let start = 0;
  const opening = FRONT_MATTER.exec(text);
  if (opening) {
    const firstLine = opening[0].split('\n').length;
    result.frontMatter = readFrontMatter(text, opening, firstLine);
    if (result.frontMatter) {
      start = result.frontMatter.span.end + 1;
      number = firstLine + result.frontMatter.lines.length + 1;
    }
  }

  const blocks = new BlockScanner(result);
  while (start < text.length) {
    let end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const line: Line = { start, end, number: number++, text: text.slice(start, end), kind: 'prose' };
    blocks.classify(line, lines.push(line) - 1);
    start = end + 1;
  }
  result.closer = blocks.closer();
  return result;
}

function readFrontMatter(text: string, opening: RegExpExecArray, firstLine: number): Outline['frontMatter'] {
  const lines: Line[] = [];
  let number = firstLine;
  for (let start = opening[0].length; start < text.length;) {
    let end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const line = text.slice(start, end);
    const bare = line.trimEnd();
    if (bare === (opening[1] ?? opening[2]) || bare === '...') return { span: { start: 0, end }, lines };
    // A section after a blank line means that the opening was a rule, or was never closed.
    if (line.startsWith('## ') && lines.at(-1)?.kind === 'blank') return undefined;
    lines.push({ start, end, number: number++, text: line, kind: bare ? 'prose' : 'blank' });
    start = end + 1;
  }
  return undefined;
}

class BlockScanner {
  private fence = '';
  private inComment = false;
  private inVerbatim = false;
  /** Where the open list item's content starts; 0 outside a list. */
  private itemIndent = 0;
  /** The `itemIndent` that the open fence or comment began under. */
  private blockIndent = 0;
  /** The first line of the open top-level paragraph. */
  private paragraph = -1;
  /** A paragraph is open inside a list item or quotation, and an unindented line would continue it. */
  private nestedParagraph = false;

  constructor(private readonly outline: Outline) {}

  closer(): string | undefined {
    const closer = this.inComment ? '-->' : this.fence;
    return closer ? ' '.repeat(this.blockIndent) + closer : undefined;
  }

  /** Most lines are empty, plain prose or a plain heading, and need no look at indents or lists. */
  classify(line: Line, at: number): void {
    const { text } = line;
    if (this.fence || this.inComment || this.inVerbatim) this.classifyAny(line);
    else if (text === '') {
      line.kind = 'blank';
      this.endParagraph();
    } else if (this.itemIndent > 0 || this.nestedParagraph) this.classifyAny(line);
    else if (isLetter(text.charCodeAt(0))) {
      if (this.paragraph < 0) this.paragraph = at;
    } else if (PLAIN_HEADING.test(text)) this.addPlainHeading(line, at);
    else this.classifyAny(line);
  }

  private addPlainHeading(line: Line, at: number): void {
    const { start, end, text } = line;
    const level = text.indexOf(' ');
    line.kind = 'heading';
    this.outline.headings.push({ start, end, level, text: text.slice(level + 1), first: at, last: at });
    this.paragraph = -1;
  }

  private classifyAny(line: Line): void {
    const { text } = line;
    let at = 0;
    let indent = 0;
    for (; text[at] === ' ' || text[at] === '\t'; at++) indent += text[at] === '\t' ? 4 - (indent % 4) : 1;
    const content = text.slice(at);
    if ((this.fence || this.inComment || this.inVerbatim) && this.continueBlock(line, content, indent)) return;
    if (content === '') {
      line.kind = 'blank';
      this.endParagraph();
      return;
    }
    const inItem = this.itemIndent > 0 && indent >= this.itemIndent;
    const base = inItem ? this.itemIndent : 0;
    // No block starts with a letter, and indented code counts as prose because people indent fields.
    const plain = isLetter(content.charCodeAt(0)) || (indent - base >= 4 && !(inItem && FENCE.test(content)));
    if (!plain && this.startBlock(line, content, indent, inItem)) return;
    if (this.nestedParagraph) return;
    if (inItem) {
      this.nestedParagraph = indent - base < 4;
      return;
    }
    this.itemIndent = 0;
    if (this.paragraph < 0 && indent < 4) this.paragraph = this.outline.lines.length - 1;
  }

  private continueBlock(line: Line, content: string, indent: number): boolean {
    if (this.inVerbatim) {
      // A formatter puts a blank line between the mark and its quotation.
      const isGap = content === '' && this.outline.text[line.end + 1] === '>';
      if (this.outline.lines.at(-2)?.kind === 'comment' && (isGap || content === KEEP_NEXT)) {
        line.kind = 'comment';
        return true;
      }
      this.inVerbatim = line.text.startsWith('>');
      if (this.inVerbatim) line.kind = 'quoted';
      return this.inVerbatim;
    }
    if (content !== '' && indent < this.blockIndent) {
      this.fence = '';
      this.inComment = false;
      return false;
    }
    line.kind = this.inComment ? 'comment' : 'code';
    if (this.inComment) this.inComment = !content.includes('-->');
    else if (content.startsWith(this.fence) && (indent < 4 + this.blockIndent || this.blockIndent > 0)) {
      if (content.trimEnd().replaceAll(this.fence.charAt(0), '') === '') this.fence = '';
    }
    return true;
  }

  private startBlock(line: Line, content: string, indent: number, inItem: boolean): boolean {
    const { lines, headings } = this.outline;
    const last = lines.length - 1;
    const hashes = ATX.exec(content)?.[1];
    const first = this.paragraph < 0 ? undefined : lines[this.paragraph];
    let itemIndent = inItem ? this.itemIndent : 0;
    let nested = false;
    if (hashes) {
      if (!inItem) {
        line.kind = 'heading';
        const text = withoutClosingHashes(content.slice(hashes.length));
        headings.push({ start: line.start, end: line.end, level: hashes.length, text, first: last, last });
      }
    } else if (first && UNDERLINE.test(content)) {
      const text = this.outline.text.slice(first.start, line.start).trim();
      const level = content.startsWith('=') ? 1 : 2;
      headings.push({ start: first.start, end: line.end, level, text, first: this.paragraph, last });
    } else if (content.startsWith('>')) {
      nested = /^>\s*[^\s#]/.test(content);
    } else if (!this.openLiteral(line, content, itemIndent) && !RULE.test(content)) {
      const marker = LIST_MARKER.exec(content)?.[0];
      const rest = content.slice(marker?.length);
      if (marker === undefined || (first && (rest === '' || !/^(?:\D|1\D)/.test(marker)))) return false;
      if (!inItem) itemIndent = indent + Math.max(marker.length, 2);
      nested = rest !== '' && !ATX.test(rest) && !this.openLiteral(line, rest, itemIndent);
    }
    this.endParagraph();
    this.itemIndent = itemIndent;
    this.nestedParagraph = nested;
    return true;
  }

  private openLiteral(line: Line, content: string, indent: number): boolean {
    if (content.startsWith('<!--')) {
      const close = content.indexOf('-->', 2);
      // Text that follows a comment on its line is still there to be read.
      if (close < 0 || content.slice(close + 3).trim() === '') line.kind = 'comment';
      this.inComment = close < 0;
      this.inVerbatim = line.text.trimEnd() === VERBATIM_MARK;
    } else {
      this.fence = FENCE.exec(content)?.[0] ?? '';
      if (!this.fence) return false;
      line.kind = 'code';
    }
    this.blockIndent = indent;
    return true;
  }

  private endParagraph(): void {
    this.paragraph = -1;
    this.nestedParagraph = false;
  }
}

function isLetter(code: number): boolean {
  return (code >= 65 && code <= 90) || (code >= 97 && code <= 122);
}

function withoutClosingHashes(heading: string): string {
  const text = heading.trimEnd();
  let end = text.length;
  while (text[end - 1] === '#') end--;
  return (/[ \t]/.test(text.charAt(end - 1)) ? text.slice(0, end) : text).trim();
}
