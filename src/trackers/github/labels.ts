import { readType } from '../../format/read/field-values';
import { upstreamTypeWord } from '../../format/write/habits';
import { modeOf, type KnownType, type Mode, type Status } from '../../model/ticket';
import type { Issue } from './state';

export const MAP_LABEL = 'wayfinder:map';

/** The upstream skills put the first on a spec and on its tickets. Triage may change it to the second. */
export const READY_LABEL = 'ready-for-agent';
export const FOR_HUMAN_LABEL = 'ready-for-human';

/** For the states that GitHub lacks. None starts with `wayfinder:`, since a ticket must have exactly one of those. */
export const STATUS_LABELS = {
  BLOCKED: 'status:blocked',
  DEFERRED: 'status:deferred',
  SUPERSEDED: 'status:superseded',
} as const;

/** It counts only once the issue is closed, so that the close is the one write that makes the deferral. */
export const NON_BLOCKING_LABEL = 'status:deferred-non-blocking';

export function typeLabel(type: KnownType): string {
  return `wayfinder:${upstreamTypeWord(type)}`;
}

export const isTypeLabel = (label: string) => /^wayfinder[:/-]/i.test(label);
export const isMapLabel = (label: string) => /^wayfinder[:/-] ?map$/i.test(label);
export const isReadyLabel = (label: string) => [READY_LABEL, FOR_HUMAN_LABEL].includes(label.toLowerCase());
export const isModeLabel = (label: string) => /^(?:mode: ?)?(?:afk|hitl)$/i.test(label);

export const isNonBlockingLabel = (label: string) => label.toLowerCase() === NON_BLOCKING_LABEL;

export function statusOfLabel(label: string): keyof typeof STATUS_LABELS | undefined {
  const word = /^(?:status: ?)?(blocked|deferred|superseded)$/i.exec(label)?.[1];
  return word?.toUpperCase() as keyof typeof STATUS_LABELS | undefined;
}

/** A mode gets a label only where it is not the type's own. */
export function labelsFor(type: KnownType, mode: Mode): string[] {
  return [typeLabel(type), ...(mode === modeOf(type, undefined) ? [] : [mode.toLowerCase()])];
}

export function typeOfLabels(labels: readonly string[]) {
  const readings = labels.filter(isTypeLabel).map(readType);
  return readings.find(({ type }) => type) ?? readings[0];
}

/** What the issue's state and labels say, before any claim. A deferral is non-blocking once the issue is closed. */
export function statusOfIssue(
  { open, stateReason }: Pick<Issue, 'open' | 'stateReason'>,
  labels: readonly string[],
): { status: Status; nonBlocking: boolean } {
  const marked = labels.map(statusOfLabel);
  const reason = stateReason?.toUpperCase();
  let status: Status = open
    ? 'OPEN'
    : reason === 'NOT_PLANNED'
      ? 'OUT_OF_SCOPE'
      : reason === 'DUPLICATE'
        ? 'SUPERSEDED'
        : 'RESOLVED';
  if (marked.includes('SUPERSEDED') && !open) status = 'SUPERSEDED';
  else if (marked.includes('DEFERRED') && (open || status === 'OUT_OF_SCOPE')) status = 'DEFERRED';
  else if (labels.some(isNonBlockingLabel) && status === 'OUT_OF_SCOPE') status = 'DEFERRED';
  else if (marked.includes('BLOCKED') && open) status = 'BLOCKED';
  return { status, nonBlocking: status === 'DEFERRED' && !open };
}
