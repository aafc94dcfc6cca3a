/** The GraphQL selections that every query shares, and how their replies become plain issues. */
import type { Host, IssueAddress } from './address';
import type { Author, Blocker, Comment, Features, Issue, StateChange } from './state';

export interface Connection<Node> {
  totalCount: number;
  pageInfo?: { hasNextPage: boolean; endCursor: string | null };
  nodes: (Node | null)[] | null;
}

export interface Located {
  number: number;
  repository: { nameWithOwner: string };
}

export interface Actor {
  __typename: string;
  login: string;
}

interface Authored {
  author: Actor | null;
  authorAssociation: string;
}

interface BlockerNode extends Located {
  fullDatabaseId: string;
}

export interface CommentNode extends Authored {
  fullDatabaseId: string;
  url: string;
  body: string;
  createdAt: string;
}

interface EventNode {
  __typename: string;
  createdAt: string;
}

export interface IssueNode extends BlockerNode, Authored {
  id: string;
  title: string;
  body: string;
  state: string;
  stateReason: string | null;
  repository: { id: string; nameWithOwner: string };
  createdAt: string;
  lastEditedAt: string | null;
  closedAt: string | null;
  editor: Actor | null;
  labels: Connection<{ name: string }> | null;
  assignees: Connection<{ login: string }> | null;
  parent?: { id: string } | null;
  subIssuesSummary?: { total: number };
  duplicateOf?: Located | null;
  blockedBy?: Connection<BlockerNode> | null;
  latest: Connection<{ id: string; updatedAt: string }> | null;
  comments?: Connection<CommentNode> | null;
  events?: Pick<Connection<EventNode>, 'nodes'> | null;
  removals?: Pick<Connection<{ __typename: string; blockingIssue?: Located | null }>, 'nodes'> | null;
  firstVersion?: Pick<Connection<{ diff: string | null }>, 'nodes'> | null;
}

export const PAGE_INFO = 'totalCount pageInfo { hasNextPage endCursor }';
export const LOCATED = 'number repository { nameWithOwner }';
export const ACTOR = '{ __typename login }';
/** Asked for with the comments, since each connection in the map's own query adds to the cost of every poll. */
export const EVENTS = `events: timelineItems(last: 20, itemTypes: [CLOSED_EVENT, REOPENED_EVENT]) {
  nodes { __typename ... on ClosedEvent { createdAt } ... on ReopenedEvent { createdAt } } }`;

/** The links that were taken from an issue, and its text as it was created. */
export function removalsSelection({ subIssues, dependencies, linkEvents }: Features): string {
  const types = [subIssues && 'PARENT_ISSUE_REMOVED_EVENT', dependencies && 'BLOCKED_BY_REMOVED_EVENT'].filter(Boolean);
  if (!linkEvents || types.length === 0) return '';
  const blocker = dependencies ? `... on BlockedByRemovedEvent { blockingIssue { ${LOCATED} } }` : '';
  return `removals: timelineItems(last: 100, itemTypes: [${types.join(', ')}]) { nodes { __typename ${blocker} } }
    firstVersion: userContentEdits(last: 1) { nodes { diff } }`;
}

export function commentsSelection(after?: string): string {
  const from = after === undefined ? '' : `, after: ${after}`;
  return `comments(first: 100${from}) { ${PAGE_INFO} nodes { fullDatabaseId url body createdAt authorAssociation author ${ACTOR} } }`;
}

export function issueFragment({ subIssues, dependencies, duplicates }: Features): string {
  return `fragment Ticket on Issue {
    id fullDatabaseId number title body state stateReason createdAt lastEditedAt closedAt authorAssociation author ${ACTOR} editor ${ACTOR}
    repository { id nameWithOwner }
    labels(first: 30) { totalCount nodes { name } }
    assignees(first: 10) { totalCount nodes { login } }
    latest: comments(first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) { totalCount nodes { id updatedAt } }
    ${subIssues ? 'parent { id } subIssuesSummary { total }' : ''}
    ${duplicates ? `duplicateOf { ${LOCATED} }` : ''}
    ${dependencies ? `blockedBy(first: 50) { totalCount nodes { ${LOCATED} fullDatabaseId } }` : ''}
  }`;
}

/** Leaves out the features whose fields the errors call unknown. Returns nothing if that changes none. */
export function withoutUnknownFeatures(features: Features, errors: { message: string }[]): Features | undefined {
  const lacks = (fields: string) =>
    errors.some(({ message }) => new RegExp(`field ['"](?:${fields})['"]`, 'i').test(message));
  const left = {
    ...features,
    linkEvents: features.linkEvents && !errors.some(({ message }) => /REMOVED_EVENT|RemovedEvent/.test(message)),
    subIssues: features.subIssues && !lacks('subIssues|subIssuesSummary|parent'),
    dependencies: features.dependencies && !lacks('blockedBy'),
    duplicates: features.duplicates && !lacks('duplicateOf'),
  };
  return JSON.stringify(left) === JSON.stringify(features) ? undefined : left;
}

export function nodesOf<Node>(connection: Pick<Connection<Node>, 'nodes'> | null | undefined): Node[] {
  return connection?.nodes?.filter((node) => node !== null) ?? [];
}

function isWhole(connection: Connection<unknown> | null | undefined): boolean {
  return nodesOf(connection).length === connection?.totalCount;
}

export function addressOf({ number, repository }: Located, host: Host): IssueAddress {
  const [owner = '', name = ''] = repository.nameWithOwner.split('/');
  return { host, owner, name, number };
}

export function loginOf({ __typename, login }: Actor): string {
  return __typename === 'Bot' ? `${login}[bot]` : login;
}

function authorOf({ author, authorAssociation }: Authored): Author {
  return { login: author ? loginOf(author) : 'ghost', association: authorAssociation };
}

export function toComment(node: CommentNode): Comment {
  return { id: node.fullDatabaseId, url: node.url, body: node.body, author: authorOf(node), createdAt: node.createdAt };
}

function toStateChange({ __typename, createdAt }: EventNode): StateChange {
  return { isReopening: __typename === 'ReopenedEvent', at: createdAt };
}

function toBlocker(node: BlockerNode, host: Host): Blocker {
  return { databaseId: node.fullDatabaseId, address: addressOf(node, host) };
}

export function toIssue(node: IssueNode, host: Host, features: Features): Issue {
  const short = [
    !isWhole(node.labels) && 'labels',
    !isWhole(node.assignees) && 'assignees',
    features.dependencies && !isWhole(node.blockedBy) && 'blockers',
    !node.latest && 'comments',
  ].filter(Boolean);
  const count = node.latest?.totalCount ?? 0;
  return {
    ...toBlocker(node, host),
    nodeId: node.id,
    repositoryId: node.repository.id,
    title: node.title,
    body: node.body,
    createdAt: node.createdAt,
    writtenAt: node.lastEditedAt ?? node.createdAt,
    open: node.state === 'OPEN',
    stateReason: node.stateReason,
    author: authorOf(node),
    editor: node.editor ? loginOf(node.editor) : undefined,
    labels: nodesOf(node.labels).map(({ name }) => name),
    assignees: nodesOf(node.assignees).map(({ login }) => login),
    parentId: node.parent?.id,
    subIssueCount: node.subIssuesSummary?.total,
    duplicateOf: node.duplicateOf ? addressOf(node.duplicateOf, host) : undefined,
    nativeBlockers: nodesOf(node.blockedBy).map((blocker) => toBlocker(blocker, host)),
    commentStamp: count === 0 ? '' : JSON.stringify([count, nodesOf(node.latest), node.state, node.closedAt]),
    stateChanges: node.events ? nodesOf(node.events).map(toStateChange) : undefined,
    comments: count === 0 ? [] : undefined,
    unknown: short.length > 0 ? short.join(' and ') : undefined,
  };
}
