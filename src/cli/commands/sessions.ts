import { tryTick } from '../../dispatch/loop';
import { isNamed } from '../../dispatch/named';
import { whyItNeedsUser, type TicketStanding } from '../../dispatch/needs';
import { InputError } from '../../model/errors';
import type { Call, Reply } from './command';

export async function listSessions({ services }: Call): Promise<Reply> {
  const dispatcher = await services.dispatcher();
  const tickets: Record<string, TicketStanding> = {};
  for (const checkout of await dispatcher.configs.checkouts()) {
    const result = await tryTick(dispatcher, checkout, { dryRun: true });
    if ('report' in result) Object.assign(tickets, result.report.tickets);
  }
  const { waiting } = await dispatcher.reports.read();
  const sessions = (await dispatcher.ledger.bindings())
    .filter(({ agentId }) => agentId !== null)
    .map((binding) => {
      const { agentId: id, title, handle, map, phase, sessionState } = binding;
      const needsUser = whyItNeedsUser(binding, tickets[binding.dispatchId], waiting) ?? null;
      return { id, title, handle, map, state: phase === 'active' ? sessionState : phase, needsUser };
    })
    .sort((a, b) => Number(b.needsUser !== null) - Number(a.needsUser !== null));
  const lines = sessions.map(
    ({ id, title, state, needsUser }) =>
      `${title}: ${needsUser ? `needs you: ${needsUser}` : (state ?? '')} (${id ?? ''})`,
  );
  return { json: { sessions }, text: () => lines.join('\n') || 'There are no sessions.' };
}

/** A name that fits no ticket is taken for a session's own id, which may have no binding. */
export async function findSession({ services }: Call, name: string): Promise<string> {
  const bindings = await (await services.dispatcher()).ledger.bindings().catch(() => []);
  const named = bindings.filter((binding) => binding.agentId !== null && isNamed(binding, name));
  const live = named.filter(({ phase }) => phase !== 'closed');
  const [found, other] = live.length > 0 ? live : named;
  if (other) throw new InputError(`Several tickets are called “${name}”. Give an id that wayfinder session lists.`);
  return found?.agentId ?? name;
}
