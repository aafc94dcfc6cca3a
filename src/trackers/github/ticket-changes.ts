import { setCriterion, writeWhatToBuild } from '../../format/write/build-ticket';
import { tidy } from '../../format/write/protect';
import { confirmPersistence, writeQuestion } from '../../format/write/ticket-body';
import { readTicketText } from '../../format/read/ticket-reader';
import { replaceTitleMentions } from '../../format/write/title-mentions';
import { EditableText } from '../../markdown/editable-text';
import { QUESTIONED } from '../../model/basis';
import type { AnswerRecord, StatusChange, TicketChange } from '../../model/changes';
import { isFinished, type Ticket } from '../../model/ticket';
import { formatReference, issueUrl, keyOf } from './address';
import { hasLooseBlockers, readBody, resolveMentions, writeBlockerLine } from './body';
import { assigneesOf } from './claims';
import { commentText, markOf } from './comments';
import type { IssueWrites } from './issue-writes';
import {
  isModeLabel,
  isNonBlockingLabel,
  isTypeLabel,
  labelsFor,
  NON_BLOCKING_LABEL,
  STATUS_LABELS,
  statusOfIssue,
  statusOfLabel,
} from './labels';
import type { Features, Issue } from './state';

function describeBasis(basis: readonly string[]): string {
  return basis.some((entry) => entry.endsWith(`=${QUESTIONED}`))
    ? 'This answer is in doubt until it has been checked.'
    : 'This answer builds on its blockers as they stand now.';
}

/** Turns an operation's changes into writes to one issue, in an order that is safe to stop anywhere. */
export class TicketChanges {
  constructor(
    private readonly writes: IssueWrites,
    private readonly features: Features,
    private readonly issueOf: (ticket: Ticket) => Issue,
    /** The ticket as the operation saw it, with the claim that a release is meant to end. */
    private readonly seen?: Ticket,
  ) {}

  async apply(change: TicketChange): Promise<unknown> {
    const { writes } = this;
    const { thread, issue } = writes;
    switch (change.kind) {
      case 'answer':
        return this.answer(change);
      case 'confirm':
        return this.confirm();
      case 'status':
        return this.setStatus(change);
      case 'reason':
        return (
          thread.reason === tidy(change.reason) ||
          writes.comment('reason', commentText.reason(change.status, change.reason))
        );
      case 'archive':
        return (
          (thread.answer ?? (thread.reason || thread.successor)) &&
          writes.comment('reopened', 'Reopened. The outcome above is kept as history.')
        );
      case 'propose':
        return (
          thread.proposal?.text === readTicketText(commentText.proposal(change.proposal)).proposal ||
          writes.comment('proposal', commentText.proposal(change.proposal))
        );
      case 'settle-proposal':
        return (
          thread.proposal &&
          writes.comment(
            'settled',
            change.rejection ?? 'The proposal was accepted.',
            change.rejection ? 'rejected' : 'accepted',
          )
        );
      case 'follow-ups':
        return this.setFollowUps(change.followUps);
      case 'comment':
        return writes.comment('comment', tidy(change.text), change.isByAgent ? change.author : undefined);
      case 'criterion':
        return writes.editBody((text) => {
          setCriterion(text, change.text, change.isDone);
        });
      case 'release':
        return this.release();
      case 'title':
        return writes.setTitle(change.title);
      case 'question':
        return writes.editBody((text) => {
          if (this.seen?.type === 'BUILD') writeWhatToBuild(text, change.question);
          else if (readBody(text.text).question !== tidy(change.question))
            writeQuestion(text, change.question, 'Question');
        });
      case 'type': {
        const labels = labelsFor(change.type, change.mode);
        await writes.addLabels(labels);
        return writes.removeLabels(
          (label) => (isTypeLabel(label) || isModeLabel(label)) && !labels.includes(label.toLowerCase()),
        );
      }
      case 'blockers':
        return this.setBlockers(change.blockers.map(this.issueOf));
      case 'name-by-id':
        return writes.editBody((text) => {
          replaceTitleMentions(text, change, formatReference(this.issueOf(change.other).address, issue.address));
        });
      case 'built-on':
        return (
          thread.builtOn.join(' ') === change.basis.join(' ') ||
          writes.comment('built-on', describeBasis(change.basis), change.basis.join(' '))
        );
      case 'still-holds': {
        const text = `This answer still holds, though ${formatReference(this.issueOf(change.blocker).address, issue.address)} is superseded.`;
        return (
          thread.stillHolds.includes(change.blocker.handle) ||
          writes.comment('still-holds', text, change.blocker.handle)
        );
      }
    }
  }

  /** The same answer, given again after a failure, differs only in its times and its confirmation. */
  private async answer(record: AnswerRecord): Promise<void> {
    const text = commentText.answer(record);
    const essence = ({ answer, details }: { answer: string; details: string }) =>
      `${answer}\n${details.replace(/^(?:- \w+ at|persistence): .*$/gm, '')}`;
    const present = this.writes.thread.answer;
    if (!present || essence(present.read) !== essence(readTicketText(text)))
      await this.writes.comment('answer', text, record.pickedFrom);
  }

  /** The oldest comment goes first, so that an earlier list never comes to count again. */
  private async setFollowUps(followUps: string): Promise<void> {
    const { writes } = this;
    const present = writes.thread.followUps;
    const isThere = followUps !== '' && present.at(-1)?.text === followUps;
    if (followUps !== '' && !isThere) await writes.comment('follow-ups', commentText.followUps(followUps));
    for (const { comment } of isThere ? present.slice(0, -1) : present) await writes.deleteComment(comment);
  }

  private async confirm(): Promise<void> {
    const comment = this.writes.thread.answer?.comment;
    if (!comment || markOf(comment)?.kind !== 'answer') return;
    const text = new EditableText(comment.body);
    confirmPersistence(text);
    await this.writes.editComment(comment, text.raw);
  }

  /** Labels come before a close, so that a dependent never sees the wrong kind of ending. */
  private async setStatus({ status, nonBlocking, successor }: StatusChange): Promise<void> {
    const { writes } = this;
    const staysOpen = !isFinished({ status, nonBlocking: nonBlocking ?? false });
    const usual =
      status === 'BLOCKED' || status === 'DEFERRED' || status === 'SUPERSEDED' ? STATUS_LABELS[status] : undefined;
    const label = status === 'DEFERRED' && !staysOpen ? NON_BLOCKING_LABEL : usual;
    const isStale = (name: string) =>
      isNonBlockingLabel(name) ? label !== NON_BLOCKING_LABEL : (statusOfLabel(name) ?? status) !== status;
    if (successor && writes.thread.successor !== successor.handle) {
      await writes.comment(
        'successor',
        `Superseded by ${formatReference(this.issueOf(successor).address, writes.issue.address)}.`,
        successor.handle,
      );
    }
    if (label) await writes.addLabels([label]);
    if (staysOpen && !writes.issue.open) {
      // The assignee that our claim left on a closed issue would be a claim on an open one.
      const claimants = (writes.issue.comments ?? []).flatMap((comment) =>
        markOf(comment) ? comment.author.login : [],
      );
      await writes.unassign([writes.viewer, ...claimants]);
      await writes.reopen();
    }
    if (status === 'OUT_OF_SCOPE')
      await writes.removeLabels((name) => isNonBlockingLabel(name) || statusOfLabel(name) === 'DEFERRED');
    // GitHub changes the reason of a close only along with the state.
    if (!staysOpen && statusOfIssue(writes.issue, label ? [label] : []).status !== status) await writes.reopen();
    const duplicateOf = successor && this.features.duplicates ? this.issueOf(successor) : undefined;
    if (!staysOpen) await writes.close(status === 'RESOLVED' ? 'completed' : 'not_planned', duplicateOf);
    await writes.removeLabels(isStale);
  }

  /** The comment goes last: while it stands, nobody else can win the ticket, and the claim can still be found. */
  private async release(): Promise<void> {
    const { writes } = this;
    const { claims } = writes.thread;
    if (!isFinished(statusOfIssue(writes.issue, writes.issue.labels)))
      await writes.unassign(assigneesOf(this.seen?.claim, claims, writes.viewer));
    for (const { comment } of claims) await writes.deleteComment(comment);
  }

  /** New edges are added before old ones go, so the ticket is never briefly free. */
  private async setBlockers(wanted: Issue[]): Promise<void> {
    const { writes, features } = this;
    const { address } = writes.issue;
    if (features.dependencies) for (const blocker of wanted) await writes.addBlocker(blocker);
    const urls = wanted.map((blocker) => issueUrl(blocker.address));
    await writes.editBody((text) => {
      const { handles, problems } = resolveMentions(readBody(text.text).blockers, address);
      const agrees =
        problems.length === 0 &&
        handles.every((url) => urls.includes(url)) &&
        (features.dependencies || handles.length === urls.length);
      if (!agrees || hasLooseBlockers(text.text))
        writeBlockerLine(text, features.dependencies ? [] : wanted.map((blocker) => blocker.address), address);
    });
    for (const blocker of writes.issue.nativeBlockers) {
      if (!wanted.some((kept) => keyOf(kept.address) === keyOf(blocker.address))) await writes.removeBlocker(blocker);
    }
  }
}
