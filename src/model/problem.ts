export type Severity = 'error' | 'warning' | 'info';

export const SEVERITIES = {
  'unreadable-file': 'error',
  'unreadable-blockers': 'error',
  'dangling-blocker': 'error',
  'blocker-cycle': 'error',
  'duplicate-id': 'error',
  'unknown-status': 'error',
  'unreadable-spec': 'warning',
  'type-mode-mismatch': 'warning',
  'answered-but-open': 'warning',
  'indexed-not-resolved': 'warning',
  'index-outdated': 'warning',
  'not-utf8': 'warning',
  'not-understood': 'warning',
  'blocked-but-free': 'warning',
  'blocker-not-answered': 'warning',
  'rests-on-superseded': 'warning',
  'stale-claim': 'warning',
  'broken-link': 'warning',
  'stale-handoff': 'warning',
  'closed-unconfirmed': 'warning',
  'unknown-type': 'info',
  'resolved-not-indexed': 'info',
  'duplicate-fog': 'info',
  'fog-already-ticketed': 'info',
} as const satisfies Record<string, Severity>;

export type FindingCode = keyof typeof SEVERITIES;

/** The trace's findings are no part of an assessment. */
export const TRACE_SEVERITIES = {
  'cites-stale-decision': 'warning',
  'decision-not-in-spec': 'warning',
  'constraint-not-in-spec': 'warning',
  'decision-not-built': 'warning',
  'spec-cites-nothing': 'info',
  'tickets-cite-nothing': 'info',
} as const satisfies Record<string, Severity>;
export type TraceCode = keyof typeof TRACE_SEVERITIES;

export function isTraceCode(code: string): code is TraceCode {
  return Object.hasOwn(TRACE_SEVERITIES, code);
}

export interface Problem {
  code: FindingCode;
  message: string;
  line?: number;
  /** The ticket stays off the frontier until this is mended. */
  holds?: boolean;
  /** The handle of the other ticket that the problem is about. */
  related?: string;
}

export interface Finding extends Omit<Problem, 'holds'> {
  severity: Severity;
  /** The ticket it is in, or the map's own handle. */
  handle: string;
}

export const UNSEEN_BY_CODE = 'Code cannot see decisions that contradict each other, or fog that nobody wrote down.';
