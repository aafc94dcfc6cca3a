import type { Binding } from './binding';
import { quoteWorker } from './needs';
import { reminderPrompt } from './prompts';
import { reportsFor } from './report';
import type { Session } from './runner';
import { canTakeTurn, mayDeliver, send } from './send';
import { revisionOf } from './snapshot';
import { readAgain, type LocatedTicket } from './source';
import type { TickContext } from './tick-context';

/** Nobody is expected to talk to this worker, and its turn has ended with nothing handed in. */
export async function owesResult(
  tick: TickContext,
  binding: Binding,
  { route, ticket }: LocatedTicket,
  { state, hasQuestion }: Session,
) {
  if (state !== 'idle' || hasQuestion || ticket.mode === 'HITL' || ticket.proposal || !route.isFree(ticket))
    return false;
  const reports = await reportsFor(tick.dispatcher, binding.checkout);
  return !reports.some(({ dispatchId }) => dispatchId === binding.dispatchId);
}

/** Once for each revision. After that, or where a person ran the turn, it is the user who is told. */
export async function remind(
  tick: TickContext,
  binding: Binding,
  stale: LocatedTicket,
  seen: Session,
): Promise<unknown> {
  const { revision } = revisionOf(stale, binding);
  if (binding.remindedOf === revision || seen.turn?.isAttended || !mayDeliver(tick, binding, stale)) {
    const said = seen.lastWords && `Its last words: ${quoteWorker(seen.lastWords)}`;
    const diagnostic = `Its turn ended with no result. ${said ?? 'Look at its conversation.'}`;
    return tick.ledger.save(binding, { need: 'no-result', diagnostic });
  }
  if (!tick.hasRoom)
    return tick.ledger.save(binding, { diagnostic: 'Its turn ended with no result. A reminder waits for capacity.' });
  const launcher = await tick.dispatcher.launcher();
  // The result may have come between the tick's reading of the map and its look at the sessions.
  const located = await readAgain(stale);
  if (!located || !mayDeliver(tick, binding, located) || !(await owesResult(tick, binding, located, seen)))
    return undefined;
  if (revisionOf(located, binding).revision !== revision || !(await canTakeTurn(tick, seen))) return undefined;
  const prompt = reminderPrompt({ located, binding, config: tick.config, launcher });
  return send(tick, binding, prompt, revision, { remindedOf: revision }, binding.deliveries);
}
