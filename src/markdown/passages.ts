import { bulletOf } from './blocks';
import { outline, type Span } from './outline';

/** A heading, a paragraph, one item of a list, one row of a table, or a quotation. */
export interface Passage extends Span {
  kind: 'heading' | 'paragraph' | 'item' | 'row' | 'quote';
  text: string;
  line: number;
  /** The nearest heading above it. */
  heading: string;
  /** It belongs to the list or table of the passage before it. */
  continues: boolean;
}

/** `text` has line feeds. Front matter, code blocks and comments are left out. */
export function splitPassages(text: string): Passage[] {
  const passages: Passage[] = [];
  let open: Passage | undefined;
  let heading = '';
  for (const line of outline(text).lines) {
    if (line.kind === 'blank' || line.kind === 'code' || line.kind === 'comment') {
      open = undefined;
      continue;
    }
    const kind = line.kind === 'heading' ? 'heading' : kindOf(line.text);
    if (kind === 'heading') heading = line.text.replace(/^[\s#]+/, '').trim();
    if (open && (kind === 'paragraph' || (kind === 'quote' && open.kind === 'quote'))) open.end = line.end;
    else {
      const last = passages.at(-1);
      const isInList = last?.kind === 'item' || (last?.continues === true && last.kind !== 'row');
      const continues = kind === 'row' ? last?.kind === 'row' : isInList && (kind === 'item' || /^\s/.test(line.text));
      const passage: Passage = {
        kind,
        start: line.start,
        end: line.end,
        text: '',
        line: line.number,
        heading,
        continues,
      };
      passages.push(passage);
      open = kind === 'heading' || kind === 'row' ? undefined : passage;
    }
  }
  for (const passage of passages) passage.text = text.slice(passage.start, passage.end);
  return passages;
}

function kindOf(line: string): Passage['kind'] {
  const first = line.trimStart()[0];
  return first === '>' ? 'quote' : first === '|' ? 'row' : bulletOf(line) === undefined ? 'paragraph' : 'item';
}
