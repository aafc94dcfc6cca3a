import { Blocked } from '../../model/errors';
import type { Tracker, TrackerWriter } from '../../app/tracker';
import { fullName, keyOf, type IssueAddress, type RepositoryAddress } from './address';
import { effortFrom } from './assemble';
import { parentsNamedIn } from './body';
import type { GitHubAccess, GitHubClient } from './client';
import { canWrite, explainMissing, querySupported } from './fetch-issues';
import { mayBeAbout, type FetchedMap } from './fetch-map';
import { asOnlyWriter } from './github-tracker';
import { GitHubWriter } from './github-writer';
import { isMapLabel, MAP_LABEL } from './labels';
import { MapLoader } from './load';
import { addressOf, issueFragment, nodesOf, PAGE_INFO, toIssue, type Connection, type IssueNode } from './nodes';
import type { Features, Issue } from './state';

type Node = IssueNode & { above?: Pick<IssueNode, 'labels'> | null };
interface Reply {
  viewer: { login: string };
  repository: { id: string; nameWithOwner: string; viewerPermission: string | null; issues: Connection<Node> } | null;
}

/** The repository's maps, closed ones too, and the issues in their task lists. */
interface Mapped {
  maps: IssueAddress[];
  taskListed: IssueAddress[];
}

/** Every open issue that is neither a map nor part of one, as the children of a map that does not exist. */
async function fetchLooseIssues(
  client: GitHubClient,
  features: Features,
  { owner, name, host }: IssueAddress,
  mapped: Mapped,
): Promise<FetchedMap> {
  const query = () => `query Issues($owner: String!, $name: String!, $after: String) {
    viewer { login }
    repository(owner: $owner, name: $name) {
      id nameWithOwner viewerPermission
      issues(first: 50, after: $after, states: [OPEN], orderBy: { field: CREATED_AT, direction: ASC }) {
        ${PAGE_INFO} nodes { ...Ticket ${features.subIssues ? 'above: parent { labels(first: 30) { totalCount nodes { name } } }' : ''} }
      }
    }
  } ${issueFragment(features)}`;
  const [maps, taskListed] = [new Set(mapped.maps.map(keyOf)), new Set(mapped.taskListed.map(keyOf))];
  const isMapped = ({ address, body }: Issue) =>
    taskListed.has(keyOf(address)) || parentsNamedIn(body, address).some((parent) => maps.has(keyOf(parent)));
  const subIssues: Issue[] = [];
  let missingChildren = 0;
  for (let after: string | null | undefined; ;) {
    const { data, errors } = await querySupported<Reply>(client, features, query, { owner, name, after });
    const found = data?.repository;
    if (!data || !found?.issues.nodes) throw explainMissing(`the issues of ${owner}/${name}`, errors);
    for (const [at, node] of found.issues.nodes.entries()) {
      if (!node) missingChildren++;
      if (!node || [...nodesOf(node.labels), ...nodesOf(node.above?.labels)].some((label) => isMapLabel(label.name)))
        continue;
      const issue = toIssue(node, host, features);
      // A gap in one issue holds that one, and not the rest.
      if (errors.some((error) => mayBeAbout(error, at, 'issues'))) issue.unknown ??= 'details';
      if (!isMapped(issue)) subIssues.push(issue);
    }
    after = found.issues.pageInfo?.endCursor;
    if (found.issues.pageInfo?.hasNextPage) continue;
    const { login } = data.viewer;
    const map = standInMap(addressOf({ number: 0, repository: found }, host), found.id, login);
    return {
      viewer: login,
      canWrite: canWrite(found.viewerPermission),
      map,
      subIssues,
      namingMap: [],
      missingChildren,
    };
  }
}

function standInMap(address: IssueAddress, repositoryId: string, login: string): Issue {
  return {
    nodeId: repositoryId,
    databaseId: '',
    repositoryId,
    address,
    title: fullName(address),
    body: '',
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
  private mapped: Mapped = { maps: [], taskListed: [] };

  constructor(
    private readonly access: GitHubAccess,
    repository: RepositoryAddress,
  ) {
    this.location = this.mapHandle = `${repository.host.web}/${fullName(repository)}/issues`;
    this.roots = [access.checkout];
    this.loader = new MapLoader(access.client, { ...repository, number: 0 }, (client, features, address) =>
      fetchLooseIssues(client, features, address, this.mapped),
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
    return effortFrom(await this.loader.load());
  }

  change<T>(work: (writer: TrackerWriter) => Promise<T>): Promise<T> {
    return asOnlyWriter(this.access, this.location, () => work(new MaplessWriter(this.access, this.loader)));
  }
}
