/** The forms in which people write an answer in a comment of their own. */
import { outline } from '../../markdown/outline';
import { saysSomething } from './filler';
import { isNoAnswer } from './ticket-reader';
import { fold, sectionNamed, withoutDecoration } from './vocabulary';

export interface WrittenAnswer {
  answer: string;
  /** All else that the text says. */
  rest: string;
}

export interface HeadedAnswer extends WrittenAnswer {
  /** Only a title, a quotation or a hidden comment stands above its heading. */
  opensText: boolean;
  /** It is a part of the Question section. */
  isInQuestion: boolean;
}

/** In a text that has several of these, the first kind is the answer and the others lead up to it. */
const ANSWER_HEADINGS = [
  /^(?:the |final |our )?(?:resolution|resolved|answers?|answered|resolucion|respuesta|resolucao|resposta|答案|结论|决议)$/,
  /^(?:the |final |our )?(?:decisions?(?: made)?|decided|conclusion|verdict|decisao|决定)$/,
  /^(?:the |final |key |research )?findings?$/,
];
const HEADING_PARTS = /^(.*?)(?:\s*[(（].*?[)）])?(?:\s*(?:[:：]|\s[—–-]\s|[—–])\s*(.*))?$/;
const BOLD_LINE = /^(?:\*\*|__)([^*_]{1,80})(?:\*\*|__):?\s*$/;
const ONLY_DATE = /^\W*\d{4}-\d\d-\d\d\W*$/;
/** A line in bold serves as a heading below every real one. */
const BOLD_LEVEL = 7;
const OPENING =
  /^[\s*_✅]*(?:(?:final )?(?:resolution|resolved|answer|decision)|decided|findings?|resolución|答案|结论)(?=[*_]*(?:\s*[:：.—–]|\s+- |[ \t]*(?:\n|$)| by\b)|\*\*)[*_]*[:：.—–\s-]*(?:[*_]+(?=\s))?/iu;

export function findHeadedAnswer(text: string): HeadedAnswer | undefined {
  const { lines, headings } = outline(text);
  const all = [
    ...headings,
    ...lines.flatMap(({ kind, text: line, start, end }) => {
      const words = kind === 'prose' && BOLD_LINE.exec(line)?.[1];
      return words ? { text: words, level: BOLD_LEVEL, start, end } : [];
    }),
  ].sort((a, b) => a.start - b.start);
  const named = all.map((heading) => {
    const [, name = '', suffix = ''] = HEADING_PARTS.exec(heading.text.slice(0, 500)) ?? [];
    return { ...heading, name: withoutDecoration(fold(name)), suffix: ONLY_DATE.test(suffix) ? '' : suffix };
  });
  for (const pattern of ANSWER_HEADINGS) {
    for (const heading of named.filter(({ name }) => pattern.test(name))) {
      // Bold lines under a bold heading are as often its own sub-headings.
      const next = headings.find(({ start, level }) => start > heading.start && level <= heading.level);
      const answer = `${heading.suffix}\n\n${text.slice(heading.end, next?.start).trim()}`.trim();
      if (isNoAnswer(answer.replace(/<!--.*?-->/gs, '').trim())) continue;
      const above = text.slice(0, heading.start);
      const parent = headings.findLast(({ start, level }) => start < heading.start && level < heading.level);
      return {
        answer,
        rest: `${above.trim()}\n\n${next ? text.slice(next.start) : ''}`.trim(),
        opensText: /^(?:#|$)/.test(above.replace(/<!--.*?-->|^>[^\n]*/gms, '').trim()),
        isInQuestion: parent !== undefined && sectionNamed(parent.text) === 'question',
      };
    }
  }
  return undefined;
}

/** "Decision: gas." or "**Resolved** We use gas." */
export function findOpeningAnswer(text: string): WrittenAnswer | undefined {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return undefined;
  const after = text.slice(opening.length).trim();
  // Half of "**Decision: gas**", or "by #12", makes no sense alone.
  const isWhole = (opening.match(/\*\*/g)?.length ?? 0) % 2 === 0 && !/^by\b/i.test(after);
  return isNoAnswer(after) || !saysSomething(after) ? undefined : { answer: isWhole ? after : text.trim(), rest: '' };
}

export function answerWrittenIn(text: string): WrittenAnswer {
  return findHeadedAnswer(text) ?? findOpeningAnswer(text) ?? { answer: text.trim(), rest: '' };
}
