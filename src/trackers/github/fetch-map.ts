import { fullName, keyOf, type IssueAddress } from './address';
import { parentsNamedIn } from './body';
import type { GitHubClient } from './client';
import { explainAbsence, explainMissing, viewerOf } from './fetch-issues';
import { ISSUE_PATH, MentionList, MENTIONS, type WithMentions } from './fetch-mentions';
import { issueFragment, PAGE_INFO, toIssue, type Connection, type IssueNode } from './nodes';
import { inFittingPages, mayBeAbout, querySupported, type RepositoryParts } from './query';
import { hasBuildText, hasSpecText, namesAsParent } from './spec-signs';
import { MOST_CHILDREN, type Features, type Issue } from './state';
import { SubIssueList, SubIssueTree } from './sub-issues';

interface MapNode extends IssueNode, WithMentions {
  subIssues?: Connection<IssueNode> | null;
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
  /** Specs and build tickets whose bodies name it in their own ways. */
  following?: IssueAddress[];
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
        ${MENTIONS}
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
  const mentions = new MentionList();
  for (let nested = tree.ask(holders, size); ; nested = tree.ask([], size)) {
    const { parts } = nested;
    const variables = {
      owner,
      name,
      number,
      size,
      afterChild: children.after,
      afterMention: mentions.after,
      ...parts.variables,
    };
    const reply = await querySupported<MapReply>(client, features, () => mapQuery(features, parts), variables, size);
    const { data } = reply;
    const errors = reply.errors.filter(({ path = [] }) => !/^h\d+$/.test(String(path[0])));
    const node = data?.repository?.issue;
    if (data?.repository && !node && errors.every(({ type }) => type === 'NOT_FOUND'))
      throw await explainAbsence(client, address);
    if (!data || !node)
      throw explainMissing(data?.repository ? `${fullName(address)}#${number}` : fullName(address), errors);
    nested.take(reply);
    children.addPage(node.subIssues, { errors, path: [...ISSUE_PATH, 'subIssues'] }, host, features);
    const map = toIssue(node, host, features);
    // Without its editor, the map would be trusted on its author's word alone.
    if (errors.some((error) => mayBeAbout(error, ...ISSUE_PATH, 'editor'))) map.unknown ??= 'details';

    mentions.addPage(node, errors, host);
    // A map at the limit of sub-issues has no room for more, and paging past their mentions would cost a request.
    if (children.hasMore || (mentions.hasMore && children.issues.length < MOST_CHILDREN)) continue;

    const names = [map.address, address];
    const isThisMap = (parent: IssueAddress) => names.map(keyOf).includes(keyOf(parent));
    const naming = mentions.sources.filter((one) => parentsNamedIn(one.body, one.address).some(isThisMap));
    const following = mentions.sources.filter(
      (one) => (hasSpecText(one.body) || hasBuildText(one.body)) && names.some((name) => namesAsParent(one, name)),
    );
    const { login, canWrite } = viewerOf(data.viewer, data.repository?.viewerPermission);
    return {
      viewer: login,
      canWrite,
      map,
      subIssues: children.issues,
      tree,
      namingMap: naming.map((one) => one.address),
      following: following.map((one) => one.address),
      missingChildren: Math.max(features.subIssues ? children.missing : 0, mentions.hasGaps ? 1 : 0),
      hiddenMentions: mentions.hidden,
    };
  }
}
