import { plainText } from '../../markdown/inline';
import type { Span } from '../../markdown/outline';
import type { Problem } from '../../model/problem';
import {
  isFinished,
  isHumanChoice,
  modeOf,
  type Claim,
  type Status,
  type Ticket,
  type TicketFacts,
} from '../../model/ticket';
import { readComments } from './comments';
import { isProtected, readDocument, textOf, type Document, type Section } from './document';
import { findTime, isNobody, readClaim, readMode, readStatus, readType, statusRemark } from './field-values';
import type { Field } from './fields';
import { readMarks } from './marks';
import { findBlockers, findSuccessor, mentionsOf, supersededBy, type Mention } from './mentions';
import { fieldLinesBelowHeader, findTicketFields, type TicketFields } from './ticket-fields';
import { isPlaceholder, sectionNamed, type SectionName } from './vocabulary';

export type { Mention };

/** All that a ticket's own text says about it. */
export interface TicketText extends Omit<
  Ticket,
  keyof TicketFacts | 'handle' | 'id' | 'blockedBy' | 'successor' | 'stillHolds'
> {
  statedId: string | undefined;
  /** The map that it says it is part of, as written. */
  parent: string | undefined;
  /** It states a type, a status, labels or blockers. */
  hasFields: boolean;
  hasQuestion: boolean;
  blockers: readonly Mention[];
  blocks: readonly Mention[];
  successor: Mention | undefined;
  stillHolds: readonly Mention[];
}

/** A write may edit each of them in turn, which takes quadratic time. */
const MOST_PARTS = 500;
const LONGEST_ID = 200;
const NO_MENTIONS: readonly Mention[] = [];

// These two are matched against lower case, since a pattern that ignores case is slow to compile.
const UNANSWERED =
  /^[\W_]*(?:tbd|tbc|todo|pending|open|unresolved|unanswered|not (?:yet )?(?:resolved|answered|decided|started)(?: yet)?|no (?:answer|resolution)(?: yet)?|to be (?:determined|decided|filled|written|recorded)\b.{0,60}|pendiente|待定)[\W_]*$/;
/** An aside in italics that only says when the answer will come. */
const ANSWER_TO_COME =
  /^[*_](?:unresolved|pending|open|not yet|(?:to be )?(?:filled|recorded|written) (?:in )?(?:on|at|when))\b[^\n*_]{0,120}[*_]$/;
const TYPE_COMMENT = /<!--\s*(wayfinder:(?!map|last-id|key|\w+-(?:on|by) )[^>|·]{1,80}?)\s*(?:-->|[|·])/i;
/** A label on a line of its own, or at the head of a line of fields. */
const LEADING_LABEL = /^[`*_]*(wayfinder:(?!map)[a-z-]+)[`*_]*\s*(?:$|[·•|])/;

const JUST_YES = /^(?:yes|true)$/i;

export const LABEL_IN_TITLE = /\s[—–·-]?\s?[`[(]?wayfinder:(?!map)[a-z-]+[`\])]?$/;

export function isNoAnswer(text: string): boolean {
  if (text.length > 2000) return false;
  const lower = text.toLowerCase();
  const isInItalics = text[0] === '*' || text[0] === '_';
  return isPlaceholder(text) || UNANSWERED.test(lower) || (isInItalics && ANSWER_TO_COME.test(lower));
}

export function readTicketText(text: string): TicketText {
  const document = readDocument(text);
  if (document.headings.length === 0 && text.trim() === '') return unreadableTicket('The file is empty.');
  const fields = findTicketFields(document);
  const mayBeFaulty = document.conflict !== undefined || fields.all.length + document.sections.length > MOST_PARTS;
  const fault = mayBeFaulty && faultOf(document, fields);
  // Its name and the tickets that it blocks still count, or those would be freed.
  if (fault) {
    const known = {
      statedId: statedIdOf(fields),
      parent: fields.first.parent?.value,
      title: titleOf(document, fields),
      blocks: mentionsOf(fields.all, 'blocks'),
    };
    return { ...unreadableTicket(fault, document.conflict), ...known };
  }

  const { first } = fields;
  const problems: Problem[] = [];
  const parts = readSections(document, fieldLinesBelowHeader(document, fields));
  const answer = parts.answer || (first.answer && !isNoAnswer(first.answer.value) ? first.answer.value : '');

  const statusText = first.status?.value ?? '';
  const stated = statusText === '' ? undefined : readStatus(statusText);
  let status = stated?.status ?? impliedStatus(first.labels, answer, parts.ruledOut);
  const disposition = status === 'RESOLVED' && first.disposition && readStatus(first.disposition.value).status;
  if (disposition === 'OUT_OF_SCOPE' || disposition === 'SUPERSEDED') status = disposition;
  if (supersededBy(fields)) status = 'SUPERSEDED';
  if (status === 'UNKNOWN') {
    const message = `Its status “${statusText.slice(0, 80)}” is not one that Wayfinder knows.`;
    problems.push({ code: 'unknown-status', message, line: first.status?.line, holds: true });
  }
  const nonBlocking = stated?.nonBlocking ?? false;
  const claim = findClaim(fields, status, isFinished({ status, nonBlocking }));
  if (claim && status === 'OPEN') status = 'CLAIMED';

  const statedMode =
    first.type && /^\W*(?:afk|hitl)\W*$/i.test(first.type.value) ? readMode(first.type.value) : undefined;
  const typeField = first.type && !isNobody(first.type.value) && !statedMode ? first.type : first.labels;
  const typed = readType(typeField === first.type && typeField ? typeField.value : impliedType(first.labels, document));
  const type = typed.type ?? 'OTHER';
  const marked =
    (first.mode && readMode(first.mode.value)) ??
    statedMode ??
    typed.mode ??
    (first.labels && readMode(first.labels.value));
  if (marked === 'AFK' && isHumanChoice(type)) {
    const message = `A ${type.toLowerCase()} needs a person, so its AFK mark is ignored.`;
    problems.push({ code: 'type-mode-mismatch', message, line: (first.mode ?? typeField)?.line });
  }

  const blockers = findBlockers(document, fields);
  const lines = {
    type: typeField?.line,
    status: first.status?.line,
    blockers: blockers[0]?.line,
    claim: (first.claim ?? first.assignee)?.line,
    answer: parts.answerLine ?? first.answer?.line,
    constraints: parts.constraintsLine,
  };
  const { builtOn, passedGate, proposedBy } = readMarks(document, parts);
  const question = parts.question || questionWithoutHeading(document, fields);
  const explainsItself = status === 'BLOCKED' || status === 'DEFERRED' || status === 'OUT_OF_SCOPE';
  return {
    statedId: statedIdOf(fields),
    parent: first.parent?.value,
    hasFields: type !== 'OTHER' || (first.type ?? first.status ?? first.labels ?? first.blockedBy) !== undefined,
    hasQuestion: document.sections.some(({ name }) => name === 'question'),
    title: titleOf(document, fields),
    type,
    typeWord: typed.word,
    mode: modeOf(type, marked),
    status,
    statusText,
    statesStatus: isPlainlyStated(document, first.status) || claim?.token !== undefined || parts.wasReopened,
    nonBlocking,
    claim,
    builtOn,
    passedGate,
    proposedBy,
    earlierAnswers: parts.earlierAnswers,
    earlierConstraints: parts.earlierConstraints,
    question,
    otherText: otherTextOf(document, fields, question),
    answer,
    details: parts.details,
    constraints: parts.constraints,
    historyLength: parts.historyLength,
    discussion: parts.hasComments ? readComments(document, parts.details) : undefined,
    reason: parts.reason || parts.ruledOut || (explainsItself && !nonBlocking ? statusRemark(statusText) : ''),
    proposal: parts.proposal,
    followUps: parts.followUps,
    rejection: parts.rejection,
    isReadinessGate: first.gate !== undefined && /^\W*readiness/i.test(first.gate.value),
    decidedBy: first.decidedBy && plainText(first.decidedBy.value),
    approvedRoute: first.approvedRoute?.value,
    blockers,
    blocks: first.blocks ? mentionsOf(fields.all, 'blocks') : NO_MENTIONS,
    successor: status === 'SUPERSEDED' ? findSuccessor(fields) : undefined,
    stillHolds: first.stillHolds ? mentionsOf(fields.all, 'stillHolds') : NO_MENTIONS,
    problems,
    lines,
  };
}

/** Below the header, `status: pending` is as likely to be quoted from a program. */
function isPlainlyStated({ header }: Document, status: Field | undefined): boolean {
  return status !== undefined && status.value !== '' && (header.includes(status) || !/^\W*[a-z]/.test(status.lead));
}

function faultOf({ conflict, sections }: Document, { all }: TicketFields): string | undefined {
  if (conflict) return 'It has unresolved merge conflict markers.';
  const isCrowded = all.length + sections.filter(({ name }) => name).length > MOST_PARTS;
  return isCrowded ? `It has more than ${MOST_PARTS} fields and ticket sections, which is the limit.` : undefined;
}

function statedIdOf({ first: { id } }: TicketFields): string | undefined {
  return id && id.value.length <= LONGEST_ID ? id.value : undefined;
}

function titleOf({ title }: Document, { first }: TicketFields): string {
  return title ? plainText(title.text.replace(LABEL_IN_TITLE, '')) : (first.title?.value ?? '');
}

export function unreadableTicket(message: string, line?: number): TicketText {
  return {
    ...readTicketText('.'),
    question: '',
    status: 'UNKNOWN',
    problems: [{ code: 'unreadable-file', message, line, holds: true }],
  };
}

/** A section's text, or nothing when it only holds a placeholder. */
export function contentOf(document: Document, section: Section, omit?: readonly Span[]): string {
  const text = textOf(document, section, omit);
  return text === '' || (isNoAnswer(text) && !isProtected(document, section)) ? '' : text;
}

const PART_OF: Partial<
  Record<SectionName, 'question' | 'answer' | 'details' | 'constraints' | 'reason' | 'ruledOut' | 'proposal'>
> = {
  question: 'question',
  answer: 'answer',
  rationale: 'details',
  constraints: 'constraints',
  reason: 'reason',
  ruledOut: 'ruledOut',
  proposal: 'proposal',
};

function readSections(document: Document, fieldLines: Span[] | undefined) {
  const answerLine = undefined as number | undefined;
  const parts = {
    question: '',
    answer: '',
    details: '',
    reason: '',
    ruledOut: '',
    proposal: '',
    followUps: '',
    rejection: '',
    answerLine,
    constraintsLine: answerLine,
    earlierAnswers: [] as string[],
    earlierConstraints: '',
    wasReopened: false,
    hasComments: false,
    constraints: '',
    historyLength: 0,
  };
  let rejections = 0;
  for (const section of document.sections) {
    if (section.name === 'history' && section.heading.text.startsWith('Rejected')) {
      // The count tells a later rejection from the first, even in the same words.
      rejections += 1;
      parts.rejection = textOf(document, section) + (rejections > 1 ? `\n\nThis is rejection ${rejections}.` : '');
    }
    const archived = section.name === 'history' && sectionNamed(section.heading.text.replace(/^earlier /i, ''));
    if (archived === 'answer') parts.earlierAnswers.push(textOf(document, section));
    if (archived === 'answer') parts.earlierConstraints = '';
    if (archived === 'constraints') parts.earlierConstraints = textOf(document, section);
    parts.wasReopened ||= archived === 'answer' || archived === 'ruledOut' || archived === 'reason';
    if (section.name === 'history') parts.historyLength += 1;
    parts.hasComments ||= section.name === 'comments';
    if (section.name === 'followUps') parts.followUps = fencedIn(textOf(document, section));
    const part = section.name && PART_OF[section.name];
    if (!part) continue;
    const text = part === 'question' ? textOf(document, section, fieldLines) : contentOf(document, section, fieldLines);
    if (text === '') continue;
    parts[part] = parts[part] ? `${parts[part]}\n\n${text}` : text;
    if (part === 'answer') parts.answerLine ??= document.lines[section.heading.first]?.number;
    if (part === 'constraints') parts.constraintsLine ??= document.lines[section.heading.first]?.number;
  }
  if (parts.constraints) parts.details = parts.details ? `${parts.details}\n\n${parts.constraints}` : parts.constraints;
  return parts;
}

function fencedIn(text: string): string {
  return /^(`{3,})json\n([^]*?)\n\1$/m.exec(text)?.[2] ?? text;
}

/** Tickets with no Question heading ask it in their opening prose, or under a heading of their own. */
function questionWithoutHeading(document: Document, fields: TicketFields): string {
  if (document.sections.some((section) => section.name === 'question')) return '';
  const unnamed = document.sections.find((section) => section.name === undefined);
  const opening = openingOf(document, fields);
  return opening || (unnamed ? textOf(document, unnamed, fieldLinesBelowHeader(document, fields)) : '');
}

function otherTextOf(document: Document, fields: TicketFields, question: string): string {
  const opening = openingOf(document, fields);
  let text = opening === question ? '' : opening;
  for (const section of document.sections) {
    const body = section.name === undefined ? textOf(document, section, fieldLinesBelowHeader(document, fields)) : '';
    if (body !== '' && body !== question) text += `${text && '\n\n'}## ${section.heading.text}\n\n${body}`;
  }
  return text;
}

/** The prose between the header's fields and the first section. */
function openingOf(document: Document, fields: TicketFields): string {
  const fieldEnds = new Set(fields.all.map(({ end }) => end));
  const from = Math.max(
    (document.title?.last ?? -1) + 1,
    document.lines.findLastIndex((line, at) => at < document.headerEnd && fieldEnds.has(line.end)) + 1,
  );
  return textOf(document, { from, to: document.headerEnd });
}

function labelsOf(field: Field | undefined): string[] {
  return field?.items ?? field?.value.split(/[,;]\s*|\s+/) ?? [];
}

function impliedStatus(labels: Field | undefined, answer: string, ruledOut: string): Status {
  // "## Ruled out" beside an answer lists the options that lost.
  if (answer) return 'RESOLVED';
  if (ruledOut) return 'OUT_OF_SCOPE';
  return labelsOf(labels).some((label) => readStatus(label).status === 'CLAIMED') ? 'CLAIMED' : 'OPEN';
}

function impliedType(field: Field | undefined, { lines, title, headerEnd }: Document): string {
  const labels = labelsOf(field);
  const ours = labels.filter((label) => /wayfinder[:/-]/i.test(label));
  const marked = lines
    .map(({ kind, text }) => (kind === 'code' || kind === 'quoted' ? null : TYPE_COMMENT.exec(text)))
    .find(Boolean);
  return (
    [...ours, ...labels].find((label) => readType(label).type) ??
    ours[0] ??
    marked?.[1] ??
    LABEL_IN_TITLE.exec(title?.text ?? '')?.[0] ??
    lines
      .slice(0, headerEnd)
      .map(({ kind, text }) => (kind === 'prose' ? LEADING_LABEL.exec(text)?.[1] : undefined))
      .find(Boolean) ??
    ''
  );
}

function findClaim({ first }: TicketFields, status: Status, finished: boolean): Claim | undefined {
  const claim = first.claim && readClaim(first.claim.value);
  if (finished) return claim?.token ? claim : undefined;
  if (claim) return claim;
  const time = first.claimedAt && findTime(first.claimedAt.value)?.time;
  if (first.assignee && !isNobody(first.assignee.value))
    return { time, ...readClaim(first.assignee.value), owner: first.assignee.value.replace(JUST_YES, 'someone') };
  if (status !== 'CLAIMED') return undefined;
  return { owner: 'someone', time, ...readClaim(statusRemark(first.status?.value ?? '').replace(/^by /, '')) };
}
