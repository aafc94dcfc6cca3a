import { withoutMapPrefix } from '../../format/read/map-reader';
import { TICKET_TYPES } from '../../model/ticket';
import { fullName, keyOf, type IssueAddress, type RepositoryAddress } from './address';
import { parentsNamedIn, taskListOf } from './body';
import type { GitHubClient } from './client';
import { canWrite, explainMissing, querySupported } from './fetch-issues';
import { MAP_LABEL, typeLabel } from './labels';
import { addressOf, LOCATED, nodesOf, PAGE_INFO, type Connection, type Located } from './nodes';
import type { Repository } from './repository-writes';
import { ALL_FEATURES } from './state';

export interface ListedIssue {
  address: IssueAddress;
  title: string;
  open: boolean;
}

export interface RepositoryListing {
  /** Under its present name. */
  repository: Repository;
  viewer: { login: string; canWrite: boolean };
  maps: ListedIssue[];
  /** Open tickets that belong to no map. */
  strays: ListedIssue[];
  /** The issues that the maps' task lists name. */
  taskListed: IssueAddress[];
  /** The maps that have an open ticket. */
  unfinished: IssueAddress[];
}

type Node = Located & { id: string; title: string; body: string; state: string; parent?: { id: string } | null };
interface Reply {
  viewer: { login: string };
  repository: {
    id: string;
    nameWithOwner: string;
    viewerPermission: string | null;
    maps: Connection<Node>;
    tickets: Connection<Node>;
  } | null;
}

const TICKET_LABELS = TICKET_TYPES.map(typeLabel).flatMap((label) => [label, label.replace(':', '-')]);

/** The repository's open maps, or with `closed` all of them, by title. */
export async function listMaps(
  client: GitHubClient,
  address: RepositoryAddress,
  { closed = false } = {},
): Promise<RepositoryListing> {
  const features = { ...ALL_FEATURES };
  const page = () =>
    `{ ${PAGE_INFO} nodes { ${LOCATED} id title body state ${features.subIssues ? 'parent { id }' : ''} } }`;
  const query =
    () => `query Maps($owner: String!, $name: String!, $states: [IssueState!], $mapLabels: [String!], $labels: [String!], $afterMap: String, $afterTicket: String) {
    viewer { login }
    repository(owner: $owner, name: $name) {
      id nameWithOwner viewerPermission
      maps: issues(first: 100, after: $afterMap, labels: $mapLabels, states: $states) ${page()}
      tickets: issues(first: 100, after: $afterTicket, labels: $labels, states: [OPEN]) ${page()}
    }
  }`;
  const { owner, name, host } = address;
  const variables: Record<string, unknown> = {
    owner,
    name,
    states: closed ? ['OPEN', 'CLOSED'] : ['OPEN'],
    mapLabels: [MAP_LABEL],
    labels: TICKET_LABELS,
  };
  const maps: Node[] = [];
  const tickets: Node[] = [];
  for (;;) {
    const { data, errors } = await querySupported<Reply>(client, features, query, variables);
    const found = data?.repository;
    // A list with gaps would hide a map, and let a second of its name be charted.
    if (!data || !found || errors.some(({ path }) => path?.at(-1) !== 'parent'))
      throw explainMissing(fullName(address), errors);
    maps.push(...nodesOf(found.maps));
    tickets.push(...nodesOf(found.tickets));
    variables.afterMap = found.maps.pageInfo?.endCursor ?? variables.afterMap;
    variables.afterTicket = found.tickets.pageInfo?.endCursor ?? variables.afterTicket;
    if (found.maps.pageInfo?.hasNextPage || found.tickets.pageInfo?.hasNextPage) continue;

    const home = addressOf({ number: 0, repository: found }, host);
    const taskListed = maps.flatMap(({ body }) => taskListOf(body, home));
    const listed = new Set(taskListed.map(keyOf));
    const isStray = (node: Node) =>
      !maps.some(({ number }) => number === node.number) &&
      !node.parent &&
      parentsNamedIn(node.body, home).length === 0 &&
      !listed.has(keyOf(addressOf(node, host)));
    const open = new Set(tickets.map((node) => keyOf(addressOf(node, host))));
    const parentIds = new Set(tickets.map(({ parent }) => parent?.id));
    const named = new Set(tickets.flatMap(({ body }) => parentsNamedIn(body, home)).map(keyOf));
    const isUnfinished = (map: Node) =>
      parentIds.has(map.id) ||
      named.has(keyOf(addressOf(map, host))) ||
      taskListOf(map.body, home).some((task) => open.has(keyOf(task)));
    const toListed = (node: Node) => ({
      address: addressOf(node, host),
      title: withoutMapPrefix(node.title) || node.title,
      open: node.state === 'OPEN',
    });
    return {
      repository: { host, owner: home.owner, name: home.name, id: found.id },
      viewer: { login: data.viewer.login, canWrite: canWrite(found.viewerPermission) },
      maps: maps.map(toListed).sort((a, b) => a.title.localeCompare(b.title)),
      strays: tickets.filter(isStray).map(toListed),
      taskListed,
      unfinished: maps.filter(isUnfinished).map((map) => addressOf(map, host)),
    };
  }
}
