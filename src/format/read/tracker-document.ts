/** What a repository's tracker document, or a map's own notes, say about where maps go and how tickets are closed. */
import type { KnownStatus } from '../../model/ticket';
import { readStatus } from './field-values';
import { sectionNamed } from './vocabulary';

export const TRACKER_DOCUMENT = 'docs/agents/issue-tracker.md';

export interface MapPlace {
  /** Relative to the checkout. */
  folder: string;
  /** Each effort has a folder of its own inside it. */
  hasEffortFolders: boolean;
  ticketFolder: string | undefined;
}

export interface StatedWords {
  statusWords: Partial<Record<KnownStatus, string>>;
  answerHeading: string | undefined;
}

const MAP_PATH = /^(?:\.\/)?((?:[\w.-]+\/)+?)([<{[][^/]*[>}\]]\/)?map\.md$/i;
/** The document comes with the repository, so it may not send a write out of it, or into a tool's own folder. */
const OFF_LIMITS = /(?:^|\/)(?:\.+|\.git|\.vscode|node_modules)\.*\//i;

const codeSpansIn = (text: string) => [...text.matchAll(/`([^`\n]{1,200})`/g)].map(([, code = '']) => code.trim());

export function readMapPlace(text: string): MapPlace | undefined {
  const spans = codeSpansIn(text);
  const [, folder, effort] = spans.map((code) => MAP_PATH.exec(code)).find(Boolean) ?? [];
  if (folder === undefined || OFF_LIMITS.test(folder)) return undefined;
  const tickets = spans.map((code) => /(?:^|\/)(tickets|issues)\//.exec(code)?.[1]).find(Boolean);
  return { folder: folder.slice(0, -1), hasEffortFolders: effort !== undefined, ticketFolder: tickets };
}

export function readStatedWords(text: string): StatedWords {
  const spans = codeSpansIn(text);
  const statusWords: StatedWords['statusWords'] = {};
  for (const code of spans) {
    for (const word of /^status: *([\p{L} |/-]+)$/iu.exec(code)?.[1]?.split(/ *[|/] */) ?? []) {
      const { status, clean } = readStatus(word);
      if (status !== 'UNKNOWN' && clean && !/ready-for|needs-/.test(word)) statusWords[status] ??= word;
    }
  }
  const headings = spans.map((code) => /^## +([\p{L} ]+)$/u.exec(code)?.[1] ?? '');
  return { statusWords, answerHeading: headings.find((heading) => sectionNamed(heading) === 'answer') };
}
