import { setCriterion, writeWhatToBuild } from '../../format/write/build-ticket';
import { writeBuiltOn } from '../../format/write/built-on';
import { addComment } from '../../format/write/comments';
import type { Habits } from '../../format/write/habits';
import {
  archive,
  confirmPersistence,
  settleProposal,
  writeAnswer,
  writeFollowUps,
  writeProposal,
  writeQuestion,
  writeReason,
} from '../../format/write/ticket-body';
import { TicketHeader } from '../../format/write/ticket-header';
import { replaceTitleMentions } from '../../format/write/title-mentions';
import type { EditableText } from '../../markdown/editable-text';
import type { StatusChange, TicketChange } from '../../model/changes';
import type { Ticket } from '../../model/ticket';
import { BlockerEditor } from './blocker-editor';
import { idPrefixOf } from './file-names';
import type { LocalNames } from './ticket-names';
import { TicketReferences } from './ticket-references';

/** Turns an operation's changes into span edits of one ticket file. */
export class TicketEditor {
  readonly header: TicketHeader;
  readonly blockers: BlockerEditor;
  private readonly references: TicketReferences;

  constructor(
    private readonly text: EditableText,
    private readonly ticket: Pick<Ticket, 'handle' | 'id'> & Partial<Pick<Ticket, 'type'>>,
    private readonly habits: Habits,
    names: LocalNames,
  ) {
    this.header = new TicketHeader(text, habits);
    this.references = new TicketReferences(ticket.handle, names, habits.namesTicketsBy);
    this.blockers = new BlockerEditor(text, habits, this.references);
  }

  apply(change: TicketChange): void {
    const { text, header, habits } = this;
    switch (change.kind) {
      case 'status':
        this.setStatus(change);
        break;
      case 'answer':
        writeAnswer(text, change, habits.answerHeading);
        break;
      case 'confirm':
        confirmPersistence(text);
        break;
      case 'reason':
        writeReason(text, change.status, change.reason);
        break;
      case 'archive':
        archive(text);
        break;
      case 'propose':
        writeProposal(text, change.proposal);
        break;
      case 'settle-proposal':
        settleProposal(text, change.rejection);
        break;
      case 'follow-ups':
        writeFollowUps(text, change.followUps);
        break;
      case 'comment':
        addComment(text, change);
        break;
      case 'criterion':
        setCriterion(text, change.text, change.isDone);
        break;
      case 'release':
        header.release();
        break;
      case 'title':
        header.setTitle(change.title, (heading) => idPrefixOf(heading, this.ticket.id));
        break;
      case 'question':
        if (this.ticket.type === 'BUILD') writeWhatToBuild(text, change.question);
        else writeQuestion(text, change.question, habits.questionHeading);
        break;
      case 'type':
        header.setType(change.type, change.mode);
        break;
      case 'blockers':
        this.blockers.set(change.blockers);
        break;
      case 'name-by-id':
        replaceTitleMentions(text, change, this.references.nameFor(change.other, 'id'));
        break;
      case 'built-on':
        writeBuiltOn(text, change.basis);
        break;
      case 'still-holds':
        this.addStillHolds(change.blocker);
    }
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
