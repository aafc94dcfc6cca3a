import { escapeInline } from '../../markdown/inline';
import type { Exchange } from '../../model/acceptance';
import type { AnswerRecord } from '../../model/changes';
import type { Outcome, OutcomeOf, Resolution } from '../../model/outcome';
import { oneLine } from '../../model/words';
import { formatMark } from '../read/marks';
import { yamlBlock } from '../packets/packets';
import { escapeEntry, protect } from './protect';

export interface Provenance {
  /** Who recorded it. */
  by: string;
  time: string;
  selfVerified?: boolean;
  exchanges?: readonly Exchange[];
}

export const PACKET_SCHEMAS = { evidence: 'wayfinder-evidence-v1', prototype: 'wayfinder-prototype-v1' } as const;
const READY_ANSWER = 'Ready: the route is approved.';

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullets(items: readonly string[]): string {
  return items
    .map(escapeEntry)
    .filter(Boolean)
    .map((item) => `- ${item}`)
    .join('\n');
}

function labelled(label: string, body: string): string {
  return body && `**${label}**\n\n${body}`;
}

function facts(entries: Record<string, string | undefined>): string {
  return Object.entries(entries)
    .flatMap(([key, value]) => (value?.trim() ? [`- ${key}: ${escapeEntry(value)}`] : []))
    .join('\n');
}

function conversation(exchanges: readonly Exchange[] = []): string {
  const said = exchanges.flatMap(({ question, answer }) => [
    labelled('The agent asked', protect(question)),
    labelled('The person replied', protect(answer)),
  ]);
  return paragraphs(...said);
}

/** A resolution as the ticket keeps it: the answer alone, then all that backs it. */
export function toRecord(resolution: Resolution, provenance: Provenance): AnswerRecord {
  const { by, time } = provenance;
  const talk = conversation(provenance.exchanges);
  switch (resolution.kind) {
    case 'decision':
      return decisionRecord(resolution, time, talk);
    case 'readiness': {
      const decided = facts({ 'Decided by': resolution.owner, 'Decided at': time, 'Approved route': resolution.route });
      return {
        answer: READY_ANSWER,
        rationale: paragraphs(protect(resolution.rationale), talk, decided),
        constraints: '',
      };
    }
    case 'prerequisite': {
      const done = facts({ 'Authorised by': resolution.authority, 'Recorded by': by, 'Recorded at': time });
      const rationale = paragraphs(
        labelled('Evidence', protect(resolution.evidence)),
        outputsOf(resolution, true),
        talk,
        done,
      );
      return { answer: resolution.done, rationale, constraints: '' };
    }
    case 'build': {
      const done = facts({ 'Recorded by': by, 'Recorded at': time });
      const rationale = paragraphs(labelled('Evidence', protect(resolution.evidence)), talk, done);
      return { answer: resolution.done, rationale, constraints: '' };
    }
    case 'evidence': {
      const verified = facts({
        'Verified by': provenance.selfVerified ? `${by} (self-verified)` : by,
        'Verified at': time,
      });
      return {
        answer: resolution.finding,
        rationale: paragraphs(verified, outputsOf(resolution, false), talk, packetOf(resolution)),
        constraints: '',
      };
    }
    case 'prototype': {
      const decided = facts({ 'Decided by': resolution.human_owner, 'Decided at': time });
      const rationale = paragraphs(decided, outputsOf(resolution, false), talk, packetOf(resolution));
      return {
        answer: resolution.accepted_decision,
        rationale,
        constraints: bullets(resolution.constraints_and_negative_requirements),
      };
    }
  }
}

export function decisionRecord(decision: Omit<OutcomeOf<'decision'>, 'kind'>, time: string, talk = ''): AnswerRecord {
  const rationale = paragraphs(
    protect(decision.rationale),
    labelled('Evidence and assumptions', protect(decision.evidence)),
    labelled('Rejected alternatives', bullets(decision.rejected_alternatives)),
    talk,
    labelled('Record', facts({ 'Decided by': decision.owner, 'Decided at': time })),
  );
  return { answer: decision.value, rationale, constraints: protect(decision.constraints) };
}

function outputsOf(resolution: OutcomeOf<'evidence' | 'prototype' | 'prerequisite'>, withDurable: boolean): string {
  return paragraphs(
    withDurable && labelled('Durable context', bullets(resolution.durable_context_handles)),
    labelled('Disposable', bullets(resolution.disposable_handles)),
    labelled('Potential implementation, not authorised by this ticket', bullets(resolution.implementation_handles)),
  );
}

/** It says `pending` until the write has been read back. */
function packetOf(resolution: OutcomeOf<'evidence' | 'prototype'>): string {
  const fields = Object.entries(resolution).filter(
    ([key]) => !['kind', 'follow_ups', 'disposable_handles', 'implementation_handles'].includes(key),
  );
  return yamlBlock({ schema: PACKET_SCHEMAS[resolution.kind], ...Object.fromEntries(fields), persistence: 'pending' });
}

export function formatProposal(outcome: Outcome, by: string): string {
  const filled = Object.entries(outcome).filter(
    ([, value]) => value !== '' && !(Array.isArray(value) && value.length === 0),
  );
  return paragraphs(
    `Proposed by ${escapeInline(by)}. It is not an answer until it is accepted.`,
    yamlBlock(Object.fromEntries(filled)),
    formatMark('proposed-by', oneLine(by).replaceAll('>', '&gt;')),
  );
}

export function formatRejection(reason: string, by: string): string {
  return labelled(`Rejected by ${escapeInline(by)}`, protect(reason));
}
