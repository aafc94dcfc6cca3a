/** Takes a binding that exists to its next step. */
import { isFinished } from '../model/ticket';
import type { Binding } from './binding';
import { ownTicket, type Placed } from './board';
import { launch } from './launch';
import { onwardPhase, recover } from './recover';
import { tend } from './tend';
import type { TickContext } from './tick-context';

const LAUNCHING: readonly Binding['phase'][] = ['reserved', 'claimed', 'workspace-ready'];
/** These tell of a write whose result is unknown, or of the user's own wish, which a missing ticket must not erase. */
const KEPT: readonly Binding['phase'][] = ['claiming', 'creating-workspace', 'starting', 'resting', 'needs-recovery'];

/** `candidates` are the tickets that have the binding's key. */
export async function follow(tick: TickContext, bound: Binding, candidates: Placed[]): Promise<unknown> {
  const placed = ownTicket(bound, candidates);
  if (!placed) return noteMissing(tick, bound, candidates);
  // The ticket is back. That is settled first, so that recovery still sees a send that was left uncertain.
  const binding = await recover(
    tick,
    bound.trouble === 'ticket' ? await tick.move(bound, onwardPhase(bound)) : bound,
    placed,
  );
  if (!LAUNCHING.includes(binding.phase)) return tend(tick, binding, placed);
  if (tick.hasRoom) return launch(tick, binding, placed);
  return tick.book.save(binding, { diagnostic: 'It waits for capacity.' });
}

async function noteMissing(tick: TickContext, binding: Binding, candidates: Placed[]): Promise<unknown> {
  if (binding.phase === 'reserved') return tick.book.remove(binding);
  if (binding.phase === 'closed' && candidates.every(({ ticket }) => isFinished(ticket))) return undefined;
  const [renamed] = candidates;
  const diagnostic = renamed
    ? `Its file was renamed to ${renamed.ticket.handle}.`
    : 'Its ticket is gone: deleted, transferred, or taken out of the map.';
  return KEPT.includes(binding.phase)
    ? tick.book.save(binding, { diagnostic })
    : tick.needsRecovery(binding, 'ticket', diagnostic);
}
