/** The comments that carry a ticket's state, and how they are read. Only those of people with write access get here. */
import { readClaim, formatClaim } from '../../format/read/field-values';
import { protect } from '../../format/write/protect';
import { paragraphs } from '../../format/write/records';
import {
  CONSTRAINTS_HEADING,
  FOLLOW_UPS_HEADING,
  formatFollowUps,
  PROPOSAL_HEADING,
  RATIONALE_HEADING,
  REASON_HEADINGS,
} from '../../format/write/ticket-body';
import { readTicketText, type TicketText } from '../../format/read/ticket-reader';
import { escapeInline, fenced } from '../../markdown/inline';
import type { AnswerRecord, UnansweredStatus } from '../../model/changes';
import type { Claim } from '../../model/ticket';
import { withRealLines } from './body';
import type { Comment, StateChange } from './state';

export type CommentKind =
  | 'claim'
  | 'answer'
  | 'comment'
  | 'reason'
  | 'proposal'
  | 'follow-ups'
  | 'settled'
  | 'reopened'
  | 'successor'
  | 'still-holds'
  | 'built-on'
  | 'evidence'
  | 'handoff';

const MARK = /^<!-- wayfinder:([a-z-]+) (\w+)(?: (.*?))? -->/;

/** `key` is new for each comment, so that one whose reply was lost can be found again. */
export function markedComment(kind: CommentKind, key: string, text: string, datum?: string): string {
  return `<!-- wayfinder:${kind} ${key}${datum === undefined ? '' : ` ${encodeURIComponent(datum).replaceAll('-', '%2D')}`} -->\n${text}`;
}

export function markOf({ body }: Pick<Comment, 'body'>): { kind: string; key: string; datum: string } | undefined {
  const [, kind, key, datum = ''] = MARK.exec(body) ?? [];
  try {
    return kind && key ? { kind, key, datum: decodeURIComponent(datum) } : undefined;
  } catch {
    return undefined;
  }
}

export function withoutMark({ body }: Pick<Comment, 'body'>): string {
  return withRealLines(body).replace(MARK, '').trim();
}

export const commentText = {
  claim: (claim: Required<Claim>) => ({
    text: `Claimed by ${escapeInline(claim.owner)} at ${claim.time}.`,
    datum: formatClaim(claim),
  }),
  answer: ({ answer, rationale, constraints }: AnswerRecord) =>
    paragraphs(
      '## Resolution',
      protect(answer, 2),
      rationale && `## ${RATIONALE_HEADING}\n\n${rationale}`,
      constraints && `## ${CONSTRAINTS_HEADING}\n\n${constraints}`,
    ),
  reason: (status: UnansweredStatus, reason: string) => `## ${REASON_HEADINGS[status]}\n\n${protect(reason, 2)}`,
  proposal: (proposal: string) => `## ${PROPOSAL_HEADING}\n\n${proposal}`,
  followUps: (followUps: string) => `## ${FOLLOW_UPS_HEADING}\n\n${formatFollowUps(followUps)}`,
  evidence: (name: string, content: string) => `Evidence from ${escapeInline(name)}:\n\n${fenced(content)}`,
  handoff: (packet: string) => `## Handoff\n\n${fenced(packet, 'yaml')}`,
};

/** What Wayfinder has recorded on an issue. `find-answer.ts` reads the answers that people write themselves. */
export interface Thread {
  /** Every claim comment, the one that holds first. */
  claims: { comment: Comment; claim: Claim }[];
  /** The latest answer that Wayfinder posted since the issue was last reopened. */
  answer?: { comment: Comment; read: TicketText };
  reason: string;
  proposal?: { comment: Comment; text: string; by?: string };
  /** The last of them counts. */
  followUps: { comment: Comment; text: string }[];
  /** The latest proposal and why it was rejected, if it was. */
  rejection: string;
  successor?: string;
  stillHolds: string[];
  builtOn: readonly string[];
}

export function readThread(comments: readonly Comment[], stateChanges: readonly StateChange[] = []): Thread {
  const reopenedAt = stateChanges.findLast(({ isReopening }) => isReopening)?.at ?? '';
  const unanswered = () => ({ reason: '', rejection: '', stillHolds: [], builtOn: [], followUps: [] });
  let thread: Thread = { claims: [], ...unanswered() };
  for (const comment of comments) {
    const mark = markOf(comment);
    const claim = mark?.kind === 'claim' ? readClaim(mark.datum) : undefined;
    const isAboutAnswer = mark && ['answer', 'still-holds', 'built-on', 'follow-ups'].includes(mark.kind);
    if (mark?.kind === 'comment' || (isAboutAnswer && comment.createdAt < reopenedAt)) continue;
    if (claim) thread.claims.push({ comment, claim });
    else if (mark?.kind === 'reopened') thread = { claims: thread.claims, ...unanswered() };
    else if (mark?.kind === 'settled')
      thread = {
        ...thread,
        proposal: undefined,
        // The link tells a second rejection from the first, even in the same words.
        rejection:
          mark.datum === 'rejected' ? paragraphs(thread.proposal?.text, withoutMark(comment), comment.url) : '',
      };
    else if (mark?.kind === 'successor') thread.successor = mark.datum;
    else if (mark?.kind === 'still-holds') thread.stillHolds.push(mark.datum);
    else if (mark?.kind === 'built-on') thread.builtOn = mark.datum.split(' ').filter(Boolean);
    else if (comment.body.trim() !== '') {
      const read = readTicketText(withRealLines(comment.body));
      if (mark?.kind === 'answer') thread = { ...thread, answer: { comment, read }, builtOn: read.builtOn };
      else if (mark?.kind === 'follow-ups') thread.followUps.push({ comment, text: read.followUps ?? '' });
      else if (read.proposal)
        thread = { ...thread, proposal: { comment, text: read.proposal, by: read.proposedBy }, rejection: '' };
      else if (read.reason && !read.answer) thread.reason = read.reason;
    }
  }
  return thread;
}

export function handoffIn(comments: readonly Comment[]): { comment: Comment; packet: string } | undefined {
  const comment = comments.findLast((candidate) => markOf(candidate)?.kind === 'handoff');
  const packet = comment && /^(`{3,})yaml\n(.*)\n\1$/ms.exec(withRealLines(comment.body))?.[2];
  return comment && packet !== undefined ? { comment, packet: `${packet}\n` } : undefined;
}
