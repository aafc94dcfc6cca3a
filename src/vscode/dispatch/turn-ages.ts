import { holdsSlot, type Session } from '../../dispatch/runner';
import type { Dispatcher } from '../../dispatch/tick-context';
import { describeAge } from '../../model/words';
import { isWatched, type DispatchState } from './state';

/** To the minute, so that a row is seldom redrawn. */
function describeTurn({ startedAt, lastOutputAt, isAttended }: NonNullable<Session['turn']>, now: number): string {
  const began = `began ${describeAge(startedAt, now)}`;
  return isAttended ? began : `${began}, last output ${describeAge(lastOutputAt, now)}`;
}

export function bindingsInTurn(state: DispatchState) {
  return state.bindings.filter(
    (binding) => ['running', 'waiting', 'stalled'].includes(binding.sessionState ?? '') && isWatched(state, binding),
  );
}

/** The age of each turn that is under way, by its session's id. */
export async function readTurnAges(dispatcher: Dispatcher, state: DispatchState): Promise<Record<string, string>> {
  const ages: Record<string, string> = {};
  const inTurn = bindingsInTurn(state);
  for (const { checkout, config } of state.setups) {
    const ids = inTurn.filter((binding) => binding.checkout === checkout).map(({ agentId }) => agentId);
    if (!config || ids.length === 0) continue;
    try {
      const runner = await (await dispatcher.runnerFor(config)).connect();
      for (const session of await runner.sessions().finally(runner.close.bind(runner)))
        if (session.turn && holdsSlot(session) && ids.includes(session.id))
          ages[session.id] = describeTurn(session.turn, dispatcher.now());
    } catch {
      // The loop asks the same runner, and reports the fault.
    }
  }
  return ages;
}
