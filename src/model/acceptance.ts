import { keepOnly, type FollowUps } from './follow-ups';
import type { Outcome } from './outcome';

const ANSWER_FIELDS: Partial<Record<Outcome['kind'], string>> = {
  decision: 'value',
  evidence: 'finding',
  prototype: 'accepted_decision',
  prerequisite: 'done',
  build: 'done',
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
  /** The follow-ups that they ticked, counting from zero. If they were not asked, all of them wait on the ticket. */
  kept?: readonly number[];
}

/** A question that an agent put to the person, and their own answer. */
export interface Exchange {
  question: string;
  answer: string;
}

export function followUpsIn(outcome: Outcome): FollowUps | undefined {
  return 'follow_ups' in outcome ? outcome.follow_ups : undefined;
}

export function withFollowUps(outcome: Outcome, followUps: FollowUps | undefined): Outcome {
  return 'follow_ups' in outcome ? { ...outcome, follow_ups: followUps } : outcome;
}

/** The outcome with only the follow-ups that were ticked. */
export function keeping(outcome: Outcome, kept: readonly number[]): Outcome {
  return withFollowUps(outcome, keepOnly(followUpsIn(outcome), kept));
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
  { answer, rationale, inspected, route, kept }: Acceptance,
): Outcome {
  const field = ANSWER_FIELDS[proposed.kind];
  const outcome = {
    ...(kept ? keeping(proposed, kept) : proposed),
    ...('owner' in proposed && { owner: by }),
    ...(rationale && { rationale }),
    ...(field && answer && { [field]: answer }),
  };
  if (outcome.kind === 'readiness') return { ...outcome, route: route ?? outcome.route };
  if (outcome.kind !== 'evidence' || inspected === undefined) return outcome;
  return { ...outcome, parent_verification: inspected ? 'passed' : 'pending' };
}
