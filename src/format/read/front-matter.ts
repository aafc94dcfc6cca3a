import type { Line } from '../../markdown/outline';
import type { Field } from './fields';
import { loadGrayMatter } from '../lazy';
import { fieldNamed } from './vocabulary';
import { parseYaml } from '../packets/yaml';

const KEY = /^([ \t]*)(["']?[^\s:=：#-][^:=：]{0,40}?)[ \t]*(?:[:：]|(=))[ \t]*/;
const STARTS_NEXT_KEY = /^\w/;
const GROUPING_KEY = /^(?:wayfinder|metadata|meta|ticket)$/i;
/** The parser is slow, so past these a value is read as plain text. */
const LONGEST_YAML = 20_000;
const MOST_PARSED_VALUES = 30;
const FLAT_LIST = /^\[[^[\](){}"']*\]$/;
const FLAT_ITEM = /[^[\],\s](?:[^[\],]*[^[\],\s])?/g;

/** Reads flat keys and lists line by line, so that front matter need not be valid YAML. */
export function readFrontMatter(lines: readonly Line[], into: Field[]): void {
  if (lines[0]?.text.startsWith('{')) {
    readMapping(lines, into);
    return;
  }
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    const key = line && KEY.exec(line.text);
    if (!key) continue;
    const keyText = key[2] ?? '';
    const name = fieldNamed(keyText);
    if (!name && GROUPING_KEY.test(keyText)) continue;
    const more = continuationOf(lines, at, key[1]?.length ?? 0);
    at += more.length;
    if (!name) continue;

    const written = withoutYamlComment(line.text.slice(key[0].length), name === 'title');
    const end = lines[at]?.end ?? line.end;
    const start = line.start + key[0].length;
    const value = readValue(written, more, into.length < MOST_PARSED_VALUES);
    into.push({
      name,
      value: typeof value === 'string' ? value : value.join('; '),
      items: typeof value === 'string' ? undefined : value,
      valueSpan: { start, end: more.length > 0 ? end : start + written.length },
      lead: key[0],
      start: line.start,
      end,
      line: line.number,
      style: key[3] ? 'toml' : 'yaml',
    });
  }
}

function continuationOf(lines: readonly Line[], at: number, indent: number): Line[] {
  let last = at;
  for (let next = at + 1, line = lines[next]; line; line = lines[++next]) {
    if (STARTS_NEXT_KEY.test(line.text)) break;
    const depth = line.text.search(/\S/);
    if (depth < 0 || /^\s*#(?!\d)/.test(line.text)) continue;
    if (depth <= indent && !/^\s*(?:- |-$|\])/.test(line.text)) break;
    // A key that is indented by mistake is still a key of its own.
    const key = KEY.exec(line.text)?.[2];
    if (last === at && key && fieldNamed(key) && /[:：]\s*[^\s>|[]/.test(lines[at]?.text ?? '')) break;
    last = next;
  }
  return lines.slice(at + 1, last + 1);
}

/** "#2" is a ticket, though YAML would call it a comment. */
function withoutYamlComment(written: string, keepHashes: boolean): string {
  if (!written.includes('#')) return written.trimEnd();
  const quoted = /^(?:"(?:\\.|[^"\\]){0,4000}"|'(?:''|[^']){0,4000}')(?=\s+#|\s*$)/.exec(written)?.[0];
  return quoted ?? (keepHashes ? written : written.replace(/(?:^|\s)#(?!\d).*/s, '')).trimEnd();
}

function readValue(written: string, more: readonly Line[], mayParse: boolean): string | string[] {
  if (more.length === 0) {
    if (FLAT_LIST.test(written)) return written.match(FLAT_ITEM) ?? [];
    if (!/^(?:\[\s*["'{]|&\w+ )/.test(written)) return unquote(written);
  }
  const rest = more.map((line) => line.text.trim()).filter((text) => text !== '' && !/^#(?!\d)/.test(text));
  const items = rest.map((text) => /^-(?:\s+|$)(.*)/s.exec(text)?.[1]);
  if (written === '' && items.every((item) => item !== undefined && !/^(?:\w+: |\{)/.test(item))) {
    return items.map((item) => unquote(withoutYamlComment(item ?? '', false))).filter(Boolean);
  }
  const source = `value: ${written}\n${more.map((line) => line.text).join('\n')}`;
  const parsed = mayParse ? parseNested(source)?.value : undefined;
  return parsed === undefined ? [written, ...rest].join(' ').trim() : flatten(parsed);
}

function unquote(written: string): string {
  const quote = written.charAt(0);
  if ((quote !== '"' && quote !== "'") || written.length < 2 || !written.endsWith(quote)) return written;
  if (quote === "'") return written.slice(1, -1).replaceAll("''", "'");
  try {
    return JSON.parse(written) as string;
  } catch {
    return written.slice(1, -1);
  }
}

function flatten(value: unknown): string | string[] {
  if (Array.isArray(value)) return value.flatMap(flatten).filter(Boolean);
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value.trim() : '';
  const entries = Object.entries(value);
  const named = entries.find(([key]) => /^(?:id|ticket|ref|path|file|name|title)$/i.test(key));
  return named ? flatten(named[1]) : entries.map(([key, inner]) => `${key} — ${String(flatten(inner))}`);
}

/** Front matter written as one JSON or flow mapping has no line per field, so a write adds a header line instead. */
function readMapping(lines: readonly Line[], into: Field[]): void {
  const [first] = lines;
  const whole = lines.map((line) => line.text).join('\n');
  const data = parseNested(whole);
  if (!first || !data) return;
  for (const [key, parsed] of Object.entries(data)) {
    const name = fieldNamed(key);
    const found =
      name &&
      new RegExp(String.raw`\b${key.replace(/\W/g, '.')}"?\s*:\s*("[^"]*"|\[[^\]]*\]|[^,}\n]*)`, 'd').exec(whole);
    const [from, to] = (found && found.indices?.[1]) || [];
    if (!name || from === undefined || to === undefined) continue;
    const value = flatten(parsed);
    const valueSpan = { start: first.start + from, end: first.start + to };
    const [text, items] = typeof value === 'string' ? [value, undefined] : [value.join('; '), value];
    into.push({ name, value: text, items, valueSpan, ...valueSpan, lead: '', line: first.number, style: 'toml' });
  }
}

/** The fence is our own, so a `---js` block is never run. */
function parseNested(source: string): Record<string, unknown> | undefined {
  if (source.length > LONGEST_YAML) return undefined;
  const parse = (text: string) => parseYaml(text) as object;
  try {
    return loadGrayMatter()(`---\n${source}\n---\n`, { language: 'yaml', engines: { yaml: parse } }).data;
  } catch {
    return undefined;
  }
}
