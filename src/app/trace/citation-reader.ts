/** Finds what a document cites, and whether each decision still says what it said then. */
import { findCitedNames, type CitedName, type CitingPassage } from '../../format/read/cited-names';
import { hasWords, wordsOf } from '../../format/read/constraints';
import { readTraceMarks, type TraceMark } from '../../format/read/trace-marks';
import { withLineFeeds } from '../../markdown/editable-text';
import { answerDigest } from '../../model/decisions';
import { digestOf } from '../../model/digest';
import type { Route } from '../../model/route';
import { isFinished } from '../../model/ticket';
import { idKey } from '../../model/ticket-id';
import { addTo, oneLine } from '../../model/words';
import { Citables, keyOf, lost, stateOf, type Citable } from './citables';

/** The spec or a build ticket. Only a ticket has an id. */
export interface CitingDocument {
  handle: string;
  text: string;
  id?: string;
  isTrusted?: boolean;
  writtenAt?: string;
}

export interface Citation {
  cited: Citable;
  document: CitingDocument;
  line: number;
  passage: CitingPassage;
  /** Absent where a line of the map is cited by quoting it. */
  name?: CitedName;
}

export type Staleness = 'superseded' | 'reopened' | 'changed';

/** A shorter answer, such as "No", stands in many a passage by chance. */
const SHORTEST_TELLING_ANSWER = 6;

const readers = new WeakMap<Route, CitationReader>();

export function citationReaderOf(route: Route): CitationReader {
  const reader = readers.get(route) ?? new CitationReader(route);
  readers.set(route, reader);
  return reader;
}

/** Names a passage in a `cited-as` mark. Formatting it, or ticking its box, leaves this alone. */
export function passageDigest({ document, passage }: Citation): string {
  return digestOf([idKey(document.id ?? ''), wordsOf(passage.text)]).slice(0, 6);
}

/** The former answer's digest, where the document has not been edited since the present answer was given. */
export function outdatedByTime({ cited: { ticket }, document }: Citation): string | undefined {
  const [former, answeredAt] = [ticket?.earlierAnswers.at(-1), ticket?.answerSource?.time];
  if (former === undefined || answeredAt === undefined || document.writtenAt === undefined) return undefined;
  return Date.parse(document.writtenAt) < Date.parse(answeredAt) ? answerDigest(former) : undefined;
}

export class CitationReader {
  readonly citables: Citables;
  private readonly marks = new Map<string, TraceMark[]>();
  private readonly states = new Map<Citable, string>();

  constructor(private readonly route: Route) {
    this.citables = new Citables(route);
    for (const mark of readTraceMarks(route.effort.text)) addTo(this.marks, `${mark.kind} ${mark.key}`, mark);
  }

  citationsIn(document: CitingDocument): Citation[] {
    const { names, passages } = findCitedNames(withLineFeeds(document.text));
    const citations: Citation[] = [];
    for (const name of names) {
      // A stamp shows that there was a decision, though it has gone. Only the link's own words can then name it.
      const isLost = name.stamp !== undefined && document.isTrusted !== false;
      const cited = this.citables.find(name, document.handle) ?? (isLost && lost(name.name, oneLine(name.label ?? '')));
      if (cited) citations.push({ cited, document, line: name.line, passage: name.passage, name });
    }
    const { quotable } = this.citables;
    for (const passage of quotable.length > 0 ? passages : []) {
      const said = wordsOf(passage.text);
      const quoted = quotable.filter(({ words }) => hasWords(said, words));
      for (const { cited, words } of quoted) {
        // A struck line may live on as part of the one that replaced it.
        const isPart =
          !cited.isCurrent && quoted.some((other) => other.cited.isCurrent && hasWords(other.words, words));
        const isLinked = citations.some(
          (other) => other.passage === passage && other.name?.stamp && !other.cited.ticket,
        );
        if (!isPart && !isLinked) citations.push({ cited, document, line: passage.line, passage });
      }
    }
    return citations;
  }

  stateOf(cited: Citable): string {
    const state = this.states.get(cited) ?? stateOf(cited);
    this.states.set(cited, state);
    return state;
  }

  marksOf(kind: TraceMark['kind'], cited: Citable): TraceMark[] {
    return this.marks.size === 0 ? [] : (this.marks.get(`${kind} ${keyOf(cited)}`) ?? []);
  }

  /** The state that a citation is known to have been written for. */
  writtenFor(citation: Citation): string | undefined {
    const marks = citation.name?.stamp ? [] : this.marksOf('cited-as', citation.cited);
    const digest = marks.length > 0 ? passageDigest(citation) : '';
    return citation.name?.stamp ?? marks.find(({ passages }) => passages.includes(digest))?.state;
  }

  staleness(citation: Citation): Staleness | undefined {
    const { cited, name } = citation;
    const { ticket, entry } = cited;
    if (ticket?.status === 'UNKNOWN' || ticket?.problems.some(({ code }) => code === 'not-utf8')) return undefined;
    const then = this.writtenFor(citation) ?? outdatedByTime(citation);
    if (then !== undefined && this.stateOf(cited).startsWith(then)) return undefined;
    if (!ticket) return !entry?.isMapDecision ? 'superseded' : then === undefined ? undefined : 'changed';
    if (ticket.status === 'SUPERSEDED') return 'superseded';
    if (ticket.status !== 'RESOLVED') {
      // A spec may well name a question that never had an answer.
      const { answer, earlierAnswers, handle } = ticket;
      const wasListed = !isFinished(ticket) && this.route.effort.indexed.has(handle);
      const wasAnswered = then !== undefined || answer !== '' || earlierAnswers.length > 0 || wasListed;
      return !wasAnswered ? undefined : isFinished(ticket) ? 'superseded' : 'reopened';
    }
    if (name?.stamp) return 'changed';
    if (then === undefined && ticket.earlierAnswers.length === 0) return undefined;
    const quoted = quotedAnswer(citation, ticket.earlierAnswers);
    if (then === undefined) return quoted === 'earlier' ? 'changed' : undefined;
    // Quoting the answer says nothing of constraints that changed under it.
    return quoted === 'present' && !then.startsWith(answerDigest(ticket.answer)) ? undefined : 'changed';
  }
}

function quotedAnswer(
  { cited, passage, name }: Citation,
  earlier: readonly string[],
): 'present' | 'earlier' | undefined {
  // The title in a link may name every option.
  const own = name?.label ? passage.text.replace(name.label, '') : passage.text;
  const said = wordsOf([own, ...passage.quotes].join('\n'));
  const present = wordsOf(cited.answer);
  const olds = earlier.map(wordsOf).filter((old) => old !== present && hasWords(said, old));
  if (hasWords(said, present) && !olds.some((old) => hasWords(old, present))) {
    if (present.length >= SHORTEST_TELLING_ANSWER || said === present) return 'present';
  }
  return olds.some((old) => old.length >= SHORTEST_TELLING_ANSWER) ? 'earlier' : undefined;
}
