/** Remark cannot be interrupted, and takes minutes over some texts of a few pages. This foresees which. */
import { withLineFeeds } from './editable-text';
import { outline } from './outline';

const LONGEST_TEXT = 100_000;
const LONGEST_PARAGRAPH = 20_000;
const MOST_COLUMNS = 100;
const MOST_LINES = 2000;
const MOST_MARKS = 8000;
const MOST_CONTAINERS = 2000;
const WIDEST_INDENT = 60;
/** From any mark it may search the rest of the paragraph, so the cost is their product. */
const MOST_SEARCHED = 12_000_000;

const MARK = /[[\]*_~<>@\\`|&!]|["'),.:;?]{2}|www\.|:\/\//gi;
const CONTAINERS = /^(?:[ \t]*(?:>|[-*+](?=\s|$)|\d{1,9}[.)](?=\s|$)))*/;

export function isTangled(source: string): boolean {
  if (source.length > LONGEST_TEXT) return true;
  // A first line keeps an opening rule from being taken for front matter, which remark does not know.
  const { lines } = outline(`#\n${withLineFeeds(source)}`);
  const total = { marks: 0, containers: 0, searched: 0 };
  let paragraph = { marks: 0, length: 0 };
  for (const { kind, text } of lines) {
    if (kind === 'blank' || kind === 'code') {
      paragraph = { marks: 0, length: 0 };
      continue;
    }
    const containers = CONTAINERS.exec(text)?.[0] ?? '';
    if (containers.length > WIDEST_INDENT || text.split('|').length > MOST_COLUMNS) return true;
    const marks = text.match(MARK)?.length ?? 0;
    paragraph.marks += marks;
    total.searched += paragraph.marks * text.length + marks * paragraph.length;
    paragraph.length += text.length;
    if (paragraph.length > LONGEST_PARAGRAPH) return true;
    total.marks += marks;
    total.containers += containers.match(/[-*+>.)]/g)?.length ?? 0;
  }
  const { marks, containers, searched } = total;
  return lines.length > MOST_LINES || marks > MOST_MARKS || containers > MOST_CONTAINERS || searched > MOST_SEARCHED;
}
