import type { Comment } from './comment';
import type { Ticket } from './ticket';

export type { AnswerSource, Comment } from './comment';

export const NO_ANSWER = 'It was closed with no answer.';

export function trustedDiscussion({ discussion = [] }: Ticket): Comment[] {
  return discussion.filter(({ from }) => from === 'teammate');
}

/** The comments that go wherever the answer goes. */
export function commentsAfterAnswer(ticket: Ticket): Comment[] {
  return ticket.answer === '' ? [] : trustedDiscussion(ticket).filter(({ followsAnswer }) => followsAnswer);
}

/** Where a resolved ticket's answer came from, or that it has none. Empty when there is nothing to explain. */
export function describeSource({ status, answer, answerSource }: Ticket): string {
  if (status === 'RESOLVED' && answer === '') return NO_ANSWER;
  return answerSource ? `From ${answerSource.description}. ${answerSource.doubt ?? ''}`.trim() : '';
}

export function bylineOf({ author, time }: Comment): string {
  return [author, time].filter(Boolean).join(', ');
}

/** It changes with the text, since a comment can be edited or added to. */
export function commentKey({ id, text }: Comment): string {
  return `${id} ${text.length}`;
}

/** What teammates of `user` have said that is not among the keys in `read`. */
export function unreadComments(ticket: Ticket, read: readonly string[], user: string | undefined): Comment[] {
  return trustedDiscussion(ticket).filter((comment) => comment.author !== user && !read.includes(commentKey(comment)));
}

/** The form in which an agent is given a comment. */
export function toldOf({ id, author, time, text }: Comment) {
  return { id, ...(author && { author }), ...(time && { time }), text };
}
