import type { Line } from '../../markdown/outline';
import { isFinished } from '../../model/ticket';
import { fieldsIn, linesOf, type Document, type Section } from './document';
import { readClaim, readMode, readStatus, readType } from './field-values';
import { startsWithKey, type Field } from './fields';
import type { FieldName } from './vocabulary';
import { continuesWrappedLine } from './wrapped-lines';

/** The fields that count: the header's, and those later ones that cannot be mistaken for prose. */
export interface TicketFields {
  all: Field[];
  first: Partial<Record<FieldName, Field>>;
}

const STARTS_WITH_REFERENCE = /^[`*_]*(?:#?[A-Z]{0,4}-?\d|\[|\.\.?\/)/;
const MAY_START_WITH_BLOCKERS = /^[\s>#*_-]*(?:block|depends)/i;

const CHECK_BOX = /^\s*[-*+] \[([ xX])\] +/;

export function findTicketFields(document: Document): TicketFields {
  const first: TicketFields['first'] = {};
  const all = [...document.header];
  for (const field of all) {
    const earlier = first[field.name];
    if (!earlier || (earlier.value === '' && field.value !== '')) first[field.name] = field;
  }
  const later = document.sections.flatMap((section) => laterFields(document, section));
  if (later.length === 0) return { all, first };
  const inHeader = new Set(all.filter(({ name }) => name !== 'needs').map(({ name }) => family(name)));
  for (const field of later) {
    if (inHeader.has(family(field.name)) && field.name !== 'stillHolds') continue;
    all.push(field);
    first[field.name] ??= field;
  }
  return { all, first };
}

/** Fields that count though they stand in a section. They are about the ticket, and no part of that section's text. */
export function fieldLinesBelowHeader({ header }: Document, { all }: TicketFields): Field[] | undefined {
  return all.length > header.length ? all.slice(header.length).filter((field) => !isProse(field)) : undefined;
}

/** "Depends on 02, but which oven?" names a blocker and is still the question. */
function isProse({ name, lead, style }: Field): boolean {
  if (name === 'dependsOn') return style === 'line' && !/[:：]/.test(lead);
  return name === 'needs' || name === 'answer' || name === 'decidedBy' || name === 'approvedRoute';
}

function family(name: FieldName): FieldName {
  return name === 'dependsOn' || name === 'needs' ? 'blockedBy' : name;
}

function laterFields(document: Document, section: Section): Field[] {
  if (section.name === 'history' || section.name === 'proposal' || section.name === 'followUps') return [];
  if (section.name === 'status' || section.name === 'type' || section.name === 'parent') {
    const line = statingLine(linesOf(document, section).filter(({ kind }) => kind === 'prose'));
    if (line && !/[:：]/.test(section.heading.text) && !startsWithKey(line)) {
      const { start, end, number, text } = line;
      const field = {
        name: section.name,
        value: text.trim(),
        valueSpan: { start, end },
        start,
        end,
        lead: '',
        line: number,
      };
      return [{ ...field, style: 'shared' as const }].filter((candidate) => isKnown(candidate, section));
    }
  }
  if (!mayHoldAField(document, section)) return [];
  const fields = fieldsIn(document, section).filter((field) => !isUsersText(document, section, field));
  const known = new Set(fields.filter((field) => isKnown(field, section)));
  // A header that stands below the question brings its other lines along.
  const followers = [...fields.entries(), ...[...fields.entries()].reverse()];
  for (const [at, field] of followers) {
    const joins = (other: Field | undefined) =>
      other &&
      known.has(other) &&
      other.name !== 'answer' &&
      Math.max(other.start - field.end, field.start - other.end) <= 2;
    if (COMPANIONS.has(field.name) && (joins(fields[at - 1]) || joins(fields[at + 1]))) known.add(field);
  }
  // A doubtful "Depends on" beside the question still counts for the tickets that it names.
  const doubtful = section.name === 'question' ? fields.filter((f) => f.name === 'dependsOn' && !known.has(f)) : [];
  return [...fields.filter((field) => known.has(field)), ...doubtful.map((field) => ({ ...field, name: NEEDS }))];
}

/** The first line, or in a checklist the words of the last ticked box. A box that is not ticked states nothing. */
function statingLine(lines: Line[]): Line | undefined {
  if (!CHECK_BOX.test(lines[0]?.text ?? '')) return lines[0];
  const ticked = lines.findLast(({ text }) => CHECK_BOX.exec(text)?.[1]?.trim());
  if (!ticked) return undefined;
  const text = ticked.text.replace(CHECK_BOX, '');
  return { ...ticked, text, start: ticked.end - text.length };
}

/** A look-alike in a list of reasons or constraints, or in the middle of a paragraph that was wrapped. */
function isUsersText(document: Document, { name: section }: Section, field: Field): boolean {
  const isRecord = section === 'rationale' || section === 'constraints';
  if (isRecord && /^\s*[-*+] /.test(field.lead)) return field.name !== 'decidedBy' && field.name !== 'approvedRoute';
  // Beside a question, what plainly names a ticket must hold it.
  if (section === 'question' && STARTS_WITH_REFERENCE.test(field.value)) return false;
  const at = field.line - (document.lines[0]?.number ?? 1);
  let first = at;
  while (first > at - 100 && continuesWrappedLine(document.lines, first)) first--;
  const opening = document.lines[first];
  return first < at && opening !== undefined && !startsWithKey(opening);
}

/** A search for one character is far quicker than a pattern with alternatives. */
function mayHoldAField({ text, lines }: Document, { heading, to }: Section): boolean {
  const whole = text.slice(heading.start, lines[to - 1]?.end);
  if (whole.includes(':') || whole.includes('：') || whole.includes('|')) return true;
  for (let at = heading.first; at < to; at++) {
    const line = lines[at];
    if (line && line.kind !== 'blank' && MAY_START_WITH_BLOCKERS.test(line.text)) return true;
  }
  return false;
}

const NEEDS: FieldName = 'needs';
const COMPANIONS = new Set<FieldName>([
  'assignee',
  'claim',
  'claimedAt',
  'labels',
  'blocks',
  'supersededBy',
  'parent',
  'other',
]);

/** Under its own heading any word is the status, known or not. Only "Done with the first half" must not finish it. */
function statesStatus(value: string): boolean {
  const reading = readStatus(value);
  return value !== '' && (reading.clean || !isFinished(reading));
}

function isKnown({ name, value, lead }: Field, section: Section): boolean {
  switch (name) {
    case 'blockedBy':
      // A wrapped sentence can begin with "blocker:", but only a field begins with "Blocked by:".
      return !/blockers?\W*$/i.test(lead) || STARTS_WITH_REFERENCE.test(value);
    case 'dependsOn':
      // A field in a heading has no lead.
      return /^$|blocked[ -](?:by|on)|depends on|depende de/i.test(lead) && STARTS_WITH_REFERENCE.test(value);
    case 'blocks':
      return section.name === 'question' && STARTS_WITH_REFERENCE.test(value) && !/^[1-9]\d* [a-z]/.test(value);
    case 'status':
      if (section.name === 'status') return statesStatus(value);
      return readStatus(value).clean && !/state/i.test(lead);
    case 'type':
      return readType(value).type !== undefined && !/^\W*\w+ [a-z]/.test(value);
    case 'mode':
      return readMode(value) !== undefined;
    case 'claim':
      return readClaim(value)?.token !== undefined;
    case 'answer':
      return !/answer|respuesta|resposta/i.test(lead) && section.name !== 'answer';
    case 'gate':
      return /^readiness$/i.test(value);
    case 'decidedBy':
    case 'approvedRoute':
      return section.name === 'rationale' || section.name === 'answer';
    case 'parent':
      return section.name === 'parent';
    case 'stillHolds':
      return true;
    default:
      return false;
  }
}
