import type { ComponentChildren } from 'preact';
import { plural } from '../../src/model/words';
import type { ChartPreview } from './messages';
import { Icon, Link, Notice } from '../shared/basics';
import { Button } from '../shared/controls';
import { send } from './send';

interface PreviewProps extends ChartPreview {
  banner: ComponentChildren;
  busy: boolean;
  onBack: () => void;
  onChart: () => void;
}

export function Preview({ title, writes, advice, banner, busy, onBack, onChart }: PreviewProps) {
  const tickets = writes.length - 1;
  return (
    <main>
      <h1>Preview: {title}</h1>
      <p class="muted lead">
        Chart writes this map{tickets > 0 && ` and ${plural(tickets, 'ticket')}`}. It claims nothing and starts nothing.
      </p>
      {banner}
      {writes.map(
        ({ where, warning }) =>
          warning && (
            <Notice key={where} level="warning">
              {warning}
            </Notice>
          ),
      )}
      {advice && (
        <Notice level="info">
          {advice}{' '}
          <Link
            onClick={() => {
              send({ type: 'sketch' });
            }}
          >
            Sketch it instead
          </Link>
        </Notice>
      )}
      {writes.map(({ where, text }, at) => (
        <details key={where} class="fold" open={at === 0}>
          <summary>
            <Icon name="chevron-right" />
            <span class="path">{where}</span>
            {at > 0 && <span class="muted">{/^# (.+)/.exec(text)?.[1]}</span>}
          </summary>
          <pre>{text}</pre>
        </details>
      ))}
      <footer class="row">
        <Button primary disabled={busy} onClick={onChart}>
          Chart
        </Button>
        <Button disabled={busy} onClick={onBack}>
          Back
        </Button>
      </footer>
    </main>
  );
}
