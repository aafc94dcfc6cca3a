import { useEffect, useState } from 'preact/hooks';
import { openQuestionIn } from '../../../src/model/conversation';
import { Icon, IconButton, Link, Notice } from '../basics';
import { Button, TextField } from '../controls';
import './conversation.css';
import { Entries } from './entries';
import type { ConversationAction, ConversationState } from './messages';
import { OpenQuestion, useAttention } from './question';
import { describeDuration } from './transcript';
import type { Talking } from './use-conversation';

type Props = Talking & { state: ConversationState };

const doing =
  ({ act }: Talking, action: ConversationAction) =>
  () => {
    act(action);
  };

function Age({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => {
      setNow(Date.now());
    }, 1000);
    return () => {
      clearInterval(timer);
    };
  }, []);
  return <>{describeDuration(now - since)}</>;
}

function Status(props: Props) {
  const { agent, state, startedAt, isInTerminal, exchanges } = props.state;
  const isInTurn = state === 'running' || state === 'waiting' || state === 'stalled';
  const resting = openQuestionIn(exchanges) ? 'waits for your answer' : state === 'failed' ? 'stopped' : 'is idle';
  return (
    <div class="row status">
      <h2>
        <Icon name={state === 'running' && !isInTerminal ? 'loading' : 'hubot'} /> {agent}
      </h2>
      <span class="muted grow">
        {!isInTurn ? (
          resting
        ) : isInTerminal ? (
          'is open in a terminal'
        ) : (
          <>
            {state === 'waiting' ? 'waits for your permission' : 'is working'} · <Age since={startedAt} />
          </>
        )}
      </span>
      {isInTurn && !isInTerminal && <Link onClick={doing(props, { kind: 'stop' })}>Stop Turn</Link>}
      {!isInTurn && (
        <IconButton icon="terminal" label="Open in a terminal" onClick={doing(props, { kind: 'terminal' })} />
      )}
    </div>
  );
}

function Permission(props: Props & { request: NonNullable<ConversationState['permission']> }) {
  const { id, title, detail } = props.request;
  return (
    <div ref={useAttention()} class="question" role="group" aria-label="Request for permission" tabIndex={-1}>
      <p class="plain-text">
        <Icon name="shield" /> It asks for permission: <strong>{title}</strong>
      </p>
      {detail && <pre tabIndex={0}>{detail}</pre>}
      <div class="row">
        <Button onClick={doing(props, { kind: 'permit', id, isAllowed: true })}>Allow Once</Button>
        <Button onClick={doing(props, { kind: 'permit', id, isAllowed: false })}>Refuse</Button>
      </div>
    </div>
  );
}

function Words({ state, words, pending, type, reply }: Props) {
  const question = openQuestionIn(state.exchanges)?.question;
  const withOption = question && question.options.length > 0;
  return (
    <div
      class="words"
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
        if ((event.target as Element).matches('vscode-button')) return;
        event.preventDefault();
        reply();
      }}
    >
      <TextField
        label="In your own words"
        placeholder={
          withOption
            ? 'Your own answer, or a condition to go with the option that you pick'
            : 'Write to the agent at any time'
        }
        rows={2}
        value={words}
        onChange={type}
      />
      <div class="row">
        <Button
          primary={words.trim() !== ''}
          disabled={pending !== undefined || words.trim() === ''}
          onClick={() => {
            reply();
          }}
        >
          Send
        </Button>
        <span class="aside">
          {withOption && 'A number key picks an option. '}Enter sends, and Shift+Enter adds a line.
        </span>
      </div>
    </div>
  );
}

/** With `isQuiet`, something else on the page is what the person should look at, such as a proposal. */
export function Conversation({ isQuiet = false, ...talking }: Talking & { isQuiet?: boolean }) {
  const { state, refusal, words } = talking;
  if (!state) return null;
  const props = { ...talking, state };
  const open = openQuestionIn(state.exchanges);
  const unsentWords = words.trim() !== '' && <p class="plain-text">You had typed, and not sent: {words}</p>;
  if (state.isOver)
    return (
      <details class="conversation-over" open={Boolean(unsentWords) || undefined}>
        <summary>Conversation with {state.agent}</summary>
        <Entries {...props} />
        {unsentWords}
      </details>
    );
  const isAsking = open !== undefined || state.permission !== undefined;
  return (
    <section class={isQuiet && !isAsking ? 'conversation quiet' : 'conversation'} aria-label="Conversation">
      <Status {...props} />
      <Entries {...props} />
      {state.trouble && (
        <Notice level="error">
          {state.trouble} {state.state === 'failed' && <Link onClick={doing(props, { kind: 'retry' })}>Retry</Link>}
        </Notice>
      )}
      {state.permission ? (
        <Permission key={state.permission.id} {...props} request={state.permission} />
      ) : (
        open?.question && <OpenQuestion key={open.id} {...props} question={open.question} />
      )}
      {refusal && <Notice level="error">{refusal}</Notice>}
      <Words {...props} />
    </section>
  );
}
