/** Starts a turn in a session that exists. */
import { messageOf } from '../model/errors';
import { whyAwaitsApproval, whyMapIsNotDispatched } from './admission';
import type { Binding } from './binding';
import { Refused, type Session } from './runner';
import { holdsClaim, isAtRest, type LocatedTicket } from './source';
import type { TickContext } from './tick-context';

export function mayDeliver(tick: TickContext, binding: Binding, located: LocatedTicket): boolean {
  const { route, ticket } = located;
  const hindrance = whyMapIsNotDispatched(located) ?? route.heldBecause(ticket) ?? whyAwaitsApproval(located, tick);
  return hindrance === undefined && !isAtRest(located) && holdsClaim(binding, located);
}

/** Sending would interrupt a turn or wake an archived session, so the session's state is checked just before it. */
export async function canTakeTurn(tick: TickContext, seen: Session): Promise<boolean> {
  await tick.refreshSessions();
  const { state, hasQuestion } = tick.sessions.find(({ id }) => id === seen.id) ?? {};
  return (state === 'idle' || state === 'failed') && !hasQuestion && tick.hasRoom;
}

/** `before` is saved with the intent to send, so that a crash cannot make it happen twice. */
export async function send(
  tick: TickContext,
  binding: Binding,
  prompt: string,
  revision: string,
  before: Partial<Binding>,
  deliveries: number,
): Promise<Binding> {
  await tick.requireAuthority();
  await tick.ledger.save(binding, { ...before, pendingRevision: revision, writtenAt: tick.dispatcher.now() });
  tick.takeSlot(binding);
  try {
    const messageId = `${binding.dispatchId}:${tick.dispatcher.newId()}`;
    await tick.runner.send(binding.agentId ?? '', prompt, messageId);
  } catch (error) {
    const lead =
      error instanceof Refused
        ? 'The session refused an update.'
        : 'An update may or may not have reached the session.';
    return tick.needsRecovery(binding, 'send', `${lead} ${messageOf(error)}`);
  }
  return tick.move(binding, 'active', { revision, pendingRevision: null, deliveries, sessionState: 'running' });
}
