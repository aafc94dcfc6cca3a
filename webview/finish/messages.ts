import { z } from 'zod';
import type { FieldErrors } from '../../src/model/closing-gate';
import type { ShownRoute, Statement } from '../../src/model/shown-route';
import { TICKET_TYPES } from '../../src/model/ticket';

const entries = z.array(z.string()).optional();
const typed = z.object({
  destination: entries,
  scope: entries,
  acceptance: entries,
  outOfScope: entries,
  acceptor: entries,
});

/** Each changes the map, and is answered with a `Reply`. */
const requests = [
  z.object({
    type: z.literal('finish'),
    seen: z.record(z.string(), z.object({ label: z.string(), state: z.string() })),
    typed,
    outcome: z.enum(['READY_FOR_SPEC', 'DESTINATION_COMPLETE_WITHOUT_SPEC']),
  }),
  z.object({ type: z.literal('save'), typed }),
  z.object({ type: z.literal('still-holds'), ticket: z.string() }),
  z.object({ type: z.literal('reopen'), ticket: z.string() }),
  z.object({ type: z.literal('follow-ups'), ticket: z.string(), followUps: z.string(), kept: z.array(z.number()) }),
  z.object({ type: z.literal('ticket-fog'), fog: z.string(), title: z.string(), kind: z.enum(TICKET_TYPES) }),
  z.object({ type: z.literal('drop-fog'), fog: z.string() }),
  // Ruling out states what is out of scope, so whatever was typed for that is saved with it.
  z.object({ type: z.literal('rule-out-fog'), fog: z.string(), reason: z.string(), outOfScope: entries }),
] as const;
export type Request = z.infer<(typeof requests)[number]>;

export const finishMessages = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('open'), handle: z.string() }),
  z.object({ type: z.literal('open-link'), from: z.string(), target: z.string() }),
  z.object({ type: z.literal('open-packet') }),
  z.object({ type: z.literal('close-map') }),
  z.object({ type: z.literal('command'), name: z.enum(['showBrief', 'writeSpec', 'setAcceptor', 'reconcile']) }),
  ...requests,
]);
export type FromFinish = z.infer<typeof finishMessages>;

/** `question`, `answer` and `details` are Markdown. */
export interface ShownTicket {
  handle: string;
  title: string;
  icon: string;
  standing: string;
  question: string;
  /** Or the reason why it has none. */
  answer: string;
  details: string;
  /** Where the answer came from, if that is unsure, and what was said after it. */
  cautions: string[];
}

export interface FinishView {
  location: string;
  /** The map's. */
  handle: string;
  title: string;
  shown: ShownRoute;
  /** Markdown. */
  stated: Record<Statement, string[]>;
  missing: Statement[];
  gate: { title: string; met: boolean; reason: string }[];
  ticketsLeft: ShownTicket[];
  fog: { title: string; text: string }[];
  followUps: { handle: string; title: string; stored: string; labels: string[]; fault?: string }[];
  inDoubt: (ShownTicket & { doubts: string[]; canStillHold: boolean })[];
  decisions: ShownTicket[];
  mapDecisions: string[];
  findings: ShownTicket[];
  deferred: ShownTicket[];
  /** Why nobody can approve the route yet. */
  obstacle?: string;
  isApproved: boolean;
  /** Who would approve. Absent where the map cannot be changed. */
  user?: string;
  warnings: string[];
  needsReconcile: boolean;
  ended?: { message: string; hasPacket: boolean; canWriteSpec: boolean; canClose: boolean };
}

export interface Reply {
  /** The parts of the route that the request itself changed. */
  own: { key: string; before?: ShownRoute[string]; after?: ShownRoute[string] }[];
  refusal?: { message: string; fields: FieldErrors };
}

export type ToFinish = { view: FinishView } | { reply: Reply } | { error: string };
