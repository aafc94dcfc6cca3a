import { z } from 'zod';
import { draftTicketSchema } from '../model/chart-input';
import type { Effort } from '../model/effort';
import { Blocked } from '../model/errors';
import type { Plan } from '../model/plan';

const record = z.object({ answer: z.string(), rationale: z.string(), constraints: z.string() });

const planSchema: z.ZodType<Plan> = z.object({
  tickets: z.array(draftTicketSchema.extend({ resolved: record.optional() })),
  purpose: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('chart'), digest: z.string() }),
    z.object({ kind: z.literal('graduate'), fog: z.string() }),
    z.object({ kind: z.literal('prototype'), decision: z.string() }),
    z.object({
      kind: z.literal('supersede'),
      ticket: z.string(),
      reason: z.string(),
      successor: z.string().optional(),
    }),
  ]),
});

/** The plan of an interrupted change, as the map holds it. */
export function pendingPlan({ chartPlan }: Effort): Plan | undefined {
  if (chartPlan === undefined) return undefined;
  try {
    return planSchema.parse(JSON.parse(chartPlan));
  } catch {
    throw new Blocked(
      'The map’s Chart plan section is damaged. Mend it, or delete it to give up what it still had to write.',
    );
  }
}

export function isSamePlan(a: Plan, b: Plan): boolean {
  return JSON.stringify(planSchema.parse(a)) === JSON.stringify(planSchema.parse(b));
}
