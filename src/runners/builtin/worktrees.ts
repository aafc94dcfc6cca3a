import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Refused, type Workspace } from '../../dispatch/runner';
import { digestOf } from '../../model/digest';
import { Blocked } from '../../model/errors';
import { dataFolder } from '../../system/data-folder';
import { git, gitOrThrow } from '../../system/git';
import { isInside } from '../../system/paths';
import { isSamePath, spellingOf } from '../../system/same-path';
import { NO_CITATIONS, surveyWork } from './unsaved-work';

/** One checkout's worktrees, which are kept in the user's data folder. */
export class Worktrees {
  private readonly key: string;

  constructor(
    private readonly stateFolder: string,
    private readonly checkout: string,
  ) {
    this.key = digestOf(checkout).slice(0, 8);
  }

  /** Where version 0.1 made them. */
  get formerHome(): string {
    mkdirSync(this.stateFolder, { recursive: true });
    return join(spellingOf(this.stateFolder), 'worktrees', this.key);
  }

  /** Each ledger has its own, as two editors may dispatch in one checkout. */
  private get home(): string {
    return join(spellingOf(dataFolder()), 'worktrees', digestOf(this.formerHome).slice(0, 8));
  }

  isFormer(directory: string): boolean {
    return isSamePath(dirname(directory), this.formerHome);
  }

  async check(): Promise<void> {
    if ((await git(this.checkout, 'rev-parse', '--verify', 'HEAD')) === undefined) {
      throw new Blocked(
        `${this.checkout} has no commit yet, and a worktree needs one to start from. Commit something first.`,
      );
    }
    if (isInside(spellingOf(this.checkout), this.home)) {
      throw new Blocked(
        `The data folder ${dataFolder()} is inside the checkout, where worktrees must not go. Set XDG_DATA_HOME to another.`,
      );
    }
  }

  /** As git itself lists them, and only those that are really there. */
  async list(): Promise<Workspace[]> {
    const { home, key } = this;
    const entries = (await gitOrThrow(this.checkout, 'worktree', 'list', '--porcelain')).split(/\n\n/);
    return entries.flatMap((entry) => {
      const directory = resolve(/^worktree (.*)$/m.exec(entry)?.[1] ?? '');
      // By name, since the editor and a terminal may disagree about where the data folder is.
      const isOurs = basename(dirname(directory)) === basename(home) || this.isFormer(directory);
      // Git marks a worktree as locked until it has filled it.
      if (!isOurs || !existsSync(join(directory, '.git')) || /^locked initializing/m.test(entry)) return [];
      const slug = basename(directory);
      return { id: `${key}/${slug}`, slug, branch: /^branch refs\/heads\/(.*)$/m.exec(entry)?.[1] ?? '', directory };
    });
  }

  async hasLeftover(slug: string): Promise<boolean> {
    return [this.home, this.formerHome].some((home) => existsSync(join(home, slug))) || this.hasBranch(slug);
  }

  private async hasBranch(name: string): Promise<boolean> {
    return (await git(this.checkout, 'show-ref', '--verify', `refs/heads/${name}`)) !== undefined;
  }

  async create(slug: string): Promise<Workspace> {
    if (await this.hasLeftover(slug)) throw new Refused(`A branch or folder called ${slug} already exists.`);
    await gitOrThrow(this.checkout, 'worktree', 'add', '-b', slug, join(this.home, slug), 'HEAD');
    return this.named(slug);
  }

  private async named(slug: string): Promise<Workspace> {
    const found = (await this.list()).find((workspace) => workspace.slug === slug);
    if (!found) throw new Error(`Git does not list the worktree ${slug}.`);
    return found;
  }

  /** To the data folder. Git only renames, so the files are whole in one place or the other, and never cross disks. */
  async move({ slug, directory }: Workspace): Promise<Workspace> {
    const target = join(this.home, slug);
    await this.check();
    // Git would put the worktree inside it.
    if (existsSync(target)) throw new Blocked(`${target} is in the way.`);
    mkdirSync(this.home, { recursive: true });
    await gitOrThrow(this.checkout, 'worktree', 'move', directory, target);
    return this.named(slug);
  }

  /** Git renames a worktree first, and notes its new place after. */
  async repair(): Promise<void> {
    const { home } = this;
    const listed = (await this.list()).map(({ slug }) => slug);
    for (const slug of existsSync(home) ? readdirSync(home) : [])
      if (!listed.includes(slug)) await git(this.checkout, 'worktree', 'repair', join(home, slug));
  }

  /** At the same path, which some agents need to resume. A branch that has since been deleted starts anew. */
  async restore({ directory, branch }: { directory: string; branch?: string | undefined }): Promise<void> {
    const slug = basename(directory);
    if ((await this.list()).some((workspace) => workspace.slug === slug)) return;
    if (existsSync(directory)) throw new Blocked(`Something else is at ${directory}.`);
    // Git still has a record of a folder that was deleted by hand.
    await git(this.checkout, 'worktree', 'remove', directory);
    const name = branch || slug;
    const source = (await this.hasBranch(name)) ? [directory, name] : ['-b', name, directory, 'HEAD'];
    await gitOrThrow(this.checkout, 'worktree', 'add', ...source);
  }

  /** Only if all that it holds is somewhere else too. Its branch stays. */
  async remove({ directory }: Pick<Workspace, 'directory'>, citations = NO_CITATIONS): Promise<void> {
    const { uncommitted, ignored, hasChanges } = await surveyWork(directory, this.checkout, citations);
    if (uncommitted.length > 0) throw new Blocked(`It has uncommitted work: ${uncommitted.join(', ')}.`);
    if (ignored.length > 0)
      throw new Blocked(`It has git-ignored files that are cited, or kept nowhere else: ${ignored.join(', ')}.`);
    if ((await git(directory, 'symbolic-ref', '--quiet', 'HEAD')) === undefined)
      throw new Blocked('It is on no branch, so its commits would be lost.');
    // Force would also take a submodule's own commits.
    const modules = resolve(directory, await gitOrThrow(directory, 'rev-parse', '--git-path', 'modules'));
    const force = hasChanges && !existsSync(modules) ? ['--force'] : [];
    await gitOrThrow(this.checkout, 'worktree', 'remove', ...force, directory);
  }
}
