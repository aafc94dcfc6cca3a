import type { Span } from './outline';

export function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** A document that is read with "\n" line endings, and edited by span without touching the endings it really has. */
export class EditableText {
  text: string;

  constructor(public raw: string) {
    this.text = withLineFeeds(raw);
  }

  replace({ start, end }: Span, replacement: string): void {
    const from = this.rawOffset(start);
    // A NUL would make the whole file read as binary.
    const written = withLineFeeds(replacement).replaceAll('\0', '\ufffd').replaceAll('\n', this.lineEndingAt(from));
    this.raw = this.raw.slice(0, from) + written + this.raw.slice(this.rawOffset(end));
    this.text = withLineFeeds(this.raw);
  }

  insert(at: number, text: string): void {
    this.replace({ start: at, end: at }, text);
  }

  /** Adds a block after the line that ends at `at`, with a blank line on each side. */
  insertBlock(at: number, block: string): void {
    const rest = this.text.slice(at);
    if (at === 0) this.insert(0, rest === '' || rest.startsWith('\n') ? `${block}\n` : `${block}\n\n`);
    else this.insert(at, `\n\n${block}${rest === '' || /^\n[ \t]*\S/.test(rest) ? '\n' : ''}`);
  }

  /** Removes whole lines, and the second blank line that this would leave. */
  removeLines({ start, end }: Span): void {
    const afterBlank = start === 0 || this.text.startsWith('\n\n', start - 2);
    const atEnd = end >= this.text.length - 1;
    if (atEnd && start > 0) this.replace({ start: start - (afterBlank ? 2 : 1), end }, '');
    else this.replace({ start, end: end + (afterBlank && this.text.startsWith('\n\n', end) ? 2 : 1) }, '');
  }

  /** In a file of mixed endings, new lines end like the one that they join. */
  private lineEndingAt(rawOffset: number): string {
    const ending = /\r\n?|\n/;
    return (ending.exec(this.raw.slice(rawOffset)) ?? ending.exec(this.raw))?.[0] ?? '\n';
  }

  private rawOffset(offset: number): number {
    let raw = offset;
    for (let pair = this.raw.indexOf('\r\n'); pair >= 0 && pair < raw; pair = this.raw.indexOf('\r\n', pair + 2)) raw++;
    return raw;
  }
}
