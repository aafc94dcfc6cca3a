import type { Ticket } from '../model/ticket';

export interface BlockerSpan {
  blocker: Ticket;
  /** From 0, as are the columns. */
  line: number;
  start: number;
  end: number;
}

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
  return lines.slice(first, lastLineOf(lines, first) + 1).flatMap((text, offset) =>
    blockers.flatMap((blocker) => {
      const names = (word: string) => bare(word) === bare(blocker.id) || stemOf(word) === stemOf(blocker.handle);
      const word = [...text.matchAll(/#?[\p{L}\p{N}](?:[\p{L}\p{N}_./-]*[\p{L}\p{N}])?/gu)].find(([found]) =>
        names(found),
      );
      const start = word?.index ?? text.toLowerCase().indexOf(blocker.title.toLowerCase());
      return start < 0
        ? []
        : { blocker, line: first + offset, start, end: start + (word?.[0] ?? blocker.title).length };
    }),
  );
}
