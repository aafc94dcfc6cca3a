/** A plain citation cannot say which answer it was written for, so the map remembers that when the answer goes. */
import { setTraceMarks } from '../../format/write/trace-marks';
import type { EditableText } from '../../markdown/editable-text';
import { answerDigest, decisionDigest, type Decision } from '../../model/decisions';
import type { Route } from '../../model/route';
import type { Ticket } from '../../model/ticket';
import type { TrackerWriter } from '../tracker';
import { keyOf } from './citables';
import { citationReaderOf, outdatedByTime, passageDigest, type Citation, type CitingDocument } from './citation-reader';

/** Runs before a ticket loses its answer, and before it gets another. Whatever cites it by then is older than the next. */
export async function recordPlainCitations(writer: TrackerWriter, route: Route, ticket: Ticket): Promise<void> {
  const { spec, builds } = route.effort;
  const documents = [...(spec ? [spec] : []), ...builds];
  const earlier = ticket.earlierAnswers.at(-1);
  if (documents.length === 0 || (ticket.answer === '' && earlier === undefined)) return;
  const reader = citationReaderOf(route);
  const unrecorded = documents
    .flatMap((document) => reader.citationsIn(document))
    .filter((one) => one.cited.ticket?.handle === ticket.handle && reader.writtenFor(one) === undefined)
    // One that quotes a still earlier answer says so itself.
    .filter((one) => reader.staleness(one) !== 'changed');
  const [first] = unrecorded;
  if (!first) return;
  const state = ticket.answer === '' ? answerDigest(earlier ?? '') : decisionDigest(first.cited);
  await writer.editMap((map) => {
    setCitedAs(map, first.cited, state, unrecorded);
  });
}

/** Runs before Wayfinder edits a document, whose time then no longer shows that it is older than an answer. */
export async function recordOutdatedCitations(
  writer: TrackerWriter,
  route: Route,
  document: CitingDocument,
): Promise<void> {
  if (document.writtenAt === undefined) return;
  const reader = citationReaderOf(route);
  const outdated = reader
    .citationsIn(document)
    .filter((one) => reader.writtenFor(one) === undefined && reader.staleness(one) === 'changed');
  const dated = outdated.flatMap((citation) => {
    const state = outdatedByTime(citation);
    return state === undefined ? [] : { citation, state };
  });
  if (dated.length === 0) return;
  await writer.editMap((map) => {
    for (const { citation, state } of dated) setCitedAs(map, citation.cited, state, [citation]);
  });
}

export function setCitedAs(map: EditableText, cited: Decision, state: string, citations: Citation[]): void {
  const moved = new Set(citations.map(passageDigest));
  setTraceMarks(map, { kind: 'cited-as', key: keyOf(cited) }, (marks) => {
    const same = marks.flatMap((mark) => (mark.state === state ? mark.passages : []));
    const others = marks
      .filter((mark) => mark.state !== state)
      .map((mark) => ({ state: mark.state, passages: mark.passages.filter((digest) => !moved.has(digest)) }));
    return [...others, { state, passages: [...new Set([...same, ...moved])] }].filter(
      ({ passages }) => passages.length > 0,
    );
  });
}
