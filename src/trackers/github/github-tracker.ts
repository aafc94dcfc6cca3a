import type { Effort } from '../../model/effort';
import { withLock } from '../../system/lock';
import type { Tracker } from '../../app/tracker';
import { formatReference, issueUrl, type IssueAddress } from './address';
import { effortFrom } from './assemble';
import { parentsNamedIn } from './body';
import type { GitHubAccess } from './client';
import { GitHubWriter } from './github-writer';
import { MapLoader } from './load';
import { ReplacedVersions } from './stale-reads';
import type { MapState } from './state';

/** Charting a large map holds the lock for minutes, since writes are paced. */
const LOCK_WAIT_MS = 120_000;

export function asOnlyWriter<T>(access: GitHubAccess, location: string, work: () => Promise<T>): Promise<T> {
  const lock = access.lock ?? ((name, locked) => withLock(name, locked, { waitMs: LOCK_WAIT_MS }));
  return lock(location.toLowerCase(), async () => {
    // Waiting first keeps what the work reads and checks fresh for its first write.
    await access.client.readyToWrite();
    return work();
  });
}

/** A map kept as a GitHub issue, with its tickets as sub-issues. */
export class GitHubTracker implements Tracker {
  readonly location: string;
  readonly mapHandle: string;
  readonly roots: string[];
  // Writers have a loader of their own, so that a poll never replaces what a write has just read back.
  private readonly forReading: MapLoader;
  private readonly forWriting: MapLoader;
  private readonly replaced: ReplacedVersions;

  constructor(
    private readonly access: GitHubAccess,
    readonly address: IssueAddress,
  ) {
    this.location = this.mapHandle = issueUrl(address);
    this.roots = [access.checkout];
    this.forReading = new MapLoader(access.client, address);
    this.forWriting = new MapLoader(access.client, address);
    this.replaced = new ReplacedVersions(access.client);
  }

  /** What was last read, which `effortFrom` can show again when GitHub cannot be reached. */
  get state(): MapState | undefined {
    return this.forReading.last;
  }

  get login(): string | undefined {
    return this.state?.viewer;
  }

  async read(): Promise<Effort> {
    return effortFrom(await this.replaced.load(this.forReading));
  }

  change<T>(work: (writer: GitHubWriter) => Promise<T>): Promise<T> {
    return asOnlyWriter(this.access, this.location, () =>
      work(new GitHubWriter(this.access, this.forWriting, this.replaced)),
    );
  }

  closeMap(): Promise<void> {
    return this.change(async (writer) => (await writer.mapWrites()).close('completed'));
  }

  addToMap(issue: IssueAddress): Promise<void> {
    return this.change(async (writer) => {
      const writes = await writer.adopt(issue);
      if (writes.issue.parentId !== undefined) return;
      await writes.editBody((text) => {
        if (parentsNamedIn(text.text, issue).length === 0)
          text.insertBlock(0, `Part of ${formatReference(this.address, issue)}`);
      });
    });
  }
}
