import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { coalesce } from '../../system/coalesce';
import { isSameRepository, issueUrl, keyOf, parseIssueUrl, type IssueAddress } from '../../trackers/github/address';
import type { Maps } from '../maps';
import { setContext, workspaceRoots } from '../workspace';
import { findCheckouts, type Checkout } from './checkouts';
import type { GitHubMap } from './github-map';
import { Poller } from './poller';
import type { GitHubService } from './service';

const SHOWN = 'githubMaps';
const QUIET_MAPS_EVERY_MS = 10 * 60_000;

/** What this folder's commands and rows work with. */
export interface GitHubParts {
  github: GitHubService;
  githubMaps: GitHubMaps;
  maps: Maps;
}

interface Shown {
  location: string;
  checkout: string;
  pinned: boolean;
}

/** Finds the maps of the workspace's GitHub repositories, and keeps them current. */
export class GitHubMaps {
  checkouts: Checkout[] = [];
  /** Settles once the kept maps are on show and the remotes are known. It does not wait for the network. */
  readonly restored: Promise<void>;
  private readonly known = new Map<string, GitHubMap>();
  private readonly polls = new vscode.EventEmitter<void>();
  /** Fires after every round of reading, whether or not it found a change. */
  readonly onDidPoll = this.polls.event;
  private readonly pollSoon = coalesce(() => this.logged(this.poll()));
  private readonly poller = new Poller(this.pollSoon);
  readonly keepPolling = () => this.poller.hold();
  private wantsEverything = false;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly github: GitHubService,
    private readonly maps: Maps,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const refresh = () => this.refresh();
    context.subscriptions.push(
      this.polls,
      this.poller,
      github.signIn.onDidChange(refresh),
      vscode.workspace.onDidGrantWorkspaceTrust(refresh),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
    );
    this.restored = this.logged(this.restore());
    void this.pollSoon();
  }

  get all(): GitHubMap[] {
    return [...this.known.values()];
  }

  get(location: string): GitHubMap | undefined {
    return this.known.get(location.toLowerCase());
  }

  /** Reads the remotes again, and every map. */
  refresh(): Promise<void> {
    this.wantsEverything = true;
    return this.pollSoon();
  }

  /** Shows a map now. It is pinned if it has ended, or is not in one of the workspace's repositories. */
  async open(address: IssueAddress, checkout: string): Promise<GitHubMap> {
    const map = await this.add(address, checkout);
    const wasPinned = map.isOpenedByHand;
    // A poll that ends meanwhile must not take it away.
    map.isOpenedByHand = true;
    await map.refresh();
    const isListed = this.checkouts.some(({ listing }) =>
      listing?.building.some((one) => keyOf(one) === keyOf(address)),
    );
    map.isOpenedByHand =
      wasPinned ||
      map.hasEnded ||
      map.isMissing ||
      (map.isSpec && !isListed) ||
      !this.checkouts.some((other) => isCheckoutOf(other, address));
    await this.remember();
    this.polls.fire();
    return map;
  }

  async remove(map: GitHubMap): Promise<void> {
    this.known.delete(map.location.toLowerCase());
    await map.remove();
    await this.remember();
  }

  private logged(work: Promise<void>): Promise<void> {
    return work.catch((error: unknown) => {
      this.log.error(`Looking for maps on GitHub failed: ${messageOf(error)}`);
    });
  }

  private async add(address: IssueAddress, checkout: string): Promise<GitHubMap> {
    const { GitHubMap } = await import('./github-map');
    const { maps, log, context, github } = this;
    const services = { maps, log, storage: (context.storageUri ?? context.globalStorageUri).fsPath };
    const map =
      this.get(issueUrl(address)) ??
      new GitHubMap(github.accessFor(address.host, checkout, { ask: true }), address, services);
    this.known.set(map.location.toLowerCase(), map);
    return map;
  }

  private async restore(): Promise<void> {
    // Starting git takes long enough to show in the extension's activation.
    await new Promise(setImmediate);
    for (const { location, checkout, pinned } of this.context.workspaceState.get<Shown[]>(SHOWN, [])) {
      const address = parseIssueUrl(location);
      if (!address || !this.github.signIn.knows(address.host)) continue;
      const map = await this.add(address, checkout);
      map.isOpenedByHand = pinned;
      await map.restore();
    }
    await this.findCheckouts();
  }

  private async findCheckouts(): Promise<void> {
    this.checkouts = await findCheckouts(this.github, this.context.workspaceState, this.checkouts);
  }

  private async remember(): Promise<void> {
    const shown = this.all.map(({ location, checkout, isOpenedByHand: pinned }): Shown => ({
      location,
      checkout,
      pinned,
    }));
    await this.context.workspaceState.update(SHOWN, shown.length > 0 ? shown : undefined);
  }

  private async poll(): Promise<void> {
    await this.restored;
    const everything = this.wantsEverything;
    this.wantsEverything = false;
    if (everything) await this.findCheckouts();
    const listed = new Set<GitHubMap>();
    for (const checkout of this.checkouts) {
      await checkout.list();
      const { maps = [], building = [] } = checkout.listing ?? {};
      for (const address of [...maps.map((map) => map.address), ...building])
        listed.add(await this.add(address, checkout.path));
    }
    for (const map of this.all) {
      const maySkip = !everything && this.maps.isQuiet(map) && map.ageMs < QUIET_MAPS_EVERY_MS && !map.error;
      if (!maySkip) await map.refresh();
      if (!listed.has(map) && this.hasLeft(map)) await this.remove(map);
    }
    await this.remember();
    const isSignedOut = this.checkouts.some(({ isSignedIn }) => !isSignedIn);
    setContext({ hasGitHub: this.checkouts.length > 0, isSignedOut, isFork: this.checkouts.some(isFork) });
    this.polls.fire();
  }

  private hasLeft(map: GitHubMap): boolean {
    if (!this.github.signIn.knows(map.address.host)) return true;
    if (map.isOpenedByHand) return false;
    if ((map.hasEnded && !map.hasEndedElsewhere) || !workspaceRoots().includes(map.checkout)) return true;
    // Only a token that still sees the repository shows that the map itself is gone, or that a spec now has a map.
    const mayHaveGone = map.isMissing || (map.isSpec && !map.hasEnded);
    if (mayHaveGone && this.checkouts.some((checkout) => checkout.isListed && isCheckoutOf(checkout, map.address)))
      return true;
    // Without a listing, a repository that was renamed cannot be told from one that is no longer a remote.
    const mayOwn = (checkout: Checkout) => !checkout.listing || isCheckoutOf(checkout, map.address);
    return vscode.workspace.isTrusted && !this.checkouts.some(mayOwn);
  }
}

const isFork = ({ remotes }: Checkout) => remotes.length > 1;

function isCheckoutOf({ listing, repository }: Checkout, address: IssueAddress): boolean {
  const present = listing?.repository ?? repository;
  return present?.host.web === address.host.web && isSameRepository(present, address);
}
