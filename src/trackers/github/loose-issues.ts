import { Blocked } from '../../model/errors';
import type { Tracker, TrackerWriter } from '../../app/tracker';
import { fullName, isSameRepository, keyOf, type IssueAddress, type RepositoryAddress } from './address';
import { ancestorsOf, ancestorsSelection, wasDetached, type WithAncestors } from './ancestors';
import { effortFrom } from './assemble';
import type { GitHubAccess, GitHubClient } from './client';
import { explainMissing, fetchIssues, viewerOf } from './fetch-issues';
import type { FetchedMap } from './fetch-map';
import { asOnlyWriter } from './github-tracker';
import { GitHubWriter } from './github-writer';
import { isMapLabel, isTypeLabel, MAP_LABEL } from './labels';
import { MapLoader } from './load';
import { addressOf, issueFragment, nodesOf, PAGE_INFO, toIssue, type Connection, type IssueNode } from './nodes';
import { parentsOf } from './own-lines';
import { inFittingPages, mayBeAbout, querySupported } from './query';
import { hasBuildText, hasSpecText, isBuildIssue, isSpec, statedParents } from './spec-signs';
import { ReplacedVersions } from './stale-reads';
import type { Features, Issue } from './state';

const PAGE = 50;

type Node = IssueNode & WithAncestors & { above?: Pick<IssueNode, 'labels'> | null };
interface Reply {
  viewer: { login: string };
  repository: { id: string; nameWithOwner: string; viewerPermission: string | null; issues: Connection<Node> } | null;
}

/** The repository's maps, closed ones too, and the issues in their task lists. */
interface Mapped {
  maps: IssueAddress[];
  taskListed: IssueAddress[];
}

interface Candidate {
  issue: Issue;
  /** The issues above it of which it is not yet known whether they are maps. */
  mayBeMaps: IssueAddress[];
  /** The parents that it names, if it says what to build. */
  mayBeSpecs: IssueAddress[];
}

/** Every open issue that is no map or spec, nor part of one, as the children of a map that does not exist. */
async function fetchLooseIssues(
  client: GitHubClient,
  features: Features,
  { owner, name, host }: IssueAddress,
  mapped: Mapped,
  size: number,
): Promise<FetchedMap> {
  const query = () => `query Issues($owner: String!, $name: String!, $after: String) {
    viewer { login }
    repository(owner: $owner, name: $name) {
      id nameWithOwner viewerPermission
      issues(first: ${size}, after: $after, states: [OPEN], orderBy: { field: CREATED_AT, direction: ASC }) {
        ${PAGE_INFO} nodes { ...Ticket ${ancestorsSelection(features)} ${features.subIssues ? 'above: parent { labels(first: 30) { totalCount nodes { name } } }' : ''} }
      }
    }
  } ${issueFragment(features)}`;
  const [maps, taskListed] = [new Set(mapped.maps.map(keyOf)), new Set(mapped.taskListed.map(keyOf))];
  const isMapped = (issue: Pick<Issue, 'address' | 'body'>, isDetached = false) =>
    maps.has(keyOf(issue.address)) ||
    taskListed.has(keyOf(issue.address)) ||
    parentsOf(issue, isDetached).some((parent) => maps.has(keyOf(parent)));
  const candidates: Candidate[] = [];
  let missingChildren = 0;
  for (let after: string | null | undefined; ;) {
    const { data, errors } = await querySupported<Reply>(client, features, query, { owner, name, after }, size);
    const found = data?.repository;
    if (!data || !found?.issues.nodes) throw explainMissing(`the issues of ${owner}/${name}`, errors);
    for (const [at, node] of found.issues.nodes.entries()) {
      if (!node) missingChildren++;
      if (!node || [...nodesOf(node.labels), ...nodesOf(node.above?.labels)].some((label) => isMapLabel(label.name)))
        continue;
      const issue = toIssue(node, host, features);
      // A gap in one issue holds that one, and not the rest.
      if (errors.some((error) => mayBeAbout(error, 'repository', 'issues', 'nodes', at))) issue.unknown ??= 'details';
      const above = ancestorsOf(node).map((one) => ({ address: addressOf(one, host), body: one.body }));
      if (isMapped(issue, wasDetached(node)) || above.some((one) => isMapped(one))) continue;
      const isOfSpec = above.some(({ body }) => hasSpecText(body));
      if (isSpec(issue) || isBuildIssue(issue, isOfSpec)) continue;
      // The parent's labels came with the issue, and this repository's maps are known.
      const further = issue.labels.some(isTypeLabel) ? above.slice(1).map(({ address }) => address) : [];
      candidates.push({
        issue,
        mayBeMaps: further.filter((address) => !isSameRepository(address, issue.address)),
        mayBeSpecs: above.length === 0 && hasBuildText(issue.body) ? statedParents(issue, wasDetached(node)) : [],
      });
    }
    after = found.issues.pageInfo?.endCursor;
    if (found.issues.pageInfo?.hasNextPage) continue;
    const { login, canWrite } = viewerOf(data.viewer, found.viewerPermission);
    const map = standInMap(addressOf({ number: 0, repository: found }, host), found.id, login);
    const subIssues = await outsideOtherMaps(client, features, candidates);
    return { viewer: login, canWrite, map, subIssues, namingMap: [], missingChildren };
  }
}

/** Leaves out the tickets that are nested under a map of another repository or name a spec, and holds those that may. */
async function outsideOtherMaps(client: GitHubClient, features: Features, candidates: Candidate[]): Promise<Issue[]> {
  const parents = candidates.flatMap(({ mayBeMaps, mayBeSpecs }) => [...mayBeMaps, ...mayBeSpecs]);
  const unread = new Map(parents.map((address) => [keyOf(address), address]));
  const { issues } = await fetchIssues(client, features, [...unread.values()]);
  const read = new Map([...unread.keys()].map((key, at) => [key, issues[at]]));
  return candidates.flatMap(({ issue, mayBeMaps, mayBeSpecs }) => {
    const above = mayBeMaps.map((address) => read.get(keyOf(address)));
    const named = mayBeSpecs.map((address) => read.get(keyOf(address))).filter((one) => one !== null);
    if (above.some((one) => one?.labels.some(isMapLabel)) || named.some((one) => one && isSpec(one))) return [];
    if ([...above, ...named].some((one) => !one || one.unknown)) issue.unknown ??= 'details';
    return issue;
  });
}

function standInMap(address: IssueAddress, repositoryId: string, login: string): Issue {
  return {
    nodeId: repositoryId,
    databaseId: '',
    repositoryId,
    address,
    title: fullName(address),
    // Marked as ours, so that it is trusted under an App's token too.
    body: '<!-- wayfinder:key none -->',
    open: true,
    stateReason: null,
    author: { login, association: 'NONE' },
    editor: undefined,
    labels: [MAP_LABEL],
    assignees: [],
    parentId: undefined,
    duplicateOf: undefined,
    nativeBlockers: [],
    commentStamp: '',
    comments: [],
  };
}

class MaplessWriter extends GitHubWriter {
  override editMap(): Promise<void> {
    return Promise.resolve();
  }

  override createTicket(): never {
    throw new Blocked('This issue belongs to no map, so there is nowhere to add a ticket.');
  }
}

/** A repository's tickets that have no map, for dispatching a whole repository. */
export class LooseIssues implements Tracker {
  readonly location: string;
  readonly mapHandle: string;
  readonly roots: string[];
  private readonly loader: MapLoader;
  private readonly replaced: ReplacedVersions;
  private mapped: Mapped = { maps: [], taskListed: [] };

  constructor(
    private readonly access: GitHubAccess,
    repository: RepositoryAddress,
  ) {
    this.location = this.mapHandle = `${repository.host.web}/${fullName(repository)}/issues`;
    this.roots = [access.checkout];
    this.replaced = new ReplacedVersions(access.client);
    this.loader = new MapLoader(access.client, { ...repository, number: 0 }, (client, features, address) =>
      inFittingPages(PAGE, (size) => fetchLooseIssues(client, features, address, this.mapped, size)),
    );
  }

  /** Leaves out the tickets of `mapped`, which are only worked through their maps, and keeps `bound` even once closed. */
  select(mapped: Mapped, bound: IssueAddress[]): void {
    this.mapped = mapped;
    this.loader.expected.splice(0, Infinity, ...bound);
  }

  get login(): string | undefined {
    return this.loader.last?.viewer;
  }

  async read() {
    return effortFrom(await this.replaced.load(this.loader));
  }

  change<T>(work: (writer: TrackerWriter) => Promise<T>): Promise<T> {
    return asOnlyWriter(this.access, this.location, () =>
      work(new MaplessWriter(this.access, this.loader, this.replaced)),
    );
  }
}
