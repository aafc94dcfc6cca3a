/** Takes a person's replies to the agent. The record that requests a turn also lists them as sent, in one write. */
import { holdsSlot, Refused, type Session } from '../../dispatch/runner';
import { fenced } from '../../markdown/inline';
import { openQuestionIn, textOfReply, type Exchange, type PersonsReply } from '../../model/conversation';
import { conversationOf, storeReply } from './conversation-store';
import { failureOf, type SessionRecord, type StoredSession } from './session-store';
import { startTurn } from './turns';

export function unsentAmong(exchanges: readonly Exchange[], { sentReplies = [] }: SessionRecord): Exchange[] {
  return exchanges.filter(({ id, reply }) => reply && !sentReplies.includes(id));
}

function describeReply({ question, reply }: Exchange): string {
  const said = fenced(reply ? textOfReply(reply) : '');
  return question
    ? `You asked:\n\n${fenced(question.question)}\n\nThe person answers:\n\n${said}`
    : `The person writes:\n\n${said}`;
}

/**
 * Starts a turn with every reply that has not been sent. Anyone may call it at any time: it does nothing while a turn
 * runs, whose supervisor calls it at the end. Returns whether it started one.
 */
export async function deliverReplies(session: StoredSession, cli: () => Promise<string>): Promise<boolean> {
  const { exchanges } = await conversationOf(session).read();
  if (unsentAmong(exchanges, session.read()).length === 0) return false;
  try {
    await startTurn(session, await cli(), (present = session.read()) => {
      const unsent = unsentAmong(exchanges, present);
      if (unsent.length === 0) throw new Refused('Someone else has sent them.');
      const neverRead = present.agentSessionId === undefined || (failureOf(present.turn) && !present.turn.agent);
      const isOwed = neverRead && present.turn.kind === 'headless';
      const prompt = [...(isOwed ? [present.prompt] : []), ...unsent.map(describeReply)].join('\n\n');
      return { ...present, prompt, sentReplies: [...(present.sentReplies ?? []), ...unsent.map(({ id }) => id)] };
    });
    return true;
  } catch (error) {
    if (error instanceof Refused) return false;
    throw error;
  }
}

/** A session whose reply is on its way still counts as asking, so that it is not reminded in between. */
export async function observeConversation(session: StoredSession): Promise<Session> {
  const { exchanges } = await conversationOf(session).read();
  const hasQuestion = openQuestionIn(exchanges) !== undefined || unsentAmong(exchanges, session.read()).length > 0;
  const seen = await session.observe();
  return hasQuestion && !holdsSlot(seen) ? { ...seen, hasQuestion } : seen;
}

/** Stores the reply, and sends it unless a turn is running. Returns whether it was sent. */
export async function reply(
  session: StoredSession,
  cli: () => Promise<string>,
  id: string,
  given: Omit<PersonsReply, 'at'>,
): Promise<boolean> {
  await storeReply(session, id, given);
  return deliverReplies(session, cli);
}
