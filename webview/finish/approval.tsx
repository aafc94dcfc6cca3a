/** What the map states or must be told, and the button that ends it. */
import { useEffect, useRef } from 'preact/hooks';
import { isAcceptor } from '../../src/model/acceptor';
import { STATEMENT_NAMES, STATEMENTS, stateOfEntries, type Statement } from '../../src/model/shown-route';
import { Icon, Link, Notice } from '../shared/basics';
import { Button, Select, TextField } from '../shared/controls';
import { Markdown } from '../shared/markdown';
import { Submit } from './loose-ends';
import type { FinishView } from './messages';
import { entriesTyped, linkOpener, sending, textOf, typedIn, unreadChanges, type Page } from './session';

const MOST_CHANGES = 10;
const ENDINGS = [
  ['spec', 'A spec'],
  ['nothing', 'Nothing: the decisions were the destination'],
] as const;

function Stated({ page, name }: { page: Page; name: Statement }) {
  const { view } = page;
  const entries = view.stated[name];
  const typed = entriesTyped(page, name);
  const isPassedOver = entries.length > 0 && !view.shown[name]?.state.startsWith(stateOfEntries(typed));
  return (
    <div class="stated">
      <h3>{STATEMENTS[name].label}</h3>
      <div>
        {entries.length === 0 && <span class="muted">{view.missing.includes(name) ? 'Not stated' : 'None'}</span>}
        {entries.map((entry) => (
          <Markdown key={entry} source={entry} openLink={linkOpener(view.handle)} />
        ))}
        {isPassedOver && <p class="muted">The map states this now, so yours is not saved: {typed.join('; ')}</p>}
      </div>
    </div>
  );
}

function Asked({ page, name }: { page: Page; name: Statement }) {
  const { label, question } = STATEMENTS[name];
  const isList = name !== 'acceptor' && name !== 'destination';
  return (
    <TextField
      label={label}
      hint={question}
      placeholder={isList ? 'One to a line' : ''}
      rows={name === 'acceptor' ? undefined : Math.min(Math.max(textOf(page, name).split('\n').length, 2), 8)}
      value={textOf(page, name)}
      error={page.refused?.fields[name]}
      onChange={(text) => {
        page.changeDraft({ texts: { ...page.draft.texts, [name]: text } });
      }}
    />
  );
}

export function Boundaries({ page }: { page: Page }) {
  const { missing, user, ended } = page.view;
  const asked = user && !ended ? missing : [];
  return (
    <section aria-label="Destination and boundaries">
      <h2>Destination and boundaries</h2>
      {STATEMENT_NAMES.filter((name) => !asked.includes(name)).map((name) => (
        <Stated key={name} page={page} name={name} />
      ))}
      {asked.length > 0 && (
        <div class="card">
          <p class="muted">The map does not state these yet. They are written into it when you approve.</p>
          {asked.map((name) => (
            <Asked key={name} page={page} name={name} />
          ))}
        </div>
      )}
    </section>
  );
}

function Changes({ page, changes }: { page: Page; changes: string[] }) {
  if (changes.length === 0) return null;
  const markRead = () => {
    page.changeDraft({ seen: page.view.shown });
  };
  return (
    <Notice level="warning">
      The route changed after it was first shown here.
      <ul>
        {changes.slice(0, MOST_CHANGES).map((change) => (
          <li key={change}>{change}</li>
        ))}
        {changes.length > MOST_CHANGES && <li>{changes.length - MOST_CHANGES} more have changed.</li>}
      </ul>
      <Link onClick={markRead}>I have read the route again</Link>
    </Notice>
  );
}

export function Approval({ page }: { page: Page }) {
  const { view, draft, pending, refused } = page;
  const { missing, obstacle, isApproved, user } = view;
  const typed = typedIn(page, missing);
  // The boundaries are the first condition, and the button writes what is typed for them.
  const isBounded = missing.every((name) => name === 'acceptor' || typed[name]?.length);
  const gate = view.gate.map((condition, at) => (at === 0 ? { ...condition, met: isBounded } : condition));
  const acceptor = view.stated.acceptor[0] ?? typed.acceptor?.join(' ');
  const isOthers = !isApproved && Boolean(acceptor) && !isAcceptor({ acceptor: acceptor ?? null }, user);
  const changes = unreadChanges(page);
  const outcome = draft.isComplete ? 'DESTINATION_COMPLETE_WITHOUT_SPEC' : 'READY_FOR_SPEC';
  const isAboutThis = refused?.request?.type === 'finish' || refused?.request?.type === 'save';
  return (
    <section class="card" aria-label="Approval">
      <h2>Approval</h2>
      <ul class="plain gate">
        {gate.map(({ title, met, reason }) => (
          <li key={title} title={reason}>
            <span class={met ? 'met' : 'muted'} role="img" aria-label={met ? 'met' : 'not met'}>
              <Icon name={met ? 'pass' : 'circle-large-outline'} />
            </span>{' '}
            {title}
          </li>
        ))}
      </ul>
      <p class="muted">Look for decisions that contradict each other, and for fog that nobody wrote down.</p>
      <Select
        label="What comes next"
        value={draft.isComplete ? 'nothing' : 'spec'}
        options={ENDINGS}
        onChange={(ending) => {
          page.changeDraft({ isComplete: ending === 'nothing' });
        }}
      />
      <Changes page={page} changes={changes} />
      {obstacle && <Notice level="info">{obstacle}</Notice>}
      {!user && (
        <Notice level="info">
          Approving needs write access and a trusted workspace. Run Finish again once you have both.
        </Notice>
      )}
      {user && isOthers && (
        <Notice level="info">
          Only {acceptor} can approve this route, and you are {user}.{' '}
          {!missing.includes('acceptor') && (
            <Link onClick={sending({ type: 'command', name: 'setAcceptor' })}>Change the acceptor</Link>
          )}
        </Notice>
      )}
      {isAboutThis && changes.length === 0 && <Notice level="error">{refused.message}</Notice>}
      <div class="row">
        <Submit
          page={page}
          primary
          label={isApproved ? 'Hand Off' : 'Approve and Hand Off'}
          disabled={Boolean(obstacle) || isOthers || changes.length > 0}
          sends={{ type: 'finish', seen: draft.seen ?? {}, typed, outcome }}
        />
        {missing.length > 0 && (isOthers || obstacle) && (
          <Submit page={page} label="Save Without Approving" sends={{ type: 'save', typed }} />
        )}
        <span class="muted" role="status">
          {pending ? 'Saving…' : 'Nothing is started.'}
        </span>
      </div>
    </section>
  );
}

export function Ending({ ended }: { ended: NonNullable<FinishView['ended']> }) {
  const box = useRef<HTMLDivElement>(null);
  // The button that was pressed is gone, and was at the other end of the page.
  useEffect(() => {
    if (document.hasFocus()) box.current?.focus();
    window.scrollTo(0, 0);
  }, []);
  return (
    <div class="result" ref={box} tabIndex={-1}>
      <Notice level="pass">
        {ended.message}
        <p class="row">
          {ended.canWriteSpec && (
            <Button primary onClick={sending({ type: 'command', name: 'writeSpec' })}>
              Write Spec
            </Button>
          )}
          <Button onClick={sending({ type: 'command', name: 'showBrief' })}>Show Brief</Button>
          {ended.hasPacket && <Link onClick={sending({ type: 'open-packet' })}>Open Packet</Link>}
          {ended.canClose && <Link onClick={sending({ type: 'close-map' })}>Close Map</Link>}
        </p>
      </Notice>
    </div>
  );
}
