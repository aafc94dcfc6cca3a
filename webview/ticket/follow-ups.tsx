import { useState } from 'preact/hooks';
import { messageOf } from '../../src/model/errors';
import { describeFollowUps, followUpsOn, type FollowUps } from '../../src/model/follow-ups';
import { hasFollowUps } from '../../src/model/waiting-follow-ups';
import { Link, Notice } from '../shared/basics';
import { Button, Checkbox } from '../shared/controls';
import type { TicketView } from './messages';
import type { Page } from './session';

/** By their words, so that the ticks go with a proposal into its form, and never pass to another follow-up. */
const ticked = new Set<string>();

export function useTicks({ ticket, others }: TicketView, followUps: FollowUps | undefined) {
  const [, redraw] = useState({});
  const titleOf = (handle: string) => [ticket, ...others].find((other) => other.handle === handle)?.title;
  const labels = describeFollowUps(followUps, titleOf);
  return {
    labels,
    kept: labels.flatMap((label, at) => (ticked.has(label) ? at : [])),
    tick: (changed: string[], isTicked: boolean) => {
      for (const label of changed) ticked[isTicked ? 'add' : 'delete'](label);
      redraw({});
    },
  };
}

export function FollowUpTicks({ labels, kept, tick }: ReturnType<typeof useTicks>) {
  if (labels.length === 0) return null;
  const isAll = kept.length === labels.length;
  return (
    <div role="group" aria-label="Follow-ups">
      <h3>Follow-ups</h3>
      <p class="muted">
        Tick those to keep. The others are dropped.{' '}
        <Link
          onClick={() => {
            tick(labels, !isAll);
          }}
        >
          {isAll ? 'Untick all' : 'Tick all'}
        </Link>
      </p>
      {labels.map((label, at) => (
        <Checkbox
          key={at}
          label={label}
          value={kept.includes(at)}
          onChange={(isTicked) => {
            tick([label], isTicked);
          }}
        />
      ))}
    </div>
  );
}

function readWaiting({ ticket }: TicketView): { followUps?: FollowUps; fault?: string } {
  try {
    return { followUps: hasFollowUps(ticket) ? followUpsOn(ticket) : undefined };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

interface WaitingProps extends Pick<Page, 'view' | 'pending'> {
  /** Why the last attempt was refused. */
  refused?: string;
  onSettle: (settlement: { followUps: string; kept: number[] }) => void;
}

/** The follow-ups of a ticket that closed by itself. */
export function WaitingFollowUps({ view, pending, refused, onSettle }: WaitingProps) {
  const { followUps, fault } = readWaiting(view);
  const ticks = useTicks(view, followUps);
  if (fault) return <Notice level="error">{fault}</Notice>;
  if (!followUps) return null;
  const { kept, labels } = ticks;
  return (
    <section class="card" aria-label="Waiting follow-ups">
      <FollowUpTicks {...ticks} />
      {refused && <Notice level="error">{refused}</Notice>}
      {view.traits.includes('editable') && (
        <div class="row">
          <Button
            primary={kept.length > 0}
            disabled={Boolean(pending)}
            onClick={() => {
              onSettle({ followUps: view.ticket.followUps ?? '', kept });
            }}
          >
            {kept.length > 0 ? `Keep ${kept.length} of ${labels.length}` : 'Drop All'}
          </Button>
        </div>
      )}
    </section>
  );
}
