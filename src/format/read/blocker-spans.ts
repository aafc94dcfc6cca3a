import type { Ticket } from '../../model/ticket';
import { addTo } from '../../model/words';

export interface BlockerSpan {
  blocker: Ticket;
  /** From 0, as are the columns. */
  line: number;
  start: number;
  end: number;
}

/** This runs on every hover, so the rest of a huge list goes unlinked. */
const MOST_LINES = 500;
const LONGEST_LINE = 10_000;
const WORD = /#?[\p{L}\p{N}](?:[\p{L}\p{N}_./-]*[\p{L}\p{N}])?/gu;

const bare = (name: string) => name.replace(/^#?0*(?=.)/, '').toLowerCase();
const stemOf = (path: string) => path.replace(/^.*\//, '').replace(/\.md$/i, '').toLowerCase();

/** A list of blockers runs on from its line through list items, and under a heading through plain lines too. */
function lastLineOf(lines: string[], first: number): number {
  const goesOn = /^#+\s/.test(lines[first] ?? '') ? /^(?!#+\s)/ : /^(?:\s*$|\s*[-*+]\s(?!\W*\w+\W*:\W*\s)|\s+\S)/;
  let last = first;
  while (last + 1 < lines.length && goesOn.test(lines[last + 1] ?? '')) last++;
  return last;
}

/** Where the blockers that the reader found are named in a ticket's text. `first` is the line where their list starts. */
export function findBlockerSpans(lines: string[], first: number, blockers: Ticket[]): BlockerSpan[] {
  const byName = new Map<string, Ticket[]>();
  for (const blocker of blockers) {
    addTo(byName, bare(blocker.id), blocker);
    addTo(byName, `/${stemOf(blocker.handle)}`, blocker);
  }
  const last = Math.min(lastLineOf(lines, first), first + MOST_LINES);
  const list = lines.slice(first, last + 1).map((text) => text.slice(0, LONGEST_LINE));
  return list.flatMap((text, offset) => {
    const words = new Map<Ticket, RegExpExecArray>();
    for (const word of [...text.matchAll(WORD)].reverse()) {
      for (const name of [bare(word[0]), `/${stemOf(word[0])}`])
        for (const blocker of byName.get(name) ?? []) words.set(blocker, word);
    }
    const lower = text.toLowerCase();
    return blockers.flatMap((blocker) => {
      const word = words.get(blocker);
      const start = word?.index ?? lower.indexOf(blocker.title.toLowerCase());
      return start < 0
        ? []
        : { blocker, line: first + offset, start, end: start + (word?.[0] ?? blocker.title).length };
    });
  });
}
