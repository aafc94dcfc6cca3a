import { posix } from 'node:path';
import { readDocument, sectionsNamed, linesOf } from '../../format/document';
import { replaceValue } from '../../format/field-edits';
import { statusWord, type Habits } from '../../format/habits';
import { readReferences, splitReferences, type References } from '../../format/references';
import { replaceBody } from '../../format/section-edits';
import {
  archive,
  confirmPersistence,
  settleProposal,
  writeAnswer,
  writeProposal,
  writeQuestion,
  writeReason,
} from '../../format/ticket-body';
import { TicketHeader } from '../../format/ticket-header';
import { readTicketText } from '../../format/ticket-reader';
import { splitBlocks } from '../../markdown/blocks';
import type { EditableText } from '../../markdown/editable-text';
import { formatLink } from '../../markdown/inline';
import type { StatusChange, TicketChange } from '../../model/changes';
import type { Ticket } from '../../model/ticket';
import { idPrefixOf, stemOf } from './file-names';
import type { LocalNames } from './ticket-names';

/** Turns the workflow's changes into span edits of one ticket file. */
export class TicketEditor {
  readonly header: TicketHeader;

  constructor(
    private readonly text: EditableText,
    private readonly ticket: Pick<Ticket, 'handle' | 'id'>,
    private readonly habits: Habits,
    private readonly names: LocalNames,
  ) {
    this.header = new TicketHeader(text, habits);
  }

  apply(change: TicketChange): void {
    const { text, header, habits } = this;
    const edits: { [Kind in TicketChange['kind']]: (change: Extract<TicketChange, { kind: Kind }>) => void } = {
      status: (status) => {
        this.setStatus(status);
      },
      answer: (record) => {
        writeAnswer(text, record, habits.answerHeading);
      },
      confirm: () => {
        confirmPersistence(text);
      },
      reason: ({ status, reason }) => {
        writeReason(text, status, reason);
      },
      archive: () => {
        archive(text);
      },
      propose: ({ proposal }) => {
        writeProposal(text, proposal);
      },
      'settle-proposal': ({ rejection }) => {
        settleProposal(text, rejection);
      },
      release: () => {
        header.release();
      },
      title: ({ title }) => {
        header.setTitle(title, (heading) => idPrefixOf(heading, this.ticket.id));
      },
      question: ({ question }) => {
        this.setQuestion(question);
      },
      type: ({ type, mode }) => {
        header.setType(type, mode);
      },
      blockers: ({ blockers }) => {
        this.setBlockers(blockers);
      },
      'still-holds': ({ blocker }) => {
        const earlier = header.fields('stillHolds').flatMap((field) => field.items ?? [field.value]);
        header.set('stillHolds', [...new Set([...earlier, this.nameFor(blocker)])]);
      },
    };
    (edits[change.kind] as (change: TicketChange) => void)(change);
  }

  /** Takes `dependent` out of this ticket's `blocks:` list. */
  stopBlocking(dependent: Ticket): void {
    for (const field of this.header.fields('blocks').reverse()) {
      const kept = this.keep(field.items ?? splitReferences(field.value), (handle) => handle !== dependent.handle);
      replaceValue(this.text, field, kept.length > 0 || field.style === 'yaml' ? kept : this.habits.noBlockers);
    }
  }

  private setStatus({ status, nonBlocking, successor }: StatusChange): void {
    const remark = nonBlocking ? ' (non-blocking)' : successor ? ` by ${this.nameFor(successor)}` : '';
    if (successor && this.header.fields('supersededBy').length > 0)
      this.header.set('supersededBy', this.nameFor(successor));
    this.header.setStatus(status, remark);
  }

  /** Prose under the header that served as the question is replaced; fields inside the question are kept. */
  private setQuestion(question: string): void {
    const before = readTicketText(this.text.text);
    const document = readDocument(this.text.text);
    const [section] = sectionsNamed(document, 'question');
    const inside = section && linesOf(document, section);
    const fields = this.header.fields('status', 'type', 'mode', 'blockedBy', 'dependsOn', 'claim', 'assignee', 'gate');
    const fieldLines = new Set(
      fields
        .filter((field) => inside?.some((line) => line.start === field.start))
        .map((field) => this.text.text.slice(field.start, field.end)),
    );
    const at = section || before.question === '' ? -1 : this.text.text.indexOf(before.question);
    if (at >= 0 && at < (document.lines[document.headerEnd]?.start ?? Infinity))
      this.text.removeLines({ start: at, end: at + before.question.length });
    const prose = [...fieldLines].reduce((rest, line) => rest.replace(line, ''), question);
    writeQuestion(this.text, prose, this.habits.questionHeading);
    if (fieldLines.size > 0) {
      const edited = readDocument(this.text.text);
      this.text.insertBlock(edited.title?.end ?? edited.frontMatter?.span.end ?? 0, [...fieldLines].join('\n'));
    }
  }

  /** Blockers that stay keep their wording and their remarks. */
  private setBlockers(blockers: Ticket[]): void {
    const wanted = new Set(blockers.map((blocker) => blocker.handle));
    const stays = (handle: string) => wanted.has(handle);
    const status = this.header.fields('status')[0];
    if (
      status &&
      this.resolve(
        /(?:blocked (?:by|on)|waiting (?:on|for)).*/i.exec(status.value)?.[0].replace(/^\w+ \w+:?/, '') ?? '',
      ).handles.length > 0
    ) {
      const current = readTicketText(this.text.text).status;
      if (current !== 'UNKNOWN') this.header.set('status', statusWord(this.habits, current));
    }
    const document = readDocument(this.text.text);
    const sections = document.sections.filter(({ name }) => name === 'blockedBy' || name === 'dependencies');
    for (const section of sections.reverse()) {
      for (const block of splitBlocks(linesOf(document, section)).reverse()) {
        const { handles } = this.resolve(block.text, 'leading');
        const isComment =
          handles.length === 0 &&
          (section.name === 'dependencies' ||
            (!block.marker &&
              !/^\W*no/i.test(block.text) &&
              block.line > (document.lines[section.from + 1]?.number ?? 0)));
        if (!isComment && !(handles.length > 0 && handles.every(stays))) this.text.removeLines(block);
      }
    }
    const fields = this.header.fields('blockedBy', 'dependsOn');
    const keptIn = fields.map((field) => this.keep(field.items ?? splitReferences(field.value), stays));
    for (const [at, field] of [...fields.entries()].reverse()) {
      const kept = keptIn[at] ?? [];
      const unchanged = kept.length > 0 && kept.length === (field.items ?? splitReferences(field.value)).length;
      if (!unchanged)
        replaceValue(this.text, field, kept.length > 0 || field.style === 'yaml' ? kept : this.habits.noBlockers);
    }
    this.addBlockers(blockers, keptIn[0] ?? []);
  }

  private addBlockers(blockers: Ticket[], kept: string[]): void {
    const present: References = { handles: [], problems: [] };
    this.names.from = this.ticket.handle;
    for (const mention of readTicketText(this.text.text).blockers) readReferences(mention, this.names, present);
    const missing = blockers.filter((blocker) => !present.handles.includes(blocker.handle));
    if (missing.length === 0) return;
    const [field] = this.header.fields('blockedBy', 'dependsOn');
    const document = readDocument(this.text.text);
    const [section] = sectionsNamed(document, 'blockedBy');
    const added = missing.map((blocker) => this.nameFor(blocker, !field && section ? 'link' : undefined));
    if (field) replaceValue(this.text, field, [...kept, ...added]);
    else if (!section) this.header.set('blockedBy', added);
    else {
      const bullets = added.map((name) => `- ${name}`).join('\n');
      const last = splitBlocks(linesOf(document, section)).at(-1);
      if (last) this.text.insert(last.end, `${last.marker ? '' : '\n'}\n${bullets}`);
      else replaceBody(this.text, document, section, bullets);
    }
  }

  private keep(items: string[], stays: (handle: string) => boolean): string[] {
    return items.filter((item) => {
      const { handles, problems } = this.resolve(item);
      return handles.length > 0 && problems.length === 0 && handles.every(stays);
    });
  }

  private resolve(text: string, form: 'list' | 'leading' = 'list'): References {
    const found: References = { handles: [], problems: [] };
    this.names.from = this.ticket.handle;
    readReferences({ text: text.trim(), line: 0, form }, this.names, found);
    return found;
  }

  /** As the effort names its tickets, unless that name would not lead back to this one alone. */
  private nameFor(other: Ticket, form = this.habits.namesTicketsBy): string {
    const path = posix.relative(`/${posix.dirname(this.ticket.handle)}`, `/${other.handle}`);
    const link = formatLink(
      other.title,
      other.handle.startsWith('../')
        ? posix.join(posix.relative(`/${posix.dirname(this.ticket.handle)}`, '/'), other.handle)
        : path,
    );
    const name = { id: other.id, file: posix.basename(other.handle), stem: stemOf(other.handle), link }[form];
    const { handles, problems } = this.resolve(name);
    const isNew = this.names.named(other.id).length === 0 && !other.handle.startsWith('../');
    return isNew || (handles.length === 1 && handles[0] === other.handle && problems.length === 0) ? name : link;
  }
}
