/** Asks git which files existed when a reference was written. */
import { posix } from 'node:path';
import { git, gitWithInput } from '../../system/git';

const withoutId = (handle: string) => handle.replace(/\d+(?=[^/]*$)/, '');
const leadOf = (line: string) => /^\D*/.exec(line)?.[0];

/** While a rebase is stopped, the lines of the commit that it is replaying are in no commit of the branch. */
async function replayedCommit(folder: string, handle: string, line: string): Promise<string | undefined> {
  const text = await git(folder, 'cat-file', 'blob', `REBASE_HEAD:./${handle}`);
  return text?.split('\n').includes(line) ? 'REBASE_HEAD' : undefined;
}

/**
 * Those of `candidates` that were in the commit which put `word` on this line of the file. Git's index stands in for
 * the file, since an earlier renumbering may have renamed it or changed the rest of the line.
 */
export async function presentWhenWritten(
  folder: string,
  reference: { handle: string; line: string; word: string },
  candidates: string[],
): Promise<string[]> {
  const { handle, line, word } = reference;
  const deleted = (await git(folder, 'ls-files', '-z', '--deleted', '--', posix.dirname(handle)))?.split('\0') ?? [];
  const known = deleted.find((name) => withoutId(name) === withoutId(handle)) ?? handle;
  const text = (await git(folder, 'cat-file', 'blob', `:./${known}`)) ?? '';
  const at =
    1 + text.split('\n').findIndex((old) => leadOf(old) === leadOf(line) && old.split(/[^\w#-]/).includes(word));
  if (at === 0) return [];
  const args = ['blame', '--porcelain', '--no-textconv', '--contents', '-', '-L', `${at},${at}`, '--', known];
  const blamed = /^(?!0+ )[\da-f]{40,}/.exec(await gitWithInput(folder, args, `${text}\n`).catch(() => ''))?.[0];
  const commit = blamed ?? (await replayedCommit(folder, known, text.split('\n')[at - 1] ?? ''));
  if (commit === undefined) return [];
  const present = await git(folder, 'ls-tree', '-z', '--name-only', commit, '--', ...candidates);
  return candidates.filter((candidate) => present?.split('\0').includes(candidate));
}
