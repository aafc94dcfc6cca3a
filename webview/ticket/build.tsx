import { Link, Notice } from '../shared/basics';
import { Checkbox } from '../shared/controls';
import { Markdown } from '../shared/markdown';
import { CommentBox } from './discussion';
import type { BuildView } from './messages';
import { linkOpener, sending } from './send';
import type { Page } from './session';

function Criteria({ build: { criteria }, view, pending, refusal, submit }: Page & { build: BuildView }) {
  if (criteria.length === 0) return null;
  const sent = pending?.type === 'tick' ? pending : undefined;
  return (
    <section class="criteria" aria-label="Acceptance criteria">
      <h2>Acceptance criteria</h2>
      {criteria.map(({ text, isDone }, at) => (
        <Checkbox
          key={at}
          label={text}
          value={sent?.text === text ? sent.isDone : isDone}
          disabled={!view.traits.includes('editable') || (pending !== undefined && sent?.text !== text)}
          onChange={(isTicked) => {
            submit({ type: 'tick', text, isDone: isTicked });
          }}
        />
      ))}
      {refusal?.of === 'tick' && <Notice level="error">{refusal.message}</Notice>}
    </section>
  );
}

function Decisions({ decisions }: BuildView) {
  if (decisions.length === 0) return null;
  return (
    <section aria-label="Decisions that bind it">
      <h2>Decisions that bind it</h2>
      {decisions.map(({ ticket, title, answer, constraints, saidAfter }, at) => (
        <div key={at} class="binding">
          {ticket && <Link onClick={sending({ type: 'open-ticket', handle: ticket })}>{title}</Link>}
          <Markdown source={answer} openLink={linkOpener(ticket)} />
          {saidAfter.map((comment) => (
            <CommentBox key={comment.id} comment={comment} on={ticket} />
          ))}
          {constraints && <div class="muted">Constraints</div>}
          {constraints && <Markdown source={constraints} openLink={linkOpener(ticket)} />}
        </div>
      ))}
    </section>
  );
}

/** The decisions are shown as they now stand, and not as the ticket quotes them. */
export function BuildParts(page: Page & { build: BuildView }) {
  const { build, view } = page;
  return (
    <>
      <Criteria {...page} />
      {build.stale.map((message) => (
        <Notice key={message} level="warning">
          {message} <Link onClick={sending({ type: 'command', command: 'showTrace' })}>Show Trace</Link>
        </Notice>
      ))}
      <Decisions {...build} />
      {view.ticket.otherText && (
        <details>
          <summary>The rest of its text</summary>
          <Markdown source={view.ticket.otherText} openLink={linkOpener()} />
        </details>
      )}
    </>
  );
}
