import { withoutComments } from './inline';
import type { Line, Span } from './outline';

/** A top-level bullet with everything under it, or a paragraph. */
export interface Block extends Span {
  /** The bullet and the space after it; empty for a paragraph. */
  marker: string;
  /** Without the marker, comments and code. */
  text: string;
  line: number;
  /** The sub-heading that it stands under. */
  group: string;
}

const BULLET = /^[ \t]*(?:[-*+•]|\d{1,9}[.)])(?:[ \t\u00a0]+|$)/;
const RULE = /^ {0,3}(?:[-*_] ?){3,}$/;

export function bulletOf(line: string): string | undefined {
  return RULE.test(line) ? undefined : BULLET.exec(line)?.[0];
}

export function splitBlocks(lines: readonly Line[]): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let openIndent = 0;
  let afterBlank = false;
  let group = '';
  for (const line of lines) {
    const indent = line.text.search(/\S/);
    if (line.kind === 'blank' || indent < 0) {
      afterBlank = true;
      continue;
    }
    const nested = open !== undefined && open.marker !== '' && indent >= openIndent + 2;
    if (line.kind === 'heading' || RULE.test(line.text)) {
      if (line.kind === 'heading') group = line.text.replace(/^[\s#]+/, '').trim();
      open = undefined;
    } else if (line.kind !== 'prose') {
      if (open && nested) open.end = line.end;
      else open = undefined;
    } else {
      const marker = BULLET.exec(line.text)?.[0];
      if (open && (nested || (marker === undefined && !afterBlank))) {
        open.text += `${afterBlank ? '\n' : ''}\n${line.text}`;
        open.end = line.end;
      } else {
        const { start, end, number, text } = line;
        open = { start, end, marker: marker ?? '', text: text.slice(marker?.length), line: number, group };
        openIndent = indent;
        blocks.push(open);
      }
    }
    afterBlank = false;
  }
  for (const block of blocks) block.text = withoutComments(block.text).trim();
  return blocks;
}
