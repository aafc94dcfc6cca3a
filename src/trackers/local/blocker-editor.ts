import { linesOf, readDocument, sectionsNamed } from '../../format/read/document';
import { isFrontMatter, replaceValue } from '../../format/write/field-edits';
import { readStatus } from '../../format/read/field-values';
import type { Field } from '../../format/read/fields';
import { statusWord, type Habits } from '../../format/write/habits';
import { splitReferences } from '../../format/read/references';
import { addSection, appendBlock } from '../../format/write/section-edits';
import { TicketHeader } from '../../format/write/ticket-header';
import { readTicketText } from '../../format/read/ticket-reader';
import { splitBlocks } from '../../markdown/blocks';
import type { EditableText } from '../../markdown/editable-text';
import type { Ticket } from '../../model/ticket';
import type { TicketReferences } from './ticket-references';

type Stays = (handle: string) => boolean;

const IN_STATUS = /\b(?:blocked (?:by|on)|waiting (?:on|for))\b:?([^)]*)/i;
const DASH_REMARK = /\s[-–—]\s|—/;

/** Edits a ticket's edges wherever it declares them. Those that stay keep their wording and their remarks. */
export class BlockerEditor {
  private readonly header: TicketHeader;

  constructor(
    private readonly text: EditableText,
    private readonly habits: Habits,
    private readonly references: TicketReferences,
  ) {
    this.header = new TicketHeader(text, habits);
  }

  set(blockers: Ticket[]): void {
    const stays: Stays = (handle) => blockers.some((blocker) => blocker.handle === handle);
    this.pruneStatus(stays);
    this.pruneSections(stays);
    for (const field of this.header.fields('blockedBy', 'dependsOn').reverse()) this.pruneField(field, stays);
    for (const field of this.header.fields('needs').reverse()) this.pruneNeeds(field, stays);
    const present = readTicketText(this.text.text).blockers.flatMap(
      ({ text, form }) => this.references.read(text, form).handles,
    );
    const missing = blockers.filter(({ handle }) => !present.includes(handle));
    if (missing.length > 0) this.add(missing);
  }

  /** Takes `dependent` out of this ticket's `blocks:` list. */
  stopBlocking(dependent: Ticket): void {
    for (const field of this.header.fields('blocks').reverse()) {
      this.pruneField(field, (handle) => handle !== dependent.handle);
    }
  }

  /** `Status: open (blocked by 02)` declares a blocker too. */
  private pruneStatus(stays: Stays): void {
    const written = this.header.fields('status')[0]?.value ?? '';
    const { status } = readStatus(written);
    const { handles } = this.references.read(IN_STATUS.exec(written)?.[1] ?? '');
    if (status !== 'UNKNOWN' && !handles.every(stays)) this.header.set('status', statusWord(this.habits, status));
  }

  private pruneSections(stays: Stays): void {
    const { blockers } = readTicketText(this.text.text);
    const document = readDocument(this.text.text);
    const blocks = document.sections
      .filter(({ name }) => name === 'blockedBy' || name === 'dependencies')
      .flatMap((section) => splitBlocks(linesOf(document, section)));
    for (const block of blocks.reverse()) {
      const mention = blockers.find(({ line }) => line === block.line);
      if (mention && !this.isWanted(mention.text, stays, mention.form)) this.text.removeLines(block);
    }
  }

  private pruneField(field: Field, stays: Stays): void {
    if ((field.items ?? [field.value]).every((item) => this.isWanted(item, stays))) return;
    const kept = this.entriesOf(field).filter((item) => this.isWanted(item, stays));
    this.writeList(field, kept);
  }

  /** `Needs:` lists things as well as tickets, and the things stay. */
  private pruneNeeds(field: Field, stays: Stays): void {
    const isWanted = (item: string) => this.isWanted(item, stays, 'optional');
    if ((field.items ?? [field.value]).every(isWanted)) return;
    const kept = (field.items ?? splitReferences(field.value)).filter(isWanted);
    // A title with a comma in it names its ticket only when it is whole.
    this.writeList(field, field.items || isWanted(kept.join(', ')) ? kept : []);
  }

  /** What cannot be read goes too, or the ticket would stay held. */
  private isWanted(item: string, stays: Stays, form?: Parameters<TicketReferences['read']>[1]): boolean {
    const { handles, problems } = this.references.read(item, form);
    return problems.length === 0 && handles.every(stays);
  }

  /** A struck entry is history, and stays. "None" and its remark are no entry. */
  private entriesOf(field: Field): string[] {
    const namesTickets = (item: string) => item.includes('~~') || this.references.read(item).handles.length > 0;
    if (field.items) return field.items.filter(namesTickets);
    const entries: string[] = [];
    for (const piece of splitReferences(field.value)) {
      const previous = entries.at(-1) ?? '';
      if (namesTickets(piece)) entries.push(piece);
      else if (DASH_REMARK.test(previous)) entries[entries.length - 1] = `${previous}, ${piece}`;
    }
    const { handles, problems } = this.references.read(field.value);
    return handles.length + problems.length > 0 || field.value.includes('~~') ? entries : [];
  }

  private writeList(field: Field, items: string[]): void {
    const isList = field.items !== undefined || (isFrontMatter(field) && /^(?:~|null)?$/.test(field.value));
    // After a dash, a comma would only continue the remark.
    const separator = items.some((item) => DASH_REMARK.test(item)) ? '; ' : ', ';
    const asText = items.join(separator) || this.habits.noBlockers;
    replaceValue(this.text, field, isList && (items.length > 0 || isFrontMatter(field)) ? items : asText);
  }

  private add(blockers: Ticket[]): void {
    const [field] = this.header.fields('blockedBy', 'dependsOn');
    const hasSection = sectionsNamed(readDocument(this.text.text), 'blockedBy').length > 0;
    const names = blockers.map((blocker) => this.references.nameFor(blocker));
    if (field) this.writeList(field, [...this.entriesOf(field), ...names]);
    else if (hasSection || this.habits.blockersHeading) this.addToSection(blockers);
    else this.header.set('blockedBy', names);
  }

  private addToSection(blockers: Ticket[]): void {
    const document = readDocument(this.text.text);
    const [section] = sectionsNamed(document, 'blockedBy');
    const blocks = section ? splitBlocks(linesOf(document, section)) : [];
    const last = blocks.findLast(({ marker }) => marker) ?? blocks[0];
    const marker = last?.marker || '- ';
    const bullets = blockers.map((blocker) => marker + this.references.nameFor(blocker, 'link')).join('\n');
    if (!section) addSection(this.text, this.habits.blockersHeading ?? 'Blocked by', bullets, ['answer']);
    else if (last && this.saysNone(last.text)) this.text.replace(last, bullets);
    else if (last?.marker) this.text.insert(last.end, `\n${bullets}`);
    else appendBlock(this.text, document, section, bullets);
  }

  private saysNone(item: string): boolean {
    return !item.includes('~~') && this.isWanted(item, () => false);
  }
}
