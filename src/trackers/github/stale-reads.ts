/** GitHub may answer a read from a copy that lacks the latest writes. */
import { setTimeout as sleep } from 'node:timers/promises';
import { digestOf } from '../../model/digest';
import type { GitHubClient } from './client';
import type { MapLoader } from './load';
import type { Issue, MapState } from './state';

const PAUSES_MS = [500, 2000];
const MAY_LAG_FOR_MS = 15_000;
const ABSENT = 'absent';

/**
 * Reads until the reply is current, and returns the last one even if it is not. The first pause is the gap that the
 * next write waits out anyway. The longer ones are left out if GitHub never `accepted` the write.
 */
export async function readUntil<T>(
  client: GitHubClient,
  read: () => Promise<T>,
  isCurrent: (reply: T) => boolean,
  accepted = true,
): Promise<T> {
  let reply = await read();
  for (const pause of [0, ...(accepted ? PAUSES_MS : [])]) {
    if (isCurrent(reply)) break;
    await Promise.all([client.readyToWrite(), pause > 0 && sleep(pause)]);
    reply = await read();
  }
  return reply;
}

function versionOf(issue: Issue | undefined): string {
  if (!issue) return ABSENT;
  const { title, body, open, stateReason, labels, assignees, parentId, nativeBlockers, comments } = issue;
  const said = comments?.map((comment) => [comment.id, comment.body]);
  return digestOf([title, body, open, stateReason, labels, assignees, parentId, nativeBlockers, said]);
}

/** What a map's issues looked like before our latest writes, so that a reply which shows that again is not believed. */
export class ReplacedVersions {
  private readonly byIssue = new Map<string, { versions: Set<string>; at: number }>();

  constructor(private readonly client: GitHubClient) {}

  /** With no `before`, the issue has just joined the map. */
  note(before: Issue | undefined, after: Issue): void {
    const versions = (this.byIssue.get(after.nodeId)?.versions ?? new Set<string>()).add(versionOf(before));
    versions.delete(versionOf(after));
    this.byIssue.set(after.nodeId, { versions, at: Date.now() });
  }

  load(loader: MapLoader): Promise<MapState> {
    return this.read(
      () => loader.load(),
      ({ map, children }) =>
        [...this.byIssue.keys()].filter((id) =>
          this.isReplaced(
            id,
            [map, ...children].find(({ nodeId }) => nodeId === id),
          ),
        ),
    );
  }

  /** One issue that exists. It is null or missing only if GitHub goes on saying so. */
  reload(loader: MapLoader, { nodeId, address }: Issue): Promise<Issue | null | undefined> {
    return this.read(
      () => loader.reload(address),
      (issue) => (this.isReplaced(nodeId, issue ?? undefined) ? [nodeId] : []),
    );
  }

  private async read<T>(read: () => Promise<T>, staleIn: (reply: T) => string[]): Promise<T> {
    for (const [id, { at }] of this.byIssue) if (Date.now() - at > MAY_LAG_FOR_MS) this.byIssue.delete(id);
    const reply = await readUntil(this.client, read, (latest) => staleIn(latest).length === 0);
    // What still looks old was changed back by someone.
    for (const id of staleIn(reply)) this.byIssue.delete(id);
    return reply;
  }

  private isReplaced(nodeId: string, issue: Issue | undefined): boolean {
    return this.byIssue.get(nodeId)?.versions.has(versionOf(issue)) === true;
  }
}
