/** What would be lost with a worktree. */
import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { AGENTS } from '../../agents';
import { gitOrThrow } from '../../system/git';

/** What tools fetch or derive, and would again. Folders such as `out` and `build` may hold results, so they are not here. */
const REMADE =
  /(?:^|\/)(?:node_modules|__pycache__|\.?venv|\.(?:tox|gradle|next|turbo|(?:mypy|pytest|ruff)_cache)|\.DS_Store|[^/]+\.(?:pyc|tsbuildinfo))$/;
const AGENTS_FILES = AGENTS.flatMap(({ leaves = [] }) => leaves);

/** What the tracker knows of a worktree's files. Paths are from the worktree's root, with forward slashes. */
export interface Citations {
  /** A ticket points into the worktree itself for it, so no copy can stand in. */
  pointsAt(path: string): boolean;
  /** The worktree's own ticket names something in this folder. */
  names(path: string): boolean;
  hasCopyOf(file: string): boolean;
}

export const NO_CITATIONS: Citations = { pointsAt: () => false, names: () => false, hasCopyOf: () => false };

const entryAt = (path: string) =>
  existsSync(join(path, '..')) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;

export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [entryAt(a), entryAt(b)];
  if (!first?.isFile() || !second?.isFile()) return false;
  return first.size === second.size && readFileSync(a).equals(readFileSync(b));
}

export interface Survey {
  /** The first few paths of each kind that exist nowhere else. */
  uncommitted: string[];
  ignored: string[];
  hasChanges: boolean;
}

export async function surveyWork(worktree: string, checkout: string, citations: Citations): Promise<Survey> {
  const isCopied = (path: string) => {
    const [own, theirs] = [join(worktree, path), join(checkout, path)];
    if (!entryAt(own)) return !entryAt(theirs);
    if (citations.pointsAt(path)) return false;
    const isRunnable = (file: string) => (statSync(file).mode & 0o100) !== 0;
    return (isSameFile(own, theirs) && isRunnable(own) === isRunnable(theirs)) || citations.hasCopyOf(own);
  };
  function* ignoredWork(path: string): Generator<string> {
    const own = join(worktree, path);
    const isFolder = lstatSync(own).isDirectory();
    const isRemade =
      REMADE.test(path) || AGENTS_FILES.includes(path) || (isFolder && existsSync(join(own, 'CACHEDIR.TAG')));
    if (isRemade && !citations.pointsAt(path) && !citations.names(path)) return;
    if (isFolder && basename(path) !== '.git')
      for (const name of readdirSync(own)) yield* ignoredWork(`${path}/${name}`);
    else if (!isCopied(path)) yield path;
  }

  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
  const survey: Survey = { uncommitted: [], ignored: [], hasChanges: false };
  for (const entry of (await gitOrThrow(worktree, 'status', ...flags)).split('\0').filter(Boolean)) {
    const [code, path] = [entry.slice(0, 2), entry.slice(3).replace(/\/$/, '')];
    if (code === '!!') {
      for (const file of ignoredWork(path)) if (survey.ignored.push(file) >= 3) break;
      continue;
    }
    survey.hasChanges = true;
    // With two letters, the index holds a version that is neither the commit's nor the file's.
    if (/\w\w/.test(code) || !isCopied(path)) survey.uncommitted.push(path);
  }
  return { ...survey, uncommitted: survey.uncommitted.slice(0, 3), ignored: survey.ignored.slice(0, 3) };
}
