/** Tells a comment that says something from one that only keeps a thread going. */
import { fold, wordTable } from './vocabulary';

const FILLER = wordTable({
  courtesy:
    'thanks|thank|thx|ty|cheers|you|all|everyone|folks|team|great|nice|good|cool|perfect|work|job|ok|okay|lgtm|sgtm|' +
    'agreed|agree|sounds|looks|makes|sense|noted|ack|please|much|very|gracias|obrigado',
  closing:
    'close|closed|closing|reopen|reopened|reopening|mistake|accident|oops|sorry|done|complete|completed|finished|' +
    'resolve|resolved|resolving|marking|marked|claim|claimed|claiming|ticket|issue|map|index|updated|added|again|cerrado',
  pointing:
    'see|above|previous|earlier|prior|last|preceding|comment|comments|thread|discussion|discussed|per|as|posted|' +
    'recorded|captured|described|written|answer|answered|resolution|decision|decided|findings|details|full|here|arriba',
  grammar:
    'a|an|the|this|that|it|its|is|are|was|has|have|been|be|i|im|ill|we|my|our|me|to|in|on|of|for|with|by|and|so|now|out|up',
});
const NOT_WORDS =
  /<!--.*?-->|^>[^\n]*|\S*#issuecomment-\d+\S*|@[\w-]+|:[a-z_+\d-]+:|\+1\b|[见見如同]上文?|已?(?:关闭|完成|解决)|谢谢/gms;

/** False for thanks, a note that the ticket is being closed, or a pointer to an earlier comment. */
export function saysSomething(text: string): boolean {
  const words = fold(text.replace(NOT_WORDS, ' ').replaceAll('’', '')).match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.some((word) => !FILLER.has(word));
}

export function onlyAsks(text: string): boolean {
  return /[?？]\s*$/.test(text) && !/[.!。！](?:\s|$)|\n/.test(text.trim());
}
