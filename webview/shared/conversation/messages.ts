import { z } from 'zod';
import type { SessionState } from '../../../src/dispatch/runner';
import type { AgentEvent, Exchange } from '../../../src/model/conversation';

const action = z.discriminatedUnion('kind', [
  /** `id` is the question's, or a new one for words that were not asked for. */
  z.object({ kind: z.literal('reply'), id: z.string(), option: z.string().optional(), words: z.string() }),
  z.object({ kind: z.literal('typed'), words: z.string() }),
  z.object({ kind: z.literal('permit'), id: z.string(), isAllowed: z.boolean() }),
  z.object({ kind: z.literal('open'), target: z.string() }),
  z.object({ kind: z.literal(['stop', 'retry', 'earlier', 'terminal']) }),
]);
export type ConversationAction = z.infer<typeof action>;

/** It names its session, so that a click on one conversation never reaches the next. */
export const conversationMessage = z.object({ type: z.literal('conversation'), session: z.string(), action });
export type FromConversation = z.infer<typeof conversationMessage>;

export interface ConversationState {
  session: string;
  agent: string;
  state: SessionState;
  startedAt: number;
  isInTerminal: boolean;
  /** Why the last turn failed, or what is wrong with this one. */
  trouble?: string;
  exchanges: Exchange[];
  /** The ids of the replies that wait for the present turn to end. */
  unsent: string[];
  permission?: { id: string; title: string; detail?: string };
  /** It is over, and is only there to be read. */
  isOver: boolean;
}

export type ToConversation =
  /** `typed` comes only with the first state of a session. */
  | { type: 'conversation'; state?: ConversationState; typed?: string }
  | { type: 'conversation-events'; place: 'instead' | 'before' | 'after'; events: AgentEvent[]; hasEarlier: boolean }
  /** The reply with this id is stored, or else was refused. */
  | { type: 'conversation-outcome'; stored?: string; refusal?: string };
