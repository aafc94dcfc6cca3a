import { tryTick } from '../../dispatch/loop';
import { isNamed } from '../../dispatch/named';
import { PROPOSAL_WAITS, whyItNeedsUser, type TicketStanding } from '../../dispatch/needs';
import { InputError } from '../../model/errors';
import { Route } from '../../model/route';
import { conversationOf } from '../../runners/builtin/conversation-store';
import { readSessions, type FoundSession } from '../../runners/builtin/talks';
import { asTheyStand, waitsInConversations } from '../../runners/builtin/ticket-sessions';
import type { Call, Reply, Services } from './command';

/** The talks about tickets that have not ended. One whose map cannot be read goes by its ticket's handle. */
async function listTalks(sessions: readonly FoundSession[], services: Services) {
  const routes = new Map<string, Route>();
  const talks = [];
  for (const found of sessions) {
    const { id, talk } = found.record;
    if (talk?.kind !== 'ticket' || (await conversationOf(found.session).read()).isEnded) continue;
    const { map, handle } = talk;
    const read = async () => routes.set(map, new Route(await (await services.openMap(map)).read()));
    if (!routes.has(map)) await read().catch(() => undefined);
    const ticket = routes.get(map)?.ticket(handle);
    if (ticket && ticket.claim?.token !== talk.token) continue;
    const [wait] = await waitsInConversations([found], [], routes, [map]);
    const needsUser = wait?.why ?? (ticket?.proposal ? PROPOSAL_WAITS : null);
    const { state } = await found.session.observe();
    talks.push({ id, title: ticket?.title ?? handle, handle, map, state, needsUser });
  }
  return talks;
}

export async function listSessions({ services }: Call): Promise<Reply> {
  const dispatcher = await services.dispatcher();
  const tickets: Record<string, TicketStanding> = {};
  for (const checkout of await dispatcher.configs.checkouts()) {
    const result = await tryTick(dispatcher, checkout, { dryRun: true });
    if ('report' in result) Object.assign(tickets, result.report.tickets);
  }
  const { waiting } = await dispatcher.reports.read();
  const stored = await readSessions(await services.stateFolder());
  const dispatched = (await asTheyStand(stored, await dispatcher.ledger.bindings()))
    .filter(({ agentId }) => agentId !== null)
    .map((binding) => {
      const { agentId: id, title, handle, map, phase, sessionState } = binding;
      const needsUser = whyItNeedsUser(binding, tickets[binding.dispatchId], waiting) ?? null;
      return { id, title, handle, map, state: phase === 'active' ? sessionState : phase, needsUser };
    });
  const sessions = [...dispatched, ...(await listTalks(stored, services))].sort(
    (a, b) => Number(b.needsUser !== null) - Number(a.needsUser !== null),
  );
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
  const sessions = await readSessions(await services.stateFolder());
  if (sessions.some(({ record }) => record.id === name)) return name;
  const talks = (await listTalks(sessions, services)).filter((talk) => isNamed(talk, name));
  const live = [...named.filter(({ phase }) => phase !== 'closed'), ...talks.map(({ id }) => ({ agentId: id }))];
  const [found, other] = live.length > 0 ? live : named;
  if (other) throw new InputError(`Several tickets are called “${name}”. Give an id that wayfinder session lists.`);
  return found?.agentId ?? name;
}
