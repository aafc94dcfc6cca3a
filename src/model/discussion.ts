import type { Ticket } from './ticket';

export interface Comment {
  /** Its URL, or its place in a file. Unique within its ticket. */
  id: string;
  /** The author and the time are empty where a file does not give them. */
  author: string;
  time: string;
  text: string;
  /** A stranger is anyone without write access. */
  from: 'teammate' | 'bot' | 'stranger';
  /** It says something, and came after the answer, which it may correct. */
  followsAnswer: boolean;
}

export interface AnswerSource {
  /** Such as "the comment by ann that is headed as the answer". */
  description: string;
  /** The id of the comment, unless the answer is in the ticket's own text. */
  comment?: string;
  /** Why a person should check it: it is a guess, or other comments read as answers too. */
  doubt?: string;
}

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
