import { EditableText } from '../../markdown/editable-text';
import { escapeInline } from '../../markdown/inline';
import { isFinished, modeOf, type Claim, type KnownStatus, type KnownType, type Mode } from '../../model/ticket';
import { oneLine } from '../../model/words';
import { addClaimNote, CLAIM_FIELDS, takeClaimNote, type Unclaimed } from './claim-note';
import { readDocument } from '../read/document';
import { addField, removeField, replaceValue } from './field-edits';
import { formatClaim, isNobody, readClaim, readMode, readStatus, readType } from '../read/field-values';
import type { Field } from '../read/fields';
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
import { findTicketFields } from '../read/ticket-fields';
import { LABEL_IN_TITLE, readTicketText } from '../read/ticket-reader';
import type { FieldName } from '../read/vocabulary';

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
      all.find((candidate) => !['other', 'parent', 'answer', 'decidedBy', 'approvedRoute'].includes(candidate.name));
    for (const next of all) if (anchor && next.start === anchor.end + 1 && next.name !== 'answer') anchor = next;
    addField(this.text, document, anchor, this.habits.fields, [name, value]);
  }

  /** Keeps any id that the heading repeats, and any label that ends it. */
  setTitle(title: string, idPrefixOf: (heading: string) => string): void {
    const { title: heading } = readDocument(this.text.text);
    if (heading?.text === '') this.text.replace(heading, `# ${escapeInline(title)}`);
    else if (heading) {
      const written = idPrefixOf(heading.text) + escapeInline(title) + (LABEL_IN_TITLE.exec(heading.text)?.[0] ?? '');
      const start = this.text.text.indexOf(heading.text, heading.start + (heading.first === heading.last ? 1 : 0));
      this.text.replace({ start, end: start + heading.text.length }, written);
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

  claim(claim: Required<Claim>): void {
    if (readTicketText(this.text.text).claim) {
      this.writeClaim(claim);
      return;
    }
    // One may be left from a claim that was released by hand.
    takeClaimNote(this.text);
    const before = this.text.text;
    const unclaimed = this.unclaimedWords();
    this.writeClaim(claim);
    const trial = new TicketHeader(new EditableText(this.text.text), this.habits.afterEdit(before, this.text.text));
    trial.release();
    const restored = trial.unclaimedWords();
    const lost = CLAIM_FIELDS.filter((name) => unclaimed[name] !== undefined && unclaimed[name] !== restored[name]);
    if (lost.length > 0) addClaimNote(this.text, Object.fromEntries(lost.map((name) => [name, unclaimed[name]])));
  }

  private unclaimedWords(): Unclaimed {
    const { first } = findTicketFields(readDocument(this.text.text));
    const words: Unclaimed = {};
    for (const name of CLAIM_FIELDS) {
      const field = first[name];
      if (!field) words[name] = null;
      else if (name === 'status') words[name] = statusWordIn(field.value);
      else if (isNobody(field.value)) words[name] = this.text.text.slice(field.valueSpan.start, field.valueSpan.end);
    }
    return words;
  }

  /** Beside the claim goes whatever the effort's own scripts look for: an assignee, a status, or both. */
  private writeClaim(claim: Required<Claim>): void {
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
    const noted = takeClaimNote(this.text);
    const status = this.field('status')?.value ?? '';
    if (readStatus(status).status === 'CLAIMED') {
      const remark = this.lastingRemark();
      const word = noted.status ?? formerWordIn(status) ?? statusWord(this.habits, 'OPEN');
      if (noted.status === null && !remark) this.putBack('status', null);
      else this.putBack('status', (remark && !word ? statusWord(this.habits, 'OPEN') : word) + remark);
    }
    const notedOr = (name: keyof Unclaimed, usual: string | null) => (noted[name] === undefined ? usual : noted[name]);
    const isTaken = (name: FieldName) => !isNobody(this.field(name)?.value ?? '');
    const keepsLine = this.habits.standing.has('claim') || (this.field('id') && this.field('mode'));
    if (isTaken('claim')) this.putBack('claim', notedOr('claim', keepsLine ? 'none' : null));
    if (isFinished(readTicketText(this.text.text))) return;
    const usual = (name: FieldName) => (this.habits.standing.has(name) ? this.habits.nobody : null);
    if (isTaken('assignee')) this.putBack('assignee', notedOr('assignee', usual('assignee')));
    if (isTaken('claimedAt')) this.putBack('claimedAt', usual('claimedAt'));
  }

  /** Null removes the field. */
  private putBack(name: FieldName, value: string | null): void {
    const field = this.field(name);
    if (field && value === null) removeField(this.text, field);
    else if (value !== null) this.set(name, value);
  }

  private field(name: FieldName): Field | undefined {
    return findTicketFields(readDocument(this.text.text)).first[name];
  }

  private empty(name: FieldName): void {
    const field = this.field(name);
    if (field && !isNobody(field.value)) removeField(this.text, field);
  }
}
