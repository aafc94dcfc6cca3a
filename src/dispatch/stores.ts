/** What the dispatcher keeps beside the ledger. A worker writes these while a tick may hold the ledger's lock. */
import { join } from 'node:path';
import { z } from 'zod';
import { outcomeSchema } from '../model/outcome';
import { StoredJson } from '../system/stored';

export type Store<Value> = Pick<StoredJson<Value>, 'read' | 'update'>;

const reportSchema = z.object({
  id: z.string(),
  dispatchId: z.string(),
  /** Enough to show it even if its binding is forgotten. */
  checkout: z.string(),
  map: z.string(),
  handle: z.string(),
  title: z.string(),
  outcome: outcomeSchema,
  onlyProposes: z.boolean(),
  /** The revisions of the ticket that the worker had been told of. */
  revisions: z.array(z.string()),
  /** Why the last attempt to apply it failed. */
  why: z.string().optional(),
  /** The map was read and does not take it, so waiting may not help. */
  needsUser: z.boolean().default(false),
});
/** A worker's result that has not reached its ticket yet. */
export type Report = z.infer<typeof reportSchema>;

const seenOutcomeSchema = z.object({
  handle: z.string(),
  title: z.string(),
  status: z.enum(['OPEN', 'RESOLVED', 'DEFERRED', 'BLOCKED', 'OUT_OF_SCOPE', 'SUPERSEDED']),
  nonBlocking: z.boolean(),
  successor: z.string().optional(),
  answer: z.string(),
  rationale: z.string(),
  constraints: z.string(),
  builtOn: z.array(z.string()),
  reason: z.string(),
  proposal: z.string(),
  followUps: z.string().optional(),
  historyLength: z.number(),
});
/** A ticket's outcome or proposal as it was last seen. */
export type SeenOutcome = z.infer<typeof seenOutcomeSchema>;

const version = z.literal(1, 'It was written by a newer Wayfinder.').default(1);
export const reportsSchema = z.object({ version, waiting: z.array(reportSchema).default([]) });
export const outcomesSchema = z.object({ version, tickets: z.record(z.string(), seenOutcomeSchema).default({}) });

export interface Stores {
  reports: Store<z.infer<typeof reportsSchema>>;
  outcomes: Store<z.infer<typeof outcomesSchema>>;
}

export const REPORTS_FILE = 'reports.json';

export function storesIn(stateFolder: string): Stores {
  return {
    reports: new StoredJson(join(stateFolder, REPORTS_FILE), reportsSchema),
    outcomes: new StoredJson(join(stateFolder, 'outcomes.json'), outcomesSchema),
  };
}
