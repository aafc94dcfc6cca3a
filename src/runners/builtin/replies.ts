/** Takes a person's replies to the agent. The record that requests a turn also lists them as sent, in one write. */
import { configuredAgent } from '../../dispatch/config';
import { holdsSlot, Refused, type Session } from '../../dispatch/runner';
import { fenced } from '../../markdown/inline';
import { openQuestionIn, textOfReply, type Exchange, type PersonsReply } from '../../model/conversation';
import { Blocked } from '../../model/errors';
import { conversationOf, storeReply } from './conversation-store';
import { isWorkOver, type OpenMap } from './session-claim';
import { START_WITHIN_MS, type SessionRecord, type StoredSession } from './session-store';
import { settingsFor, startTurn, withUnreadPrompt } from './turns';

export function unsentAmong(exchanges: readonly Exchange[], { sentReplies = [] }: SessionRecord): Exchange[] {
  return exchanges.filter(({ id, reply }) => reply && !sentReplies.includes(id));
}

/** A crash came between requesting the turn and starting its supervisor, and no supervisor will now take it up. */
function isAbandoned({ promptHasReplies = false, turn }: SessionRecord): boolean {
  return promptHasReplies && turn.state === 'requested' && Date.now() - turn.at >= START_WITHIN_MS;
}

function owesReplies(exchanges: readonly Exchange[], record: SessionRecord): boolean {
  return unsentAmong(exchanges, record).length > 0 || isAbandoned(record);
}

function describeReply({ question, reply }: Exchange): string {
  const said = fenced(reply ? textOfReply(reply) : '');
  return question
    ? `You asked:\n\n${fenced(question.question)}\n\nThe person answers:\n\n${said}`
    : `The person writes:\n\n${said}`;
}

/**
 * Starts a turn with every reply that has not been sent. Anyone may call it at any time: it does nothing while a turn
 * runs, whose supervisor calls it at the end, or once the work is over. A caller that has not just seen the session's
 * claim on its ticket gives `openMap`. Returns whether it started a turn.
 */
export async function deliverReplies(
  session: StoredSession,
  cli: () => Promise<string>,
  openMap?: OpenMap,
): Promise<boolean> {
  const { exchanges } = await conversationOf(session).read();
  const record = session.read();
  if (!owesReplies(exchanges, record) || (await isWorkOver(session, openMap))) return false;
  const configured = record.talk ? undefined : await configuredAgent(session.stateFolder, record.checkout);
  try {
    await startTurn(session, await cli(), (present = session.read()) => {
      if (!owesReplies(exchanges, present)) throw new Refused('Someone else has sent them.');
      const unsent = unsentAmong(exchanges, present);
      return {
        ...present,
        ...withUnreadPrompt(present, unsent.map(describeReply)),
        promptHasReplies: true,
        settings: settingsFor(present, configured),
        sentReplies: [...(present.sentReplies ?? []), ...unsent.map(({ id }) => id)],
      };
    });
    return true;
  } catch (error) {
    if (error instanceof Refused) return false;
    throw error;
  }
}

/** A session counts as asking until a turn has taken the reply, so that no reminder or update comes in between. */
export async function observeConversation(session: StoredSession): Promise<Session> {
  const seen = await session.observe();
  if (holdsSlot(seen) || seen.state === 'archived') return seen;
  const { exchanges } = await conversationOf(session).read();
  if (exchanges.length === 0) return seen;
  const record = session.read();
  if ((record.turn.startedAt ?? record.turn.at) !== seen.turn?.startedAt) return observeConversation(session);
  const hasUnsentReply = owesReplies(exchanges, record);
  // An update would replace the prompt that Retry Turn sends again, and which the agent may not have read.
  const hasBrokenOff = seen.state === 'failed' && record.turn.cause !== 'refused' && record.turn.cause !== 'stopped';
  const awaitsRetry = hasBrokenOff && record.promptHasReplies === true;
  const hasQuestion = hasUnsentReply || awaitsRetry || openQuestionIn(exchanges) !== undefined;
  return hasQuestion ? { ...seen, hasQuestion, hasUnsentReply } : seen;
}

/** Stores the reply, and sends it unless a turn is running. Returns whether it was sent. */
export async function reply(
  session: StoredSession,
  cli: () => Promise<string>,
  id: string,
  given: Omit<PersonsReply, 'at'>,
): Promise<boolean> {
  if (await isWorkOver(session)) throw new Blocked('That conversation is over, so nothing was sent.');
  if ((await session.observe()).state === 'archived')
    throw new Blocked(`The agent’s folder, ${session.read().directory}, has been removed, so nothing was sent.`);
  await storeReply(session, id, given);
  return deliverReplies(session, cli);
}
