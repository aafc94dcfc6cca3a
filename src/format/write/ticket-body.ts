import type { EditableText } from '../../markdown/editable-text';
import { fenced } from '../../markdown/inline';
import type { AnswerRecord, UnansweredStatus } from '../../model/changes';
import { contentEnd, linesOf, readDocument, sectionsNamed, type Section } from '../read/document';
import { liftFields } from './lift-fields';
import { protect, protectAnswer, tidy } from './protect';
import {
  addSection,
  appendBlock,
  fillSection,
  readForEditing,
  removeSection,
  renameSection,
  replaceBody,
  sectionLevel,
} from './section-edits';
import { findTicketFields } from '../read/ticket-fields';
import { contentOf, readTicketText } from '../read/ticket-reader';
import type { SectionName } from '../read/vocabulary';

export const REASON_HEADINGS: Record<UnansweredStatus, string> = {
  BLOCKED: 'Why blocked',
  DEFERRED: 'Why deferred',
  OUT_OF_SCOPE: 'Ruled out',
  SUPERSEDED: 'Why superseded',
};
export const RATIONALE_HEADING = 'Rationale and sources';
export const CONSTRAINTS_HEADING = 'Constraints and dependency effects';
export const PROPOSAL_HEADING = 'Proposed resolution';
export const FOLLOW_UPS_HEADING = 'Follow-ups to settle';

const OUTCOME_SECTIONS: readonly SectionName[] = [
  'answer',
  'rationale',
  'constraints',
  'followUps',
  'reason',
  'ruledOut',
];

/** An answer that is already there and differs, such as a draft left by hand, is kept as history. */
export function writeAnswer(text: EditableText, record: AnswerRecord, heading: string): void {
  const present = readTicketText(text.text);
  if (present.answer === tidy(record.answer)) {
    const timeless = (details: string) => details.replace(/^- \w+ at: .*$/gm, '').replace(/\s+/g, '');
    const wanted = readTicketText(
      `## Rationale\n\n${record.rationale}\n\n## Rationale\n\n${record.constraints}`,
    ).details;
    if (timeless(present.details).includes(timeless(wanted))) return;
    archive(text, ['rationale', 'constraints']);
  } else {
    if (present.answer) archive(text, OUTCOME_SECTIONS);
    const answer = protectAnswer(record.answer, sectionLevel(readDocument(text.text)));
    fillSection(text, 'answer', heading, answer, ['rationale', 'constraints']);
  }
  if (record.rationale) addToSection(text, 'rationale', RATIONALE_HEADING, record.rationale, ['constraints']);
  if (record.constraints) addToSection(text, 'constraints', CONSTRAINTS_HEADING, record.constraints, []);
}

function addToSection(
  text: EditableText,
  name: SectionName,
  heading: string,
  body: string,
  before: SectionName[],
): void {
  const document = readForEditing(text);
  const filled = sectionsNamed(document, name).findLast((section) => contentOf(document, section) !== '');
  if (filled) appendBlock(text, document, filled, body);
  else fillSection(text, name, heading, body, before);
}

export function confirmPersistence(text: EditableText): void {
  const document = readDocument(text.text);
  const lines = sectionsNamed(document, 'rationale').flatMap((section) => linesOf(document, section));
  const latest = lines.findLast((line) => line.kind === 'code' && line.text.startsWith('persistence: '));
  if (latest?.text === 'persistence: pending') text.replace(latest, 'persistence: confirmed');
}

export function writeReason(text: EditableText, status: UnansweredStatus, reason: string): void {
  const document = readDocument(text.text);
  const name = status === 'OUT_OF_SCOPE' ? 'ruledOut' : 'reason';
  const present = sectionsNamed(document, name).at(-1);
  if (present?.heading.text === REASON_HEADINGS[status] && contentOf(document, present) === tidy(reason)) return;
  archive(text, ['reason', name]);
  fillSection(text, name, REASON_HEADINGS[status], protect(reason, sectionLevel(document)));
}

export function archive(text: EditableText, names: readonly SectionName[] = OUTCOME_SECTIONS): void {
  liftFields(text, names);
  const document = readDocument(text.text);
  const isOutcome = (section: Section) =>
    section.name && names.includes(section.name) && contentOf(document, section) !== '';
  for (const section of document.sections.filter(isOutcome).reverse()) {
    const { text: name } = section.heading;
    renameSection(text, section, `Earlier ${name.charAt(0).toLowerCase()}${name.slice(1)}`);
  }
  const line = names.includes('answer') ? findTicketFields(readDocument(text.text)).first.answer : undefined;
  const key = line ? text.text.indexOf(line.lead, line.start) + line.lead.search(/[^\s*_>+-]/) : -1;
  if (line?.value && key >= 0) text.insert(key, line.style === 'yaml' ? 'earlier_' : 'Earlier ');
}

export function writeQuestion(text: EditableText, question: string, heading: string): void {
  if (readTicketText(text.text).question === tidy(question)) return;
  // The question may have been shown, and so come back, with the fields that stood inside it.
  const lifted = liftFields(text, ['question']);
  const prose = question.split('\n').filter((line) => !lifted.includes(line));
  removeOpeningQuestion(text);
  const document = readForEditing(text);
  const [section, ...others] = sectionsNamed(document, 'question');
  const body = protect(prose.join('\n'), sectionLevel(document));
  for (const other of others.reverse()) removeSection(text, document, other);
  if (section) replaceBody(text, document, section, body);
  else addSection(text, heading, body, [...OUTCOME_SECTIONS, 'proposal']);
}

/** With no Question heading, the prose under the header is the question. */
function removeOpeningQuestion(text: EditableText): void {
  const document = readDocument(text.text);
  const { question } = readTicketText(text.text);
  if (question === '' || sectionsNamed(document, 'question').length > 0) return;
  const header = text.text.slice(0, document.lines[document.headerEnd]?.start);
  const start = header.lastIndexOf(question);
  if (start >= (document.title?.end ?? 0)) text.removeLines({ start, end: start + question.length });
}

/** A newer proposal does not erase one that nobody has looked at. */
export function writeProposal(text: EditableText, proposal: string): void {
  const document = readDocument(text.text);
  const present = sectionsNamed(document, 'proposal').at(-1);
  const end = present && contentEnd(document, present);
  if (present && text.text.slice(present.heading.end, end).trim() === tidy(proposal)) return;
  archive(text, ['proposal']);
  fillSection(text, 'proposal', PROPOSAL_HEADING, tidy(proposal));
}

export function formatFollowUps(followUps: string): string {
  return `Wayfinder removes this once each has been applied or dropped.\n\n${fenced(followUps, 'json')}`;
}

export function writeFollowUps(text: EditableText, followUps: string): void {
  const document = readForEditing(text);
  for (const section of sectionsNamed(document, 'followUps').reverse()) removeSection(text, document, section);
  if (followUps) addSection(text, FOLLOW_UPS_HEADING, formatFollowUps(followUps));
}

export function settleProposal(text: EditableText, rejection: string | undefined): void {
  const document = readForEditing(text);
  for (const section of sectionsNamed(document, 'proposal').reverse()) {
    if (rejection === undefined) removeSection(text, document, section);
    else {
      appendBlock(text, document, section, rejection);
      renameSection(text, section, 'Rejected proposal');
    }
  }
}
