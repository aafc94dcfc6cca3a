/** Remembers, in git's own folder for a worktree, where a tracker has stored copies of that worktree's files. */
import { createHash } from 'node:crypto';
import { appendFile, readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { unlessMissing } from './error-code';
import { gitOrThrow } from './git';

const digestOf = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

async function listPath(worktree: string): Promise<string> {
  return resolve(worktree, await gitOrThrow(worktree, 'rev-parse', '--git-path', 'wayfinder-copies'));
}

export async function noteCopy(worktree: string, bytes: Uint8Array, handle: string): Promise<void> {
  // A copy that is a file can be compared instead, and may have changed.
  if (/^https?:\/\/\S+$/.test(handle)) await appendFile(await listPath(worktree), `${digestOf(bytes)} ${handle}\n`);
}

/** Returns a lookup from a file's bytes to the URLs of its copies. */
export async function readCopies(worktree: string): Promise<(bytes: Uint8Array) => string[]> {
  const lines = ((await unlessMissing(readFile(await listPath(worktree), 'utf8'))) ?? '').split('\n');
  return (bytes) => {
    const start = `${digestOf(bytes)} `;
    return lines.filter((line) => line.startsWith(start)).map((line) => line.slice(start.length));
  };
}
