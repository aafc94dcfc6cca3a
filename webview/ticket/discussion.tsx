import { commentsAfterAnswer, describeSource, unreadComments } from '../../src/model/discussion';
import type { Comment } from '../../src/model/discussion';
import { Icon, Link, Notice } from '../shared/basics';
import { Button, TextField } from '../shared/controls';
import { Markdown } from '../shared/markdown';
import { Refusal } from './refusal';
import { linkOpener } from './send';
import type { Page } from './session';
import type { ComponentChildren } from 'preact';

const UNTRUSTED = { bot: 'a bot', stranger: 'no write access' };

function shownTime(time: string): string {
  const isExact = time.length > 10 && !Number.isNaN(Date.parse(time));
  return isExact ? new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : time;
}

/** `on` is the handle of its ticket, where that is not the page's own. */
export function CommentBox(props: { comment: Comment; on?: string; children?: ComponentChildren }) {
  const { comment, on, children } = props;
  const { id, author, time, text, from } = comment;
  const open = linkOpener(on);
  return (
    <article class={`comment ${from}`}>
      <p class="row byline">
        <Icon name={from === 'bot' ? 'hubot' : 'comment'} />
        {author && <strong>{author}</strong>}
        {id.includes('://') ? (
          <Link
            onClick={() => {
              open(id);
            }}
          >
            {shownTime(time)}
          </Link>
        ) : (
          <span class="muted">{shownTime(time)}</span>
        )}
        {from !== 'teammate' && <span class="badge">{UNTRUSTED[from]}: not given to agents</span>}
        {children}
      </p>
      {/* Markdown can hide text, and a person who picks an outsider's comment must have seen all of it. */}
      {from === 'teammate' ? <Markdown source={text} openLink={open} /> : <div class="raw">{text}</div>}
    </article>
  );
}

/** The answer, where it came from, and what was said after it. */
export function Answer({ view: { ticket, canPickAnswer } }: Page) {
  const source = describeSource(ticket);
  if (!ticket.answer && !source) return null;
  const later = commentsAfterAnswer(ticket);
  const needsLook = !ticket.answer || ticket.answerSource?.doubt !== undefined;
  return (
    <section aria-label="Answer">
      <h2>{ticket.type === 'BUILD' ? 'What was done' : 'Answer'}</h2>
      <Markdown source={ticket.answer} openLink={linkOpener()} />
      {needsLook ? (
        <Notice level="warning">
          {source} {canPickAnswer && 'You can pick the answer from the discussion below.'}
        </Notice>
      ) : (
        source && <p class="muted">{source}</p>
      )}
      {later.length > 0 && <h3>Said after the answer</h3>}
      {later.map((comment) => (
        <CommentBox key={comment.id} comment={comment} />
      ))}
    </section>
  );
}

export function newComments({ view, draft }: Page): Comment[] {
  return draft.commentsRead ? unreadComments(view.ticket, draft.commentsRead, view.user) : [];
}

export function NewComments(page: Page) {
  const comments = newComments(page);
  if (comments.length === 0) return null;
  return (
    <Notice level="warning">
      This was said after you began. What you typed is kept.
      {comments.map((comment) => (
        <CommentBox key={comment.id} comment={comment} />
      ))}
      <Link
        onClick={() => {
          page.noteCommentsRead();
        }}
      >
        I have read it
      </Link>
    </Notice>
  );
}

export function Discussion({ view, draft, refusal, pending, changeDraft, submit }: Page) {
  const { ticket, canComment, canPickAnswer } = view;
  const { discussion = [], answerSource } = ticket;
  if (discussion.length === 0 && !canComment && !draft.comment) return null;
  const send = () => {
    if (draft.comment?.trim()) submit({ type: 'comment', text: draft.comment });
  };
  const pick = ({ id, text }: Comment) => (
    <Link
      onClick={() => {
        submit({ type: 'pick-answer', comment: id, text });
      }}
    >
      {id === answerSource?.comment ? 'Confirm as the answer' : 'Use as the answer'}
    </Link>
  );
  return (
    <section aria-label="Discussion">
      <h2>Discussion</h2>
      {discussion.map((comment) => {
        const isAnswer = comment.id === answerSource?.comment;
        return (
          <CommentBox key={comment.id} comment={comment}>
            {isAnswer && <span class="badge">the answer</span>}
            {canPickAnswer && (!isAnswer || answerSource.doubt) && pick(comment)}
          </CommentBox>
        );
      })}
      <Refusal refusal={refusal} of="pick-answer" shown={[]} />
      {draft.comment === undefined ? (
        canComment && (
          <Link
            onClick={() => {
              changeDraft({ comment: '' });
            }}
          >
            Add a comment
          </Link>
        )
      ) : (
        <div
          onKeyDown={(event) => {
            if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) send();
          }}
        >
          <TextField
            label="Your comment"
            rows={3}
            autofocus={draft.comment === ''}
            value={draft.comment}
            onChange={(comment) => {
              changeDraft({ comment });
            }}
          />
          <Refusal refusal={refusal} of="comment" shown={[]} />
          <div class="row">
            <Button disabled={Boolean(pending) || !canComment || !draft.comment.trim()} onClick={send}>
              Comment
            </Button>
            <Button
              onClick={() => {
                changeDraft({ comment: undefined });
              }}
            >
              Discard
            </Button>
          </div>
        </div>
      )}
    </section>
  );
}
