import { existsSync } from 'node:fs';
import { mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Blocked } from '../model/errors';
import { replaceFile } from '../system/atomic-write';
import { git } from '../system/git';
import { isInside } from '../system/paths';

export interface StrandedFile {
  /** From the root of either tree. */
  path: string;
  from: string;
  to: string;
  /** The checkout's own version when the list was made; nothing if it has none. */
  present: Buffer | undefined;
}

/** The files that a worker added or changed in its worktree, and that the checkout lacks or has otherwise. */
export async function findStrandedFiles(
  worktree: string,
  checkout: string,
  named: readonly string[] = [],
): Promise<StrandedFile[]> {
  const root = await realpath(worktree);
  const base = await git(root, 'merge-base', 'HEAD', (await git(checkout, 'rev-parse', 'HEAD')) ?? 'HEAD');
  const changed = await git(root, 'diff', '--name-only', '-z', '--no-renames', '--diff-filter=d', base ?? 'HEAD');
  const added = await git(root, 'ls-files', '--others', '--exclude-standard', '-z');
  const files: StrandedFile[] = [];
  for (const path of new Set([...named, ...`${changed ?? ''}\0${added ?? ''}`.split('\0')].filter(Boolean))) {
    const [from, to] = [join(root, path), join(checkout, path)];
    if (
      !existsSync(from) ||
      !isInside(root, await realpath(from)) ||
      !(await stat(from)).isFile() ||
      /(?:^|[/\\])\.git(?:[/\\]|$)/i.test(path)
    )
      continue;
    const present = existsSync(to) ? await readFile(to) : undefined;
    if (!present?.equals(await readFile(from))) files.push({ path, from, to, present });
  }
  return files;
}

/** Copies one file, unless the checkout's version has changed since the user saw the difference. */
export async function bringIntoCheckout({ path, from, to, present }: StrandedFile, checkout: string): Promise<void> {
  let existing = to;
  while (!existsSync(existing)) existing = dirname(existing);
  if (!isInside(await realpath(checkout), await realpath(existing)))
    throw new Blocked(`${path} would be written outside the checkout.`);
  if (!present && existing === to)
    throw new Blocked(`${path} has appeared in the checkout meanwhile. Look at it again.`);
  await mkdir(dirname(to), { recursive: true });
  await replaceFile(to, await readFile(from), present);
}
