import type { ComponentChildren } from 'preact';
import { Icon, Link, Notice } from '../shared/basics';
import { Markdown } from '../shared/markdown';
import type { ShownDraft } from './messages';
import { sending } from './send';

const MOST_UNFOLDED = 12;

function Warning({ lead, items, children }: { lead: string; items: string[]; children?: ComponentChildren }) {
  if (items.length === 0) return null;
  return (
    <Notice level="warning">
      <strong>{lead}</strong>
      <ul>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
      {children}
    </Notice>
  );
}

export function Warnings({ draft, isTalking }: { draft: ShownDraft; isTalking: boolean }) {
  return (
    <>
      {draft.isInterrupted && (
        <Notice level="warning">Writing did not finish. Write it again to go on: nothing is doubled.</Notice>
      )}
      <Warning lead="The map is not settled" items={draft.unsettled} />
      <Warning lead="Changed since this draft was made" items={draft.changes}>
        If you write it now, the trace shows each changed decision that it cites as stale.{' '}
        {isTalking && <Link onClick={sending({ type: 'tell' })}>Tell the Agent</Link>}
      </Warning>
      <Warning lead="Gaps in this draft" items={draft.gaps} />
      <Warning lead="Before you write it" items={[...new Set(draft.writes.flatMap(({ warning }) => warning ?? []))]} />
    </>
  );
}

export function Parts({ parts, writes }: ShownDraft) {
  const fresh = parts.filter(({ isPresent }) => !isPresent);
  const openLink = (target: string) => {
    sending({ type: 'open', target })();
  };
  return (
    <section aria-label="Draft">
      {parts.map((part) => (
        <details key={part.title} class="fold" open={!part.isPresent && parts.length <= MOST_UNFOLDED}>
          <summary>
            <Icon name="chevron-right" />
            <span class="fold-title">{part.title}</span>
            <span class="muted path">
              {part.isPresent ? 'is there already, and keeps its text' : writes[fresh.indexOf(part)]?.where}
            </span>
          </summary>
          <div class="fold-body">
            <Markdown source={part.text} openLink={openLink} />
          </div>
        </details>
      ))}
    </section>
  );
}
