/** Finds the specs that have open build tickets, and that none of a repository's open maps shows. */
import { isSameRepository, keyOf, type IssueAddress, type RepositoryAddress } from './address';
import { ancestorsOf, ancestorsSelection, wasDetached, type WithAncestors } from './ancestors';
import { taskListOf } from './body';
import type { GitHubClient } from './client';
import { explainMissing } from './fetch-issues';
import { addressOf, LOCATED, type Located } from './nodes';
import { querySupported, RepositoryParts } from './query';
import { hasBuildText, hasSpecText, namesAsParent, statedParents } from './spec-signs';
import { MOST_CHILDREN, type Features } from './state';

export type ListedNode = Located & WithAncestors & { body: string; subIssuesSummary?: { total: number } };

interface Found {
  home: RepositoryAddress;
  /** The open issues with a label that says so. */
  ready: ListedNode[];
  typed: ListedNode[];
  openMaps: ListedNode[];
  closedMaps: ListedNode[];
}

export interface SpecListing {
  /** What to open for each: the spec itself, or its map where that is closed. */
  efforts: IssueAddress[];
  isOfSpec: (ticket: ListedNode) => boolean;
}

export async function listSpecs(client: GitHubClient, features: Features, found: Found): Promise<SpecListing> {
  const { home, ready, typed, openMaps, closedMaps } = found;
  const issues = [...typed.filter(({ body }) => hasBuildText(body)), ...ready];
  const maps = [...openMaps, ...closedMaps];
  const written = (node: ListedNode) => ({ address: addressOf(node, home.host), body: node.body });
  const key = (node: Located) => keyOf(addressOf(node, home.host));
  const named = (node: ListedNode) =>
    node.ancestor || !hasBuildText(node.body) ? [] : statedParents(written(node), wasDetached(node));

  const known = new Map(
    [...issues.flatMap(ancestorsOf), ...issues, ...maps].map((node) => [key(node), node as ListedNode]),
  );
  // A spec often loses its label, or is closed, once it has been cut into tickets.
  const unknown = issues.flatMap(named).filter((parent) => isSameRepository(parent, home) && !known.has(keyOf(parent)));
  for (const node of await fetchParents(client, features, unknown)) known.set(key(node), node);

  const planning = new Set([...maps, ...typed].map(key));
  const isSpec = (node: ListedNode) => !planning.has(key(node)) && hasSpecText(node.body);
  const specsAbove = (node: ListedNode) =>
    [...ancestorsOf(node), ...named(node).flatMap((parent) => known.get(keyOf(parent)) ?? [])].filter(isSpec);
  const holdsTickets = (node: ListedNode) =>
    Boolean(node.subIssuesSummary?.total) || taskListOf(node.body, home).length > 0;
  const specs = [...issues.filter((node) => isSpec(node) && holdsTickets(node)), ...issues.flatMap(specsAbove)];

  const belongsTo = (node: ListedNode, map: ListedNode) => {
    const line = [node, ...ancestorsOf(node)];
    const top = line.at(-1) ?? node;
    const listed = taskListOf(map.body, home).map(keyOf);
    return (
      line.some((one) => key(one) === key(map) || listed.includes(key(one))) ||
      namesAsParent(written(top), written(map).address, wasDetached(top))
    );
  };
  const mapOf = (node: ListedNode) => maps.find((map) => belongsTo(node, map));
  const shown = [
    ...[...new Set(specs.map(key))].flatMap((one) => known.get(one) ?? []).map((spec) => mapOf(spec) ?? spec),
    ...ready
      .filter((node) => !planning.has(key(node)) && hasBuildText(node.body) && specsAbove(node).length === 0)
      .flatMap((ticket) => mapOf(ticket) ?? []),
  ].filter((node) => !openMaps.includes(node));
  return {
    efforts: [...new Set(shown)]
      .map((node) => addressOf(node, home.host))
      .filter((address) => isSameRepository(address, home))
      .sort((a, b) => a.number - b.number),
    isOfSpec: (ticket) => hasBuildText(ticket.body) && specsAbove(ticket).length > 0,
  };
}

/** One that is gone, or may not be read, is left out. */
async function fetchParents(
  client: GitHubClient,
  features: Features,
  addresses: IssueAddress[],
): Promise<ListedNode[]> {
  const unread = [...new Map(addresses.map((address) => [keyOf(address), address])).values()];
  const nodes: ListedNode[] = [];
  while (unread.length > 0) {
    const parts = new RepositoryParts();
    for (const [at, address] of unread.splice(0, MOST_CHILDREN).entries())
      parts.add(
        `p${at}`,
        address,
        `issue(number: ${address.number}) { ${LOCATED} body ${ancestorsSelection(features)} }`,
      );
    type Data = Record<string, { issue: ListedNode | null } | null>;
    const query = () => `query Parents(${parts.declared}) { ${parts.selection} }`;
    const { data, errors } = await querySupported<Data>(client, features, query, parts.variables);
    if (!data) throw explainMissing('the specs of the repository’s build tickets', errors);
    nodes.push(...Object.values(data).flatMap((repository) => repository?.issue ?? []));
  }
  return nodes;
}
