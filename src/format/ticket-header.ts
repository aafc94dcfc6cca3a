import type { EditableText } from '../markdown/editable-text';
import { escapeInline } from '../markdown/inline';
import { isFinished, modeOf, type Claim, type KnownStatus, type KnownType, type Mode } from '../model/ticket';
import { readDocument } from './document';
import { addField, removeField, replaceValue } from './field-edits';
import { formatClaim, isNobody, readMode, readStatus, readType } from './field-values';
import type { Field } from './fields';
import { statusWord, statusWordIn, typeWord, upstreamTypeWord, type Habits } from './habits';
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
    if (heading) {
      const start = this.text.text.indexOf(heading.text, heading.start + (heading.first === heading.last ? 1 : 0));
      this.text.replace({ start, end: start + heading.text.length }, idPrefixOf(heading.text) + escapeInline(title));
    }
    if (this.field('title')) this.set('title', title);
    else if (!heading)
      this.text.insertBlock(readDocument(this.text.text).frontMatter?.span.end ?? 0, `# ${escapeInline(title)}`);
  }

  setType(type: KnownType, mode: Mode): void {
    const labels = this.field('labels');
    const comment = /(?<=^<!--\s*wayfinder:)(?!map|key)[a-z-]+/m.exec(this.text.text);
    const items = labels?.items ?? labels?.value.split(/,\s*/) ?? [];
    const label = items.find((item) => readType(item).type ?? /^wayfinder:/.test(item));
    if (!this.field('type') && label !== undefined) {
      const renamed = items.map((item) => (item === label ? `wayfinder:${upstreamTypeWord(type)}` : item));
      this.set('labels', labels?.items ? renamed : renamed.join(', '));
    } else if (!this.field('type') && comment) {
      this.text.replace({ start: comment.index, end: comment.index + comment[0].length }, upstreamTypeWord(type));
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
    const field = this.field('status');
    if (!this.habits.statesStatus && !remark) {
      if (field && status === 'OPEN') removeField(this.text, field);
      const implied = readTicketText(this.text.text).status;
      if (!this.field('status') && (implied === status || (implied === 'CLAIMED' && status === 'OPEN'))) return;
    }
    const word = statusWord(this.habits, status);
    const old = field?.value ?? '';
    const underWay =
      (['OPEN', 'CLAIMED'].includes(readStatus(old).status) && !/^\W*claimed/i.test(old.slice(0, 12))) ||
      this.field('claim');
    const withOldRemark = word + old.slice(statusWordIn(old).length);
    this.set(
      'status',
      !remark && underWay && readStatus(withOldRemark).status === status ? withOldRemark : word + remark,
    );
  }

  /** Beside the claim goes whatever the effort's own scripts look for: an assignee, a status, or both. */
  claim(claim: Required<Claim>): void {
    const byAssignee = this.field('assignee') ?? this.habits.standing.has('assignee');
    if (byAssignee || (!this.habits.statesStatus && this.habits.fields.assignee)) {
      this.set('assignee', claim.owner.replace(/[:：|·•<()[\]~]/g, ' ').trim());
    }
    this.set('claim', formatClaim(claim));
    if ((this.field('status') ?? this.habits.statesStatus) && (!byAssignee || this.habits.statusWords.CLAIMED))
      this.setStatus('CLAIMED');
  }

  /** A finished ticket keeps its assignee, as a record of who did it. */
  release(): void {
    if (readStatus(this.field('status')?.value ?? '').status === 'CLAIMED') this.setStatus('OPEN');
    const claim = this.field('claim');
    const keepsLine = this.habits.standing.has('claim') || (this.field('id') && this.field('mode'));
    if (claim && keepsLine) this.set('claim', 'none');
    else if (claim) removeField(this.text, claim);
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
