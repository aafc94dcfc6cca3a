import type { Outcome } from './outcome';

const ANSWER_FIELDS: Partial<Record<Outcome['kind'], string>> = {
  decision: 'value',
  evidence: 'finding',
  prototype: 'accepted_decision',
  prerequisite: 'done',
};

/** What the reviewer adds to a proposal by accepting it. */
export interface Acceptance {
  /** The answer in their own words. */
  answer?: string;
  /** Their reason for a decision that was proposed without one. */
  rationale?: string;
  /** Whether they have inspected a finding's sources. */
  inspected?: boolean;
  /** The digest of the route that they were shown. */
  route?: string;
}

/** The part of an outcome that a reviewer may put in their own words. */
export function answerIn(outcome: Outcome): string | undefined {
  const field = ANSWER_FIELDS[outcome.kind];
  return field && outcome[field as keyof Outcome];
}

/** Whoever accepts a proposal is the one who decides, and who vouches for its sources. */
export function asAccepted(
  proposed: Outcome,
  by: string,
  { answer, rationale, inspected, route }: Acceptance,
): Outcome {
  const field = ANSWER_FIELDS[proposed.kind];
  const outcome = {
    ...proposed,
    ...('owner' in proposed && { owner: by }),
    ...(rationale && { rationale }),
    ...(field && answer && { [field]: answer }),
  };
  if (outcome.kind === 'readiness') return { ...outcome, route: route ?? outcome.route };
  if (outcome.kind !== 'evidence' || inspected === undefined) return outcome;
  return { ...outcome, parent_verification: inspected ? 'passed' : 'pending' };
}
