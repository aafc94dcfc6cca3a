import type { Habits } from '../../format/habits';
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
import type { EditableText } from '../../markdown/editable-text';
import type { StatusChange, TicketChange } from '../../model/changes';
import type { Ticket } from '../../model/ticket';
import { BlockerEditor } from './blocker-editor';
import { idPrefixOf } from './file-names';
import type { LocalNames } from './ticket-names';
import { TicketReferences } from './ticket-references';

/** Turns the workflow's changes into span edits of one ticket file. */
export class TicketEditor {
  readonly header: TicketHeader;
  readonly blockers: BlockerEditor;
  private readonly references: TicketReferences;

  constructor(
    private readonly text: EditableText,
    private readonly ticket: Pick<Ticket, 'handle' | 'id'>,
    private readonly habits: Habits,
    names: LocalNames,
  ) {
    this.header = new TicketHeader(text, habits);
    this.references = new TicketReferences(ticket.handle, names, habits.namesTicketsBy);
    this.blockers = new BlockerEditor(text, habits, this.references);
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
        writeQuestion(text, question, habits.questionHeading);
      },
      type: ({ type, mode }) => {
        header.setType(type, mode);
      },
      blockers: ({ blockers }) => {
        this.blockers.set(blockers);
      },
      'still-holds': ({ blocker }) => {
        this.addStillHolds(blocker);
      },
    };
    (edits[change.kind] as (change: TicketChange) => void)(change);
  }

  private setStatus({ status, nonBlocking, successor }: StatusChange): void {
    const name = successor && this.references.nameFor(successor);
    if (name && this.header.fields('supersededBy').length > 0) this.header.set('supersededBy', name);
    this.header.setStatus(status, nonBlocking ? ' (non-blocking)' : name ? ` by ${name}` : '');
  }

  private addStillHolds(blocker: Ticket): void {
    const earlier = this.header.fields('stillHolds').flatMap((field) => field.items ?? [field.value]);
    if (earlier.some((item) => this.references.read(item).handles.includes(blocker.handle))) return;
    this.header.set('stillHolds', [...earlier.filter(Boolean), this.references.nameFor(blocker)]);
  }
}
