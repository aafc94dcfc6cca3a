import { z } from 'zod';
import type { ReportSection } from '../../src/app/report';

export const reportMessages = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('open'), handle: z.string(), line: z.number().int().positive().optional() }),
  z.object({ type: z.literal('copy-review-prompt') }),
  z.object({ type: z.literal('finish') }),
]);
export type FromReport = z.infer<typeof reportMessages>;

export interface ReportView {
  title: string;
  sections: ReportSection[];
  /** The button under Next, once no ticket is left. */
  ending?: 'Finish' | 'Show Brief';
}
