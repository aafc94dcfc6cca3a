/** What was asked and answered in a session. It has a lock of its own, since a supervisor holds the session's all turn. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { requireStorable } from '../../format/write/protect';
import {
  exchangeSchema,
  openQuestionIn,
  textOfReply,
  type PersonsReply,
  type Question,
} from '../../model/conversation';
import { Blocked, refusal } from '../../model/errors';
import { outcomeSchema } from '../../model/outcome';
import { StoredJson } from '../../system/stored';

const conversationSchema = z.object({
  version: z.literal(1, 'It was written by a newer Wayfinder.').default(1),
  exchanges: z.array(exchangeSchema).default([]),
  /** A result that was handed in and has not reached its ticket, with the reason. */
  kept: z.object({ outcome: outcomeSchema, why: z.string().optional() }).optional(),
  /** How many of a talk's results have reached its ticket, which tells one rejection from the next. */
  handedIn: z.number().default(0),
  /** The latest map that the agent has proposed. */
  plan: z.unknown().optional(),
  /** The person is done with it. */
  isEnded: z.boolean().default(false),
});
export type Conversation = z.infer<typeof conversationSchema>;

export const CONVERSATION_FILE = 'conversation.json';

interface InFolder {
  folder: string;
}

export function conversationOf({ folder }: InFolder): StoredJson<Conversation> {
  return new StoredJson(join(folder, CONVERSATION_FILE), conversationSchema);
}

const wordsOf = ({ question, options, recommended }: Question) => [question, options, recommended];

/**
 * Asking the same again changes nothing until the answer is among the `sent`, so an agent that lost the reply can
 * repeat itself.
 */
export function storeQuestion(session: InFolder, question: Question, sent?: readonly string[]): Promise<void> {
  return conversationOf(session).update(({ exchanges, isEnded }) => {
    if (isEnded) throw new Blocked('The person has ended this conversation. End your turn.');
    const waiting = exchanges.filter(({ id, reply }) => !reply || sent?.includes(id) === false);
    if (waiting.some((one) => one.question && isDeepStrictEqual(wordsOf(one.question), wordsOf(question)))) return;
    const open = openQuestionIn(exchanges)?.question;
    if (open) throw new Blocked(`Ask one question at a time. “${open.question}” has no answer yet, so end your turn.`);
    exchanges.push({ id: randomUUID(), question: { ...question, at: Date.now() } });
  });
}

/**
 * `id` is that of the question that the person saw. For words that were not asked for it is any new id, which makes
 * sending them again harmless.
 */
export function storeReply(session: InFolder, id: string, given: Omit<PersonsReply, 'at'>): Promise<void> {
  const reply = { ...given, words: given.words.trim(), at: Date.now() };
  requireStorable(reply.words, 'The answer');
  if (textOfReply(reply) === '') throw refusal('words', 'Pick an option, or write an answer.');
  return conversationOf(session).update((conversation) => {
    const exchange = conversation.exchanges.find((one) => one.id === id);
    if (exchange?.reply && textOfReply(exchange.reply) !== textOfReply(reply))
      throw new Blocked(`That question has been answered already: “${textOfReply(exchange.reply)}”`);
    if (reply.option !== undefined && !exchange?.question?.options.some(({ label }) => label === reply.option))
      throw new Blocked(`“${reply.option}” is not an option of that question.`);
    if (exchange) exchange.reply ??= reply;
    else conversation.exchanges.push({ id, reply });
  });
}

/** The questions and the person's own answers, which are all of a conversation that a ticket keeps. */
export async function answeredQuestions(session: InFolder): Promise<{ question: string; answer: string }[]> {
  const { exchanges } = await conversationOf(session).read();
  return exchanges.flatMap(({ question, reply }) =>
    question && reply ? { question: question.question, answer: textOfReply(reply) } : [],
  );
}
