import { z } from 'zod';

export const questionShape = {
  question: z.string().describe('One question for the person, with what they need to know to answer it'),
  options: z
    .array(
      z.strictObject({
        label: z.string().describe('A few words, which become the answer if the person picks it'),
        detail: z.string().default('').describe('What it means, and what it costs'),
      }),
    )
    .default([])
    .describe('Up to nine. The person can always answer in their own words'),
  recommended: z.string().optional().describe('The label of the option that you would pick'),
};
export const questionSchema = z.object(questionShape);
export type Question = z.infer<typeof questionSchema>;

const replySchema = z.object({
  /** The label that was picked. */
  option: z.string().optional(),
  words: z.string(),
  by: z.string(),
  at: z.number(),
});
export type PersonsReply = z.infer<typeof replySchema>;

/** An agent's question and the person's reply. With no question, the person wrote unasked. */
export const exchangeSchema = z.object({
  id: z.string(),
  question: questionSchema.extend({ at: z.number() }).optional(),
  reply: replySchema.optional(),
});
export type Exchange = z.infer<typeof exchangeSchema>;

export function openQuestionIn(exchanges: readonly Exchange[]): Exchange | undefined {
  return exchanges.find(({ question, reply }) => question && !reply);
}

export function textOfReply({ option, words }: PersonsReply): string {
  return [option, words].filter(Boolean).join('\n\n');
}

/** What a session does, in the same form for every agent. All text in it is the agent's, and is untrusted. */
export type AgentEvent = { turn: string; at: number } & (
  | { type: 'turn-start' }
  /** A piece of a message. Pieces with the same `id` in a row are one message. */
  | { type: 'text'; id: string; text: string }
  /** A later event with the same `id` replaces an earlier one. */
  | { type: 'tool'; id: string; title: string; state: 'running' | 'done' | 'failed'; detail?: string }
  | { type: 'permission'; id: string; title: string; detail?: string }
  | { type: 'permission-answer'; id: string; isAllowed: boolean }
  /** The totals of this turn so far, where the agent gives them. */
  | { type: 'usage'; inputTokens?: number; outputTokens?: number; costUsd?: number }
  | { type: 'turn-end'; failure?: string }
);
