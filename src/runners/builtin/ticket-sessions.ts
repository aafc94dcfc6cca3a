/** Finds the conversation about a ticket, whether the dispatcher or a person started it. */
import type { Binding } from '../../dispatch/binding';
import type { Wait } from '../../dispatch/inbox';
import { NEEDS, RESULT_WAITS } from '../../dispatch/needs';
import { holdsSlot } from '../../dispatch/runner';
import { openQuestionIn } from '../../model/conversation';
import { digestOf } from '../../model/digest';
import type { Route } from '../../model/route';
import type { Ticket } from '../../model/ticket';
import { answeredQuestions, conversationOf } from './conversation-store';
import { reply } from './replies';
import { readSessions, type FoundSession } from './talks';

/** A talk lasts as long as its claim, and is still found by its ticket's handle afterwards. The latest comes last. */
export function sessionsAbout(
  sessions: readonly FoundSession[],
  bindings: readonly Binding[],
  map: string,
  { handle, claim }: Pick<Ticket, 'handle' | 'claim'>,
): FoundSession[] {
  const bound = bindings.find((binding) => binding.map === map && binding.handle === handle);
  return sessions.filter(({ record: { id, talk } }) =>
    talk?.kind === 'ticket'
      ? talk.map === map && (talk.token === claim?.token || talk.handle === handle)
      : id === bound?.agentId,
  );
}

/** Only of the session whose claim it is, since an earlier one may have been about an answer that is now history. */
export async function exchangesAbout(stateFolder: string, bindings: readonly Binding[], map: string, ticket: Ticket) {
  const found = sessionsAbout(await readSessions(stateFolder), bindings, map, ticket).findLast(
    ({ record: { talk } }) => talk?.kind !== 'ticket' || talk.token === ticket.claim?.token,
  );
  return found ? answeredQuestions(found.session) : [];
}

/** `ticket` is as it was before the rejection. */
export async function tellOfRejection(
  stateFolder: string,
  cli: () => Promise<string>,
  { map, ticket, reason, by }: { map: string; ticket: Ticket; reason: string; by: string },
): Promise<void> {
  const found = sessionsAbout(await readSessions(stateFolder), [], map, ticket).findLast(
    ({ record: { talk } }) => talk?.kind === 'ticket' && talk.token === ticket.claim?.token,
  );
  if (!found) return;
  const id = digestOf([ticket.proposal, ticket.rejection, reason]);
  await reply(found.session, cli, id, { words: `I reject your proposal. ${reason}`, by });
}

/** Open questions, and talks in which it is the person's turn. The ledger says what else a dispatched session needs. */
export async function waitsInConversations(
  sessions: readonly FoundSession[],
  bindings: readonly Binding[],
  routes: ReadonlyMap<string, Route>,
): Promise<Wait[]> {
  const waits: Wait[] = [];
  for (const { session, record } of sessions) {
    const { talk } = record;
    const about = talk?.kind === 'ticket' ? talk : bindings.find(({ agentId }) => agentId === record.id);
    const route = about && routes.get(about.map);
    const ticket =
      talk?.kind === 'ticket'
        ? route?.effort.tickets.find(({ claim }) => claim?.token === talk.token)
        : route?.ticket(about?.handle ?? '');
    if (!about || !route) continue;
    const { exchanges, kept, isEnded } = await conversationOf(session).read();
    if (isEnded) continue;
    const { handle, title } = ticket ?? route.ticket(about.handle) ?? { handle: about.handle, title: about.handle };
    const wait = { map: about.map, handle, title };
    const question = openQuestionIn(exchanges)?.question;
    if (kept?.why) waits.push({ ...wait, why: RESULT_WAITS });
    else if (ticket?.status !== 'CLAIMED') continue;
    else if (question) waits.push({ ...wait, why: NEEDS.question, question });
    else if (talk && !ticket.proposal) {
      const seen = await session.observe();
      if (seen.state === 'waiting') waits.push({ ...wait, why: 'waiting for your permission' });
      else if (!holdsSlot(seen))
        waits.push({ ...wait, why: seen.state === 'failed' ? 'session failed' : 'waiting for your answer' });
    }
  }
  return waits;
}
