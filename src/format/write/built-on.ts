/** The comment in which an answer's record keeps what it was built on. */
import type { EditableText } from '../../markdown/editable-text';
import { readDocument, type Document } from '../read/document';
import { appendBlock, readForEditing } from './section-edits';
import { findMark, formatMark } from '../read/marks';

export function writeBuiltOn(text: EditableText, basis: readonly string[]): void {
  const mark = formatMark('built-on', basis.join(' '));
  const present = findMark(readDocument(text.text), 'built-on');
  if (present && mark) text.replace(present, mark);
  else if (present) text.removeLines(present);
  else if (mark) addMark(text, readForEditing(text), mark);
}

/** It goes with the answer, so that it becomes history when the answer does. */
function addMark(text: EditableText, document: Document, mark: string): void {
  const home = document.sections.findLast(({ name }) => name === 'rationale' || name === 'answer');
  const above = document.lines.slice(0, document.headerEnd).findLast(({ kind }) => kind !== 'blank');
  if (home) appendBlock(text, document, home, mark);
  else text.insertBlock(above?.end ?? document.frontMatter?.span.end ?? 0, mark);
}
