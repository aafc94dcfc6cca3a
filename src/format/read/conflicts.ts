import type { Line, Outline } from '../../markdown/outline';

const OPENING = /^<{7,}(?: |$)/;
const CLOSING = /^>{7}(?: |$)/;

export function hasMarkers(text: string): boolean {
  return text.includes('<<<<<<<') || text.includes('>>>>>>>');
}

/**
 * The line of a merge conflict's first marker. One marker is enough, since a half-finished merge still has both sides.
 * A conflict that lies wholly in a code fence is an example, unless its lines are `data`.
 */
export function findConflict({ frontMatter, lines }: Outline, data: Set<Line>): number | undefined {
  let opening: Line | undefined;
  for (const line of [...(frontMatter?.lines ?? []), ...lines]) {
    const opens = OPENING.test(line.text);
    const closes = CLOSING.test(line.text);
    if (!opens && !closes && !(opening && line.text === '=======')) continue;
    if (line.kind !== 'code' || data.has(line)) return (opening ?? line).number;
    if (opens || closes) opening = opens ? line : undefined;
  }
  return undefined;
}

/** Both sides, on the lines where they stood. */
export function withoutMarkers(text: string): string {
  return text.replace(/^([<|=>])\1{6}.*$/gm, '');
}
