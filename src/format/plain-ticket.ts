/**
 * A short cut for a ticket that fills in the usual template with plain words. It knows no rule of its own: the full
 * reader reads the template once, and each ticket's own words are put into that reading.
 */
import { plainText } from '../markdown/inline';
import { isNoAnswer, readTicketText, type TicketText } from './ticket-reader';
import { remembered } from './vocabulary';

const LONGEST = 5000;
const STAND_IN = 'Z9';

const TITLE = String.raw`# (\w[^\n<\r\u2028\u2029]*[\w?])\n\n`;
const FIELDS = String.raw`(?:(?:[Tt]ype|[Mm]ode|[Ss]tatus|Claim): [A-Za-z]+\n)*`;
const ID = String.raw`[A-Z]?-?\d{1,9}`;
const IDS = `${ID}(?:, ${ID})*`;
/** Nothing that could be a field, a table, a comment or a heading. */
const PROSE = String.raw`([A-Za-z][^:：|<#]*)\n`;
const BODY = String.raw`## Question\n\n${PROSE}(?:\n(## (?:Answer|Resolution))\n\n${PROSE})?$`;
const LINES_FORM = new RegExp(
  String.raw`^${TITLE}(?:ID: (\w[\w-]{0,20}\w)\n)?(${FIELDS})(?:Blocked by: (none|${IDS})\n)?(${FIELDS})\n${BODY}`,
);
const FRONT_MATTER_FORM = new RegExp(
  String.raw`^---\n(${FIELDS})(?:blocked_by: \[(${IDS}|)\]\n)?(${FIELDS})---\n\n${TITLE}${BODY}`,
);
const LINE_THAT_MAY_BE_MORE = /(?:^|\n)(?:[^A-Za-z\n]|[Bb][Ll][Oo]|[Dd][Ee][Pp])/;

const readTemplate = remembered(readTicketText);

/** The same as `readTicketText`, or nothing. */
export function readPlainTicket(text: string): TicketText | undefined {
  if (text.length > LONGEST) return undefined;
  return text[0] === '#' ? readLinesForm(text) : readFrontMatterForm(text);
}

function readLinesForm(text: string): TicketText | undefined {
  const match = LINES_FORM.exec(text);
  if (!match) return undefined;
  const { 1: title = '', 2: id, 3: above = '', 4: blockers, 5: below = '' } = match;
  const header = `# Title\n\n${id ? `ID: ${STAND_IN}\n` : ''}${above}${blockers ? `Blocked by: ${STAND_IN}\n` : ''}${below}`;
  return fill(header, title, id, blockers ? [blockers] : [], match[6], match[7], match[8]);
}

function readFrontMatterForm(text: string): TicketText | undefined {
  const match = FRONT_MATTER_FORM.exec(text);
  if (!match) return undefined;
  const { 1: above = '', 2: blockers, 3: below = '', 4: title = '' } = match;
  const list = blockers === undefined ? '' : `blocked_by: [${blockers && STAND_IN}]\n`;
  const header = `---\n${above}${list}${below}---\n\n# Title\n`;
  return fill(header, title, undefined, blockers ? blockers.split(', ') : [], match[5], match[6], match[7]);
}

function fill(
  header: string,
  title: string,
  statedId: string | undefined,
  blockers: string[],
  question = '',
  answerHeading = '',
  answer = '',
): TicketText | undefined {
  if (LINE_THAT_MAY_BE_MORE.test(question)) return undefined;
  if (answer && (LINE_THAT_MAY_BE_MORE.test(answer) || isNoAnswer(answer.trim()))) return undefined;
  const template = readTemplate(`${header}\n## Question\n\nWhich?\n${answer && `\n${answerHeading}\n\nThis.\n`}`);
  const { lines } = template;
  const line = lines.blockers ?? 0;
  return {
    ...template,
    statedId,
    title: plainText(title),
    question: question.trim(),
    answer: answer.trim(),
    blockers: blockers.map((text) => ({ text, line, form: 'list' })),
    lines:
      lines.answer && question.includes('\n')
        ? { ...lines, answer: lines.answer + question.split('\n').length - 1 }
        : lines,
  };
}
