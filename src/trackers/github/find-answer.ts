/** Chooses the answer among an issue's trusted comments and its body. */
import { findHeadedAnswer, findOpeningAnswer } from '../../format/read/answer-forms';
import { onlyAsks, saysSomething } from '../../format/read/filler';
import { readTicketText, type TicketText } from '../../format/read/ticket-reader';
import type { AnswerSource } from '../../model/discussion';
import { readBody, withRealLines } from './body';
import { markOf, withoutMark } from './comments';
import { statusOfIssue } from './labels';
import { hasBuildText } from './spec-signs';
import { isTrusted, trustedComments, type Comment, type Issue, type MapState } from './state';

/** In order of preference. Within one form, the latest wins. */
const FORMS = ['recorded', 'headed', 'section', 'body', 'opening', 'guess'] as const;

/** People also close first and explain straight after. Talk that comes later than this is about the answer. */
const CLOSING_TAKES_MS = 15 * 60_000;

export interface Answer {
  form: (typeof FORMS)[number];
  answer: string;
  details: string;
  comment?: Comment;
  /** The fields and marks beside an answer that has them. */
  record?: TicketText;
  /** The question, where the answer was taken out of the same text. */
  question?: string;
}

/** The time between two reopenings. */
interface Round {
  answers: Answer[];
  closedAt?: string;
}

export function findAnswer(
  state: MapState,
  issue: Issue,
): { answer?: Answer; source?: AnswerSource; earlier: Answer[] } {
  const rounds = roundsOf(state, issue);
  const { status } = statusOfIssue(issue, issue.labels);
  // What is said as a ticket is dropped or replaced is a reason, not an answer.
  const chosen = rounds.map((round) => {
    const answer = choose(round);
    return answer?.form === 'guess' && round === rounds.at(-1) && status !== 'RESOLVED' ? undefined : answer;
  });
  const isClosing = chosen.at(-1)?.form === 'recorded';
  const standing = status === 'RESOLVED' ? chosen.findLast(Boolean) : chosen.at(-1);
  const answer = !issue.open || isClosing ? standing : undefined;
  const earlier = rounds
    .flatMap(({ answers }) => answers)
    .filter((other) => other !== answer && (other.form !== 'guess' || chosen.includes(other)));
  const round = answer && rounds[chosen.indexOf(answer)];
  return { answer, source: round && sourceOf(answer, round), earlier };
}

function roundsOf(state: MapState, issue: Issue): Round[] {
  const inBody = isTrusted(state, issue) ? answerInBody(issue) : undefined;
  let round: Round = { answers: inBody ? [inBody] : [] };
  const rounds = [round];
  const steps = [
    ...(issue.stateChanges ?? []),
    ...trustedComments(state, issue).map((comment) => ({ comment, at: comment.createdAt })),
  ].sort((a, b) => a.at.localeCompare(b.at));
  for (const step of steps) {
    const isReopening = 'comment' in step ? markOf(step.comment)?.kind === 'reopened' : step.isReopening;
    if (isReopening) rounds.push((round = { answers: [] }));
    else if (!('comment' in step)) round.closedAt = step.at;
    else round.answers.push(...answerInComment(step.comment));
  }
  return rounds;
}

function choose({ answers, closedAt }: Round): Answer | undefined {
  const form = FORMS.find((best) => answers.some((answer) => answer.form === best));
  const best = answers.filter((answer) => answer.form === form);
  if (form !== 'guess' || closedAt === undefined) return best.at(-1);
  const isInTime = ({ comment }: Answer) =>
    Date.parse(comment?.createdAt ?? '') - Date.parse(closedAt) <= CLOSING_TAKES_MS;
  return best.findLast(isInTime) ?? best[0];
}

function answerInComment(comment: Comment): Answer[] {
  const [mark, text] = [markOf(comment), withoutMark(comment)];
  // The datum of a plain comment names the agent that made it, and an agent does not answer by commenting.
  if (text === '' || (mark && mark.kind !== 'answer' && (mark.kind !== 'comment' || mark.datum !== ''))) return [];
  const record = readTicketText(text);
  if (mark?.kind === 'answer')
    return [{ form: 'recorded', answer: record.answer, details: record.details, comment, record }];
  if (!mark && record.proposal) return [];
  const headed = findHeadedAnswer(text);
  const opening = findOpeningAnswer(text);
  if (headed && (headed.opensText || !opening)) {
    const details = headed.rest.replace(/^#+ Rationale(?: and sources)?\n+/i, '');
    return [{ form: headed.opensText ? 'headed' : 'section', answer: headed.answer, details, comment, record }];
  }
  if (opening) return [{ form: 'opening', answer: opening.answer, details: '', comment }];
  const isAside = record.reason !== '' || /^\W*re-?open/i.test(text) || onlyAsks(text) || !saysSomething(text);
  return isAside ? [] : [{ form: 'guess', answer: text, details: '', comment }];
}

function answerInBody({ body }: Issue): Answer | undefined {
  const record = readBody(body);
  const headed = findHeadedAnswer(withRealLines(body));
  // In a ticket that Wayfinder made, whatever is under Question was given as the question.
  const isAsked = headed?.isInQuestion === true && body.includes('<!-- wayfinder:key ');
  // The decisions in a build ticket are those that bind it, and not what was done.
  if (record.answer || !headed || isAsked || hasBuildText(body))
    return record.answer ? { form: 'body', answer: record.answer, details: record.details, record } : undefined;
  const { question } = readBody(headed.rest);
  return question ? { form: 'body', answer: headed.answer, details: record.details, record, question } : undefined;
}

function sourceOf(chosen: Answer, { answers }: Round): AnswerSource {
  const { form, comment } = chosen;
  const by = comment?.author.login ?? '';
  const picked = form === 'recorded' && comment && markOf(comment)?.datum;
  const description = {
    recorded: picked ? `the comment that ${by} picked as the answer` : `the answer that ${by} recorded`,
    headed: `the comment by ${by} that is headed as the answer`,
    section: `a section of a comment by ${by}`,
    body: 'a section of the issue’s own text',
    opening: `the comment by ${by} that begins as an answer`,
    guess: `the closing comment by ${by}`,
  }[form];
  // Recording an answer settles everything that was said before it.
  const rivals = (form === 'recorded' ? answers.slice(answers.indexOf(chosen)) : answers).filter(
    (other) => other.form !== 'guess' && other.answer !== chosen.answer,
  );
  const doubt =
    form === 'guess'
      ? 'This is a guess, since no comment calls itself the answer.'
      : rivals.length > 0
        ? 'Something else in the thread reads as an answer too.'
        : undefined;
  return { description, comment: picked || comment?.url, doubt, time: comment?.createdAt };
}
