import { z } from 'zod';
import { followUpsSchema } from './follow-ups';

export const CONFIDENCES = [
  'Confirmed',
  'Likely',
  'Plausible',
  'Unconfirmed',
  'Conflicted',
  'Stale',
  'Unsupported',
] as const;

// Shapes only. Anything may be empty here, so that a draft fits too; the gate says what is missing.
const text = z.string().default('');
const list = z.array(z.string()).default([]);
const choice = <const Values extends readonly string[]>(values: Values) => z.enum(['', ...values]).default('');

/** Besides the ticket's own evidence, each output of the work is one of these. */
const outputs = { durable_context_handles: list, disposable_handles: list, implementation_handles: list };
const followUps = { follow_ups: followUpsSchema.optional() };
const packet = {
  outcome: z.enum(['RESOLVED', 'BLOCKED', 'RECONCILE_REQUIRED']).default('RESOLVED'),
  ticket_handle: text,
  question: text,
};

/** How one advance of a ticket ends. The evidence and prototype kinds have their packets' field names. */
export const outcomeSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('decision'),
    value: text,
    owner: text,
    rationale: text,
    evidence: text,
    constraints: text,
    rejected_alternatives: list,
    ...followUps,
  }),
  z.object({
    kind: z.literal('evidence'),
    ...packet,
    finding: text,
    confidence: choice(CONFIDENCES),
    primary_source_handles: list,
    secondary_source_handles: list,
    contradictions_or_limitations: list,
    freshness_checked_at: text,
    artifact_handle: text,
    ...outputs,
    parent_verification: choice(['passed', 'failed', 'pending']),
    ...followUps,
  }),
  z.object({
    kind: z.literal('prototype'),
    ...packet,
    branch: choice(['LOGIC', 'UI']),
    artifact_handle: text,
    run_command_or_url: text,
    smoke_verification: choice(['passed', 'failed']),
    human_owner: text,
    human_reaction: text,
    accepted_decision: text,
    rejected_alternatives: list,
    rationale: text,
    constraints_and_negative_requirements: list,
    ...outputs,
    prototype_evidence_handles: list,
    implementation_authority: z.enum(['none', 'separately-authorized']).default('none'),
    ...followUps,
  }),
  z.object({
    kind: z.literal('prerequisite'),
    done: text,
    evidence: text,
    side_effects: z.boolean().default(false),
    authority: text,
    ...outputs,
    ...followUps,
  }),
  z.object({ kind: z.literal('build'), done: text, evidence: text }),
  /** `route` is the digest of the route that the acceptor was shown. */
  z.object({ kind: z.literal('readiness'), owner: text, rationale: text, route: text }),
  z.object({ kind: z.literal('deferred'), reason: text, non_blocking: z.boolean().default(false), owner: text }),
  z.object({ kind: z.literal('blocked'), reason: text }),
  z.object({ kind: z.literal('prototype-required'), question: text, branch: choice(['LOGIC', 'UI']) }),
]);

export type Outcome = z.infer<typeof outcomeSchema>;
export type OutcomeOf<Kind extends Outcome['kind']> = Extract<Outcome, { kind: Kind }>;
export type Resolution = OutcomeOf<'decision' | 'evidence' | 'prototype' | 'prerequisite' | 'build' | 'readiness'>;
