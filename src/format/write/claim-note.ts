/** Where an effort's habits would not bring back what a claim overwrote, a comment holds it until the release. */
import type { EditableText } from '../../markdown/editable-text';
import { readDocument } from '../read/document';
import { isNobody, readStatus } from '../read/field-values';

export const CLAIM_FIELDS = ['status', 'assignee', 'claim'] as const;

/** The word for open and the words for nobody, as they were written, or null where the ticket had no such field. */
export type Unclaimed = Partial<Record<(typeof CLAIM_FIELDS)[number], string | null>>;

const NOTE = /^<!-- before the claim: (\{.*\}) -->$/;

export function addClaimNote(text: EditableText, unclaimed: Unclaimed): void {
  const note = `<!-- before the claim: ${JSON.stringify(unclaimed).replaceAll('>', '\\u003e')} -->`;
  const { title, frontMatter } = readDocument(text.text);
  const at = title?.end ?? frontMatter?.span.end;
  text.insert(at ?? 0, at === undefined ? `${note}\n` : `\n${note}`);
}

/** Removes the note, and returns what it said. */
export function takeClaimNote(text: EditableText): Unclaimed {
  const line = readDocument(text.text).lines.find(({ kind, text }) => kind === 'comment' && NOTE.test(text));
  if (!line) return {};
  text.replace(line.start === 0 ? { start: 0, end: line.end + 1 } : { start: line.start - 1, end: line.end }, '');
  try {
    const noted = Object.entries(JSON.parse(line.text.replace(NOTE, '$1')) as object);
    return Object.fromEntries(noted.filter(([name, value]) => value === null || meansUnclaimed(name, value)));
  } catch {
    return {};
  }
}

function meansUnclaimed(name: string, value: unknown): boolean {
  if (typeof value !== 'string' || /[\r\n]/.test(value)) return false;
  return name === 'status' ? value === '' || readStatus(value).status === 'OPEN' : isNobody(value);
}
