import { existsSync } from 'node:fs';
import { chmod, lstat, mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Blocked } from '../model/errors';
import { replaceFile } from '../system/atomic-write';
import { git } from '../system/git';
import { isInside } from '../system/paths';
import { fileOnlyIn, forkPoint, nameIn } from '../app/worker-files';

export interface StrandedFile {
  /** From the root of either tree. */
  path: string;
  from: string;
  to: string;
  /** The checkout's own version when the list was made; nothing if it has none. */
  present: Buffer | undefined;
  /** The worktree's version at that time. */
  offered: Buffer;
}

const isFile = async (path: string) => (await stat(path).catch(() => undefined))?.isFile() === true;

/** The files that a worker added or changed in its worktree, and that the checkout lacks or has otherwise. */
export async function findStrandedFiles(
  worktree: string,
  checkout: string,
  named: readonly string[] = [],
): Promise<StrandedFile[]> {
  const root = await realpath(worktree);
  const base = await forkPoint(root, checkout);
  const changed = await git(root, 'diff', '--name-only', '-z', '--no-renames', '--diff-filter=d', base);
  const added = await git(root, 'ls-files', '--others', '--exclude-standard', '-z');
  if (changed === undefined || added === undefined) throw new Blocked(`Git cannot list the changes in ${worktree}.`);
  const paths = new Set<string>();
  // Git does not list an ignored file, which counts only when the worker names it.
  for (const handle of named) {
    const own = await fileOnlyIn({ roots: [checkout], worktree: root }, handle);
    if (own !== undefined) paths.add(await nameIn(root, own));
  }
  for (const path of `${changed}\0${added}`.split('\0')) paths.add(path);
  const files: StrandedFile[] = [];
  for (const path of paths) {
    const [from, to] = [join(root, path), join(checkout, path)];
    if (!(await isFile(from)) || !isInside(root, await realpath(from)) || /(?:^|\/)\.git(?:\/|$)/i.test(path)) continue;
    const [offered, present] = [await readFile(from), (await isFile(to)) ? await readFile(to) : undefined];
    if (!present?.equals(offered)) files.push({ path, from, to, present, offered });
  }
  return files;
}

/** Copies one file, unless either version has changed since the user saw the difference. */
export async function bringIntoCheckout(file: StrandedFile, checkout: string): Promise<void> {
  const { path, from, to, present, offered } = file;
  let existing = to;
  while (!existsSync(existing)) existing = dirname(existing);
  if (!isInside(await realpath(checkout), await realpath(existing)))
    throw new Blocked(`${path} would be written outside the checkout.`);
  if (!present && (await lstat(to).catch(() => undefined)))
    throw new Blocked(`Something else is at ${path} in the checkout. Look at it again.`);
  if (!offered.equals(await readFile(from)))
    throw new Blocked(`${path} has changed in the worktree meanwhile. Look at it again.`);
  await mkdir(dirname(to), { recursive: true });
  await replaceFile(to, offered, present);
  if (!present) await chmod(to, (await stat(from)).mode & 0o777);
}
