import { z } from 'zod';
import type { DraftReview } from '../../src/app/spec-drafts';
import type { PlannedWrite } from '../../src/app/tracker';
import type { Stage } from '../../src/model/stages';
import { conversationMessage, type ToConversation } from '../shared/conversation/messages';

export const specMessages = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['ready', 'start', 'copy', 'discard', 'tell']) }),
  /** It names the draft that was on the page, and says whether the page showed the map as unsettled. */
  z.object({ type: z.literal('write'), key: z.string(), knowsUnsettled: z.boolean() }),
  z.object({ type: z.literal('open'), target: z.string() }),
  conversationMessage,
]);
export type FromSpec = z.infer<typeof specMessages>;

export interface ShownDraft extends DraftReview {
  key: string;
  isInterrupted: boolean;
  writes: PlannedWrite[];
}

export interface SpecView {
  type: 'view';
  map: string;
  stage: Stage;
  mapTitle: string;
  hasAgent: boolean;
  isTalking: boolean;
  isWriting: boolean;
  /** There is a draft or a conversation, perhaps one that cannot be read. */
  canDiscard: boolean;
  draft?: ShownDraft;
  /** Why the draft cannot be made or shown, or why the last thing asked for failed. */
  trouble?: string;
}

export type ToSpec = SpecView | ToConversation;
