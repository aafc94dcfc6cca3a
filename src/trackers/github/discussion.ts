import { saysSomething } from '../../format/read/filler';
import type { Comment } from '../../model/discussion';
import { markOf, withoutMark } from './comments';
import type { Answer } from './find-answer';
import { isByWriter, type Issue, type MapState } from './state';

/** What people said on an issue. Wayfinder's own records are shown in their proper places instead. */
export function discussionOf(state: MapState, { comments = [] }: Issue, answer: Answer | undefined): Comment[] {
  const pickedFrom = answer?.form === 'recorded' && answer.comment && markOf(answer.comment)?.datum;
  const source = comments.find(({ url }) => url === pickedFrom) ?? answer?.comment;
  // An answer in the body has no time, so any comment may be later.
  const answeredAt = source ? comments.indexOf(source) : answer ? -1 : Infinity;
  return comments.flatMap((comment, at): Comment[] => {
    const { login } = comment.author;
    const from = isByWriter(state, comment) ? 'teammate' : login.endsWith('[bot]') ? 'bot' : 'stranger';
    const mark = from === 'teammate' ? markOf(comment) : undefined;
    const text = withoutMark(comment);
    if (text === '' || (mark && mark.kind !== 'comment')) return [];
    const author = mark?.datum ? `${mark.datum}, as ${login}` : login;
    const followsAnswer = at > answeredAt && saysSomething(text);
    return [{ id: comment.url, author, time: comment.createdAt, text, from, followsAnswer }];
  });
}
