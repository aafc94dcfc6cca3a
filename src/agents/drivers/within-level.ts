/** Which requests a level of permissions covers, for an agent of which nothing is known but the protocol. */
import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Permissions } from '../agent';

/** The protocol does not say whose a tool is, and agents join the server's name to the tool's in these ways. */
const OWN_TOOL = /^(?:(?:mcp_+)?wayfinder(?:__|[_\-./ ]|: )(\w+)|(\w+) \(wayfinder MCP Server\))$/;
const SESSION_TOOLS = [
  'show',
  'ask',
  'resolve',
  'block',
  'defer',
  'require_prototype',
  'comment',
  'propose_map',
  'propose_spec',
  'propose_tickets',
];

/** A file that is about to be made has no real path yet. It throws for a link that leads nowhere. */
function realPathOf(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false }) || dirname(path) === path) return realpathSync.native(path);
  return join(realPathOf(dirname(path)), basename(path));
}

/** Git's own files name programs that git runs, so they do not count. */
function isInside(directory: string, path: string): boolean {
  try {
    const inner = relative(realPathOf(directory), realPathOf(path));
    return isAbsolute(path) && !isAbsolute(inner) && !inner.split(sep).some((part) => /^\.(?:\.|git)$/i.test(part));
  } catch {
    return false;
  }
}

export function isWithinLevel(call: ToolCallUpdate, permissions: Permissions, directory: string): boolean {
  const kind = call.kind ?? 'other';
  const [, first, second] = OWN_TOOL.exec(call.name ?? call.title ?? '') ?? [];
  if (kind === 'other') return SESSION_TOOLS.includes(first ?? second ?? '');
  if (permissions === 'agent') return false;
  if (kind === 'fetch' || kind === 'think') return true;
  const paths = call.locations ?? [];
  const kinds = ['read', 'search', ...(permissions === 'edit' ? ['edit', 'delete', 'move'] : [])];
  return kinds.includes(kind) && paths.length > 0 && paths.every(({ path }) => isInside(directory, path));
}
