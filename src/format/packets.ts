import { withLineFeeds } from '../markdown/editable-text';
import { fenced } from '../markdown/inline';
import { InputError, messageOf } from '../model/errors';
import { shorten } from '../model/words';
import { loadYaml } from './lazy';
import { parseYaml } from './yaml';

export type PacketData = Record<string, unknown>;

const LARGEST_PACKET = 1024 * 1024;

function isMapping(value: unknown): value is PacketData {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The contents of each code fence, then the text itself, then whatever in it looks like a mapping. */
function candidatesIn(text: string): string[] {
  const lines = text.split('\n');
  const blocks: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const fence = /^\s*(`{3,}|~{3,})/.exec(lines[at] ?? '')?.[1];
    if (!fence) continue;
    const indent = lines[at]?.indexOf(fence) ?? 0;
    const from = ++at;
    const closes = (line = '') => line.trim().startsWith(fence) && line.indexOf(fence) < indent + 2;
    while (at < lines.length && !closes(lines[at])) at++;
    blocks.push(lines.slice(from, at).join('\n'));
  }
  const start = lines.findIndex((line) => /^(?:schema|route|outcome):/.test(line));
  const end = lines.findIndex((line, at) => at > start && !/^(?:\w+:|[\s#-]|$)/.test(line));
  const bare = start < 0 ? [] : [lines.slice(start, end < 0 ? undefined : end).join('\n')];
  return [...blocks, text, text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1), ...bare];
}

/** The first YAML or JSON mapping in `written` that `fits`: bare, or in a code fence among prose. */
export function findPacket(written: string, name: string, fits: (data: PacketData) => boolean): PacketData {
  if (written.length > LARGEST_PACKET)
    throw new InputError('That text is larger than 1 MiB, which is too much for a packet.');
  const text = withLineFeeds(written)
    .replace(/^\ufeff/, '')
    .replaceAll(':\u00a0', ': ')
    .replace(/^[\u00a0\t ]+/gm, (indent) => indent.replaceAll('\t', '  ').replaceAll('\u00a0', ' '));
  let fault: string | undefined;
  for (const candidate of new Set([...candidatesIn(withLineFeeds(written)), ...candidatesIn(text)])) {
    try {
      const data = parseYaml(candidate);
      if (isMapping(data) && fits(data)) return data;
    } catch (error) {
      if (/^[^\w\n]*(?:schema|route|outcome|kind|name|destination|tickets)[^\w\n]*:/m.test(candidate))
        fault ??= shorten(messageOf(error), 200);
    }
  }
  throw new InputError(
    fault ? `The packet is not valid YAML or JSON: ${fault}.` : `That text holds no ${name} packet.`,
  );
}

export function asText(value: unknown): string {
  if (Array.isArray(value)) return asList(value).join('\n');
  if (isMapping(value))
    return Object.entries(value)
      .map(([key, inner]) => `${key}: ${asText(inner)}`)
      .join(', ');
  return typeof value === 'string' && !/^(?:null|~)$/.test(value) ? value.trim() : '';
}

/** A lone value is a list of one, and "none" is a list of none. */
export function asItems(value: unknown): unknown[] {
  return (Array.isArray(value) ? (value as unknown[]) : [value]).filter(
    (item) => !/^(?:none|n\/a|)\.?$/i.test(asText(item)),
  );
}

export function asList(value: unknown): string[] {
  return asItems(value).map(asText);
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
