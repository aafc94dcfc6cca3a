/** Finds the conversation about a ticket, whether the dispatcher or a person started it. */
import type { Binding } from '../../dispatch/binding';
import type { Wait } from '../../dispatch/inbox';
import { NEEDS, RESULT_WAITS } from '../../dispatch/needs';
import { holdsSlot, type Session } from '../../dispatch/runner';
import { openQuestionIn } from '../../model/conversation';
import { Blocked } from '../../model/errors';
import type { Route } from '../../model/route';
import { isFinished, type Ticket } from '../../model/ticket';
import { answeredQuestions, conversationOf } from './conversation-store';
import { deliverReplies, observeConversation, reply } from './replies';
import { bindingOf, isBindingOver, isClaimedBy, type OpenMap } from './session-claim';
import type { StoredSession } from './session-store';
import { applyKeptResult, readSessions, type FoundSession } from './talks';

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

/** The session whose claim is on the ticket now. */
export function sessionHolding(
  sessions: readonly FoundSession[],
  bindings: readonly Binding[],
  map: string,
  ticket: Ticket,
): FoundSession | undefined {
  return sessionsAbout(sessions, bindings, map, ticket).findLast(({ record }) =>
    isClaimedBy(record, bindingOf(bindings, record), ticket),
  );
}

/**
 * Only of the session whose claim it is, since an earlier one may have been about an answer that is now history. A
 * proposal that has outlived its claim is the latest session's, if it is a session's at all.
 */
export async function exchangesAbout(stateFolder: string, bindings: readonly Binding[], map: string, ticket: Ticket) {
  const sessions = await readSessions(stateFolder);
  const isLeftBehind = !ticket.claim && /^the (?:agent of|worker on) /.test(ticket.proposedBy ?? '');
  const found = isLeftBehind
    ? sessionsAbout(sessions, bindings, map, ticket).at(-1)
    : sessionHolding(sessions, bindings, map, ticket);
  return found ? answeredQuestions(found.session) : [];
}

/** The id is the same for everyone who learns that the talk's latest proposal was rejected. */
async function tellOnce(session: StoredSession, cli: () => Promise<string>, nth: number, reason: string, by: string) {
  const id = `rejection-${nth}`;
  const isNeedless = async () => {
    const { exchanges, isEnded } = await conversationOf(session).read();
    return isEnded || exchanges.some((exchange) => exchange.id === id);
  };
  if (await isNeedless()) return;
  try {
    await reply(session, cli, id, { words: `I reject your proposal. ${reason}`, by });
  } catch (error) {
    // A window that saw the ticket change may have told it first.
    if (!(error instanceof Blocked && (await isNeedless()))) throw error;
  }
}

/** `ticket` is as it was before the rejection. */
export async function tellOfRejection(
  stateFolder: string,
  cli: () => Promise<string>,
  { map, ticket, reason, by }: { map: string; ticket: Ticket; reason: string; by: string },
): Promise<void> {
  const { session } = sessionHolding(await readSessions(stateFolder), [], map, ticket) ?? {};
  if (!session) return;
  const { handedIn } = await conversationOf(session).read();
  await tellOnce(session, cli, handedIn, reason, by);
}

/**
 * Does what a crash, or an agent with no token, left undone: a kept result, word of a rejection, an unsent reply. It
 * also ends a talk whose ticket is finished.
 */
export async function catchUp({ session, record }: FoundSession, cli: () => Promise<string>, openMap: OpenMap) {
  const [store, { talk }] = [conversationOf(session), record];
  const { kept, isEnded } = await store.read();
  if (isEnded) return;
  if (talk?.kind === 'ticket') {
    // Why it failed is stored with it.
    if (kept) await applyKeptResult(session, openMap).catch(() => undefined);
    // Read before the map, so that a rejection is never taken for that of a later proposal.
    const { handedIn, kept: left } = await store.read();
    const { tickets } = await (await openMap(talk.map)).read();
    const held = tickets.find((ticket) => isClaimedBy(record, undefined, ticket));
    const named = tickets.find(({ handle }) => handle === talk.handle);
    if (!left && !held && named && isFinished(named))
      await store.update((conversation) => (conversation.isEnded = true));
    if (!left && held?.rejection && !held.proposal && handedIn > 0) {
      const [, by = 'The reviewer', reason = held.rejection] =
        /^[^]*\*\*Rejected by (.+)\*\*\s+([^]*)$/.exec(held.rejection) ?? [];
      await tellOnce(session, cli, handedIn, reason, by);
    }
  }
  await deliverReplies(session, cli, openMap);
}

/** The ledger has each session as the last tick saw it, which may be long ago while dispatch is off. */
export function asTheyStand(sessions: readonly FoundSession[], bindings: readonly Binding[]): Promise<Binding[]> {
  const update = async (binding: Binding): Promise<Binding> => {
    const found = binding.phase === 'active' && sessions.find(({ record }) => record.id === binding.agentId);
    // A tick reports a session that cannot be read.
    const seen = found && (await observeConversation(found.session).catch(() => undefined));
    if (!seen) return binding;
    const isPast = binding.need === 'question' || (binding.need === 'no-result' && holdsSlot(seen));
    const need = isPast ? null : binding.need;
    return {
      ...binding,
      sessionState: seen.state,
      need: seen.hasQuestion && need !== 'rewound' && !isBindingOver(binding) ? 'question' : need,
    };
  };
  return Promise.all(bindings.map(update));
}

/** What a talk with no question and no proposal waits for. */
export function whyTalkWaits(seen: Session): string | undefined {
  if (seen.state === 'waiting') return 'waiting for your permission';
  if (seen.state === 'running') return undefined;
  return seen.state === 'idle' ? 'waiting for your answer' : `session ${seen.state}`;
}

/**
 * Open questions, and talks in which it is the person's turn. The ledger says what else a dispatched session needs.
 * The sessions of the maps in `unread` are taken to have their tickets still.
 */
export async function waitsInConversations(
  sessions: readonly FoundSession[],
  bindings: readonly Binding[],
  routes: ReadonlyMap<string, Route>,
  unread: readonly string[] = [],
): Promise<Wait[]> {
  const waits: Wait[] = [];
  for (const { session, record } of sessions) {
    const [{ talk }, binding] = [record, bindingOf(bindings, record)];
    const about = talk?.kind === 'ticket' ? talk : binding;
    const route = about && routes.get(about.map);
    if (!about || (!route && !unread.includes(about.map)) || (binding && isBindingOver(binding))) continue;
    const ticket = route?.effort.tickets.find((one) => isClaimedBy(record, binding, one));
    const { handle, title } = ticket ?? route?.ticket(about.handle) ?? { title: about.handle, ...about };
    const add = (why: string | undefined, more = {}) =>
      why && waits.push({ map: about.map, handle, title, why, ...more });
    const conversation = await conversationOf(session)
      .read()
      .catch(() => undefined);
    if (!conversation && ticket) add('conversation cannot be read');
    if (!conversation || conversation.isEnded) continue;
    const { exchanges, kept } = conversation;
    const question = openQuestionIn(exchanges)?.question;
    if (kept && (kept.why !== undefined || !holdsSlot(await session.observe()))) add(RESULT_WAITS);
    else if (route && !ticket) continue;
    else if (question) add(NEEDS.question, { question });
    else if (talk && !ticket?.proposal) add(whyTalkWaits(await session.observe()));
  }
  return waits;
}
