import { formatReference, fullName, type IssueAddress } from './address';
import { parentsNamedIn } from './body';
import type { GitHubClient, QueryError } from './client';
import { isTrouble } from './errors';
import { canWrite, explainAbsence, explainMissing, probe } from './fetch-issues';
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
  claimants: IssueAddress[];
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
    if (!isTrouble(error, 'unreachable')) throw error;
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
  const claimants: IssueAddress[] = [];
  const cursors: { afterChild?: string | null; afterMention?: string | null } = {};
  let mentionsLost = false;
  for (;;) {
    const { data, errors } = await probe<MapReply>(
      client,
      features,
      () => mapQuery(features),
      {
        owner,
        name,
        number,
        size,
        ...cursors,
      },
      size > SMALL_PAGE,
    );
    const node = data?.repository?.issue;
    if (data?.repository && !node && errors.every(({ type }) => type === 'NOT_FOUND'))
      throw await explainAbsence(client, address);
    if (!data || !node)
      throw explainMissing(data?.repository ? `${fullName(address)}#${number}` : fullName(address), errors);
    const map = toIssue(node, host, features);
    for (const [at, child] of (node.subIssues?.nodes ?? []).entries()) {
      const issue = child && toIssue(child, host, features);
      if (issue)
        subIssues.set(
          issue.nodeId,
          errors.some((error) => concerns(error, at)) ? { ...issue, unknown: issue.unknown ?? 'details' } : issue,
        );
    }
    for (const { source } of nodesOf(node.timelineItems)) {
      if (source?.number === undefined || !source.repository) continue;
      const from = addressOf({ number: source.number, repository: source.repository }, host);
      const names = [map.address, address].map((name) => formatReference(name, from).toLowerCase());
      if (
        parentsNamedIn(source.body ?? '', from).some((parent) =>
          names.includes(formatReference(parent, from).toLowerCase()),
        )
      )
        claimants.push(from);
    }
    mentionsLost ||= !node.timelineItems?.nodes || node.timelineItems.nodes.includes(null);
    const children = node.subIssues?.pageInfo;
    const mentions = node.timelineItems?.pageInfo;
    // A full house of sub-issues leaves no room for more, and its own mentions would cost a request to page past.
    if (!children?.hasNextPage && (!mentions?.hasNextPage || subIssues.size >= MOST_CHILDREN)) {
      const counted = features.subIssues ? (node.subIssues?.totalCount ?? 1) : 0;
      const missingChildren = Math.max(counted - subIssues.size, mentionsLost ? 1 : 0);
      return {
        viewer: data.viewer.login,
        canWrite: canWrite(data.repository?.viewerPermission),
        map,
        subIssues: [...subIssues.values()],
        claimants,
        missingChildren,
      };
    }
    cursors.afterChild = children?.endCursor ?? cursors.afterChild;
    cursors.afterMention = mentions?.endCursor ?? cursors.afterMention;
  }
}

/** An error that does not say which child it is about could be about any of them. */
export function concerns({ path = [] }: QueryError, child: number, list = 'subIssues'): boolean {
  const at = path.indexOf(list);
  return at < 0 || typeof path[at + 2] !== 'number' || path[at + 2] === child;
}
