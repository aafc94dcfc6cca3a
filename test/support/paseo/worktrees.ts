/** Real git worktrees, named as the daemon names them. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

function succeeds(cwd, ...args) {
  try {
    git(cwd, ...args);
    return true;
  } catch {
    return false;
  }
}

function firstFree(name, isTaken) {
  for (let count = 0; ; count++) {
    const candidate = count === 0 ? name : `${name}-${count}`;
    if (!isTaken(candidate)) return candidate;
  }
}

/** A name that is taken is no error: it gets a suffix. */
export function addWorktree(folder, { cwd, worktreeSlug = 'worktree', branchName, refName, baseBranch }) {
  if (!succeeds(cwd, 'rev-parse', '--git-dir')) throw new Error('Create worktree requires a git repository');
  const base = refName ?? baseBranch ?? 'HEAD';
  if (!succeeds(cwd, 'rev-parse', '--verify', base)) throw new Error(`Base branch not found: ${base}`);
  const wanted = worktreeSlug
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 50);
  const slug = firstFree(wanted, (name) => existsSync(join(folder, name)));
  const wantedBranch = branchName ?? wanted;
  const branch = firstFree(wantedBranch, (name) => succeeds(cwd, 'show-ref', '--verify', `refs/heads/${name}`));
  const directory = join(folder, slug);
  git(cwd, 'worktree', 'add', '-b', branch, directory, branch === wantedBranch ? base : wantedBranch);
  return { slug, branch, directory };
}

/** The branch stays. */
export function removeWorktree({ checkout, directory }) {
  git(checkout, 'worktree', 'remove', '--force', directory);
}
