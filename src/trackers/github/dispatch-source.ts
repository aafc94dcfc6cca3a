import type { Binding } from '../../dispatch/binding';
import type { Reading, Source } from '../../dispatch/board';
import { Halted } from '../../dispatch/tick-context';
import { messageOf } from '../../model/errors';
import { Route } from '../../model/route';
import type { Tracker } from '../../workflow/tracker';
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
  private lastRead: { id: string; name: string } | undefined;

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

  async requireGrant(): Promise<void> {
    try {
      if (this.lastRead) await this.access.requireGrant(this.lastRead);
    } catch (error) {
      throw new Halted(messageOf(error));
    }
  }

  async read(bound: readonly Binding[]): Promise<Reading> {
    const reading = await (this.map === undefined ? this.readRepository(bound) : this.readMap(this.map));
    const issue = reading.boards[0]?.route.effort.issue;
    if (issue) this.lastRead = { id: issue.repositoryId, name: issue.repository };
    return reading;
  }

  private async readMap(number: number): Promise<Reading> {
    const tracker = this.trackerFor({ ...this.repository, number });
    const route = new Route(await tracker.read());
    return { boards: [{ tracker, route }], owner: tracker.state?.viewer ?? '', unread: [] };
  }

  /** A ticket of a map is read through that map, so that its worker gets the destination and the map's state counts. */
  private async readRepository(bound: readonly Binding[]): Promise<Reading> {
    const { maps, taskListed, unfinished, viewer } = await listMaps(this.access.client, this.repository, {
      closed: true,
    });
    const reading: Reading = { boards: [], owner: viewer.login, unread: [] };
    const add = async (tracker: Tracker) => {
      try {
        reading.boards.push({ tracker, route: new Route(await tracker.read()) });
      } catch (error) {
        if (isTrouble(error, 'limited', 'signed-out')) throw error;
        if (tracker === this.loose || !isTrouble(error, 'gone'))
          reading.unread.push({ map: tracker.location, message: messageOf(error) });
      }
    };
    const live = bound.filter(({ phase }) => phase !== 'closed');
    const addresses = [
      ...maps.flatMap(({ address, open }) => (open ? address : [])),
      // A closed map starts nothing, and its open tickets must say so.
      ...unfinished,
      ...live.flatMap(({ map }) => parseIssueUrl(map) ?? []),
    ];
    for (const tracker of new Set(addresses.map(({ number }) => this.trackerFor({ ...this.repository, number }))))
      await add(tracker);
    const looseBound = live.flatMap(({ map, handle }) => (map === this.loose.location && parseIssueUrl(handle)) || []);
    await add(this.loose.include(looseBound).exclude({ maps: maps.map(({ address }) => address), taskListed }));
    return reading;
  }

  private trackerFor(address: IssueAddress): GitHubTracker {
    const tracker = this.trackers.get(issueUrl(address)) ?? new GitHubTracker(this.access, address);
    this.trackers.set(issueUrl(address), tracker);
    return tracker;
  }
}
