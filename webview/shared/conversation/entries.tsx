import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Exchange } from '../../../src/model/conversation';
import { Icon, Link } from '../basics';
import { Markdown } from '../markdown';
import type { ConversationState } from './messages';
import { describeDuration, describeUsage, transcriptOf, type Entry } from './transcript';
import type { Talking } from './use-conversation';

const TOOL_ICONS = { running: 'loading', done: 'check', failed: 'error', 'cut-short': 'circle-slash' };
/** Markdown takes milliseconds a message, so older ones start as plain text and are rendered a few at a time. */
const RENDERED_AT_ONCE = 4;
const BETWEEN_BATCHES_MS = 100;
/** A reader who is within this many pixels of the end is kept there. */
const NEAR_END = 40;

function Tool({ title, state, detail }: Extract<Entry, { kind: 'tool' }>) {
  const line = (
    <>
      <Icon name={TOOL_ICONS[state]} /> {title}
      {state !== 'done' && ` (${state.replace('-', ' ')})`}
    </>
  );
  if (!detail) return <p class="aside">{line}</p>;
  return (
    <details>
      <summary class="aside">{line}</summary>
      <pre>{detail}</pre>
    </details>
  );
}

function Said({ exchange: { question, reply }, isUnsent }: { exchange: Exchange; isUnsent: boolean }) {
  return (
    <div class="said">
      {question && <p class="muted">{question.question}</p>}
      {reply?.option !== undefined && (
        <p>
          <strong>{reply.option}</strong>
        </p>
      )}
      {reply?.words && <p>{reply.words}</p>}
      <p class="aside">
        {reply?.by}
        {isUnsent && ' · not sent yet'}
      </p>
    </div>
  );
}

interface EntryProps {
  entry: Entry;
  isRecent: boolean;
  state: ConversationState;
  openLink: (target: string) => void;
}

function EntryView({ entry, isRecent, state, openLink }: EntryProps) {
  switch (entry.kind) {
    case 'message':
      return isRecent ? <Markdown source={entry.text} openLink={openLink} /> : <p class="plain-text">{entry.text}</p>;
    case 'tool':
      return <Tool {...entry} />;
    case 'permission':
      return entry.isAllowed === undefined ? null : (
        <p class="aside">
          <Icon name="shield" /> {entry.isAllowed ? 'Allowed once' : 'Refused'}: {entry.title}
        </p>
      );
    case 'exchange':
      return <Said exchange={entry.exchange} isUnsent={state.unsent.includes(entry.exchange.id)} />;
    case 'turn-end': {
      const took = entry.tookMs === undefined ? [] : [describeDuration(entry.tookMs)];
      const facts = [...took, ...describeUsage(entry.usage), ...(entry.failure ? ['did not finish'] : [])];
      return (
        <p class="aside turn-end" title={entry.failure}>
          {facts.join(' · ')}
        </p>
      );
    }
  }
}

export function Entries({ state, events, hasEarlier, act }: Talking & { state: ConversationState }) {
  const isRunning = state.state === 'running' || state.state === 'waiting';
  const entries = useMemo(
    () => transcriptOf(events, state.exchanges, { hasEarlier, isRunning }),
    [events, state.exchanges, hasEarlier, isRunning],
  );
  const messages = entries.filter(({ kind }) => kind === 'message');
  const [rendered, setRendered] = useState(RENDERED_AT_ONCE);
  useEffect(() => {
    if (rendered >= messages.length) return undefined;
    const timer = setTimeout(setRendered, BETWEEN_BATCHES_MS, rendered + RENDERED_AT_ONCE);
    return () => {
      clearTimeout(timer);
    };
  }, [rendered, rendered >= messages.length]);
  const recentFrom = messages.at(-rendered)?.at ?? 0;
  const box = useRef<HTMLDivElement>(null);
  const fromEnd = useRef(0);
  const above = useRef({ first: events[0], rendered });
  useLayoutEffect(() => {
    const hasChangedAbove = above.current.first !== events[0] || above.current.rendered !== rendered;
    above.current = { first: events[0], rendered };
    const element = box.current;
    if (element && (fromEnd.current < NEAR_END || hasChangedAbove))
      element.scrollTop = element.scrollHeight - element.clientHeight - fromEnd.current;
  }, [entries, rendered]);
  if (entries.length === 0) return null;
  const openLink = (target: string) => {
    act({ kind: 'open', target });
  };
  return (
    <div
      ref={box}
      class="transcript"
      role="log"
      aria-label="What was said and done"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        fromEnd.current = scrollHeight - scrollTop - clientHeight;
      }}
    >
      {hasEarlier && (
        <Link
          onClick={() => {
            act({ kind: 'earlier' });
          }}
        >
          Show earlier
        </Link>
      )}
      {entries.map((entry) => (
        <EntryView key={entry.key} entry={entry} isRecent={entry.at >= recentFrom} state={state} openLink={openLink} />
      ))}
    </div>
  );
}
