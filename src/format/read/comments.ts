/** The `## Comments` section of a ticket file. */
import { plainText } from '../../markdown/inline';
import type { Line } from '../../markdown/outline';
import type { Comment } from '../../model/discussion';
import { saysSomething } from './filler';
import { sectionsNamed, textOf, type Document, type Section } from './document';

/** Wayfinder puts each comment between two of these, so that nothing in its text can split it. */
export const COMMENT_MARKS = {
  start: '<!-- comment -->',
  startAfterAnswer: '<!-- comment on the answer -->',
  end: '<!-- end of comment -->',
};

const TIME = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?/;
/** A heading, or a dated bullet or bold lead-in. */
const BYLINE = new RegExp(
  String.raw`^(?:#+ (?<heading>.*)|(?:[-*+] )?(?:\*\*(?<bold>[^*]{0,80}${TIME.source}[^*]{0,80})\*\*|(?<dated>${TIME.source}(?: \([^)]{1,60}\))?))[\s:—–-]*)`,
);
const CORRECTS = /^\W*(?:correction|corrected|amendment|amended|update|erratum)\b/i;
const ANSWERED_AT = /^- (?:Decided|Recorded|Verified) at: (\S+)/m;

/** `details` is the record beside the answer, which says when it was given. */
export function readComments(document: Document, details: string): Comment[] {
  const answeredAt = Date.parse(ANSWERED_AT.exec(details)?.[1] ?? '');
  const spans = sectionsNamed(document, 'comments').flatMap((section) => splitComments(document.lines, section));
  return spans.flatMap((span, at): Comment[] => {
    const whole = textOf(document, span);
    const match = BYLINE.exec(whole);
    const { heading, bold, dated } = match?.groups ?? {};
    const byline = plainText(heading ?? bold ?? dated ?? '');
    const time = TIME.exec(byline)?.[0] ?? '';
    const text = time === '' ? whole : whole.slice(match?.[0].length).trim() || whole;
    if (text === '') return [];
    const author = time && authorIn(byline.replace(time, ''));
    // A bare date cannot be placed within the answer's own day, nor a time within its second.
    const order = Date.parse(time) - answeredAt;
    const isPlaced = !Number.isNaN(order) && (time.length > 10 ? order !== 0 : order > 0 || order < -86_400_000);
    const isMarked = document.lines[span.from]?.text === COMMENT_MARKS.startAfterAnswer;
    const isLater = isPlaced ? order > 0 : isMarked || CORRECTS.test(text) || CORRECTS.test(author);
    const followsAnswer = isLater && saysSomething(text);
    return [{ id: String(at + 1), author, time, text, from: 'teammate', followsAnswer }];
  });
}

/** `byline` has had its time taken out. */
function authorIn(byline: string): string {
  return byline
    .replace(/\(\s*\)/, '')
    .replace(/^[\s,:·—–-]+|[\s,:·—–-]+$/g, '')
    .replace(/^\((.*)\)$/, '$1');
}

function splitComments(lines: Line[], { from, to }: Section): { from: number; to: number }[] {
  const starts = [from];
  let isOurs = false;
  for (let at = from; at < to; at++) {
    const { kind, text } = lines[at] ?? { kind: 'blank', text: '' };
    if (kind === 'comment' && text === COMMENT_MARKS.end) {
      isOurs = false;
      starts.push(at + 1);
    } else if (kind === 'comment' && (text === COMMENT_MARKS.start || text === COMMENT_MARKS.startAfterAnswer)) {
      isOurs = true;
      starts.push(at);
    } else if (!isOurs && (kind === 'heading' || kind === 'prose') && BYLINE.test(text)) starts.push(at);
  }
  return starts
    .map((start, at) => ({ from: start, to: starts[at + 1] ?? to }))
    .filter((span) => lines.slice(span.from, span.to).some(({ kind }) => kind !== 'blank' && kind !== 'comment'));
}
