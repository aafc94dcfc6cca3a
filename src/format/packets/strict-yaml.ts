/** YAML as a packet may use it: whatever the language would drop from a value is refused. */
import type { Node, YAMLSeq } from 'yaml';
import { shorten } from '../../model/words';
import { loadYaml } from '../lazy';
import { dataOf, parseYamlDocument } from './yaml';

/** How a list or mapping was written. */
export interface Origin {
  source: () => string;
  keyLines: ReadonlyMap<string, number>;
}

/** The text is valid YAML, but would not be read as it was written. */
export class LossyYaml extends Error {}

type Parsed = ReturnType<typeof parseYamlDocument> & { source: string };

/** A key or a list item, with the column that its value's lines are indented beyond. */
interface Entry {
  start: number;
  column: number;
  value: unknown;
}

const origins = new WeakMap<object, Origin>();

/** Data that was handed in as an object has none. */
export function originOf(collection: object): Origin | undefined {
  return origins.get(collection);
}

/** Every scalar is a string, except that an unquoted `null` or `~` is null. */
export function parseStrictYaml(source: string, firstLine: number): unknown {
  const parsed = { ...parseYamlDocument(source, firstLine), source };
  checkMarks(parsed);
  if (!isJson(source)) checkCommas(parsed);
  dataOf(parsed.document);
  return toData(parsed, parsed.document.contents, new Map());
}

export function isJson(source: string): boolean {
  try {
    JSON.parse(source);
    return true;
  } catch {
    return false;
  }
}

const startOf = (node: unknown) => (node as Node | null)?.range?.[0] ?? 0;
const endOf = (node: unknown) => (node as Node | null)?.range?.[1] ?? 0;

function lossAt({ positionOf }: Parsed, offset: number, written: string, fate: string): LossyYaml {
  return new LossyYaml(
    `On line ${positionOf(offset).line} of the packet, YAML would ${fate} “${shorten(written, 60)}”`,
  );
}

function* tokensIn(source: string) {
  const { CST, Lexer } = loadYaml();
  let offset = 0;
  let isScalar = false;
  for (const text of new Lexer().lex(source)) {
    const type: string | null = isScalar ? null : CST.tokenType(text);
    isScalar = type === 'scalar';
    // The lexer adds these marks, which take no room in the source.
    if (isScalar || type === 'doc-mode' || type === 'flow-error-end') continue;
    if (type === 'comment' || type === 'tag' || type === 'anchor' || type === 'alias') yield { type, text, offset };
    offset += text.length;
  }
}

function checkMarks(parsed: Parsed): void {
  const tokens = [...tokensIn(parsed.source)];
  const lastUse = new Map(
    tokens.filter(({ type }) => type === 'alias').map(({ text, offset }) => [text.slice(1), offset]),
  );
  const anchors = new Set<string>();
  const entries = entriesIn(parsed);
  let passed = 0;
  for (const { type, text, offset } of tokens) {
    while ((entries[passed]?.start ?? Infinity) < offset) passed++;
    const name = text.slice(1);
    if (type === 'tag') throw lossAt(parsed, offset, text, 'drop the tag');
    if (type === 'anchor' && (lastUse.get(name) ?? 0) < offset) throw lossAt(parsed, offset, text, 'drop the anchor');
    if (type === 'anchor') anchors.add(name);
    if (type === 'alias' && !anchors.has(name)) throw lossAt(parsed, offset, text, 'find nothing for the alias');
    if (type === 'comment' && !isNote(parsed, text, offset, entries[passed - 1], passed === entries.length))
      throw lossAt(parsed, offset, text, 'drop the comment');
  }
}

function entriesIn({ document, positionOf }: Parsed): Entry[] {
  const entries: Entry[] = [];
  loadYaml().visit(document, {
    Pair(_, { key, value }) {
      entries.push({ start: startOf(key), column: positionOf(startOf(key)).column, value });
    },
    Seq(_, list) {
      for (const value of list.items)
        entries.push({ start: startOf(value), column: positionOf(startOf(list.flow ? value : list)).column, value });
    },
  });
  return entries.sort((one, other) => one.start - other.start);
}

/** Whether a comment stands between entries on a line of its own, where it cannot be the rest of the value above. */
function isNote(parsed: Parsed, comment: string, offset: number, above: Entry | undefined, isLast: boolean): boolean {
  const { isCollection, isScalar } = loadYaml();
  const { column } = parsed.positionOf(offset);
  if (parsed.source.slice(offset - column + 1, offset).trim() !== '') return false;
  if (!above) return true;
  if (!/^#(?:\s|$)/.test(comment)) return false;
  if (isCollection(above.value)) return true;
  const end = endOf(above.value);
  const followsPlainText = isScalar(above.value) && above.value.type === 'PLAIN';
  if (isLast && followsPlainText && /^ *\n *$/.test(parsed.source.slice(end, offset))) return false;
  return offset >= end && column <= above.column;
}

function checkCommas(parsed: Parsed): void {
  const { visit, isScalar } = loadYaml();
  const check = ({ items }: YAMLSeq) => {
    for (const [at, item] of items.entries()) {
      const next = items[at + 1];
      if (!next || (isScalar(item) && item.type !== 'PLAIN') || startOf(next) !== endOf(item) + 1) continue;
      const [before, after] = [item, next].map((node) => parsed.source.slice(startOf(node), endOf(node))) as [
        string,
        string,
      ];
      if (before.includes('://') || (/\d$/.test(before) && /^\d/.test(after)))
        throw lossAt(parsed, endOf(item), `${before},${after}`, 'make two items of');
    }
  };
  visit(parsed.document, {
    Seq(_, list) {
      if (list.flow) check(list);
    },
  });
}

/** A collection's text. An item under `- |` becomes a plain bullet, since the bar is none of its words. */
function withoutBars({ source, positionOf }: Parsed, collection: Node, from: number): string {
  const { isScalar, isSeq } = loadYaml();
  let [text, at] = ['', from];
  for (const item of isSeq(collection) ? collection.items : []) {
    if (!isScalar(item) || !item.type?.startsWith('BLOCK')) continue;
    const indent = ' '.repeat(positionOf(startOf(item)).column - 1);
    const words = String(item.value).trim();
    text += `${source.slice(at, startOf(item))}${words.replace(/\n(?=.)/g, `\n${indent}`)}\n`;
    at = endOf(item);
  }
  return text + source.slice(at, endOf(collection));
}

/** `from` is where the value's text starts, which for a block under a key includes any comment above its first entry. */
function toData(parsed: Parsed, node: unknown, known: Map<unknown, unknown>, from = startOf(node)): unknown {
  const { isAlias, isCollection, isMap, isScalar } = loadYaml();
  if (isAlias(node)) return toData(parsed, node.resolve(parsed.document), known);
  if (isScalar(node)) return node.type === 'PLAIN' && /^(?:null|~)$/.test(String(node.value)) ? null : node.value;
  if (!isCollection(node)) return null;
  if (known.has(node)) return known.get(node);
  const keyLines = new Map<string, number>();
  const data: object = isMap(node)
    ? Object.fromEntries(
        node.items.map(({ key, value }) => {
          const name = isScalar(key) ? String(key.value) : parsed.source.slice(startOf(key), endOf(key));
          keyLines.set(name, parsed.positionOf(startOf(key)).line);
          const isBlock = isCollection(value) && !value.flow;
          return [name, toData(parsed, value, known, isBlock ? parsed.source.indexOf('\n', endOf(key)) : undefined)];
        }),
      )
    : node.items.map((item) => toData(parsed, item, known));
  const source = () => {
    const indent = node.flow ? 0 : parsed.positionOf(startOf(node)).column - 1;
    return withoutBars(parsed, node, from)
      .replace(new RegExp(`^ {0,${indent}}`, 'gm'), '')
      .trim();
  };
  origins.set(data, { source, keyLines });
  known.set(node, data);
  return data;
}
