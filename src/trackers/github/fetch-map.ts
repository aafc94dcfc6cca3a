import { fullName, keyOf, type IssueAddress } from './address';
import { parentsNamedIn } from './body';
import type { GitHubClient, QueryError } from './client';
import { isFailure } from './errors';
import { canWrite, explainAbsence, explainMissing, querySupported } from './fetch-issues';
import {
  addressOf,
  issueFragment,
  LOCATED,
  nodesOf,
  PAGE_INFO,
  toIssue,
  type Connection,
  type IssueNode,
  type Located,
} from './nodes';
import { MOST_CHILDREN, type Features, type Issue } from './state';

const SMALL_PAGE = 25;

interface Mention {
  source?: Partial<Located & { body: string }>;
}

interface MapNode extends IssueNode {
  subIssues?: Connection<IssueNode> | null;
  timelineItems?: Connection<Mention> | null;
}

interface MapReply {
  viewer: { login: string };
  repository: { viewerPermission: string | null; issue: MapNode | null } | null;
}

export interface FetchedMap {
  viewer: string;
  canWrite: boolean;
  map: Issue;
  subIssues: Issue[];
  /** Issues whose bodies say that they are part of the map. */
  namingMap: IssueAddress[];
  missingChildren: number;
}

function mapQuery(features: Features): string {
  const subIssues = `subIssues(first: $size, after: $afterChild) { ${PAGE_INFO} nodes { ...Ticket } }`;
  return `query Map($owner: String!, $name: String!, $number: Int!, $size: Int!, $afterMention: String${features.subIssues ? ', $afterChild: String' : ''}) {
    viewer { login }
    repository(owner: $owner, name: $name) {
      viewerPermission
      issue(number: $number) {
        ...Ticket
        ${features.subIssues ? subIssues : ''}
        timelineItems(first: $size, after: $afterMention, itemTypes: [CROSS_REFERENCED_EVENT]) {
          ${PAGE_INFO} nodes { ... on CrossReferencedEvent { source { ... on Issue { ${LOCATED} body } } } }
        }
      }
    }
  } ${issueFragment(features)}`;
}

/** The map and its sub-issues: one request, or smaller pages where that is too much for GitHub. */
export async function fetchMap(client: GitHubClient, features: Features, address: IssueAddress): Promise<FetchedMap> {
  try {
    return await fetchPages(client, features, address, 100);
  } catch (error) {
    if (!isFailure(error, 'unreachable')) throw error;
    return fetchPages(client, features, address, SMALL_PAGE);
  }
}

async function fetchPages(
  client: GitHubClient,
  features: Features,
  address: IssueAddress,
  size: number,
): Promise<FetchedMap> {
  const { owner, name, number, host } = address;
  const subIssues = new Map<string, Issue>();
  const namingMap: IssueAddress[] = [];
  const cursors: { afterChild?: string | null; afterMention?: string | null } = {};
  const query = () => mapQuery(features);
  let mentionsLost = false;
  for (;;) {
    const variables = { owner, name, number, size, ...cursors };
    const { data, errors } = await querySupported<MapReply>(client, features, query, variables, size > SMALL_PAGE);
    const node = data?.repository?.issue;
    if (data?.repository && !node && errors.every(({ type }) => type === 'NOT_FOUND'))
      throw await explainAbsence(client, address);
    if (!data || !node)
      throw explainMissing(data?.repository ? `${fullName(address)}#${number}` : fullName(address), errors);
    const map = toIssue(node, host, features);
    for (const [at, child] of (node.subIssues?.nodes ?? []).entries()) {
      if (!child) continue;
      const issue = toIssue(child, host, features);
      if (errors.some((error) => mayBeAbout(error, at))) issue.unknown ??= 'details';
      subIssues.set(issue.nodeId, issue);
    }
    const isThisMap = (parent: IssueAddress) => [map.address, address].map(keyOf).includes(keyOf(parent));
    for (const { source } of nodesOf(node.timelineItems)) {
      if (source?.number === undefined || !source.repository) continue;
      const from = addressOf({ number: source.number, repository: source.repository }, host);
      if (parentsNamedIn(source.body ?? '', from).some(isThisMap)) namingMap.push(from);
    }
    mentionsLost ||= !node.timelineItems?.nodes || node.timelineItems.nodes.includes(null);
    const children = node.subIssues?.pageInfo;
    const mentions = node.timelineItems?.pageInfo;
    // A map at the limit of sub-issues has no room for more, and paging past their mentions would cost a request.
    if (!children?.hasNextPage && (!mentions?.hasNextPage || subIssues.size >= MOST_CHILDREN)) {
      const counted = features.subIssues ? (node.subIssues?.totalCount ?? 1) : 0;
      const missingChildren = Math.max(counted - subIssues.size, mentionsLost ? 1 : 0);
      return {
        viewer: data.viewer.login,
        canWrite: canWrite(data.repository?.viewerPermission),
        map,
        subIssues: [...subIssues.values()],
        namingMap,
        missingChildren,
      };
    }
    cursors.afterChild = children?.endCursor ?? cursors.afterChild;
    cursors.afterMention = mentions?.endCursor ?? cursors.afterMention;
  }
}

/** An error that does not say which child it is about could be about any of them. */
export function mayBeAbout({ path = [] }: QueryError, child: number, list = 'subIssues'): boolean {
  const at = path.indexOf(list);
  return at < 0 || typeof path[at + 2] !== 'number' || path[at + 2] === child;
}
