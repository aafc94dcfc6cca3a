/** What stands behind an answer, in the form that an agent is told it. */
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { readProposal } from '../../format/packets/outcome-packets';
import { rationaleOf, type Ticket } from '../../model/ticket';
import { isInside } from '../../system/paths';

const MARK = /^<!-- (?:wayfinder:|prettier-ignore).*-->$\n*/gm;
const EVIDENCE_PACKET = /^(`{3,})yaml\nschema: wayfinder-evidence-v1\n[^]*?\n\1$/m;
const LINK_OR_CODE = /\]\(<?([^)>#\n]{1,300})|`([^`\n]{1,300})`/g;
const MOST_TRIED = 200;
const MOST_FILES = 20;

export function backingOf(ticket: Ticket, roots: readonly string[]) {
  const recorded = rationaleOf(ticket).replace(MARK, '');
  const [block = ''] = EVIDENCE_PACKET.exec(recorded) ?? [];
  const read = block ? readProposal(block, 'prerequisite') : undefined;
  const packet = read?.kind === 'evidence' ? read : undefined;
  const sources = packet && [
    ...packet.primary_source_handles,
    ...packet.secondary_source_handles,
    ...(packet.artifact_handle ? [packet.artifact_handle] : []),
    ...packet.durable_context_handles,
  ];
  return {
    rationale: (packet ? recorded.replace(block, '') : recorded).trim(),
    confidence: packet?.confidence,
    limitations: packet?.contradictions_or_limitations,
    sources,
    checked_on: packet?.freshness_checked_at,
    evidence_files: filesNamedIn([...(sources ?? []), recorded, ticket.answer].join('\n'), ticket, roots),
  };
}

/** By their full paths, since a worktree lacks whatever git ignores or has not been given yet. */
function filesNamedIn(text: string, { handle }: Ticket, roots: readonly string[]): string[] {
  const [first] = roots;
  if (first === undefined) return [];
  const names = [
    ...text.split('\n').map((line) => line.replace(/^\s*(?:- |\w+: )/, '')),
    ...[...text.matchAll(LINK_OR_CODE)].map(([, target, code]) => target?.replaceAll('%20', ' ') ?? code ?? ''),
    ...text.split(/[\s,;()"']+/),
  ]
    .map((name) => name.slice(0, 400).replace(/(?:#[\w-]+|:\d+(?:[-:]\d+)?|\.)$/, ''))
    .filter((name) => /\.[a-z]\w{0,7}$/i.test(name) && !name.includes('://'));
  const starts = handle.includes('://') ? roots : [...roots, dirname(resolve(first, handle))];
  const paths = [...new Set(names)].slice(0, MOST_TRIED).flatMap((name) => {
    const places = starts.map((start) => resolve(start, name));
    return places.find((path) => roots.some((root) => isInside(root, path)) && existsSync(path)) ?? [];
  });
  return [...new Set(paths)].filter((path) => path !== resolve(first, handle)).slice(0, MOST_FILES);
}
