import type { Document } from 'yaml';
import { shorten } from '../../model/words';
import { loadYaml } from '../lazy';

// Deep nesting runs the parser out of stack, which can end the process. Keys and aliases cost it quadratic time.
const DEEPEST_NESTING = 50;
const MOST_KEYS = 500;
const MOST_ALIASES = 100;

/** Every scalar stays a string, so `010` or a time is kept exactly as it was written. Throws on what it cannot read. */
export function parseYaml(source: string): unknown {
  return dataOf(parseYamlDocument(source).document);
}

/** `firstLine` is where `source` starts in the text that the user gave, so that errors name a line of that text. */
export function parseYamlDocument(source: string, firstLine = 1) {
  checkShape(source);
  const { LineCounter, parseDocument } = loadYaml();
  const lineCounter = new LineCounter();
  const positionOf = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: line + firstLine - 1, column: col };
  };
  // The library would dress every error with an excerpt, and a bad text has thousands.
  const document = parseDocument(source, { schema: 'failsafe', logLevel: 'error', prettyErrors: false, lineCounter });
  const [error] = document.errors;
  if (error) {
    const { line, column } = positionOf(error.pos[0]);
    const cause = error.code === 'MULTIPLE_DOCS' ? 'A second document starts' : shorten(error.message, 150);
    throw new Error(`${cause} at line ${line}, column ${column}`);
  }
  return { document, positionOf };
}

/** Throws where aliases make the data endless or huge. */
export function dataOf(document: Document): unknown {
  const data: unknown = document.toJS();
  checkDepth(data, 0);
  return data;
}

function checkShape(source: string): void {
  const { Lexer, Parser } = loadYaml();
  const parser = new Parser();
  let aliases = 0;
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    const open = parser.stack.at(-1);
    const isMapping = open?.type === 'block-map' || (open?.type === 'flow-collection' && open.start.source === '{');
    if (parser.stack.length > DEEPEST_NESTING) throw tooDeep();
    if (isMapping && open.items.length > MOST_KEYS) throw new Error(`A mapping has more than ${MOST_KEYS} keys`);
    if (/^\*\S+$/.test(lexeme) && ++aliases > MOST_ALIASES) throw new Error(`It has more than ${MOST_ALIASES} aliases`);
  }
}

/** An alias can make a value contain itself. */
function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > DEEPEST_NESTING) throw tooDeep();
  for (const inner of Object.values(value)) checkDepth(inner, depth + 1);
}

function tooDeep(): Error {
  return new Error(`It is nested more than ${DEEPEST_NESTING} deep`);
}
