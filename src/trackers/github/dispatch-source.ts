import { z } from 'zod';
import type { Binding } from '../../dispatch/binding';
import type { Reading, Source, SourceProvider } from '../../dispatch/source';
import { Halted } from '../../dispatch/tick-context';
import { messageOf } from '../../model/errors';
import { Route } from '../../model/route';
import type { Tracker } from '../../app/tracker';
import { hostOf, issueUrl, parseIssueUrl, type Host, type IssueAddress, type RepositoryAddress } from './address';
import type { GitHubAccess } from './client';
import { GITHUB_RULES as rules, repositoryOf } from './dispatch-rules';
import { isFailure } from './errors';
import { GitHubTracker } from './github-tracker';
import { listMaps } from './list-maps';
import { LooseIssues } from './loose-issues';

/** One map's tickets, or with no `map`, every issue of the repository. */
const scopeSchema = z.object({
  kind: z.literal('github'),
  host: z
    .string()
    .min(1)
    .regex(/^[^@?#]*$/, 'A host is given with no credentials in it.'),
  owner: z.string().min(1),
  name: z.string().min(1),
  map: z.number().int().positive().optional(),
});
export type GitHubScope = z.infer<typeof scopeSchema>;

/** `accessFor` must never prompt. */
export function githubSources(accessFor: (host: Host, checkout: string) => GitHubAccess): SourceProvider<GitHubScope> {
  return {
    kind: 'github',
    fields: scopeSchema.shape,
    whyNoRemoteWorkers: null,
    open({ host, owner, name, map }, checkout) {
      const repository = { host: hostOf(host), owner, name };
      const scopeName = `${host}/${owner}/${name}${map === undefined ? '' : `/issues/${map}`}`;
      return new GitHubSource(scopeName, accessFor(repository.host, checkout), repository, map);
    },
  };
}

/** It is kept between ticks, since it remembers comments. */
class GitHubSource implements Source {
  private readonly trackers = new Map<string, GitHubTracker>();
  private readonly loose: LooseIssues;
  private lastRead: { id: string; name: string } | undefined;

  constructor(
    readonly scopeName: string,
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
    const effort = reading.maps[0]?.route.effort;
    if (effort) this.lastRead = repositoryOf(effort);
    return reading;
  }

  private async readMap(number: number): Promise<Reading> {
    const tracker = this.trackerFor({ ...this.repository, number });
    const route = new Route(await tracker.read());
    return { maps: [{ rules, tracker, route }], owner: tracker.state?.viewer ?? '', unread: [] };
  }

  /** A ticket of a map is read through that map, so that its worker gets the destination and the map's state counts. */
  private async readRepository(bound: readonly Binding[]): Promise<Reading> {
    const { maps, taskListed, unfinished, viewer } = await listMaps(this.access.client, this.repository, {
      closed: true,
    });
    const reading: Reading = { maps: [], owner: viewer.login, unread: [] };
    const add = async (tracker: Tracker) => {
      try {
        reading.maps.push({ rules, tracker, route: new Route(await tracker.read()) });
      } catch (error) {
        if (isFailure(error, 'limited', 'signed-out')) throw error;
        if (tracker === this.loose || !isFailure(error, 'gone'))
          reading.unread.push({ map: tracker.location, message: messageOf(error) });
      }
    };
    const live = bound.filter(({ phase }) => phase !== 'closed');
    const addresses = [
      ...maps.flatMap(({ address, open }) => (open ? address : [])),
      // A closed map is read too, so that its open tickets can show why they do not start.
      ...unfinished,
      ...live.flatMap(({ map }) => parseIssueUrl(map) ?? []),
    ];
    for (const tracker of new Set(addresses.map(({ number }) => this.trackerFor({ ...this.repository, number }))))
      await add(tracker);
    const looseBound = live.flatMap(({ map, handle }) => (map === this.loose.location && parseIssueUrl(handle)) || []);
    this.loose.select({ maps: maps.map(({ address }) => address), taskListed }, looseBound);
    await add(this.loose);
    return reading;
  }

  private trackerFor(address: IssueAddress): GitHubTracker {
    const tracker = this.trackers.get(issueUrl(address)) ?? new GitHubTracker(this.access, address);
    this.trackers.set(issueUrl(address), tracker);
    return tracker;
  }
}
