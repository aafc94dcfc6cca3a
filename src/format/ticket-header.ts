import type { EditableText } from '../markdown/editable-text';
import { escapeInline } from '../markdown/inline';
import { isFinished, modeOf, type Claim, type KnownStatus, type KnownType, type Mode } from '../model/ticket';
import { oneLine } from '../model/words';
import { readDocument } from './document';
import { addField, removeField, replaceValue } from './field-edits';
import { formatClaim, isNobody, readClaim, readMode, readStatus, readType } from './field-values';
import type { Field } from './fields';
import {
  findTypeComment,
  FORMER_WORD,
  formerWordIn,
  statusWord,
  statusWordIn,
  typeWord,
  upstreamTypeWord,
  type Habits,
} from './habits';
import { tidy } from './protect';
import { findTicketFields } from './ticket-fields';
import { readTicketText } from './ticket-reader';
import type { FieldName } from './vocabulary';

/** Edits to a ticket's title and fields, in the style of the ticket and then of its effort. */
export class TicketHeader {
  constructor(
    private readonly text: EditableText,
    private readonly habits: Habits,
  ) {}

  fields(...names: FieldName[]): Field[] {
    return findTicketFields(readDocument(this.text.text)).all.filter((field) => names.includes(field.name));
  }

  set(name: FieldName, value: string | string[]): void {
    const document = readDocument(this.text.text);
    const { all, first } = findTicketFields(document);
    const field = first[name];
    if (field) {
      replaceValue(this.text, field, value);
      return;
    }
    // The new line closes the run of fields that holds the status.
    let anchor =
      first.status ??
      first.type ??
      all.find((candidate) => !['other', 'answer', 'decidedBy', 'approvedRoute'].includes(candidate.name));
    for (const next of all) if (anchor && next.start === anchor.end + 1 && next.name !== 'answer') anchor = next;
    addField(this.text, document, anchor, this.habits.fields, [name, value]);
  }

  /** Keeps any id that the heading repeats. */
  setTitle(title: string, idPrefixOf: (heading: string) => string): void {
    const { title: heading } = readDocument(this.text.text);
    if (heading?.text === '') this.text.replace(heading, `# ${escapeInline(title)}`);
    else if (heading) {
      const start = this.text.text.indexOf(heading.text, heading.start + (heading.first === heading.last ? 1 : 0));
      this.text.replace({ start, end: start + heading.text.length }, idPrefixOf(heading.text) + escapeInline(title));
    }
    if (this.field('title')) this.set('title', oneLine(tidy(title)));
    else if (!heading)
      this.text.insertBlock(readDocument(this.text.text).frontMatter?.span.end ?? 0, `# ${escapeInline(title)}`);
  }

  setType(type: KnownType, mode: Mode): void {
    const labels = this.field('labels');
    const comment = findTypeComment(readDocument(this.text.text));
    const items = labels?.items ?? labels?.value.split(/,\s*/) ?? [];
    const label = items.find((item) => readType(item).type ?? /^wayfinder:/.test(item));
    if (!this.field('type') && label !== undefined) {
      const renamed = items.map((item) => (item === label ? `wayfinder:${upstreamTypeWord(type)}` : item));
      this.set('labels', labels?.items ? renamed : renamed.join(', '));
    } else if (!this.field('type') && comment) {
      this.text.replace(comment, upstreamTypeWord(type));
    } else if (readTicketText(this.text.text).type !== type || readMode(this.field('type')?.value ?? '')) {
      const value = this.field('type')?.value ?? '';
      const sameType = readType(value).type === type;
      this.set('type', sameType ? value.replace(/\b(?:AFK|HITL)\b/gi, mode) : typeWord(this.habits, type));
    }
    const read = readTicketText(this.text.text);
    const misread = read.mode !== modeOf(type, mode) || read.problems.some(({ code }) => code === 'type-mode-mismatch');
    if (misread || this.field('mode') || this.habits.standing.has('mode')) this.set('mode', mode);
  }

  setStatus(status: KnownStatus, remark = ''): void {
    if (status !== 'SUPERSEDED') this.empty('supersededBy');
    const disposition = this.field('disposition');
    if (disposition && readStatus(disposition.value).status !== status) this.empty('disposition');
    if (!remark && this.leaveImplied(status)) return;
    const old = this.field('status')?.value ?? '';
    const stated = readStatus(old);
    if (stated.status === status && (remark ? `${old} `.includes(`${remark} `) : !stated.nonBlocking)) return;
    const written = statusWord(this.habits, status) + remark;
    const withOldRemark = written + this.lastingRemark();
    this.set('status', readStatus(withOldRemark).status === status ? withOldRemark : written);
  }

  /** Where the effort states no status, none is written that the ticket's sections already imply. */
  private leaveImplied(status: KnownStatus): boolean {
    if (this.habits.statesStatus) return false;
    const field = this.field('status');
    if (field && status === 'OPEN' && readStatus(field.value).status !== 'OPEN') removeField(this.text, field);
    const implied = readTicketText(this.text.text).status;
    return !this.field('status') && (implied === status || (implied === 'CLAIMED' && status === 'OPEN'));
  }

  /** The remark on an open ticket is about the ticket. One on any other status is about that status, and ends with it. */
  private lastingRemark(): string {
    const written = this.field('status')?.value ?? '';
    const { status } = readStatus(written);
    const claimedByUs = status === 'CLAIMED' && readClaim(this.field('claim')?.value ?? '')?.token !== undefined;
    if (status !== 'OPEN' && !claimedByUs) return '';
    const remark = written.slice(statusWordIn(written).length);
    return formerWordIn(remark) ? remark.replace(FORMER_WORD, '') : remark;
  }

  /** Beside the claim goes whatever the effort's own scripts look for: an assignee, a status, or both. */
  claim(claim: Required<Claim>): void {
    const byAssignee = this.field('assignee') ?? this.habits.standing.has('assignee');
    if (byAssignee || (!this.habits.statesStatus && this.habits.fields.assignee)) {
      const name = oneLine(claim.owner.replace(/[:：|·•<()[\]~\\*`]/g, ' '));
      this.set('assignee', isNobody(name) ? 'someone' : name);
    }
    const byStatus =
      (this.field('status') ?? this.habits.statesStatus) && (!byAssignee || this.habits.statusWords.CLAIMED);
    if (byStatus) this.markClaimed();
    this.set('claim', formatClaim(claim));
  }

  private markClaimed(): void {
    const old = this.field('status')?.value ?? '';
    if (readStatus(old).status === 'CLAIMED') return;
    const word = statusWordIn(old);
    const { statusWords, sharesOpenWord } = this.habits;
    const others = Object.fromEntries(Object.entries(statusWords).filter(([key]) => sharesOpenWord || key !== 'OPEN'));
    const comesBack = readStatus(word).status !== 'OPEN' || word === statusWord({ statusWords: others }, 'OPEN');
    const note = comesBack ? '' : ` (was ${word})`;
    this.set('status', statusWord(this.habits, 'CLAIMED') + note + this.lastingRemark());
  }

  /** A finished ticket keeps its assignee, as a record of who did it. */
  release(): void {
    const status = this.field('status')?.value ?? '';
    if (readStatus(status).status === 'CLAIMED')
      this.set('status', (formerWordIn(status) ?? statusWord(this.habits, 'OPEN')) + this.lastingRemark());
    const claim = this.field('claim');
    const keepsLine = this.habits.standing.has('claim') || (this.field('id') && this.field('mode'));
    if (claim && !isNobody(claim.value)) {
      if (keepsLine) this.set('claim', 'none');
      else removeField(this.text, claim);
    }
    if (isFinished(readTicketText(this.text.text))) return;
    for (const name of ['assignee', 'claimedAt'] as const) {
      const field = this.field(name);
      if (!field || isNobody(field.value)) continue;
      if (this.habits.standing.has(name)) this.set(name, this.habits.nobody);
      else removeField(this.text, field);
    }
  }

  private field(name: FieldName): Field | undefined {
    return findTicketFields(readDocument(this.text.text)).first[name];
  }

  private empty(name: FieldName): void {
    const field = this.field(name);
    if (field && !isNobody(field.value)) removeField(this.text, field);
  }
}
