import { render } from 'preact';
import { useMemo } from 'preact/hooks';
import { Link, Notice } from '../shared/basics';
import '../shared/page.css';
import { Approval, Boundaries, Ending } from './approval';
import './finish.css';
import { LooseEnds } from './loose-ends';
import { Answers, blocksOf, Part } from './route';
import { sending, usePage, type Page } from './session';

function FinishPage({ page }: { page: Page }) {
  const { view } = page;
  // Kept apart from the draft, so that typing redraws no answer.
  const answers = useMemo(() => <Answers view={view} />, [view]);
  return (
    <main>
      <h1>Finish “{view.title}”</h1>
      {view.ended ? (
        <Ending ended={view.ended} />
      ) : (
        <p class="muted">Read the route, settle what is left, and approve it at the end of this page.</p>
      )}
      {view.warnings.map((warning) => (
        <Notice key={warning} level="warning">
          {warning}
        </Notice>
      ))}
      {view.needsReconcile && !page.pending && (
        <Notice level="warning">
          The map does not agree with its tickets.{' '}
          <Link onClick={sending({ type: 'command', name: 'reconcile' })}>Reconcile Map</Link>
        </Notice>
      )}
      <Part heading="Tickets left" size={view.ticketsLeft.length} lead="These must be finished first.">
        {blocksOf(view.ticketsLeft)}
      </Part>
      <Boundaries page={page} />
      <LooseEnds page={page} />
      {answers}
      {!view.ended && <Approval page={page} />}
    </main>
  );
}

function Root() {
  const { page, error } = usePage();
  if (page) return <FinishPage page={page} />;
  if (error === undefined) return null;
  return (
    <main>
      <h1>The map cannot be read</h1>
      <Notice level="error">{error} What you typed is kept until it can be read again.</Notice>
    </main>
  );
}

render(<Root />, document.body);
