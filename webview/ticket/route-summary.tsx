import type { ComponentChildren } from 'preact';
import type { RouteView } from './messages';
import { Link, Notice } from '../shared/basics';
import { Markdown } from '../shared/markdown';
import { Neighbours } from './neighbours';
import { linkOpener } from './send';
import type { Page } from './session';

export function hasRouteChanged({ view: { readiness }, draft }: Page): boolean {
  return readiness !== undefined && draft.route !== undefined && draft.route !== readiness.digest;
}

function Part({ heading, size, children }: { heading: string; size: number; children: ComponentChildren }) {
  if (size === 0) return null;
  return (
    <section aria-label={heading}>
      <h3>{heading}</h3>
      {children}
    </section>
  );
}

function Boundary({ heading, items, from }: { heading: string; items: string[]; from: string }) {
  return (
    <Part heading={heading} size={items.length}>
      <ul>
        {items.map((item) => (
          <li key={item}>
            <Markdown source={item} openLink={linkOpener(from)} />
          </li>
        ))}
      </ul>
    </Part>
  );
}

/** All that an approval covers. */
export function RouteSummary(page: Page & { route: RouteView }) {
  const { route, changeDraft } = page;
  const { decisions, mapDecisions, findings, inDoubt, looseEnds } = route;
  const from = page.view.map.handle;
  return (
    <div class="route">
      <Part heading="Destination" size={route.goal.length}>
        <Markdown source={route.goal} openLink={linkOpener(from)} />
      </Part>
      <Boundary heading="Scope" items={route.scope} from={from} />
      <Boundary heading="Acceptance" items={route.acceptance} from={from} />
      <Boundary heading="Out of scope" items={route.outOfScope} from={from} />
      <Part heading="Decisions" size={decisions.length + mapDecisions.length}>
        <Neighbours tickets={decisions} withAnswers />
        <ul>
          {mapDecisions.map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      </Part>
      <Part heading="Findings" size={findings.length}>
        <Neighbours tickets={findings} withAnswers />
      </Part>
      <Part heading="Answers in doubt" size={inDoubt.length}>
        <Notice level="warning">
          Unless these are checked first, they will be listed as stale.
          <Neighbours tickets={inDoubt} withAnswers />
        </Notice>
      </Part>
      <Part heading="Loose ends" size={looseEnds.length}>
        <Notice level="info">
          The route goes on without these. They will be listed as assumptions.
          <Neighbours tickets={looseEnds} withAnswers />
        </Notice>
      </Part>
      {looseEnds.length === 0 && <p class="muted">No ticket is deferred or unfinished.</p>}
      {hasRouteChanged(page) && (
        <Notice level="warning">
          The route changed after it was first shown here.{' '}
          <Link
            onClick={() => {
              changeDraft({ route: route.digest });
            }}
          >
            I have read the route again
          </Link>
        </Notice>
      )}
    </div>
  );
}
