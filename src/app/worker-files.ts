import { readFile, realpath, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { MAX_FILE_BYTES } from '../model/effort';
import { refusal } from '../model/errors';
import type { Outcome } from '../model/outcome';
import type { Ticket } from '../model/ticket';
import { git } from '../system/git';
import { locateHandle } from '../system/handles';
import { noteCopy } from '../system/kept-copies';
import { canonicalPath, isInside } from '../system/paths';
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

/** The last commit that the worktree shares with the checkout. What differs from it is the worker's doing. */
export async function forkPoint(worktree: string, checkout: string): Promise<string> {
  return (await git(worktree, 'merge-base', 'HEAD', (await git(checkout, 'rev-parse', 'HEAD')) ?? 'HEAD')) ?? 'HEAD';
}

/** The worktree's own file of that name, when the checkout lacks it or the worker has made it differ. */
export async function fileOnlyIn({ roots, worktree }: Places, handle: string): Promise<string | undefined> {
  const own = await locateHandle(handle, [], worktree);
  if (own.kind !== 'file' || !isInside(canonicalPath(worktree), canonicalPath(own.path))) return undefined;
  const [checkout, name] = [roots.at(-1) ?? '', await nameIn(worktree, own.path)];
  if ((await stat(own.path)).isDirectory())
    return (await stat(join(checkout, name)).catch(() => undefined)) ? undefined : own.path;
  const theirs = await readFile(join(checkout, name)).catch(() => undefined);
  if (!theirs) return own.path;
  if (theirs.equals(await readFile(own.path))) return undefined;
  // The checkout may just have moved on since the worktree was made.
  const original = await git(worktree, 'rev-parse', '--verify', `${await forkPoint(worktree, checkout)}:${name}`);
  return original !== undefined && original === (await git(worktree, 'hash-object', '--', name)) ? undefined : own.path;
}

/** Both are resolved the same way, since on Windows only some ways expand a short name such as RUNNER~1. */
export async function nameIn(worktree: string, path: string): Promise<string> {
  return relative(await realpath(worktree), await realpath(path))
    .split(sep)
    .join('/');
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
  const found = [];
  for (const field of [...EVIDENCE, 'implementation_handles']) {
    const value = (outcome as Record<string, unknown>)[field] as string | string[] | undefined;
    if (value === undefined) continue;
    const stays = !EVIDENCE.includes(field) || (field === 'artifact_handle' && outcome.kind === 'prototype');
    const files = await Promise.all([value].flat().map((handle) => readEvidence(places, handle, stays)));
    found.push({ field, files, isList: Array.isArray(value) });
  }
  // Nothing is copied until every file has passed.
  const kept: Record<string, unknown> = { ...outcome };
  for (const { field, files, isList } of found) {
    const handles: string[] = [];
    for (const { name, bytes } of files) {
      const handle = bytes ? await writer.keepEvidence(ticket, name, bytes) : name;
      if (bytes) await noteCopy(places.worktree, bytes, handle);
      handles.push(handle);
    }
    kept[field] = isList ? handles : handles[0];
  }
  return kept as Outcome;
}

/** With `bytes`, a file to copy. Without, what the handle becomes. */
async function readEvidence(places: Places, handle: string, stays: boolean): Promise<{ name: string; bytes?: Buffer }> {
  const path = await fileOnlyIn(places, handle);
  if (path === undefined) return { name: handle };
  const file = await stat(path);
  if (stays || !file.isFile()) return { name: path };
  if (file.size > MAX_FILE_BYTES)
    throw refusal('evidence', `${handle} is larger than 2 MiB, which is too much to keep as evidence.`);
  return { name: await nameIn(places.worktree, path), bytes: await readFile(path) };
}
