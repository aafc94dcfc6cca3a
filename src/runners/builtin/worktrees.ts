import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Refused, type Workspace } from '../../dispatch/runner';
import { digestOf } from '../../model/digest';
import { Blocked } from '../../model/errors';
import { git, gitOrThrow } from '../../system/git';
import { isInside } from '../../system/paths';
import { isSamePath, spellingOf } from '../../system/same-path';

/** One checkout's worktrees, which are kept in the state folder. */
export class Worktrees {
  private readonly key: string;

  constructor(
    private readonly stateFolder: string,
    private readonly checkout: string,
  ) {
    this.key = digestOf(checkout).slice(0, 8);
  }

  private get home(): string {
    mkdirSync(this.stateFolder, { recursive: true });
    return join(spellingOf(this.stateFolder), 'worktrees', this.key);
  }

  async check(): Promise<void> {
    if ((await git(this.checkout, 'rev-parse', '--verify', 'HEAD')) === undefined) {
      throw new Blocked(
        `${this.checkout} has no commit yet, and a worktree needs one to start from. Commit something first.`,
      );
    }
    if (isInside(spellingOf(this.checkout), this.home))
      throw new Blocked(`The state folder ${this.stateFolder} is inside the checkout, where worktrees must not go.`);
  }

  /** As git itself lists them, and only those that are really there. */
  async list(): Promise<Workspace[]> {
    const { home, key } = this;
    const entries = (await gitOrThrow(this.checkout, 'worktree', 'list', '--porcelain')).split(/\n\n/);
    return entries.flatMap((entry) => {
      const directory = resolve(/^worktree (.*)$/m.exec(entry)?.[1] ?? '');
      // Git marks a worktree as locked until it has filled it.
      if (
        !isSamePath(dirname(directory), home) ||
        !existsSync(join(directory, '.git')) ||
        /^locked initializing/m.test(entry)
      )
        return [];
      const slug = basename(directory);
      return { id: `${key}/${slug}`, slug, branch: /^branch refs\/heads\/(.*)$/m.exec(entry)?.[1] ?? '', directory };
    });
  }

  async hasLeftover(slug: string): Promise<boolean> {
    return (
      existsSync(join(this.home, slug)) ||
      (await git(this.checkout, 'show-ref', '--verify', `refs/heads/${slug}`)) !== undefined
    );
  }

  async create(slug: string): Promise<Workspace> {
    if (await this.hasLeftover(slug)) throw new Refused(`A branch or folder called ${slug} already exists.`);
    await gitOrThrow(this.checkout, 'worktree', 'add', '-b', slug, join(this.home, slug), 'HEAD');
    const made = (await this.list()).find((workspace) => workspace.slug === slug);
    if (!made) throw new Error(`Git does not list the worktree ${slug} that it was asked to make.`);
    return made;
  }

  /** Its branch stays. */
  async remove({ directory }: Pick<Workspace, 'directory'>): Promise<void> {
    const changes = await gitOrThrow(directory, 'status', '--porcelain', '--untracked-files=all');
    const firstPaths = changes.split('\n', 3).map((line) => line.slice(3));
    if (changes !== '') throw new Blocked(`It has uncommitted work: ${firstPaths.join(', ')}.`);
    if ((await git(directory, 'symbolic-ref', '--quiet', 'HEAD')) === undefined)
      throw new Blocked('It is on no branch, so its commits would be lost.');
    await gitOrThrow(this.checkout, 'worktree', 'remove', directory);
  }
}
