import { splitBlocks } from '../markdown/blocks';
import { plainText } from '../markdown/inline';
import type { Problem } from '../model/problem';
import { isFinished, isHumanChoice, modeOf, type Claim, type Status, type Ticket } from '../model/ticket';
import { isProtected, linesOf, readDocument, textOf, type Document, type Section } from './document';
import { findTime, isNobody, readClaim, readMode, readStatus, readType, statusRemark } from './field-values';
import type { Field } from './fields';
import { findTicketFields, type TicketFields } from './ticket-fields';
import { isPlaceholder, type SectionName } from './vocabulary';

/** Text that names other tickets. Only the whole effort can say which. */
export interface Mention {
  text: string;
  line: number;
  /** `leading`: a ticket, then a comment. `optional`: the same, and it may name no ticket at all. */
  form: 'list' | 'leading' | 'optional';
}

/** All that a ticket's own text says about it. */
export interface TicketText extends Omit<Ticket, 'handle' | 'id' | 'blockedBy' | 'successor' | 'stillHolds'> {
  statedId: string | undefined;
  blockers: Mention[];
  blocks: Mention[];
  successor: Mention | undefined;
  stillHolds: Mention[];
}

const UNANSWERED =
  /^[\W_]*(?:tbd|tbc|todo|pending|open|unresolved|unanswered|not (?:yet )?(?:resolved|answered|decided|started)(?: yet)?|no (?:answer|resolution)(?: yet)?|to be (?:determined|decided|filled|written|recorded)\b.{0,60}|pendiente|待定)[\W_]*$/i;
const TYPE_COMMENT = /<!--\s*(wayfinder:(?!map|last-id|key)[^>]{1,80}?)\s*-->/i;

export function isNoAnswer(text: string): boolean {
  return text.length <= 2000 && (isPlaceholder(text) || UNANSWERED.test(text));
}

export function readTicketText(text: string): TicketText {
  const document = readDocument(text);
  if (document.conflict) return unreadableTicket('It has unresolved merge conflict markers.', document.conflict);
  if (text.trim() === '') return unreadableTicket('The file is empty.');

  const fields = findTicketFields(document);
  const { first } = fields;
  const problems: Problem[] = [];
  const parts = readSections(document);
  const answer = parts.answer || (first.answer && !isNoAnswer(first.answer.value) ? first.answer.value : '');

  const statusText = first.status?.value ?? '';
  const stated = statusText === '' ? undefined : readStatus(statusText);
  let status = stated?.status ?? impliedStatus(first.labels, answer, parts.ruledOut);
  const disposition = status === 'RESOLVED' && first.disposition && readStatus(first.disposition.value).status;
  if (disposition === 'OUT_OF_SCOPE' || disposition === 'SUPERSEDED') status = disposition;
  if (first.supersededBy && !isNobody(first.supersededBy.value)) status = 'SUPERSEDED';
  if (status === 'UNKNOWN') {
    const message = `Its status “${statusText.slice(0, 80)}” is not one that Wayfinder knows.`;
    problems.push({ code: 'unknown-status', message, line: first.status?.line, holds: true });
  }
  const nonBlocking = stated?.nonBlocking ?? false;
  const claim = findClaim(fields, status, isFinished({ status, nonBlocking }));
  if (claim && status === 'OPEN') status = 'CLAIMED';

  const typeField = first.type && !isNobody(first.type.value) ? first.type : first.labels;
  const typed = readType(typeField === first.type && typeField ? typeField.value : impliedType(first.labels, document));
  const type = typed.type ?? 'OTHER';
  const marked =
    (first.mode && readMode(first.mode.value)) ?? typed.mode ?? (first.labels && readMode(first.labels.value));
  if (marked === 'AFK' && isHumanChoice(type)) {
    const message = `A ${type.toLowerCase()} needs a person, so its AFK mark is ignored.`;
    problems.push({ code: 'type-mode-mismatch', message, line: (first.mode ?? typeField)?.line });
  }

  const blockers = findBlockers(document, fields);
  const explainsItself = status === 'BLOCKED' || status === 'DEFERRED' || status === 'OUT_OF_SCOPE';
  return {
    statedId: first.id?.value,
    title: document.title ? plainText(document.title.text) : (first.title?.value ?? ''),
    type,
    typeWord: typed.word,
    mode: modeOf(type, marked),
    status,
    statusText,
    nonBlocking,
    claim,
    question: parts.question || questionWithoutHeading(document, fields),
    answer,
    details: parts.details,
    reason: parts.reason || parts.ruledOut || (explainsItself && !nonBlocking ? statusRemark(statusText) : ''),
    proposal: parts.proposal,
    isReadinessGate: first.gate !== undefined && /^\W*readiness/i.test(first.gate.value),
    decidedBy: first.decidedBy && plainText(first.decidedBy.value),
    approvedRoute: first.approvedRoute?.value,
    blockers,
    blocks: mentionsOf(fields.all, 'blocks'),
    successor: status === 'SUPERSEDED' ? findSuccessor(fields) : undefined,
    stillHolds: mentionsOf(fields.all, 'stillHolds'),
    problems,
    lines: {
      type: typeField?.line,
      status: first.status?.line,
      blockers: blockers[0]?.line,
      claim: (first.claim ?? first.assignee)?.line,
      answer: parts.answerLine ?? first.answer?.line,
    },
  };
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
export function contentOf(document: Document, section: Section): string {
  const text = textOf(document, section);
  return text === '' || (isNoAnswer(text) && !isProtected(document, section)) ? '' : text;
}

const PART_OF: Partial<Record<SectionName, 'question' | 'answer' | 'details' | 'reason' | 'ruledOut' | 'proposal'>> = {
  question: 'question',
  answer: 'answer',
  rationale: 'details',
  constraints: 'details',
  reason: 'reason',
  ruledOut: 'ruledOut',
  proposal: 'proposal',
};

function readSections(document: Document) {
  const answerLine = undefined as number | undefined;
  const parts = { question: '', answer: '', details: '', reason: '', ruledOut: '', proposal: '', answerLine };
  for (const section of document.sections) {
    const part = section.name && PART_OF[section.name];
    if (!part) continue;
    const text = part === 'question' ? textOf(document, section) : contentOf(document, section);
    if (text === '') continue;
    parts[part] = parts[part] ? `${parts[part]}\n\n${text}` : text;
    if (part === 'answer') parts.answerLine ??= document.lines[section.heading.first]?.number;
  }
  return parts;
}

/** Tickets with no Question heading ask it in their opening prose, or under a heading of their own. */
function questionWithoutHeading(document: Document, { all }: TicketFields): string {
  if (document.sections.some((section) => section.name === 'question')) return '';
  const from = Math.max(
    (document.title?.last ?? -1) + 1,
    document.lines.findLastIndex((line, at) => at < document.headerEnd && all.some(({ end }) => end === line.end)) + 1,
  );
  const unnamed = document.sections.find((section) => section.name === undefined);
  return textOf(document, { from, to: document.headerEnd }) || (unnamed ? textOf(document, unnamed) : '');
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

function impliedType(field: Field | undefined, { lines }: Document): string {
  const labels = labelsOf(field);
  const ours = labels.filter((label) => /wayfinder[:/-]/i.test(label));
  const marked = lines
    .map(({ kind, text }) => (kind === 'code' || kind === 'quoted' ? null : TYPE_COMMENT.exec(text)))
    .find(Boolean);
  return [...ours, ...labels].find((label) => readType(label).type) ?? ours[0] ?? marked?.[1] ?? '';
}

function findClaim({ first }: TicketFields, status: Status, finished: boolean): Claim | undefined {
  const claim = first.claim && readClaim(first.claim.value);
  if (finished) return claim?.token ? claim : undefined;
  if (claim) return claim;
  const time = first.claimedAt && findTime(first.claimedAt.value)?.time;
  if (first.assignee && !isNobody(first.assignee.value))
    return { time, ...readClaim(first.assignee.value), owner: first.assignee.value };
  if (status !== 'CLAIMED') return undefined;
  return { owner: 'someone', time, ...readClaim(statusRemark(first.status?.value ?? '').replace(/^by /, '')) };
}

function mentionsOf(fields: Field[], name: Field['name']): Mention[] {
  const mentions: Mention[] = [];
  for (const field of fields) if (field.name === name) addMentions(field, mentions);
  return mentions;
}

function addMentions(field: Field, into: Mention[]): void {
  if (!field.items) into.push({ text: field.value, line: field.line, form: 'list' });
  else for (const text of field.items) into.push({ text, line: field.line, form: 'list' });
}

function findBlockers(document: Document, { all, first }: TicketFields): Mention[] {
  const mentions: Mention[] = [];
  for (const field of all) if (field.name === 'blockedBy' || field.name === 'dependsOn') addMentions(field, mentions);
  const inHeader = first.blockedBy !== undefined || first.dependsOn !== undefined;
  for (const section of document.sections) {
    if (section.name !== 'blockedBy' && section.name !== 'dependencies') continue;
    const blocks = splitBlocks(linesOf(document, section));
    const bullets = blocks.filter((block) => block.marker);
    const form = inHeader || section.name === 'dependencies' ? 'optional' : bullets.length > 0 ? 'leading' : 'list';
    for (const block of blocks) {
      const isComment = bullets.length > 0 ? !block.marker : block !== blocks[0];
      const text = block.marker ? block.text : block.text.replace(/\n(?=#?[A-Z]{0,3}-?\d|\[)/g, '; ');
      mentions.push({ text, line: block.line, form: isComment ? 'optional' : form });
    }
  }
  const remark =
    first.status &&
    first.status.value.length > 10 &&
    /\b(?:blocked (?:by|on)|waiting (?:on|for))\b:?(.*)/is.exec(first.status.value);
  if (remark && first.status && !/\b(?:was|not|longer) blocked/i.test(first.status.value)) {
    const text = (remark[1] ?? '').replace(/^([^(]*)\)/, '$1');
    const demands = !inHeader && /blocked/i.test(remark[0]) && readStatus(first.status.value).status === 'OPEN';
    mentions.push({ text, line: first.status.line, form: demands ? 'list' : 'optional' });
  }
  return mentions;
}

function findSuccessor({ first }: TicketFields): Mention | undefined {
  const field = first.supersededBy && !isNobody(first.supersededBy.value) ? first.supersededBy : first.status;
  const text =
    field === first.supersededBy
      ? field?.value
      : /(?:\b(?:by|of|por|see)\b:?|→|->)(.*)/is.exec(field?.value ?? '')?.[1];
  if (!field || text === undefined) return undefined;
  return { text: text.replace(/^([^(]*(?:\([^()]*\)[^()]*)?)\)$/, '$1'), line: field.line, form: 'leading' };
}
