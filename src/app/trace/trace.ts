/** Where each decision went: computed from the spec and the build tickets as they are, and never stored. */
import { hasWords, splitConstraints, wordsOf } from '../../format/read/constraints';
import { plainText } from '../../markdown/inline';
import type { Decision } from '../../model/decisions';
import { TRACE_SEVERITIES, type Severity, type TraceCode } from '../../model/problem';
import type { Route } from '../../model/route';
import { hasMap, type BuildTicket } from '../../model/spec';
import { describeStatus } from '../../model/ticket';
import { addTo, oneLine, plural, shorten } from '../../model/words';
import type { Citable } from './citables';
import { citationReaderOf, type Citation, type CitingDocument, type Staleness } from './citation-reader';

export const TRACE_CAVEAT =
  'A citation shows that a decision was carried over. It does not prove that the spec or a ticket obeys it.';

export interface TraceFinding {
  code: TraceCode;
  severity: Severity;
  /** The document that it is in: the one that cites, or else the one that holds the decision. */
  handle: string;
  line: number;
  message: string;
  /** The decision's handle. */
  decision?: string;
  constraint?: string;
  why?: Staleness;
}

export interface TracedDecision {
  decision: Decision;
  specLines: number[];
  builds: { handle: string; line: number }[];
  /** A person has said so, about the decision as it now stands. */
  needsNoSpec: boolean;
  needsNoTicket: boolean;
}

export interface Trace {
  decisions: TracedDecision[];
  findings: TraceFinding[];
  /** What could not be traced yet. */
  notes: string[];
}

/** A ticket that was dropped or replaced builds nothing. */
export function liveBuilds({ effort }: Route): BuildTicket[] {
  return effort.builds.filter(({ status }) => status !== 'OUT_OF_SCOPE' && status !== 'SUPERSEDED');
}

const traces = new WeakMap<Route, Trace>();

/** It is computed once for each reading of the map. */
export function traceOf(route: Route): Trace {
  const trace = traces.get(route) ?? traceDocuments(route, route.effort.spec, liveBuilds(route));
  traces.set(route, trace);
  return trace;
}

/** Costs nothing for a map that has no spec and no build ticket. */
export function traceFindings(route: Route): TraceFinding[] {
  const { effort } = route;
  return hasMap(effort) && (effort.spec ?? effort.builds[0]) ? traceOf(route).findings : [];
}

/** The stale citations in the spec or build ticket with this handle. */
export function staleCitationsIn(route: Route, handle: string): TraceFinding[] {
  return traceFindings(route).filter((found) => found.handle === handle && found.code === 'cites-stale-decision');
}

export function traceDocuments(route: Route, spec: CitingDocument | undefined, builds: CitingDocument[]): Trace {
  if (!hasMap(route.effort))
    return { decisions: [], findings: [], notes: ['This spec has no map, so there is no decision to trace.'] };
  const reader = citationReaderOf(route);
  const inSpec = spec ? reader.citationsIn(spec) : [];
  const inBuilds = builds.flatMap((build) => reader.citationsIn(build));
  const [bySpec, byBuilds] = [byDecision(inSpec), byDecision(inBuilds)];
  const isMarked = (kind: 'no-spec' | 'no-ticket', cited: Citable) =>
    reader.marksOf(kind, cited).some(({ state }) => state === reader.stateOf(cited));
  const decisions = reader.citables.current.map((decision) => ({
    decision,
    specLines: [...new Set(bySpec.get(decision)?.map(({ line }) => line))].sort((a, b) => a - b),
    builds: (byBuilds.get(decision) ?? [])
      .filter(({ document }, at, all) => document !== all[at - 1]?.document)
      .map(({ document, line }) => ({ handle: document.handle, line })),
    needsNoSpec: isMarked('no-spec', decision),
    needsNoTicket: isMarked('no-ticket', decision),
  }));

  const findings: TraceFinding[] = [];
  const report = (finding: Omit<TraceFinding, 'severity'>) =>
    findings.push({ severity: TRACE_SEVERITIES[finding.code], ...finding });
  const reportOn = ({ handle, ticket, entry }: Decision, code: TraceCode, message: string, constraint?: string) => {
    const line = (constraint && ticket?.lines.constraints) || (ticket?.lines.answer ?? entry?.line ?? 1);
    report({ code, handle: ticket?.handle ?? route.effort.handle, line, message, decision: handle, constraint });
  };
  const reported = new Set<string>();
  for (const citation of [...inSpec, ...inBuilds]) {
    const why = reader.staleness(citation);
    if (!why) continue;
    const { cited, document, line } = citation;
    // Each line of the spec is reported, and each ticket once.
    const place = [document.handle, document === spec && line, cited.handle].join(' ');
    const message = `It cites “${cited.title}”, which ${describeStaleness(route, cited, why)}.`;
    if (!reported.has(place))
      report({ code: 'cites-stale-decision', handle: document.handle, line, message, decision: cited.handle, why });
    reported.add(place);
  }

  const forSpec = decisions.filter(({ needsNoSpec }) => !needsNoSpec);
  if (spec && forSpec.length > 0 && citesNothing(inSpec)) {
    const message = `The spec cites no decision of the map, so ${plural(forSpec.length, 'decision')} cannot be traced into it.`;
    report({ code: 'spec-cites-nothing', handle: spec.handle, line: 1, message });
  } else if (spec) {
    let words: string | undefined;
    const specWords = () => (words ??= wordsOf(spec.text));
    for (const { decision } of forSpec) {
      const citations = bySpec.get(decision);
      if (!citations) reportOn(decision, 'decision-not-in-spec', `The spec does not cite “${decision.title}”.`);
      for (const constraint of citations ? absentConstraints(decision, citations, specWords) : []) {
        const message = `The spec lacks the words of this constraint of “${decision.title}”: ${shorten(plainText(oneLine(constraint)), 400)}`;
        reportOn(decision, 'constraint-not-in-spec', message, constraint);
      }
    }
  }

  const unbuilt = decisions.filter((traced) => !traced.needsNoTicket && traced.builds.length === 0);
  if (builds[0] && unbuilt.length > 0 && citesNothing(inBuilds)) {
    const message = `No build ticket cites a decision of the map, so ${plural(unbuilt.length, 'decision')} cannot be traced into them.`;
    report({ code: 'tickets-cite-nothing', handle: builds[0].handle, line: 1, message });
  } else if (builds[0]) {
    for (const { decision } of unbuilt)
      reportOn(decision, 'decision-not-built', `No build ticket carries “${decision.title}”.`);
  }

  const notes = [
    decisions.length === 0 && 'The map has no decision yet.',
    !spec && 'There is no spec yet.',
    builds.length === 0 && 'There are no build tickets yet.',
  ];
  return { decisions, findings, notes: notes.filter((note) => note !== false) };
}

/** Citing only evidence, or a question that is still open, cites no decision. */
function citesNothing(citations: Citation[]): boolean {
  return citations.every(({ cited: { isCurrent, ticket }, name }) => {
    return !isCurrent && !name?.stamp && ticket && ticket.status !== 'SUPERSEDED' && ticket.earlierAnswers.length === 0;
  });
}

function byDecision(citations: Citation[]): Map<Decision, Citation[]> {
  const groups = new Map<Decision, Citation[]>();
  for (const citation of citations) addTo(groups, citation.cited, citation);
  return groups;
}

/** They are usually quoted just below the citation, which spares reading the whole spec for each. */
function absentConstraints({ constraints }: Decision, citations: Citation[], specWords: () => string): string[] {
  if (constraints === '') return [];
  const quotation = constraints.replace(/^/gm, '> ');
  if (citations.some(({ passage }) => passage.quotes.includes(quotation))) return [];
  const near = wordsOf(citations.flatMap(({ passage }) => [passage.text, ...passage.quotes]).join('\n'));
  return splitConstraints(constraints).filter((constraint) => {
    const words = wordsOf(constraint);
    return words !== '' && !hasWords(near, words) && !hasWords(specWords(), words);
  });
}

export function describeStaleness(route: Route, { ticket, entry }: Decision, why: Staleness): string {
  if (why === 'changed') return 'has changed since';
  if (why === 'reopened') return 'is open again';
  if (!ticket) return entry ? 'is struck from the map' : 'is no longer in the map in those words';
  const successor = route.ticket(ticket.successor ?? '');
  return successor ? `is superseded by “${successor.title}”` : `is ${describeStatus(ticket)}`;
}
