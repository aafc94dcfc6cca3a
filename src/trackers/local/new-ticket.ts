import { formatField, isFrontMatter, PLAIN, type FieldStyle } from '../../format/write/field-edits';
import { statusWord, typeWord, upstreamTypeWord, type Habits } from '../../format/write/habits';
import { protect, tidy } from '../../format/write/protect';
import { CONSTRAINTS_HEADING, RATIONALE_HEADING } from '../../format/write/ticket-body';
import type { FieldName } from '../../format/read/vocabulary';
import { EditableText } from '../../markdown/editable-text';
import { escapeInline } from '../../markdown/inline';
import type { NewTicket } from '../../model/changes';
import type { Ticket } from '../../model/ticket';
import { oneLine } from '../../model/words';
import { TicketEditor } from './ticket-editor';
import type { LocalNames } from './ticket-names';

export function renderTicket(
  ticket: NewTicket,
  /** `parent` is the map's file, where maps share a folder. */
  place: Pick<Ticket, 'id' | 'handle'> & { parent?: string },
  habits: Habits,
  names: LocalNames,
): string {
  const blocks = [
    ...headOf({ ...ticket, title: oneLine(tidy(ticket.title)) }, place.id, habits),
    ...bodyOf(ticket, habits),
  ];
  const text = new EditableText(`${blocks.filter(Boolean).join('\n\n')}\n`);
  const editor = new TicketEditor(text, place, habits, names);
  editor.apply({ kind: 'type', type: ticket.type, mode: ticket.mode });
  if (place.parent) editor.header.set('parent', place.parent);
  if (ticket.blockers.length > 0) editor.apply({ kind: 'blockers', blockers: ticket.blockers });
  if (ticket.resolved) {
    editor.apply({ kind: 'answer', ...ticket.resolved });
    editor.apply({ kind: 'status', status: 'RESOLVED' });
  }
  return text.raw;
}

function headOf(ticket: NewTicket, id: string, habits: Habits): string[] {
  const { status, type, labels, blockedBy } = habits.fields;
  const style = status ?? type ?? labels ?? blockedBy ?? PLAIN;
  const lines = fieldsOf(ticket, id, habits, style).map(([name, value]) =>
    formatField(name, value, style, habits.fields),
  );
  const title = `# ${habits.titleSeparator ? id + habits.titleSeparator : ''}${escapeInline(ticket.title)}`;
  const comment = habits.typeIn === 'comment' ? `<!-- wayfinder:${upstreamTypeWord(ticket.type)} -->` : '';
  if (isFrontMatter(style)) {
    const fence = style.style === 'toml' ? '+++' : '---';
    return [[fence, ...lines, fence].join('\n'), habits.titleInFrontMatter ? '' : title, comment];
  }
  if (style.style === 'row') return [title, comment, ['| Field | Value |', '| --- | --- |', ...lines].join('\n')];
  return [title, comment, lines.join(habits.fieldSeparator ?? '\n')];
}

/** The fields that the effort's tickets carry, as an open ticket with no blockers has them. */
function fieldsOf(ticket: NewTicket, id: string, habits: Habits, style: FieldStyle): [FieldName, string | string[]][] {
  const has = (name: FieldName) => habits.standing.has(name);
  const blockersKey = habits.fields.blockedBy || !habits.fields.dependsOn ? 'blockedBy' : 'dependsOn';
  const fields: [FieldName, string | string[] | false | undefined][] = [
    ['id', has('id') && id],
    ['title', isFrontMatter(style) && has('title') && ticket.title],
    ['type', habits.typeIn === 'type' && typeWord(habits, ticket.type)],
    ['labels', habits.typeIn === 'labels' && [`wayfinder:${upstreamTypeWord(ticket.type)}`]],
    ['mode', has('mode') && ticket.mode],
    ['status', habits.statesStatus && statusWord(habits, 'OPEN')],
    [blockersKey, has(blockersKey) && (isFrontMatter(style) ? [] : habits.noBlockers)],
    ['assignee', has('assignee') && habits.nobody],
    ['claim', has('claim') && 'none'],
    ['gate', ticket.isReadinessGate && 'readiness'],
  ];
  return fields.flatMap(([name, value]) => (value === false || value === undefined ? [] : [[name, value]]));
}

/** The contract's tickets, known by their standing Claim line, also have their later headings from the start. */
function bodyOf({ question }: NewTicket, habits: Habits): string[] {
  const later = habits.standing.has('claim') ? [habits.answerHeading, RATIONALE_HEADING, CONSTRAINTS_HEADING] : [];
  return [`## ${habits.questionHeading}`, protect(question, 2), ...later.map((heading) => `## ${heading}`)];
}
