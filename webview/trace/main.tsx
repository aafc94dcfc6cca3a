import { render } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../src/model/words';
import { Icon, Link, Notice } from '../shared/basics';
import { host, useHostMessages } from '../shared/host';
import type { DecisionRow, FromTrace, GapView, Place, TraceView } from './messages';
import '../shared/page.css';
import './trace.css';

type View = Exclude<TraceView, { error: string }>;

function Action({ message, children }: { message: FromTrace; children: string }) {
  const send = () => {
    host.postMessage(message);
  };
  return <Link onClick={send}>{children}</Link>;
}

function Warning({ children }: { children: string }) {
  return (
    <span class="gap">
      <Icon name="warning" /> {children}
    </span>
  );
}

function PlaceLink({ label, handle, line, isStale, isDone }: Place) {
  return (
    <span>
      <Action message={{ type: 'open', handle, line }}>{label}</Action>
      {isDone && <span class="muted"> done</span>} {isStale && <Warning>stale</Warning>}
    </span>
  );
}

function Gap({ gap }: { gap: GapView }) {
  return (
    <li class={gap.isNote ? 'note' : 'gap'}>
      <Icon name={gap.isNote ? 'info' : 'warning'} />
      <div>
        <PlaceLink {...gap.place} /> {gap.message}
        <div class="actions">
          {gap.actions.map((title, action) => (
            <Action message={{ type: 'act', gap: gap.key, action }}>{title}</Action>
          ))}
        </div>
      </div>
    </li>
  );
}

/** Where one decision is cited, in the spec or in the tickets. */
function Citations({ view, row, from }: { view: View; row: DecisionRow; from: 'spec' | 'tickets' }) {
  const isSpec = from === 'spec';
  const [places, isExempt] = isSpec ? [row.inSpec, row.needsNoSpec] : [row.inTickets, row.needsNoTicket];
  const exists = isSpec ? view.hasSpec : view.hasTickets;
  const isMissing = places.length === 0 && !isExempt;
  return (
    <td>
      <div class="cell">
        {places.map((place) => (
          <PlaceLink {...place} />
        ))}
        {isSpec && row.absentConstraints > 0 && (
          <Warning>{`Lacks ${plural(row.absentConstraints, 'constraint')}`}</Warning>
        )}
        {isExempt && <span class="muted">Needs none</span>}
        {isMissing &&
          (exists ? <Warning>{isSpec ? 'Not cited' : 'No ticket'}</Warning> : <span class="muted">None yet</span>)}
        {view.canChange && (isExempt || (isMissing && exists)) && (
          <Action key="exempt" message={{ type: 'exempt', decision: row.handle, from, undo: isExempt }}>
            {isExempt ? 'Undo' : isSpec ? 'It needs no spec' : 'It needs no ticket'}
          </Action>
        )}
      </div>
    </td>
  );
}

function Decisions({ view }: { view: View }) {
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">Decision</th>
          <th scope="col">In the spec</th>
          <th scope="col">Build tickets</th>
        </tr>
      </thead>
      <tbody>
        {view.decisions.map((row) => (
          <tr key={row.handle}>
            <th scope="row">
              <PlaceLink {...row.place} /> {row.isInDoubt && <Warning>in doubt</Warning>}
              <div class="muted">{row.gist}</div>
            </th>
            <Citations view={view} row={row} from="spec" />
            <Citations view={view} row={row} from="tickets" />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Trace() {
  const [view, setView] = useState<TraceView>();
  useHostMessages((next: TraceView) => {
    if ('map' in next) host.setState({ map: next.map });
    setView(next);
  });
  if (!view) return null;
  if ('error' in view) {
    return (
      <main>
        <Notice level="error">The map cannot be read. {view.error}</Notice>
      </main>
    );
  }
  const { gaps, decisions, notes } = view;
  const count = (cited: (row: DecisionRow) => Place[]) => decisions.filter((row) => cited(row).length > 0).length;
  const canGoOn = view.canChange && decisions.length > 0;
  return (
    <main>
      <h1>Trace: {view.title}</h1>
      <p class="summary" role="status">
        {plural(decisions.length, 'decision')} · {count((row) => row.inSpec)} in the spec ·{' '}
        {count((row) => row.inTickets)} in build tickets · {gaps.length === 0 ? 'no gap' : plural(gaps.length, 'gap')}
      </p>
      <p class="muted">{view.caveat}</p>
      {notes.length > 0 && <Notice level="info">{notes.join(' ')}</Notice>}
      <div class="actions">
        {view.hasMap && <Action message={{ type: 'run', command: 'showBrief' }}>Show Brief</Action>}
        {canGoOn && !view.hasSpec && <Action message={{ type: 'run', command: 'writeSpec' }}>Write Spec</Action>}
        {canGoOn && view.hasSpec && !view.hasTickets && (
          <Action message={{ type: 'run', command: 'cutIntoTickets' }}>Cut into Tickets</Action>
        )}
      </div>
      {gaps.length > 0 && (
        <section>
          <h2>Gaps</h2>
          <ul class="plain">
            {gaps.map((gap) => (
              <Gap key={gap.key} gap={gap} />
            ))}
          </ul>
        </section>
      )}
      {decisions.length > 0 && (
        <section>
          <h2>Decisions</h2>
          <Decisions view={view} />
        </section>
      )}
    </main>
  );
}

render(<Trace />, document.body);
