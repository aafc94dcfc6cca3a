import { readFile, realpath, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { MAX_FILE_BYTES } from '../model/effort';
import { Blocked } from '../model/errors';
import type { Outcome } from '../model/outcome';
import type { Ticket } from '../model/ticket';
import { locateHandle } from '../system/handles';
import { isInside } from '../system/paths';
import type { TrackerWriter } from './tracker';

const EVIDENCE = [
  'artifact_handle',
  'primary_source_handles',
  'secondary_source_handles',
  'prototype_evidence_handles',
];

interface Places {
  roots: readonly string[];
  worktree: string;
}

/** The worktree's own file of that name, when the checkout lacks it or has it otherwise. */
export async function fileOnlyIn({ roots, worktree }: Places, handle: string): Promise<string | undefined> {
  const own = await locateHandle(handle, [], worktree);
  if (own.kind !== 'file' || !isInside(await realpath(worktree).catch(() => worktree), own.path)) return undefined;
  const inCheckout = join(roots.at(-1) ?? '', relative(await realpath(worktree), own.path));
  if ((await stat(own.path)).isDirectory())
    return (await stat(inCheckout).catch(() => undefined)) ? undefined : own.path;
  const theirs = await readFile(inCheckout).catch(() => undefined);
  return theirs?.equals(await readFile(own.path)) ? undefined : own.path;
}

/**
 * A worktree is thrown away one day, so the evidence files that a packet names are copied to the tracker. A prototype
 * stays where it runs, under its full path, and durable context waits for a person to bring it in.
 */
export async function keepWorkerFiles(
  writer: TrackerWriter,
  ticket: Ticket,
  outcome: Outcome,
  places: Places,
): Promise<Outcome> {
  const keep = async (field: string, handle: string) => {
    const path = await fileOnlyIn(places, handle);
    if (path === undefined) return handle;
    const file = await stat(path);
    const stays = !EVIDENCE.includes(field) || (field === 'artifact_handle' && outcome.kind === 'prototype');
    if (stays || !file.isFile()) return path;
    if (file.size > MAX_FILE_BYTES)
      throw new Blocked(`${handle} is larger than 2 MiB, which is too much to keep as evidence.`);
    return writer.keepEvidence(
      ticket,
      relative(await realpath(places.worktree), path)
        .split(sep)
        .join('/'),
      await readFile(path),
    );
  };
  const kept: Record<string, unknown> = { ...outcome };
  for (const field of [...EVIDENCE, 'implementation_handles']) {
    const value = kept[field] as string | string[] | undefined;
    const handles: string[] = [];
    for (const handle of [value ?? []].flat()) handles.push(await keep(field, handle));
    if (value !== undefined) kept[field] = Array.isArray(value) ? handles : handles[0];
  }
  return kept as Outcome;
}
