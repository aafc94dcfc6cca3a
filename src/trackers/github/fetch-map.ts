import { fullName, keyOf, type IssueAddress } from './address';
import { parentsNamedIn } from './body';
import type { GitHubClient, QueryError } from './client';
import { explainAbsence, explainMissing, viewerOf } from './fetch-issues';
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
import { inFittingPages, isDenial, mayBeAbout, querySupported, type RepositoryParts } from './query';
import { MOST_CHILDREN, type Features, type Issue } from './state';
import { SubIssueList, SubIssueTree } from './sub-issues';

const MAP_PATH = ['repository', 'issue'];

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
  /** Reads beneath the sub-issues. Without it, each stands alone. */
  tree?: SubIssueTree;
  /** Issues whose bodies say that they are part of the map. */
  namingMap: IssueAddress[];
  missingChildren: number;
  hiddenMentions?: number;
}

function mapQuery(features: Features, nested: RepositoryParts): string {
  const subIssues = `subIssues(first: $size, after: $afterChild) { ${PAGE_INFO} nodes { ...Ticket } }`;
  return `query Map($owner: String!, $name: String!, $number: Int!, $size: Int!, $afterMention: String${features.subIssues ? ', $afterChild: String' : ''} ${nested.declared}) {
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
    ${nested.selection}
  } ${issueFragment(features)}`;
}

/**
 * The map and its sub-issues: one request, or smaller pages where that is too much for GitHub. The sub-issues of
 * `holders`, which had some at the last reading, come in the same request.
 */
export function fetchMap(
  client: GitHubClient,
  features: Features,
  address: IssueAddress,
  holders: Issue[] = [],
): Promise<FetchedMap> {
  return inFittingPages(MOST_CHILDREN, (size) =>
    fetchPages(client, features, address, size, size === MOST_CHILDREN ? holders : []),
  );
}

async function fetchPages(
  client: GitHubClient,
  features: Features,
  address: IssueAddress,
  size: number,
  holders: Issue[],
): Promise<FetchedMap> {
  const { owner, name, number, host } = address;
  const [children, tree] = [new SubIssueList(), new SubIssueTree(client, features)];
  const namingMap: IssueAddress[] = [];
  let afterMention: string | undefined;
  let [mentionsLost, hiddenMentions] = [false, 0];
  for (let nested = tree.ask(holders, size); ; nested = tree.ask([], size)) {
    const { parts } = nested;
    const variables = { owner, name, number, size, afterChild: children.after, afterMention, ...parts.variables };
    const reply = await querySupported<MapReply>(client, features, () => mapQuery(features, parts), variables, size);
    const { data } = reply;
    const errors = reply.errors.filter(({ path = [] }) => !/^h\d+$/.test(String(path[0])));
    const node = data?.repository?.issue;
    if (data?.repository && !node && errors.every(({ type }) => type === 'NOT_FOUND'))
      throw await explainAbsence(client, address);
    if (!data || !node)
      throw explainMissing(data?.repository ? `${fullName(address)}#${number}` : fullName(address), errors);
    nested.take(reply);
    children.addPage(node.subIssues, { errors, path: [...MAP_PATH, 'subIssues'] }, host, features);
    const map = toIssue(node, host, features);
    // Without its editor, the map would be trusted on its author's word alone.
    if (errors.some((error) => mayBeAbout(error, ...MAP_PATH, 'editor'))) map.unknown ??= 'details';

    const isThisMap = (parent: IssueAddress) => [map.address, address].map(keyOf).includes(keyOf(parent));
    for (const { source } of nodesOf(node.timelineItems)) {
      if (source?.number === undefined || !source.repository) continue;
      const from = addressOf({ number: source.number, repository: source.repository }, host);
      if (parentsNamedIn(source.body ?? '', from).some(isThisMap)) namingMap.push(from);
    }
    const gaps = (node.timelineItems?.nodes ?? []).flatMap((mention, at) => (mention ? [] : at));
    const hidden = gaps.filter((at) => isHidden(errors, at)).length;
    hiddenMentions += hidden;
    mentionsLost ||= !node.timelineItems?.nodes || gaps.length > hidden;

    const mentions = node.timelineItems?.pageInfo;
    // A map at the limit of sub-issues has no room for more, and paging past their mentions would cost a request.
    if (!children.hasMore && (!mentions?.hasNextPage || children.issues.length >= MOST_CHILDREN)) {
      const { login, canWrite } = viewerOf(data.viewer, data.repository?.viewerPermission);
      const missingChildren = Math.max(features.subIssues ? children.missing : 0, mentionsLost ? 1 : 0);
      const subIssues = children.issues;
      return { viewer: login, canWrite, map, subIssues, tree, namingMap, missingChildren, hiddenMentions };
    }
    afterMention = mentions?.endCursor ?? afterMention;
  }
}

/** GitHub leaves out mentions from where the user may not read, and refuses those from where only the token may not. */
function isHidden(errors: QueryError[], mention: number): boolean {
  const own = errors.filter((error) => mayBeAbout(error, ...MAP_PATH, 'timelineItems', 'nodes', mention));
  return own.length > 0 && own.every(isDenial);
}
