import { z } from 'zod';

export const proposedSpecSchema = z.object({ title: z.string(), body: z.string() });

export const proposedBuildSchema = z.object({
  title: z.string(),
  what_to_build: z.string(),
  criteria: z.array(z.string()),
  blockers: z.array(z.string()),
  decisions: z.array(z.string()),
});
export type ProposedBuild = z.infer<typeof proposedBuildSchema>;

/** As an agent hands it in. */
export type ProposedDraft =
  { stage: 'spec'; spec: z.infer<typeof proposedSpecSchema> } | { stage: 'tickets'; tickets: ProposedBuild[] };

const buildDraftSchema = z.object({
  title: z.string(),
  whatToBuild: z.string(),
  criteria: z.array(z.string()),
  decisions: z.string(),
  /** Titles from the same draft, or the handles of build tickets that exist. */
  blockers: z.array(z.string()),
});

/** The decisions, and for tickets the spec, as the agent was given them. */
const basis = z.array(z.object({ handle: z.string(), title: z.string(), digest: z.string() }));

/** As it will be written. Its citations carry the answers that the agent was given, whatever has changed since. */
export const draftSchema = z.discriminatedUnion('stage', [
  z.object({ stage: z.literal('spec'), spec: proposedSpecSchema, basis }),
  z.object({ stage: z.literal('tickets'), tickets: z.array(buildDraftSchema), basis }),
]);
export type Draft = z.infer<typeof draftSchema>;
