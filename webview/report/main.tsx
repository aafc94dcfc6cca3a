import { render } from 'preact';
import { useState } from 'preact/hooks';
import type { FromReport, ReportView } from './messages';
import type { ReportLine } from '../../src/app/report';
import { UNSEEN_BY_CODE } from '../../src/model/problem';
import { Icon, Link } from '../shared/basics';
import { Button } from '../shared/controls';
import { host, useHostMessages } from '../shared/host';
import '../shared/page.css';
import './report.css';

const MARK_ICONS = { error: 'error', warning: 'warning', info: 'info', met: 'pass', unmet: 'circle-large-outline' };

function send(message: FromReport) {
  host.postMessage(message);
}

function Line({ mark, lead, link, text }: ReportLine) {
  return (
    <li>
      {mark && (
        <span class={`mark ${mark}`} role="img" aria-label={mark}>
          <Icon name={MARK_ICONS[mark]} />
        </span>
      )}
      <span>
        {lead && <strong>{lead} </strong>}
        {link && (
          <Link
            onClick={() => {
              send({ type: 'open', handle: link.handle, line: link.line });
            }}
          >
            {link.text}
          </Link>
        )}{' '}
        <span class={link && !mark ? 'muted' : undefined}>{text}</span>
      </span>
    </li>
  );
}

function Report() {
  const [view, setView] = useState<ReportView>();
  useHostMessages(setView);
  if (!view) return null;
  return (
    <main>
      <h1>{view.title}</h1>
      {view.sections.map(({ heading, lines }) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <ul class="plain">
            {lines.map((line) => (
              <Line {...line} />
            ))}
          </ul>
          {heading === 'Next' && view.ending && (
            <Button
              primary
              onClick={() => {
                send({ type: 'finish' });
              }}
            >
              {view.ending}
            </Button>
          )}
        </section>
      ))}
      <footer>
        <p class="muted">{UNSEEN_BY_CODE} An agent can look for them.</p>
        <Button
          onClick={() => {
            send({ type: 'copy-review-prompt' });
          }}
        >
          Copy Review Prompt
        </Button>
      </footer>
    </main>
  );
}

render(<Report />, document.body);
