import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Link, Notice } from '../shared/basics';
import { host, useHostMessages } from '../shared/host';
import { Markdown } from '../shared/markdown';
import type { BriefView, FromBrief } from './messages';
import '../shared/page.css';
import './brief.css';

/** A long brief is drawn a few parts at a time, so that its top can be read at once. */
const PARTS_AT_ONCE = 40;

function send(message: FromBrief) {
  host.postMessage(message);
}

function openLink(target: string) {
  send({ type: 'open-link', target });
}

/** Its first line may be one of the brief's own headings. Those in people's words stay inside their quotations. */
function Part({ source }: { source: string }) {
  const [heading = '', hashes = ''] = /^(#+) .*/.exec(source) ?? [];
  return (
    <>
      {heading && (
        <div role="heading" aria-level={hashes.length}>
          <Markdown source={heading} openLink={openLink} />
        </div>
      )}
      <Markdown source={source.slice(heading.length)} openLink={openLink} />
    </>
  );
}

function Brief() {
  const [view, setView] = useState<BriefView>();
  const [drawn, setDrawn] = useState(PARTS_AT_ONCE);
  useHostMessages((next: BriefView) => {
    if ('map' in next) host.setState({ map: next.map });
    setView(next);
  });
  const parts = view && 'parts' in view ? view.parts : [];
  useEffect(() => {
    if (drawn < parts.length) setDrawn(drawn + PARTS_AT_ONCE);
  }, [drawn, parts.length]);
  const copy = () => {
    send({ type: 'copy' });
  };
  if (!view) return null;
  return (
    <main>
      {'error' in view ? (
        <Notice level="error">The map cannot be read. {view.error}</Notice>
      ) : (
        <Link onClick={copy}>Copy as Markdown</Link>
      )}
      {parts.slice(0, drawn).map((source) => (
        <Part source={source} />
      ))}
    </main>
  );
}

render(<Brief />, document.body);
