/** Tells a session when its ticket changes or is reopened, and closes its binding when the ticket is finished. */
import { messageOf } from '../model/errors';
import type { Ticket } from '../model/ticket';
import { whyAwaitsApproval, whyMapIsNotDispatched, whyMapWaits, whyNotEligible } from './admission';
import { CLOSING, type Binding } from './binding';
import { isAtRest, holdsClaim, readAgain, type LocatedTicket } from './source';
import { claim, launch } from './launch';
import { updatePrompt } from './prompts';
import { markDeliveryUncertain, phaseAfterClaim } from './recover';
import { holdsSlot, Refused, type Session } from './runner';
import { revisionOf } from './snapshot';
import type { TickContext } from './tick-context';

const MOST_UNANSWERED_DELIVERIES = 3;

function describeLostClaim({ claim: held }: Ticket): string {
  return held ? `It is now claimed by ${held.owner}, not by the dispatcher alone.` : 'Its claim has vanished.';
}

export async function deliverUpdates(tick: TickContext, bound: Binding, located: LocatedTicket): Promise<unknown> {
  const session = tick.sessions.find(({ id }) => id === bound.agentId);
  let binding: Binding | undefined = await tick.ledger.save(bound, {
    sessionState: session?.state ?? null,
    title: located.ticket.title,
    handle: located.ticket.handle,
  });
  if (binding.phase === 'resting') return undefined;
  if (isAtRest(located)) return close(tick, binding, session);
  if (binding.trouble === 'session' && session && session.state !== 'archived')
    binding = await tick.move(binding, 'active');
  if (binding.phase === 'needs-recovery' || located.route.heldBecause(located.ticket) !== undefined) return undefined;
  if (binding.agentId && (!session || session.state === 'archived')) {
    return tick.needsRecovery(
      binding,
      'session',
      `Its session ${binding.agentId} is ${session ? 'archived' : 'gone'}.`,
    );
  }
  if (binding.revision === CLOSING) binding = await tick.move(binding, 'closed', { revision: null });
  if (binding.phase === 'closed') binding = await reclaim(tick, binding, located);
  else if (!holdsClaim(binding, located))
    return tick.needsRecovery(binding, 'claim-lost', describeLostClaim(located.ticket));
  if (binding && !binding.agentId) return launch(tick, binding, located);
  if (!binding || !session || binding.phase === 'needs-recovery') return undefined;
  if (binding.pendingRevision !== null) return markDeliveryUncertain(tick, binding);
  return deliver(tick, binding, located, session);
}

/** Closing is recorded without a turn, once the worker has stopped. A reopening before then still counts. */
function close(tick: TickContext, binding: Binding, session: Session | undefined): Promise<Binding> | undefined {
  const { phase, trouble } = binding;
  if (phase !== 'active' && phase !== 'paused' && trouble !== 'claim-lost' && trouble !== 'session') return undefined;
  if (session && holdsSlot(session)) return tick.ledger.save(binding, { revision: CLOSING });
  return tick.move(binding, 'closed', { deliveries: 0, ...(binding.revision === CLOSING ? { revision: null } : {}) });
}

/** A ticket that comes back goes to the same session. */
async function reclaim(tick: TickContext, closed: Binding, located: LocatedTicket): Promise<Binding | undefined> {
  const isOurs = holdsClaim(closed, located);
  const reason = isOurs ? whyMapWaits(located) : whyNotEligible(located, tick);
  if (reason || !tick.hasRoom) {
    tick.wait(located, reason ?? { code: 'capacity', message: 'It waits for capacity.' });
    return undefined;
  }
  const changes = { reopenings: closed.reopenings + 1, deliveries: 0 };
  // An assignee alone could as well be that of another machine's closed binding, so the token is added to it.
  if (isOurs && located.ticket.claim?.token !== undefined) return tick.move(closed, phaseAfterClaim(closed), changes);
  return claim(tick, await tick.ledger.save(closed, changes), located);
}

function mayDeliver(tick: TickContext, binding: Binding, located: LocatedTicket): boolean {
  const { route, ticket } = located;
  const hindrance = whyMapIsNotDispatched(located) ?? route.heldBecause(ticket) ?? whyAwaitsApproval(located, tick);
  return hindrance === undefined && !isAtRest(located) && holdsClaim(binding, located);
}

/** Sending would interrupt a turn or wake an archived session, so the session's state is checked just before it. */
async function canTakeTurn(tick: TickContext, seen: Session): Promise<boolean> {
  await tick.refreshSessions();
  const state = tick.sessions.find(({ id }) => id === seen.id)?.state;
  return (state === 'idle' || state === 'failed') && tick.hasRoom;
}

async function deliver(tick: TickContext, bound: Binding, stale: LocatedTicket, seen: Session): Promise<unknown> {
  const note = (diagnostic: string | undefined) => tick.ledger.save(bound, { diagnostic: diagnostic ?? null });
  const due = revisionOf(stale, bound);
  // A person made the rejection, so the count of unanswered updates starts again.
  const binding = due.rejection === bound.rejection ? bound : await tick.move(bound, 'active', { deliveries: 0 });
  if (binding.phase === 'paused') return undefined;
  if (due.revision === binding.revision) return note(seen.detail);
  const unapproved = whyAwaitsApproval(stale, tick);
  const hindrance = whyMapIsNotDispatched(stale) ?? unapproved?.message;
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
  const located = await readAgain(stale);
  if (!located || !mayDeliver(tick, binding, located)) return undefined;
  const { revision, rejection } = revisionOf(located, binding);
  if (revision === binding.revision || !(await canTakeTurn(tick, seen))) return undefined;
  await tick.requireAuthority();
  await tick.ledger.save(binding, { pendingRevision: revision, rejection, writtenAt: tick.dispatcher.now() });
  tick.takeSlot(binding);
  try {
    const messageId = `${binding.dispatchId}:${tick.dispatcher.newId()}`;
    await tick.runner.send(seen.id, updatePrompt({ located, binding, config: tick.config, launcher }), messageId);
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
