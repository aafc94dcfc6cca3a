import { z } from 'zod';

export const briefMessages = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('open-link'), target: z.string() }),
  z.object({ type: z.literal('copy') }),
]);
export type FromBrief = z.infer<typeof briefMessages>;

export type BriefView = { error: string } | { map: string; parts: string[] };
