/** A formatter that fills paragraphs moves line breaks, so a line may be only the rest of the one above it. */
import { bulletOf } from '../../markdown/blocks';
import type { Line } from '../../markdown/outline';

/** The narrowest width at which text is taken to have been filled. */
const NARROWEST_FILL = 72;
/** A formatter keeps a link or a code span on one line. */
const FIRST_WORD = /^(?:\[[^\]]{0,400}\]|`[^`]{0,400}`|\S){1,2000}(?: (?:[-+*>#]+|\d+[.)])(?= |$))?/;

/** Whether only a soft line break parts `lines[at]` from the line above. */
export function continuesParagraph(lines: readonly Line[], at: number): boolean {
  const [above, line] = [lines[at - 1], lines[at]];
  if (above?.kind !== 'prose' || line?.kind !== 'prose' || /(?: {2}|\\|<br ?\/?>|\|)$/.test(above.text.slice(-8)))
    return false;
  return bulletOf(line.text) === undefined && !/^\s*(?:[>|]|[-=*_]{3})/.test(line.text);
}

/** Whether, besides, its first word would not have fitted on the line above. */
export function continuesWrappedLine(lines: readonly Line[], at: number): boolean {
  const [above, line] = [lines[at - 1]?.text ?? '', lines[at]?.text ?? ''];
  if (above.length + line.length < NARROWEST_FILL / 2 || !continuesParagraph(lines, at)) return false;
  return widthOf(above) + 1 + widthOf(FIRST_WORD.exec(line.trimStart())?.[0] ?? '') > NARROWEST_FILL;
}

function widthOf(text: string): number {
  return text.length + (text.match(/[\u2e80-\ud7ff\uff00-\uff60]/g)?.length ?? 0);
}
