import { z } from 'zod';
import type { FieldErrors } from '../../src/model/closing-gate';
import type { Comment } from '../../src/model/discussion';
import { outcomeSchema, type Outcome } from '../../src/model/outcome';
import type { Criterion } from '../../src/model/spec';
import { TICKET_TYPES, type Ticket } from '../../src/model/ticket';
import { conversationMessage, type ToConversation } from '../shared/conversation/messages';

const ticketType = z.enum([...TICKET_TYPES, 'OTHER', 'BUILD']);
const answering = z.object({ type: ticketType, question: z.string() });
const editable = answering.extend({ title: z.string(), mode: z.enum(['HITL', 'AFK']), blockedBy: z.array(z.string()) });
const editing = z.object({ from: editable, to: editable });
export type Editable = z.infer<typeof editable>;

/** All that the user has typed and not yet sent. */
export const draftSchema = z.object({
  /** One for each form that was typed in; the one on show is last. */
  outcomes: z.array(outcomeSchema).default([]),
  /** What was typed in a form before a packet or a proposal took its place. */
  replaced: z.array(outcomeSchema).optional(),
  /** What the ticket asked when the typing began. */
  answering: answering.optional(),
  /** The keys of the comments that were there when the typing began, or have been read since. */
  commentsRead: z.array(z.string()).optional(),
  comment: z.string().optional(),
  /** The digest of the route that the acceptor was first shown, or has read again since. */
  route: z.string().optional(),
  /** The proposal that the form is an edit of. */
  proposal: z.string().optional(),
  rejection: z.string().optional(),
  editing: editing.optional(),
});
export type Draft = z.infer<typeof draftSchema>;

/** What a ticket is known by once its file has been renamed. It has no `id` here if another ticket had the same. */
export const identitySchema = z.object({
  handle: z.string(),
  id: z.string().optional(),
  title: z.string().optional(),
  isBuild: z.boolean().optional(),
});
export type TicketIdentity = z.infer<typeof identitySchema>;

const TICKET_COMMANDS = [
  'advance',
  'releaseClaim',
  'openSource',
  'reopen',
  'supersede',
  'ruleOut',
  'stillHolds',
  'talkItThrough',
  'openSession',
  'workWithAgent',
] as const;
export const MAP_COMMANDS = ['addTicket', 'addFog', 'graduateFog', 'reconcile', 'answerNext', 'showTrace'] as const;

export const ticketMessages = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('draft'), draft: draftSchema }),
  z.object({
    type: z.literal('conclude'),
    outcome: outcomeSchema,
    seen: answering,
    commentsRead: z.array(z.string()).default([]),
    proposal: z.string().optional(),
  }),
  z.object({ type: z.literal('comment'), text: z.string() }),
  z.object({ type: z.literal('pick-answer'), comment: z.string(), text: z.string() }),
  z.object({ type: z.literal('reject'), proposal: z.string(), reason: z.string() }),
  z.object({ type: z.literal('save'), editing }),
  /** With no text, the packet is on the clipboard. */
  z.object({ type: z.literal('packet'), text: z.string().optional() }),
  z.object({ type: z.literal('settle-follow-ups'), followUps: z.string(), kept: z.array(z.number()) }),
  z.object({ type: z.literal('take-kept-result') }),
  z.object({ type: z.literal('tick'), text: z.string(), isDone: z.boolean() }),
  conversationMessage,
  z.object({ type: z.literal('run'), command: z.string() }),
  z.object({ type: z.literal(['open-evidence', 'try-prototype']), handle: z.string() }),
  z.object({ type: z.literal('open-link'), target: z.string(), from: z.string().optional() }),
  z.object({ type: z.literal('open-ticket'), handle: z.string() }),
  z.object({ type: z.literal('next-step') }),
  z.object({ type: z.literal('command'), command: z.enum([...TICKET_COMMANDS, ...MAP_COMMANDS]) }),
]);
export type FromTicket = z.infer<typeof ticketMessages>;

export interface Neighbour {
  handle: string;
  title: string;
  icon: string;
  standing: string;
  /** Its answer, or the reason that it has none. */
  answer: string;
  /** Its answer is missing, or may not be the one that was meant. */
  caution?: string;
  saidAfter?: Comment[];
  /** Why its answer is in doubt. */
  doubts?: string[];
}

/** What the acceptor approves. Its texts are Markdown, except for `mapDecisions`. */
export interface RouteView {
  digest: string;
  goal: string;
  scope: string[];
  acceptance: string[];
  outOfScope: string[];
  decisions: Neighbour[];
  mapDecisions: string[];
  findings: Neighbour[];
  inDoubt: Neighbour[];
  looseEnds: Neighbour[];
}

/** How the last advance on this page ended, as far as that is still true. */
export interface AdvanceResult {
  message: string;
  needsReconcile: boolean;
  frontier: Neighbour[];
}

/** What the page says of the ticket's agent, apart from the conversation itself. */
export interface SessionView {
  /** A conversation holds the ticket's claim. */
  isLive: boolean;
  /** A talk lost its claim before the ticket was finished. */
  canContinue: boolean;
  /** Why a result that the agent handed in is not in the ticket. */
  keptBecause?: string;
  /** The state of a session whose conversation is in Paseo. */
  elsewhere?: string;
}

export interface BuildView {
  criteria: Criterion[];
  /** `ticket` is the handle of the ticket that holds it, if one does. */
  decisions: { ticket?: string; title: string; answer: string; constraints: string; saidAfter: Comment[] }[];
  /** What has become of the decisions that it cites. */
  stale: string[];
}

export interface TicketView {
  map: { location: string; title: string; goal: string; handle: string; hasFog: boolean; next?: string };
  ticket: Ticket;
  identity: TicketIdentity;
  /** The same words that decide the menu of its row. */
  traits: string[];
  icon: string;
  /** Its id, type, mode and status, in words. */
  facts: string[];
  warnings: string[];
  blockers: Neighbour[];
  unblocks: Neighbour[];
  supersededBy: Neighbour[];
  replaces: Neighbour[];
  lapsingConstraints: string;
  /** Every other ticket, for the blocker picker. */
  others: { handle: string; title: string; wouldCycle: boolean }[];
  outcomes: Outcome['kind'][];
  standing: 'claimable' | 'mine' | 'stale' | 'taken' | 'waiting' | 'closed';
  proposed?: Outcome;
  /** The values in the proposal that name a file or a web page. */
  handles: string[];
  session: SessionView;
  /** How many other tickets of the window wait for the user. */
  othersWaiting: number;
  readiness?: RouteView;
  build?: BuildView;
  canComment: boolean;
  canPickAnswer: boolean;
  acceptor: string | null;
  /** Absent where the map is read-only. */
  user?: string;
}

export type ToTicket =
  /** No view means that the ticket is gone, or its map cannot be read. */
  | { type: 'show'; view?: TicketView; problem?: string; draft?: Draft; result?: AdvanceResult }
  | ToConversation
  | { type: 'edit' }
  | { type: 'packet'; outcome: Outcome }
  | { type: 'refused'; message: string; fields: FieldErrors }
  /** The causes of the last refusal are gone, except for those of these fields. */
  | { type: 'lifted'; remaining: FieldErrors }
  | { type: 'done'; draft: Draft };
