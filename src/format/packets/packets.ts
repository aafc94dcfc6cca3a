import { withLineFeeds } from '../../markdown/editable-text';
import { fenced } from '../../markdown/inline';
import { InputError, messageOf } from '../../model/errors';
import { loadYaml } from '../lazy';
import { isMapping, type PacketData } from './packet-fields';
import { LossyYaml, parseStrictYaml } from './strict-yaml';

/** How to tell one kind of packet from the text around it. */
export interface PacketForm {
  name: string;
  /** Its top-level keys. */
  keys: readonly string[];
  /** The keys that make a code block look like this packet. */
  marks: readonly string[];
  fits(data: PacketData): boolean;
}

/** A code block's contents, or JSON on lines of its own. */
interface Block {
  text: string;
  line: number;
}

const LARGEST_PACKET = 1024 * 1024;
const HOW_TO_WRITE =
  'Write free text as “key: |” with the text indented on the lines below, and a list as one “- |” for each item.';
const AMONG_PROSE = 'If there is prose around the packet, put it in a code fence.';

/**
 * The packet that was handed in as an object or as text. Text is the packet as a whole, or has it in one block among
 * prose. What comes back may not fit the form, so that its reader can say what is wrong.
 */
export function findPacket(given: unknown, form: PacketForm): PacketData {
  if ((typeof given === 'string' ? given : JSON.stringify(given ?? null)).length > LARGEST_PACKET)
    throw new InputError('That text is larger than 1 MiB, which is too much for a packet.');
  if (isMapping(given)) return given;
  if (typeof given !== 'string') throw new InputError(`The ${form.name} packet must be an object, or text.`);
  const text = withLineFeeds(given).replace(/^\ufeff/, '');
  const { prose, blocks } = splitProse(text);
  const isBare = keyPattern('^(?: *[{])?', form.keys).test(prose);
  const marked = keyPattern('(?:^|[{,])', form.marks);
  const read = isBare
    ? [parse({ text, line: 1 }, `${HOW_TO_WRITE} ${AMONG_PROSE}`)]
    : blocks.filter((block) => marked.test(block.text)).map((block) => parse(block, HOW_TO_WRITE));
  const mappings = read.filter(isMapping);
  const [packet = mappings[0], ...others] = mappings.filter((data) => form.fits(data));
  if (!packet) throw new InputError(`That text holds no ${form.name} packet. ${AMONG_PROSE}`);
  const first = JSON.stringify(packet);
  if (others.some((other) => JSON.stringify(other) !== first))
    throw new InputError(
      'That text holds two different packets. Hand in one, with any example inside one of its values.',
    );
  return packet;
}

function keyPattern(before: string, keys: readonly string[]): RegExp {
  return new RegExp(String.raw`${before}[ \t\u00a0]*["']?(?:${keys.join('|')})["']?[ \t]*:`, 'm');
}

function splitProse(text: string): { prose: string; blocks: Block[] } {
  const lines = text.split('\n');
  const prose: string[] = [];
  const blocks: Block[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const fence = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line.slice(0, 1000))?.[1];
    const from = fence ? at + 1 : at;
    if (fence) {
      at = closingFence(lines, at, fence);
      blocks.push({ text: lines.slice(from, at).join('\n'), line: from + 1 });
    } else if (/^\s*\{\s*"/.test(`${line}${lines[at + 1] ?? ''}`) && line.trim() !== '') {
      at = closingBrace(lines, at);
      blocks.push({ text: lines.slice(from, at + 1).join('\n'), line: from + 1 });
    } else prose.push(line);
  }
  return { prose: prose.join('\n'), blocks };
}

/** A fence that is indented further is part of a value. */
function closingFence(lines: string[], opening: number, fence: string): number {
  const indent = lines[opening]?.indexOf(fence) ?? 0;
  const closes = (line = '') =>
    line.startsWith(fence, line.search(/\S/)) && line.indexOf(fence) < indent + 2 && /^[`~]+$/.test(line.trim());
  let at = opening + 1;
  while (at < lines.length && !closes(lines[at])) at++;
  return at;
}

function closingBrace(lines: string[], opening: number): number {
  let depth = 0;
  for (let at = opening; at < lines.length; at++) {
    for (const [token] of (lines[at] ?? '').matchAll(/"(?:[^"\\]+|\\.)*"?|[{}]/g))
      depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (depth <= 0) return at;
  }
  return lines.length;
}

/** Chat clients and editors put no-break spaces and tabs where YAML needs spaces. */
function withPlainSpaces(text: string): string {
  return text
    .replaceAll(':\u00a0', ': ')
    .replace(/^[\u00a0\t ]+/gm, (indent) => indent.replaceAll('\t', '  ').replaceAll('\u00a0', ' '));
}

function hasNoBreakKey(data: unknown): boolean {
  if (typeof data !== 'object' || data === null) return false;
  return Object.entries(data).some(([key, value]) => /^\u00a0|:\u00a0/.test(key) || hasNoBreakKey(value));
}

function parse({ text, line }: Block, advice: string): unknown {
  const trimmed = text.trimEnd();
  const source = trimmed.endsWith('\n---') ? trimmed.slice(0, -'---'.length) : text;
  const repaired = withPlainSpaces(source);
  if (repaired !== source) {
    try {
      const data = parseStrictYaml(source, line);
      if (isMapping(data) && !hasNoBreakKey(data)) return data;
    } catch {
      // The repaired text has the same lines, so its error serves for both.
    }
  }
  try {
    return parseStrictYaml(repaired, line);
  } catch (error) {
    if (error instanceof LossyYaml) throw new InputError(`${error.message}. ${HOW_TO_WRITE}`);
    throw new InputError(`The packet is not valid YAML or JSON: ${messageOf(error)}. ${advice}`);
  }
}

export function toYaml(data: object): string {
  // The library's own folding of a quoted text turns a line that is one space into a backslash.
  return loadYaml().stringify(data, {
    lineWidth: 0,
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    compat: 'yaml-1.1',
  });
}

export function yamlBlock(data: object): string {
  return fenced(toYaml(data), 'yaml');
}
