/** Keeps a binding that has a session in step with its ticket. */
import { messageOf } from '../model/errors';
import type { Ticket } from '../model/ticket';
import { whyMapIsNotDispatched, whyNotEligible } from './admission';
import { CLOSING, holdsClaim, type Binding } from './binding';
import { isAtRest, type Placed } from './board';
import { claim, launch } from './launch';
import { updatePrompt } from './prompts';
import { doubtDelivery, onwardPhase } from './recover';
import { holdsSlot, Refused, type Session } from './runner';
import { revisionOf } from './snapshot';
import type { TickContext } from './tick-context';

const MOST_UNANSWERED_DELIVERIES = 3;

function describeLostClaim({ claim: held }: Ticket): string {
  return held ? `It is now claimed by ${held.owner}, not by the dispatcher alone.` : 'Its claim has vanished.';
}

export async function tend(tick: TickContext, bound: Binding, placed: Placed): Promise<unknown> {
  const session = tick.sessions.find(({ id }) => id === bound.agentId);
  let binding: Binding | undefined = await tick.book.save(bound, {
    sessionState: session?.state ?? null,
    title: placed.ticket.title,
    handle: placed.ticket.handle,
  });
  if (binding.phase === 'resting') return undefined;
  if (isAtRest(placed)) return close(tick, binding, session);
  if (binding.trouble === 'session' && session && session.state !== 'archived')
    binding = await tick.move(binding, 'active');
  if (binding.phase === 'needs-recovery' || placed.route.heldBecause(placed.ticket) !== undefined) return undefined;
  if (binding.agentId && (!session || session.state === 'archived')) {
    return tick.needsRecovery(
      binding,
      'session',
      `Its session ${binding.agentId} is ${session ? 'archived' : 'gone'}.`,
    );
  }
  if (binding.revision === CLOSING) binding = await tick.move(binding, 'closed', { revision: null });
  if (binding.phase === 'closed') binding = await reclaim(tick, binding, placed);
  else if (!holdsClaim(binding, placed.ticket))
    return tick.needsRecovery(binding, 'claim-lost', describeLostClaim(placed.ticket));
  if (binding && !binding.agentId) return launch(tick, binding, placed);
  if (!binding || !session || binding.phase === 'needs-recovery') return undefined;
  if (binding.pendingRevision !== null) return doubtDelivery(tick, binding);
  return deliver(tick, binding, placed, session);
}

/** Closing is recorded without a turn, once the worker has stopped. A reopening before then still counts. */
function close(tick: TickContext, binding: Binding, session: Session | undefined): Promise<Binding> | undefined {
  const { phase, trouble } = binding;
  if (phase !== 'active' && phase !== 'paused' && trouble !== 'claim-lost' && trouble !== 'session') return undefined;
  if (session && holdsSlot(session)) return tick.book.save(binding, { revision: CLOSING });
  return tick.move(binding, 'closed', { deliveries: 0, ...(binding.revision === CLOSING ? { revision: null } : {}) });
}

/** A ticket that comes back goes to the same session. */
async function reclaim(tick: TickContext, closed: Binding, placed: Placed): Promise<Binding | undefined> {
  const isOurs = holdsClaim(closed, placed.ticket);
  const reason = isOurs ? undefined : whyNotEligible(placed, tick.config, (key) => tick.book.get(key));
  if (reason || !tick.hasRoom) {
    tick.wait(placed, reason ?? { code: 'capacity', message: 'It waits for capacity.' });
    return undefined;
  }
  const changes = { reopenings: closed.reopenings + 1, deliveries: 0 };
  if (isOurs) return tick.move(closed, onwardPhase(closed), changes);
  return claim(tick, await tick.book.save(closed, changes), placed);
}

function mayDeliver(tick: TickContext, binding: Binding, placed: Placed): boolean {
  const { route, ticket } = placed;
  const hindrance = whyMapIsNotDispatched(route.effort) ?? route.heldBecause(ticket) ?? tick.whyAwaitsApproval(placed);
  return hindrance === undefined && !isAtRest(placed) && holdsClaim(binding, ticket);
}

/** A send interrupts a turn and wakes an archived session, so its state is looked at last of all. */
async function canTakeTurn(tick: TickContext, seen: Session): Promise<boolean> {
  await tick.lookAtSessions();
  const state = tick.sessions.find(({ id }) => id === seen.id)?.state;
  return (state === 'idle' || state === 'failed') && tick.hasRoom;
}

async function deliver(tick: TickContext, bound: Binding, stale: Placed, seen: Session): Promise<unknown> {
  const note = (diagnostic: string | undefined) => tick.book.save(bound, { diagnostic: diagnostic ?? null });
  const due = revisionOf(stale, bound);
  // A rejection is a person's word, so the count starts again.
  const binding = due.rejection === bound.rejection ? bound : await tick.move(bound, 'active', { deliveries: 0 });
  if (binding.phase === 'paused') return undefined;
  if (due.revision === binding.revision) return note(seen.detail);
  const unapproved = tick.whyAwaitsApproval(stale);
  const hindrance = whyMapIsNotDispatched(stale.route.effort) ?? unapproved?.message;
  if (unapproved) tick.wait(stale, unapproved);
  if (hindrance) return note(`An update is held back. ${hindrance}`);
  if (holdsSlot(seen) || !tick.hasRoom)
    return note(seen.detail ?? `An update waits for ${holdsSlot(seen) ? 'the turn to end' : 'capacity'}.`);
  if (binding.deliveries >= MOST_UNANSWERED_DELIVERIES) {
    return tick.move(binding, 'paused', {
      diagnostic: `It has had ${binding.deliveries} updates with no word from a person. Look at it, then resume it.`,
    });
  }

  const launcher = await tick.dispatcher.launcher();
  const placed = await tick.reread(stale);
  if (!placed || !mayDeliver(tick, binding, placed)) return undefined;
  const { revision, rejection } = revisionOf(placed, binding);
  if (revision === binding.revision || !(await canTakeTurn(tick, seen))) return undefined;
  await tick.requireAuthority();
  await tick.book.save(binding, { pendingRevision: revision, rejection, writtenAt: tick.dispatcher.now() });
  tick.takeSlot(binding);
  try {
    const messageId = `${binding.dispatchId}:${tick.dispatcher.newId()}`;
    await tick.runner.send(seen.id, updatePrompt({ placed, binding, config: tick.config, launcher }), messageId);
  } catch (error) {
    const lead =
      error instanceof Refused
        ? 'The session refused an update.'
        : 'An update may or may not have reached the session.';
    return tick.needsRecovery(binding, 'send', `${lead} ${messageOf(error)}`);
  }
  return tick.move(binding, 'active', {
    revision,
    pendingRevision: null,
    deliveries: binding.deliveries + 1,
    sessionState: 'running',
  });
}
