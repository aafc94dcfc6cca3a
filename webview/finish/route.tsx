/** The parts of the route that are only read. */
import type { ComponentChildren } from 'preact';
import { Icon, Link } from '../shared/basics';
import { Markdown } from '../shared/markdown';
import type { FinishView, ShownTicket } from './messages';
import { linkOpener, sending } from './session';

export function Part(props: { heading: string; size: number; lead?: string; children: ComponentChildren }) {
  const { heading, size, lead, children } = props;
  if (size === 0) return null;
  return (
    <section aria-label={heading}>
      <h2>
        {heading} <span class="badge">{size}</span>
      </h2>
      {lead && <p class="muted">{lead}</p>}
      {children}
    </section>
  );
}

export function TicketBlock({ ticket, children }: { ticket: ShownTicket; children?: ComponentChildren }) {
  const { handle, title, icon, standing, question, answer, details, cautions } = ticket;
  const prose = (kind: string, source: string) =>
    source && (
      <div class={kind}>
        <Markdown source={source} openLink={linkOpener(handle)} />
      </div>
    );
  return (
    <article class="entry">
      <h3>
        <Icon name={icon} /> <Link onClick={sending({ type: 'open', handle })}>{title}</Link>{' '}
        <span class="muted">{standing}</span>
      </h3>
      {prose('muted', question)}
      {prose('answer', answer)}
      {prose('details', details)}
      {cautions.map((caution) => (
        <p key={caution} class="caution">
          <Icon name="comment" /> {caution}
        </p>
      ))}
      {children}
    </article>
  );
}

export const blocksOf = (tickets: ShownTicket[]) =>
  tickets.map((ticket) => <TicketBlock key={ticket.handle} ticket={ticket} />);

export function Answers({ view: { handle, decisions, mapDecisions, findings, deferred } }: { view: FinishView }) {
  return (
    <>
      <Part heading="Decisions" size={decisions.length + mapDecisions.length}>
        {blocksOf(decisions)}
        {mapDecisions.length > 0 && (
          <article class="entry">
            <h3>
              <Icon name="note" /> Written only in the map
            </h3>
            {mapDecisions.map((text) => (
              <div key={text} class="answer">
                <Markdown source={text} openLink={linkOpener(handle)} />
              </div>
            ))}
          </article>
        )}
      </Part>
      <Part heading="Findings" size={findings.length}>
        {blocksOf(findings)}
      </Part>
      <Part
        heading="Deferred"
        size={deferred.length}
        lead="The route goes on without these. The handoff lists them as assumptions."
      >
        {blocksOf(deferred)}
      </Part>
    </>
  );
}
