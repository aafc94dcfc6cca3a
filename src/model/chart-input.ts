import { z } from 'zod';
import { isHumanChoice, TICKET_TYPES } from './ticket';

const text = z.string().default('');
const list = z.array(z.string()).default([]);

export const draftTicketSchema = z.object({
  title: z.string(),
  question: text,
  type: z.enum(TICKET_TYPES).default('DECISION'),
  mode: z.enum(['HITL', 'AFK']).optional(),
  blockers: list,
});

/** One with a durable `handle` is only referenced. Any other becomes a resolved ticket with exactly this value. */
export const acceptedDecisionSchema = z.object({
  title: text,
  value: text,
  time: text,
  owner: text,
  rationale: text,
  constraints: text,
  handle: text,
});
export type AcceptedDecision = z.infer<typeof acceptedDecisionSchema>;

export const chartInputSchema = z.object({
  name: text,
  destination: text,
  scope: list,
  acceptance: list,
  acceptor: text,
  notes: text,
  decisions: z.array(acceptedDecisionSchema).default([]),
  tickets: z.array(draftTicketSchema).default([]),
  fog: list,
  outOfScope: list,
});
export type ChartInput = z.infer<typeof chartInputSchema>;

export const SKETCH_ADVICE =
  'Fewer than three decisions are open. Unless this will outlast the session, be worked by several people or agents, or need a lasting handoff, a sketch is enough.';

/** Of the protocol's signals for a full map, this is the one that the input can show. */
export function sketchMayBeEnough({ tickets, fog }: ChartInput): boolean {
  return tickets.filter(({ type }) => isHumanChoice(type)).length + fog.filter((entry) => entry.trim()).length < 3;
}
