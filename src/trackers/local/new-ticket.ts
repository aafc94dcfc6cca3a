import { posix } from 'node:path';
import { formatField } from '../../format/field-edits';
import { statusWord, typeWord, type Habits, type Layout } from '../../format/habits';
import { protect } from '../../format/protect';
import { CONSTRAINTS_HEADING, RATIONALE_HEADING } from '../../format/ticket-body';
import type { FieldName } from '../../format/vocabulary';
import { EditableText } from '../../markdown/editable-text';
import { escapeInline } from '../../markdown/inline';
import type { NewTicket } from '../../model/changes';
import type { Ticket } from '../../model/ticket';
import { TicketEditor } from './ticket-editor';
import { splitId, stemOf } from './file-names';
import type { LocalNames } from './ticket-names';

/** The map remembers the highest number given out, so that deleting that ticket does not free it. */
export const LAST_ID = /(?<=<!-- wayfinder:last-id )\d+(?= -->)/;

export function lastIdComment(number: number): string {
  return `<!-- wayfinder:last-id ${number} -->`;
}

/** Safe as a file name on every system, and never a path. */
export function slugOf(title: string): string {
  const words =
    title
      .normalize('NFC')
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const slug = Array.from(words.join('-')).slice(0, 48).join('').replace(/-$/, '');
  return /^(?:con|prn|aux|nul|com\d|lpt\d)$/.test(slug) ? `${slug}-1` : slug;
}

/** The id and file of ticket `number`, named like the effort's latest. */
export function placeTicket(
  number: number,
  title: string,
  tickets: readonly Ticket[],
  folder: string,
  layout: Layout,
): Pick<Ticket, 'id' | 'handle'> {
  const example = tickets.findLast((ticket) => splitId(ticket.id) && stemOf(ticket.handle).includes(ticket.id));
  const fallback = layout === 'contract' ? { prefix: 'T', digits: '1' } : { prefix: '', digits: '01' };
  const { prefix, digits } = (example && splitId(example.id)) ?? fallback;
  const padded = tickets.some((ticket) => splitId(ticket.id)?.digits.startsWith('0')) || !example;
  const id = prefix + String(number).padStart(padded ? digits.length : 1, '0');
  const stem = example ? stemOf(example.handle) : '';
  const hasSlug = example ? !stem.endsWith(example.id) : layout === 'upstream';
  // A slug that began with two digits could be read as the rest of the id.
  const slug = hasSlug ? `-${slugOf(title).replace(/^(?=\d)/, 'q') || 'ticket'}` : '';
  const home = example ? posix.dirname(example.handle) : folder;
  return { id, handle: posix.join(home, `${home === '.' ? 'ticket-' : ''}${id}${slug}.md`) };
}

export function renderTicket(
  ticket: NewTicket,
  place: Pick<Ticket, 'id' | 'handle'>,
  habits: Habits,
  names: LocalNames,
): string {
  const style = habits.fields.status ??
    habits.fields.type ??
    habits.fields.blockedBy ?? { style: 'line', lead: 'Type: ', tail: '' };
  const inFrontMatter = style.style === 'yaml' || style.style === 'toml';
  const has = (name: FieldName) => habits.standing.has(name);
  const fields: [FieldName, string | string[] | false | undefined][] = [
    ['id', has('id') && place.id],
    ['title', inFrontMatter && has('title') && ticket.title],
    ['type', typeWord(habits, ticket.type)],
    ['mode', has('mode') && ticket.mode],
    ['status', habits.statesStatus && statusWord(habits, 'OPEN')],
    ['blockedBy', inFrontMatter ? [] : habits.noBlockers],
    ['assignee', has('assignee') && habits.nobody],
    ['claim', has('claim') && 'none'],
    ['gate', ticket.isReadinessGate && 'readiness'],
  ];
  const lines = fields.flatMap(([name, value]) =>
    value === false || value === undefined ? [] : [formatField(name, value, style, habits.fields)],
  );
  const fence = style.style === 'toml' ? '+++' : '---';
  const title = `# ${habits.titleSeparator ? place.id + habits.titleSeparator : ''}${escapeInline(ticket.title)}`;
  const head = inFrontMatter
    ? [[fence, ...lines, fence].join('\n'), ...(habits.titleInFrontMatter ? [] : [title])]
    : [title, [...(style.style === 'row' ? ['| Field | Value |', '| --- | --- |'] : []), ...lines].join('\n')];
  const body = [`## ${habits.questionHeading}`, protect(ticket.question, 2)];
  if (has('claim'))
    body.push(...[habits.answerHeading, RATIONALE_HEADING, CONSTRAINTS_HEADING].map((heading) => `## ${heading}`));

  const text = new EditableText(`${[...head, ...body].join('\n\n')}\n`);
  const editor = new TicketEditor(text, place, habits, names);
  editor.apply({ kind: 'type', type: ticket.type, mode: ticket.mode });
  if (ticket.blockers.length > 0) editor.apply({ kind: 'blockers', blockers: ticket.blockers });
  if (ticket.resolved) {
    editor.apply({ kind: 'answer', ...ticket.resolved });
    editor.apply({ kind: 'status', status: 'RESOLVED' });
  }
  return text.raw;
}
