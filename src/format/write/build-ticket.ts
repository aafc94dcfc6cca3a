/** Writes a build ticket's own parts. Each is read back, and quoted if it would be taken for the ticket's structure. */
import { EditableText } from '../../markdown/editable-text';
import { escapeInline } from '../../markdown/inline';
import { Blocked } from '../../model/errors';
import type { NewBuildTicket } from '../../model/spec';
import { oneLine } from '../../model/words';
import { findCriteria, findWhatToBuild, readBuildParts } from '../read/build-ticket';
import { readDocument } from '../read/document';
import { findTicketFields } from '../read/ticket-fields';
import { readTicketText } from '../read/ticket-reader';
import { escapeEntry, protect, quoteVerbatim, tidy } from './protect';
import { paragraphs } from './records';
import { addSection, readForEditing } from './section-edits';
import { writeQuestion } from './ticket-body';

export const WHAT_TO_BUILD_HEADING = 'What to build';
export const CRITERIA_HEADING = 'Acceptance criteria';
export const DECISIONS_HEADING = 'Decisions that bind it';
export const READY_FOR_AGENT = 'ready-for-agent';
export const NO_BLOCKERS = 'None — can start immediately';

/** Unticked boxes. A criterion is plain text, apart from its code spans. */
export function formatCriteria(criteria: readonly string[]): string {
  const withCode = (escaped: string) =>
    escaped.replace(/\\`((?:[^\\`]|\\[_*~#[\]])+)\\`/g, (_, code: string) => `\`${code.replaceAll('\\', '')}\``);
  return criteria
    .flatMap((criterion) => (criterion.trim() ? `- [ ] ${withCode(escapeEntry(criterion))}` : []))
    .join('\n');
}

/** All that Wayfinder takes as a ticket's structure. */
function structureOf(text: string): string {
  const document = readDocument(text);
  return JSON.stringify([
    findTicketFields(document).all.map(({ name, value }) => [name, value]),
    document.sections.flatMap(({ name }) => name ?? []),
    findCriteria(document).map((criterion) => criterion.text),
    readTicketText(text).type,
    document.closer,
    document.conflict,
  ]);
}

/** The body of the section that cites decisions. It stays as it is where it can, so that its links and marks work. */
export function formatDecisions(decisions: string): string {
  const text = tidy(decisions);
  const around = (body: string) => `# Title\n\n## ${DECISIONS_HEADING}\n\n${body}\n`;
  const staysInside = readDocument(around(text)).sections.length === 1;
  return staysInside && structureOf(around(text)) === structureOf(around('')) ? text : quoteVerbatim(text);
}

/** In the layout of the `to-tickets` skill's files. `blockers` and `map` are the values of those fields. */
export function renderBuildTicket(
  { title, whatToBuild, criteria, decisions }: Omit<NewBuildTicket, 'blockers'>,
  { id, blockers, map }: { id: string; blockers: string; map?: string },
): string {
  const text = new EditableText(
    `${paragraphs(
      `# ${id} — ${escapeInline(oneLine(tidy(title)))}`,
      `**${WHAT_TO_BUILD_HEADING}:**`,
      `**Blocked by:** ${blockers || NO_BLOCKERS}`,
      map && `**Map:** ${map}`,
      `**Status:** ${READY_FOR_AGENT}`,
      formatCriteria(criteria),
      decisions.trim() && `## ${DECISIONS_HEADING}\n\n${formatDecisions(decisions)}`,
    )}\n`,
  );
  writeWhatToBuild(text, whatToBuild);
  return text.raw;
}

export function writeWhatToBuild(text: EditableText, written: string): void {
  const wanted = tidy(written);
  const reads = (whole: string) => readBuildParts(whole, readTicketText(whole)).whatToBuild;
  if (reads(text.text) === wanted) return;
  if (!findWhatToBuild(readDocument(text.text))) {
    if (readTicketText(text.text).hasQuestion) {
      writeQuestion(text, wanted, WHAT_TO_BUILD_HEADING);
      return;
    }
    addSection(text, WHAT_TO_BUILD_HEADING, '', ['answer', 'blockedBy', 'comments']);
  }
  const document = readForEditing(text);
  const place = findWhatToBuild(document);
  const lines = place ? document.lines.slice(place.from, place.to) : [];
  const [first, last] = [lines[0], lines.findLast(({ kind }) => kind !== 'blank')];
  if (!place || !first || !last) throw new Blocked('There is no place in the ticket for what to build.');
  const span = { start: first.start + first.text.slice(0, place.leadLength).trimEnd().length, end: last.end };
  const withBody = (body: string) => text.text.slice(0, span.start) + body + text.text.slice(span.end);
  const safe = protect(wanted);
  const isOneLine = !place.isHeading && safe === wanted && !wanted.includes('\n');
  const forms = [...(isOneLine ? [` ${wanted}`] : []), `\n\n${safe}`, `\n\n${quoteVerbatim(wanted)}\n`];
  const structure = structureOf(withBody(''));
  const body = forms.find((form) => reads(withBody(form)) === wanted && structureOf(withBody(form)) === structure);
  if (body === undefined) throw new Blocked('What to build could not be written so that it reads back.');
  text.replace(span, text.text.startsWith('\n\n', span.end) ? body.trimEnd() : body);
}

/** Of several with the same words, the first that is not yet as wanted. */
export function setCriterion(text: EditableText, words: string, isDone: boolean): void {
  const named = findCriteria(readDocument(text.text)).filter((criterion) => criterion.text === words);
  if (named.length === 0) throw new Blocked(`The ticket has no criterion “${words}”.`);
  const box = named.find((criterion) => criterion.isDone !== isDone)?.box;
  if (box) text.replace(box, `[${isDone ? 'x' : ' '}]${box.start === box.end ? ' ' : ''}`);
}
