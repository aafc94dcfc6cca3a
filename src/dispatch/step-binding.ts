/** Takes a binding that exists to its next step. */
import { isFinished } from '../model/ticket';
import type { Binding } from './binding';
import { ownTicket, type LocatedTicket } from './source';
import { launch } from './launch';
import { phaseAfterClaim, recover } from './recover';
import { deliverUpdates } from './deliver-updates';
import type { TickContext } from './tick-context';

const LAUNCHING: readonly Binding['phase'][] = ['reserved', 'claimed', 'workspace-ready'];
/** These record an uncertain write or the user's choice, so they are kept when the ticket is missing. */
const KEPT: readonly Binding['phase'][] = ['claiming', 'creating-workspace', 'starting', 'resting', 'needs-recovery'];

/** `candidates` are the tickets that have the binding's key. */
export async function stepBinding(tick: TickContext, bound: Binding, candidates: LocatedTicket[]): Promise<unknown> {
  const located = ownTicket(bound, candidates);
  if (!located) return noteMissing(tick, bound, candidates);
  // The ticket is back. That is settled first, so that recovery still sees a send that was left uncertain.
  const binding = await recover(
    tick,
    bound.trouble === 'ticket' ? await tick.move(bound, phaseAfterClaim(bound)) : bound,
    located,
  );
  await advance(tick, binding, located);
  // A launch may find the session of an earlier attempt, whose turn ended long ago.
  const launched = binding.agentId === null ? tick.ledger.get(binding) : undefined;
  const isFound = launched?.phase === 'active' && !tick.started.includes(located.ticket.handle);
  return isFound ? deliverUpdates(tick, launched, located) : undefined;
}

function advance(tick: TickContext, binding: Binding, located: LocatedTicket): Promise<unknown> {
  if (!LAUNCHING.includes(binding.phase)) return deliverUpdates(tick, binding, located);
  if (tick.hasRoom) return launch(tick, binding, located);
  return tick.ledger.save(binding, { diagnostic: 'It waits for capacity.' });
}

async function noteMissing(tick: TickContext, binding: Binding, candidates: LocatedTicket[]): Promise<unknown> {
  if (binding.phase === 'reserved') return tick.ledger.remove(binding);
  if (binding.phase === 'closed' && candidates.every(({ ticket }) => isFinished(ticket))) return undefined;
  const [renamed] = candidates;
  const diagnostic = renamed
    ? `Its file was renamed to ${renamed.ticket.handle}.`
    : 'Its ticket is gone: deleted, transferred, or taken out of the map.';
  return KEPT.includes(binding.phase)
    ? tick.ledger.save(binding, { diagnostic })
    : tick.needsRecovery(binding, 'ticket', diagnostic);
}
