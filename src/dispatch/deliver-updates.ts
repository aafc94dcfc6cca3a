/** Tells a session when its ticket changes or is reopened, and closes its binding when the ticket is finished. */
import { whyNotFree } from '../model/eligibility';
import { isFinished } from '../model/ticket';
import { whyAwaitsApproval, whyMapIsNotDispatched, whyMapWaits, whyNotEligible } from './admission';
import { CLOSING, SEEN, type Binding } from './binding';
import { isAtRest, holdsClaim, readAgain, type LocatedTicket } from './source';
import { claim, launch } from './launch';
import { quoteWorker } from './needs';
import { updatePrompt } from './prompts';
import { markDeliveryUncertain, phaseAfterClaim } from './recover';
import { owesResult, remind } from './remind';
import { holdsSlot, isSilent, Refused, type Session } from './runner';
import { canTakeTurn, mayDeliver, send } from './send';
import { revisionOf } from './snapshot';
import type { TickContext } from './tick-context';

const MOST_UNANSWERED_DELIVERIES = 3;

function describeLostClaim({ rules, ticket: { claim: held } }: LocatedTicket): string {
  if (held) return `It is now claimed by ${held.owner}, not by the dispatcher alone.`;
  return `Its claim has vanished.${rules.canBeRewound ? ' If git took it away, it carries on once you undo that.' : ''}`;
}

export async function deliverUpdates(tick: TickContext, bound: Binding, located: LocatedTicket): Promise<unknown> {
  let session = tick.sessions.find(({ id }) => id === bound.agentId);
  let binding: Binding | undefined = await tick.ledger.save(bound, {
    sessionState: session?.state ?? null,
    title: located.ticket.title,
    handle: located.ticket.handle,
    directory: session?.directory ?? bound.directory,
    ...(bound.need === 'rewound' && { need: null }),
  });
  if (binding.phase === 'resting') return undefined;
  const hindrance = isFinished(located.ticket) ? undefined : whyNotFree(located.route, located.ticket);
  if (hindrance) tick.wait(located, { code: 'not-on-frontier', message: hindrance });
  if (isAtRest(located)) return noteBlocked(tick, (await close(tick, binding, session)) ?? binding, located);
  // A claim that git took away has come back with our token.
  if (binding.trouble === 'claim-lost' && located.rules.canBeRewound && binding.agentId && holdsClaim(binding, located))
    binding = await tick.move(binding, 'active');
  if (session?.state === 'archived' && binding.phase === 'closed') session = await revive(tick, session);
  if (binding.trouble === 'session' && session && session.state !== 'archived')
    binding = await tick.move(binding, 'active');
  if (binding.phase === 'needs-recovery' || located.route.heldBecause(located.ticket) !== undefined) return undefined;
  if (binding.agentId && (!session || session.state === 'archived')) {
    return tick.needsRecovery(
      binding,
      'session',
      `Its session ${binding.agentId} is ${session ? 'archived' : 'gone'}. ${session?.detail ?? ''}`.trim(),
    );
  }
  if (binding.revision === CLOSING) binding = await tick.move(binding, 'closed', { revision: null });
  if (binding.phase === 'closed') binding = await reclaim(tick, binding, located);
  else if (!holdsClaim(binding, located)) return tick.needsRecovery(binding, 'claim-lost', describeLostClaim(located));
  if (binding && !binding.agentId) return launch(tick, binding, located);
  if (!binding || !session || binding.phase === 'needs-recovery') return undefined;
  if (binding.pendingRevision !== null) return markDeliveryUncertain(tick, binding);
  if (session.hasUnsentReply) {
    await tick.requireAuthority();
    await tick.runner.sendReplies?.(session.id);
    await tick.refreshSessions();
    session = tick.sessions.find(({ id }) => id === bound.agentId) ?? session;
    binding = await tick.ledger.save(binding, { sessionState: session.state });
  }
  return deliver(tick, binding, located, session);
}

/** Closing is recorded without a turn, once the worker has stopped. A reopening before then still counts. */
function close(tick: TickContext, binding: Binding, session: Session | undefined): Promise<Binding> | undefined {
  const { phase, trouble } = binding;
  if (phase !== 'active' && phase !== 'paused' && trouble !== 'claim-lost' && trouble !== 'session') return undefined;
  if (session && holdsSlot(session)) return tick.ledger.save(binding, { revision: CLOSING });
  return tick.move(binding, 'closed', { deliveries: 0, ...(binding.revision === CLOSING ? { revision: null } : {}) });
}

function noteBlocked(tick: TickContext, binding: Binding, { ticket }: LocatedTicket): Promise<Binding> | undefined {
  if (binding.phase !== 'closed' || binding.agentId === null) return undefined;
  if (ticket.status === 'BLOCKED' && binding.remindedOf !== SEEN)
    return tick.ledger.save(binding, { need: 'blocked', diagnostic: quoteWorker(ticket.reason) });
  return binding.need === null ? undefined : tick.move(binding, 'closed');
}

/** After Clean Up, a reopened ticket needs its worktree back. */
async function revive(tick: TickContext, archived: Session): Promise<Session> {
  if (!tick.runner.revive) return archived;
  await tick.requireAuthority();
  try {
    await tick.runner.revive(archived.id);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { ...archived, detail: error.message };
  }
  await tick.refreshSessions();
  return tick.sessions.find(({ id }) => id === archived.id) ?? archived;
}

/** A ticket that comes back goes to the same session. */
async function reclaim(tick: TickContext, closed: Binding, located: LocatedTicket): Promise<Binding | undefined> {
  const isOurs = holdsClaim(closed, located);
  const reason = isOurs ? whyMapWaits(located) : whyNotEligible(located, tick);
  if (reason || !tick.hasRoom) {
    tick.wait(located, reason ?? { code: 'capacity', message: 'It waits for capacity.' });
    return undefined;
  }
  const changes = {
    reopenings: closed.reopenings + 1,
    deliveries: 0,
    ...(closed.remindedOf === SEEN && { remindedOf: null }),
  };
  // An assignee alone could as well be that of another machine's closed binding, so the token is added to it.
  if (isOurs && located.ticket.claim?.token !== undefined) return tick.move(closed, phaseAfterClaim(closed), changes);
  return claim(tick, await tick.ledger.save(closed, changes), located);
}

async function deliver(tick: TickContext, bound: Binding, stale: LocatedTicket, seen: Session): Promise<unknown> {
  const need = isSilent(seen, tick.dispatcher.now()) ? 'silent' : seen.hasQuestion ? 'question' : null;
  const note = (diagnostic: string | undefined) => tick.ledger.save(bound, { need, diagnostic: diagnostic ?? null });
  const due = revisionOf(stale, bound);
  // A person made the rejection, so the count of unanswered updates starts again.
  const binding = due.rejection === bound.rejection ? bound : await tick.move(bound, 'active', { deliveries: 0 });
  if (binding.phase === 'paused') return undefined;
  if (due.revision === binding.revision)
    return (await owesResult(tick, binding, stale, seen)) ? remind(tick, binding, stale, seen) : note(seen.detail);
  const unapproved = whyAwaitsApproval(stale, tick);
  const hindrance = whyMapIsNotDispatched(stale) ?? unapproved?.message;
  if (unapproved) tick.wait(stale, unapproved);
  if (hindrance) return note(`An update is held back. ${hindrance}`);
  if (seen.hasQuestion) return note(seen.detail ?? 'An update waits for your answer.');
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
  if (revision === binding.revision) return undefined;
  await tick.runner.copyMap?.(seen.id, located.route.effort);
  if (!(await canTakeTurn(tick, seen))) return undefined;
  const prompt = updatePrompt({ located, binding, config: tick.config, launcher });
  return send(tick, binding, prompt, revision, { rejection }, binding.deliveries + 1);
}
