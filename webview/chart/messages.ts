import { z } from 'zod';
import { acceptedDecisionSchema, chartInputSchema, type ChartInput } from '../../src/model/chart-input';
import { draftTicketSchema } from '../../src/model/chart-input';
import type { PlannedWrite } from '../../src/app/tracker';
import { conversationMessage, type ToConversation } from '../shared/conversation/messages';

/** Blockers are positions in the list, so that they survive a title being retyped. */
const formTicketSchema = draftTicketSchema.extend({ blockers: z.array(z.number().int().nonnegative()) });
const formDecisionSchema = acceptedDecisionSchema.extend({ imported: z.boolean() });

export const chartFormSchema = chartInputSchema.extend({
  home: z.string().default(''),
  decisions: z.array(formDecisionSchema).default([]),
  tickets: z.array(formTicketSchema).default([]),
});
export type ChartForm = z.infer<typeof chartFormSchema>;
export type FormTicket = z.infer<typeof formTicketSchema>;
export type FormDecision = z.infer<typeof formDecisionSchema>;

const packetSource = z.enum(['clipboard', 'selection', 'file']);
export type PacketSource = z.infer<typeof packetSource>;

export const chartMessages = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['ready', 'preview', 'back', 'chart', 'sketch', 'clear', 'use-plan', 'end-talk']) }),
  conversationMessage,
  z.object({ type: z.literal('draft'), form: chartFormSchema }),
  z.object({ type: z.literal('import'), source: packetSource }),
]);
export type FromChart = z.infer<typeof chartMessages>;

export interface ChartPreview {
  title: string;
  writes: PlannedWrite[];
  advice?: string;
}

export interface ChartNotice {
  level: 'info' | 'warning' | 'error' | 'pass';
  message: string;
  fields: Record<string, string>;
}

export interface ChartView {
  form: ChartForm;
  homes: { id: string; label: string }[];
  /** Chart with Agent. Until the agent has a plan, the page shows only the conversation. */
  talk?: { sentence: string; plan: 'none' | 'in-form' | 'offered' };
}

export type ToChart =
  | ToConversation
  | ({ type: 'form' } & ChartView)
  | { type: 'preview'; preview: ChartPreview }
  | ({ type: 'notice' } & ChartNotice);

export function inputOf(form: ChartForm): ChartInput {
  const tickets = form.tickets.map((ticket) => ({
    ...ticket,
    blockers: ticket.blockers.flatMap((at) => form.tickets[at]?.title ?? []),
  }));
  return chartInputSchema.parse({ ...form, tickets });
}

export function formOf(input: ChartInput): ChartForm {
  const titles = input.tickets.map(({ title }) => title);
  return {
    ...input,
    home: '',
    decisions: input.decisions.map((decision) => ({ ...decision, imported: true })),
    tickets: input.tickets.map((ticket) => ({
      ...ticket,
      blockers: ticket.blockers.map((title) => titles.indexOf(title)).filter((at) => at >= 0),
    })),
  };
}

/** The home and the acceptor are filled in for the user, and so do not count. */
export function isBlank(form: ChartForm): boolean {
  return Object.values({ ...form, home: '', acceptor: '' }).every((value) => value.length === 0);
}
