import type { EditableText } from '../../markdown/editable-text';
import { readDocument } from '../read/document';
import { startHeader } from './field-edits';
import { findTicketFields } from '../read/ticket-fields';
import type { FieldName, SectionName } from '../read/vocabulary';

/** These belong to the answer that they stand in, and not to the ticket. */
const OF_THE_ANSWER: readonly FieldName[] = ['answer', 'decidedBy', 'approvedRoute'];

/**
 * Moves the ticket's fields out of sections that are about to be replaced or to become history, where they would stop
 * counting, and into the header. Returns the lines that it moved.
 */
export function liftFields(text: EditableText, names: readonly SectionName[]): string[] {
  const before = readDocument(text.text);
  const sectionAt = (offset: number) => before.sections.findLast(({ heading }) => heading.end < offset)?.name;
  const fields = findTicketFields(before).all.filter((field, at, all) => {
    const section = sectionAt(field.start);
    const opensLine = field.lead !== '' && all[at - 1]?.start !== field.start;
    return section && names.includes(section) && opensLine && !OF_THE_ANSWER.includes(field.name);
  });
  if (fields.length === 0) return [];

  const lines = fields.map(({ start, end }) => text.text.slice(start, end)).join('\n');
  for (const field of fields.reverse()) text.removeLines(field);
  const document = readDocument(text.text);
  const last = document.header.findLast(({ style }) => style === 'line');
  if (last) text.insert(last.end, `\n${lines}`);
  else startHeader(text, document, lines);
  return lines.split('\n');
}
