import * as vscode from 'vscode';
import { fullName, type RepositoryAddress } from '../../trackers/github/address';
import type { RepositoryListing } from '../../trackers/github/list-maps';
import { findRemotes, repositoryUrl, type Remote } from '../../trackers/github/remotes';
import { inert } from '../inert';
import type { Notice } from '../maps';
import { workspaceRoots } from '../workspace';
import type { GitHubService } from './service';
import { noticeOf } from './failure-notice';

/** A workspace folder with a remote on GitHub. */
export class Checkout {
  listing?: RepositoryListing;
  isSignedIn = false;
  private failure?: Notice;

  constructor(
    readonly path: string,
    readonly remotes: Remote[],
    private readonly github: GitHubService,
    private readonly state: vscode.Memento,
  ) {}

  /** Where its maps are. A fork has none until the user has chosen. */
  get repository(): RepositoryAddress | undefined {
    const chosen = this.state.get<string>(this.choiceKey);
    const { remotes } = this;
    return remotes.find(({ repository }) => remotes.length === 1 || repositoryUrl(repository) === chosen)?.repository;
  }

  /** Empty until the user has signed in. */
  get notices(): Notice[] {
    const { repository, listing, failure } = this;
    if (!this.isSignedIn) return [];
    if (!repository) {
      const action = { action: 'Choose Repository', command: 'wayfinder.chooseRepository' };
      return [{ message: this.question, icon: 'repo-forked', ...action }];
    }
    return failure ? [failure] : listing ? renameNotices(repository, listing) : [];
  }

  /** The last attempt to list its maps succeeded. */
  get isListed(): boolean {
    return this.listing !== undefined && this.failure === undefined;
  }

  get question(): string {
    return `Which repository holds the maps: ${this.remotes.map(({ repository }) => fullName(repository)).join(' or ')}?`;
  }

  async choose(repository: RepositoryAddress): Promise<void> {
    this.listing = this.failure = undefined;
    await this.state.update(this.choiceKey, repositoryUrl(repository));
  }

  /** Sends nothing without a token. A failure leaves the last listing in place. */
  async list(): Promise<void> {
    const { repository, github } = this;
    const hosts = repository ? [repository.host] : this.remotes.map((remote) => remote.repository.host);
    this.isSignedIn = (await Promise.all(hosts.map((host) => github.signIn.token(host)))).some(Boolean);
    if (!this.isSignedIn) this.listing = undefined;
    else if (!repository) await this.askOnce();
    else {
      try {
        const { listMaps } = await import('../../trackers/github/list-maps');
        const { client } = github.accessFor(repository.host, this.path, { ask: false });
        this.listing = await listMaps(client, repository, { building: true });
        this.failure = undefined;
      } catch (error) {
        this.failure = noticeOf(error, repository.host);
      }
    }
  }

  private get choiceKey(): string {
    return `githubRepository ${this.path}`;
  }

  /** A row in the tree goes on asking after the notification is dismissed. */
  private async askOnce(): Promise<void> {
    if (this.state.get(this.choiceKey) !== undefined) return;
    await this.state.update(this.choiceKey, '');
    const buttons = this.remotes.map(({ remote, repository }) => ({ title: remote, url: repositoryUrl(repository) }));
    void vscode.window
      .showInformationMessage(inert(this.question), ...buttons)
      .then((button) => button && vscode.commands.executeCommand('wayfinder.chooseRepository', { url: button.url }));
  }
}

function renameNotices(asked: RepositoryAddress, { repository }: RepositoryListing): Notice[] {
  if (fullName(asked).toLowerCase() === fullName(repository).toLowerCase()) return [];
  return [{ message: `${fullName(asked)} is now ${fullName(repository)}. Update your git remote.`, icon: 'info' }];
}

/** Git obeys the repository's own configuration, so it is not run in an untrusted workspace. */
export async function findCheckouts(github: GitHubService, state: vscode.Memento, known: Checkout[]) {
  const found: Checkout[] = [];
  for (const path of vscode.workspace.isTrusted ? workspaceRoots() : []) {
    const remotes = await findRemotes(path, github.signIn.known.hosts);
    const isSame = (other: Checkout) => JSON.stringify(other.remotes) === JSON.stringify(remotes);
    // Two folders of one repository would list everything twice.
    if (remotes.length === 0 || found.some(isSame)) continue;
    found.push(
      known.find((other) => other.path === path && isSame(other)) ?? new Checkout(path, remotes, github, state),
    );
  }
  return found;
}
