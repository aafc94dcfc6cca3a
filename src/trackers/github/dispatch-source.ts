import type { Binding } from '../../dispatch/binding';
import type { Reading, Source } from '../../dispatch/board';
import { messageOf } from '../../model/errors';
import { Route } from '../../model/route';
import { issueUrl, parseIssueUrl, type IssueAddress, type RepositoryAddress } from './address';
import type { GitHubAccess } from './client';
import { isTrouble } from './errors';
import { GitHubTracker } from './github-tracker';
import { listMaps } from './list-maps';
import { LooseIssues } from './loose-issues';

/** One map's direct children, or with no `map`, all of a repository. Keep it between ticks: it remembers comments. */
export class GitHubSource implements Source {
  private readonly trackers = new Map<string, GitHubTracker>();
  private readonly loose: LooseIssues;

  constructor(
    private readonly access: GitHubAccess,
    private readonly repository: RepositoryAddress,
    private readonly map: number | undefined,
  ) {
    this.loose = new LooseIssues(access, repository);
  }

  check(): Promise<void> {
    return Promise.resolve();
  }

  async read(bound: readonly Binding[]): Promise<Reading> {
    if (this.map === undefined) return this.readRepository(bound);
    const tracker = this.trackerFor({ ...this.repository, number: this.map });
    const route = new Route(await tracker.read());
    return { boards: [{ tracker, route }], owner: tracker.state?.viewer ?? '', unread: [] };
  }

  /** A ticket of a map is read through that map, so that its worker gets the destination and the map's state counts. */
  private async readRepository(bound: readonly Binding[]): Promise<Reading> {
    const { maps, viewer } = await listMaps(this.access.client, this.repository);
    const reading: Reading = { boards: [], owner: viewer.login, unread: [] };
    const addresses = [
      ...maps.map(({ address }) => address),
      ...bound.flatMap(({ map, phase }) => (phase === 'closed' ? [] : (parseIssueUrl(map) ?? []))),
    ];
    for (const tracker of new Set(addresses.map(({ number }) => this.trackerFor({ ...this.repository, number })))) {
      try {
        reading.boards.push({ tracker, route: new Route(await tracker.read()) });
      } catch (error) {
        if (isTrouble(error, 'limited', 'signed-out')) throw error;
        if (!isTrouble(error, 'gone')) reading.unread.push({ map: tracker.location, message: messageOf(error) });
      }
    }
    // With a map unread, there is no telling which issues are its own.
    if (reading.unread.length > 0)
      return {
        ...reading,
        unread: [...reading.unread, { map: this.loose.location, message: 'It waits until every map can be read.' }],
      };
    const looseBound = bound.flatMap(({ map, handle, phase }) =>
      map === this.loose.location && phase !== 'closed' ? (parseIssueUrl(handle) ?? []) : [],
    );
    reading.boards.push({ tracker: this.loose, route: new Route(await this.loose.include(looseBound).read()) });
    return reading;
  }

  private trackerFor(address: IssueAddress): GitHubTracker {
    const tracker = this.trackers.get(issueUrl(address)) ?? new GitHubTracker(this.access, address);
    this.trackers.set(issueUrl(address), tracker);
    return tracker;
  }
}
