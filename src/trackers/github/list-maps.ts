import { withoutMapPrefix } from '../../format/read/map-reader';
import { TICKET_TYPES } from '../../model/ticket';
import { fullName, keyOf, type IssueAddress, type RepositoryAddress } from './address';
import { ancestorsOf, ancestorsSelection, wasDetached, type WithAncestors } from './ancestors';
import { parentsNamedIn, taskListOf } from './body';
import type { GitHubClient } from './client';
import { explainMissing, viewerOf } from './fetch-issues';
import { FOR_HUMAN_LABEL, MAP_LABEL, READY_LABEL, typeLabel } from './labels';
import { listSpecs, type ListedNode } from './list-specs';
import { addressOf, LOCATED, nodesOf, PAGE_INFO, type Connection, type Located } from './nodes';
import { parentsOf } from './own-lines';
import { inFittingPages, querySupported } from './query';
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
  /** Where they were asked for: the specs that have tickets and no map, and the closed maps that are being built. */
  building: IssueAddress[];
  /** Open tickets that belong to no map. */
  strays: ListedIssue[];
  /** The issues that the maps' task lists name. */
  taskListed: IssueAddress[];
  /** The maps that have an open ticket, at any depth. */
  unfinished: IssueAddress[];
}

type Node = Located & WithAncestors & { title: string; body: string; state: string };
interface Reply {
  viewer: { login: string };
  repository: {
    id: string;
    nameWithOwner: string;
    viewerPermission: string | null;
    maps: Connection<Node>;
    tickets: Connection<Node>;
    ready?: Connection<ListedNode>;
    closedMaps?: Connection<ListedNode>;
  } | null;
}

const TICKET_LABELS = TICKET_TYPES.map(typeLabel).flatMap((label) => [label, label.replace(':', '-')]);

/** The repository's open maps, or with `closed` all of them, by title. */
export function listMaps(
  client: GitHubClient,
  address: RepositoryAddress,
  { closed = false, building = false } = {},
): Promise<RepositoryListing> {
  return inFittingPages(100, (size) => listInPages(client, address, { closed, building }, size));
}

async function listInPages(
  client: GitHubClient,
  address: RepositoryAddress,
  { closed, building }: { closed: boolean; building: boolean },
  size: number,
): Promise<RepositoryListing> {
  const features = { ...ALL_FEATURES };
  const page = (more = '') => `{ ${PAGE_INFO} nodes { ${LOCATED} title body state ${more} } }`;
  const forSpecs = () => `
    ready: issues(first: ${size}, after: $afterReady, labels: ["${READY_LABEL}", "${FOR_HUMAN_LABEL}"], states: [OPEN])
      ${page(`${ancestorsSelection(features)} ${features.subIssues ? 'subIssuesSummary { total }' : ''}`)}
    closedMaps: issues(first: ${size}, after: $afterClosed, labels: $mapLabels, states: [CLOSED]) ${page()}`;
  const query =
    () => `query Maps($owner: String!, $name: String!, $states: [IssueState!], $mapLabels: [String!], $labels: [String!], $afterMap: String, $afterTicket: String${building ? ', $afterReady: String, $afterClosed: String' : ''}) {
    viewer { login }
    repository(owner: $owner, name: $name) {
      id nameWithOwner viewerPermission
      maps: issues(first: ${size}, after: $afterMap, labels: $mapLabels, states: $states) ${page()}
      tickets: issues(first: ${size}, after: $afterTicket, labels: $labels, states: [OPEN]) ${page(ancestorsSelection(features))}
      ${building ? forSpecs() : ''}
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
  const ready: ListedNode[] = [];
  const closedMaps: ListedNode[] = [];
  for (;;) {
    const { data, errors } = await querySupported<Reply>(client, features, query, variables, size);
    const found = data?.repository;
    // A list with gaps would hide a map, and let a second of its name be charted.
    if (!data || !found || errors.some(({ path }) => path?.at(-1) !== 'ancestor'))
      throw explainMissing(fullName(address), errors);
    maps.push(...nodesOf(found.maps));
    tickets.push(...nodesOf(found.tickets));
    ready.push(...nodesOf(found.ready));
    closedMaps.push(...nodesOf(found.closedMaps));
    const lists = {
      afterMap: found.maps,
      afterTicket: found.tickets,
      afterReady: found.ready,
      afterClosed: found.closedMaps,
    };
    for (const [cursor, list] of Object.entries(lists))
      variables[cursor] = list?.pageInfo?.endCursor ?? variables[cursor];
    if (Object.values(lists).some((list) => list?.pageInfo?.hasNextPage)) continue;

    const home = addressOf({ number: 0, repository: found }, host);
    const specs = building
      ? await listSpecs(client, features, { home, ready, typed: tickets, openMaps: maps, closedMaps })
      : undefined;
    const taskListed = maps.flatMap(({ body }) => taskListOf(body, home));
    const listed = new Set(taskListed.map(keyOf));
    const keyOfNode = (node: Located) => keyOf(addressOf(node, host));
    const mapsNamedBy = (node: Node) => parentsOf({ body: node.body, address: home }, wasDetached(node));
    const isStray = (node: Node) =>
      !maps.some(({ number }) => number === node.number) &&
      !node.ancestor &&
      mapsNamedBy(node).length === 0 &&
      !listed.has(keyOfNode(node)) &&
      !specs?.isOfSpec(node);
    const above = tickets.flatMap(ancestorsOf);
    const openOrAbove = new Set([...tickets, ...above].map(keyOfNode));
    const holding = new Set([
      ...above.map(keyOfNode),
      ...tickets.flatMap(mapsNamedBy).map(keyOf),
      ...[...new Map(above.map((node) => [keyOfNode(node), node])).values()]
        .flatMap((node) => parentsNamedIn(node.body, addressOf(node, host)))
        .map(keyOf),
    ]);
    const isUnfinished = (map: Node) =>
      holding.has(keyOfNode(map)) || taskListOf(map.body, home).some((task) => openOrAbove.has(keyOf(task)));
    const toListed = (node: Node) => ({
      address: addressOf(node, host),
      title: withoutMapPrefix(node.title) || node.title,
      open: node.state === 'OPEN',
    });
    return {
      repository: { host, owner: home.owner, name: home.name, id: found.id },
      viewer: viewerOf(data.viewer, found.viewerPermission),
      maps: maps.map(toListed).sort((a, b) => a.title.localeCompare(b.title)),
      building: specs?.efforts ?? [],
      strays: tickets.filter(isStray).map(toListed),
      taskListed,
      unfinished: maps.filter(isUnfinished).map((map) => addressOf(map, host)),
    };
  }
}
