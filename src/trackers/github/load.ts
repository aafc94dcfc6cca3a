import { isSameRepository, keyOf, parseReference, type IssueAddress } from './address';
import { namedBlockers } from './blockers';
import { readBody, taskListOf } from './body';
import type { GitHubClient } from './client';
import { markOf } from './comments';
import { GitHubError } from './errors';
import { fetchIssues } from './fetch-issues';
import { fetchMap } from './fetch-map';
import { fetchMentions } from './fetch-mentions';
import { isReadyLabel, isTypeLabel } from './labels';
import { parentsOf, RemovedLinkMemory } from './own-lines';
import { hasBuildText, isBuildIssue, isSpec, namesAsParent } from './spec-signs';
import { ALL_FEATURES, isTrusted, outsideIssues, trustedComments, type Issue, type MapState } from './state';
import type { SubIssueTree } from './sub-issues';
import { unknownAuthors, WriteAccess } from './write-access';

const ACCESS_IS_GOOD_FOR_MS = 10 * 60_000;

/** Reads one map again and again. A second request is only made for what the first shows to be needed or changed. */
export class MapLoader {
  last: MapState | undefined;
  /** Children that were just made, which GitHub may be slow to list. */
  readonly expected: IssueAddress[] = [];
  private access: WriteAccess;
  private holders: Issue[] = [];
  private readonly removedLinks = new RemovedLinkMemory();

  constructor(
    private readonly client: GitHubClient,
    private readonly address: IssueAddress,
    private readonly fetchFirst = fetchMap,
  ) {
    this.access = new WriteAccess(client);
  }

  async load(): Promise<MapState> {
    const { client, address, last } = this;
    if (address.host.web !== client.host.web)
      throw new GitHubError(
        'signed-out',
        `This map is on ${address.host.web}, and the sign-in is for ${client.host.web}.`,
      );
    const features = { ...(last?.features ?? ALL_FEATURES) };
    // A renamed repository's old name can be taken by another, so the map is followed to its new one.
    const first = await this.fetchFirst(client, features, last?.map.address ?? address, this.holders);
    const {
      viewer,
      canWrite,
      map,
      subIssues,
      tree,
      namingMap,
      following = [],
      missingChildren,
      hiddenMentions = 0,
    } = first;
    const accessIsFresh =
      Date.now() - this.access.since < ACCESS_IS_GOOD_FOR_MS && last?.viewer === viewer && last.canWrite === canWrite;
    if (!accessIsFresh) {
      this.access = new WriteAccess(client);
      this.removedLinks.forgetUnexplained(features);
    }
    const state: MapState = {
      readAt: Date.now(),
      asked: address,
      viewer,
      canWrite,
      features,
      map,
      children: [],
      groups: [],
      missingChildren,
      hiddenMentions,
      missingBuilds: 0,
      outside: {},
      writers: { ...(accessIsFresh ? last.writers : {}), [viewer]: canWrite },
    };
    await join(state, subIssues, tree);

    const { incomplete, withRemovedLinks } = this.recall([map, ...state.children], state);
    const listed = taskListOf(map.body, map.address);
    const certain = [...listed, ...namingMap, ...this.expected];
    const others = notYetJoined(state, [...certain, ...following]);
    const blockers = notYetRead(state, [...others, ...outsideBlockers(state)]).slice(others.length);
    const asked = [...incomplete.map((issue) => issue.address), ...others, ...blockers];
    const needsAccess =
      canWrite && features.collaborators && !accessIsFresh && (asked.length > 0 || unknownAuthors(state).length > 0);
    const collaboratorsOf = needsAccess ? map.address : undefined;
    const fetched =
      asked.length > 0 || needsAccess
        ? await fetchIssues(client, features, asked, { collaboratorsOf, withRemovedLinks })
        : { issues: [] };
    this.access.listed ??= fetched.writers;

    fillIn(incomplete, fetched.issues);
    const candidates = fetched.issues.slice(incomplete.length, incomplete.length + others.length);
    const mayPlan = new Set(certain.map(keyOf));
    for (const [at, other] of others.entries())
      if (candidates[at] === undefined)
        noteMissing(state, mayPlan.has(keyOf(other)) ? 'missingChildren' : 'missingBuilds');
    noteOutside(state, blockers, fetched.issues.slice(incomplete.length + others.length));
    const found = candidates.flatMap((issue) => issue ?? []);
    await this.complete(found, state);
    await this.access.learn(state, found);
    const listedKeys = new Set([...listed, ...this.expected].map(keyOf));
    const joining = candidates.flatMap((issue, at) => {
      if (!issue) return [];
      const key = keyOf(others[at] ?? address);
      const joins = listedKeys.has(key) || (mayPlan.has(key) && joinsByItsText(state, issue));
      return joins || follows(state, issue, [map.address, address]) ? issue : [];
    });
    await this.joinFetched(state, joining, tree);
    for (const spec of state.children.filter(isSpec))
      joining.push(...(await this.joinTicketsNaming(spec, state, tree)));
    this.removedLinks.complete(state.children, features);
    await this.access.learn(state);
    await this.loadRemainingBlockers(state);
    this.holders = tree?.holders([...subIssues, ...joining]) ?? [];
    return (this.last = state);
  }

  /** Reads one issue anew, as after a write to it. */
  async reload(address: IssueAddress): Promise<Issue | null | undefined> {
    const state = this.last ?? (await this.load());
    const [issue] = (await fetchIssues(this.client, state.features, [address], { withRemovedLinks: [address] })).issues;
    if (!issue) return issue;
    this.removedLinks.complete([issue], state.features);
    const isNew = !membersOf(state).some(({ nodeId }) => nodeId === issue.nodeId);
    const swap = (other: Issue) => (other.nodeId === issue.nodeId ? issue : other);
    const next = {
      ...state,
      map: swap(state.map),
      children: [...state.children.map(swap), ...(isNew ? [issue] : [])],
      outside: { ...state.outside },
    };
    await this.access.learn(next);
    await this.loadRemainingBlockers(next);
    this.last = next;
    return issue;
  }

  private async joinFetched(state: MapState, issues: Issue[], tree: SubIssueTree | undefined): Promise<void> {
    const joined = await join(state, issues, tree);
    await this.complete(
      joined.filter((issue) => !issues.includes(issue)),
      state,
    );
  }

  /** Adds the build tickets that are a spec's only by their text, or by its task list, and returns them. */
  private async joinTicketsNaming(spec: Issue, state: MapState, tree: SubIssueTree | undefined): Promise<Issue[]> {
    const mentions = await fetchMentions(this.client, state.features, spec.address);
    state.hiddenMentions = (state.hiddenMentions ?? 0) + mentions.hidden;
    if (mentions.hasGaps) noteMissing(state, 'missingBuilds');
    const naming = mentions.sources.filter((one) => hasBuildText(one.body) && namesAsParent(one, spec.address));
    const listed = isTrusted(state, spec) ? taskListOf(spec.body, spec.address) : [];
    // One that was read as another's blocker is still a ticket of the spec.
    const asked = notYetJoined({ ...state, outside: {} }, [...listed, ...naming.map(({ address }) => address)]);
    const { issues } = await fetchIssues(this.client, state.features, asked, { withRemovedLinks: asked });
    noteMissing(state, 'missingBuilds', issues.filter((issue) => issue === undefined).length);
    const found = issues.flatMap((issue) => (issue && hasBuildText(issue.body) ? issue : []));
    await this.access.learn(state, found);
    const isListed = (issue: Issue) => isBuildIssue(issue, false) && listed.map(keyOf).includes(keyOf(issue.address));
    const joining = found.filter((issue) => isListed(issue) || follows(state, issue, [spec.address], spec));
    await this.joinFetched(state, joining, tree);
    return joining;
  }

  /** Gives the issues what is still true of earlier readings, and says which must be asked about again. */
  private recall(issues: Issue[], { features }: MapState) {
    const known = new Map(
      [this.last?.map ?? [], this.last?.children ?? []].flat().map((issue) => [issue.nodeId, issue]),
    );
    for (const issue of issues) {
      const earlier = known.get(issue.nodeId);
      if (earlier?.commentStamp !== issue.commentStamp || earlier.unknown) continue;
      issue.comments ??= earlier.comments;
      issue.stateChanges ??= earlier.stateChanges;
    }
    const unexplained = this.removedLinks.complete(issues, features);
    return {
      incomplete: issues.filter((issue) => !issue.comments || unexplained.includes(issue)),
      withRemovedLinks: unexplained.map(({ address }) => address),
    };
  }

  /** For the issues that were not known in time for the second request. */
  private async complete(issues: Issue[], state: MapState): Promise<void> {
    const { incomplete, withRemovedLinks } = this.recall(issues, state);
    if (incomplete.length === 0) return;
    const addresses = incomplete.map(({ address }) => address);
    fillIn(incomplete, (await fetchIssues(this.client, state.features, addresses, { withRemovedLinks })).issues);
    this.removedLinks.complete(incomplete, state.features);
  }

  /** Blockers of the children that the second request brought, and the successors of superseded outsiders. */
  private async loadRemainingBlockers(state: MapState): Promise<void> {
    const missing = notYetRead(state, outsideBlockers(state));
    if (missing.length === 0) return;
    noteOutside(state, missing, (await fetchIssues(this.client, state.features, missing)).issues);
    await this.access.learn(state);
  }
}

function membersOf({ map, children, groups = [] }: MapState): Issue[] {
  return [map, ...children, ...groups];
}

/** Adds the issues to the map, with the tickets beneath them. Returns the tickets that are new to it. */
async function join(state: MapState, issues: Issue[], tree: SubIssueTree | undefined): Promise<Issue[]> {
  const present = new Set(membersOf(state).map(({ nodeId }) => nodeId));
  const isNew = ({ nodeId }: Issue) => !present.has(nodeId) && present.add(nodeId);
  const members = issues.filter(({ nodeId }) => !present.has(nodeId));
  const alone = { tickets: members, groups: [], missing: 0, missingBuilds: 0 };
  const { tickets, groups, missing, missingBuilds } = (await tree?.read(members)) ?? alone;
  const added = tickets.filter(isNew);
  state.children.push(...added);
  state.groups?.push(...groups.filter(isNew));
  state.missingChildren += missing;
  noteMissing(state, 'missingBuilds', missingBuilds);
  return added;
}

function noteMissing(state: MapState, kind: 'missingChildren' | 'missingBuilds', count = 1): void {
  state[kind] = (state[kind] ?? 0) + count;
}

/**
 * Whether it is a spec or a build ticket of `parent`, which goes by `names`. An outsider's counts once someone has
 * labelled it, which means nothing in a repository of their own.
 */
function follows(state: MapState, issue: Issue, names: IssueAddress[], parent = state.map): boolean {
  const isLabelled = issue.repositoryId === state.map.repositoryId && issue.labels.some(isReadyLabel);
  return (
    (isSpec(issue) ? !isSpec(parent) : isBuildIssue(issue, isSpec(parent))) &&
    (issue.parentId ?? parent.nodeId) === parent.nodeId &&
    names.some((name) => namesAsParent(issue, name, issue.removedLinks?.parent)) &&
    (isLabelled || isTrusted(state, issue))
  );
}

/** Anyone can write "Part of #7", so that alone does not make an outsider's issue a ticket. */
function joinsByItsText(state: MapState, issue: Issue): boolean {
  const names = [state.map.address, state.asked].map(keyOf);
  return (
    (issue.parentId ?? state.map.nodeId) === state.map.nodeId &&
    (!issue.removedLinks?.parent || parentsOf(issue, true).some((parent) => names.includes(keyOf(parent)))) &&
    (issue.labels.some(isTypeLabel) || isTrusted(state, issue))
  );
}

function fillIn(issues: Issue[], fetched: (Issue | null | undefined)[]): void {
  for (const [at, issue] of issues.entries()) Object.assign(issue, fetched[at] ?? { unknown: 'comments' });
}

function notYetRead(state: MapState, addresses: IssueAddress[]): IssueAddress[] {
  const seen = new Set([
    ...[state.map, ...state.children].map((issue) => keyOf(issue.address)),
    ...Object.keys(state.outside),
  ]);
  return addresses.filter((address) => !seen.has(keyOf(address)) && seen.add(keyOf(address)));
}

function notYetJoined(state: MapState, addresses: IssueAddress[]): IssueAddress[] {
  const groups = state.groups?.map(({ address }) => keyOf(address)) ?? [];
  return notYetRead(state, addresses).filter((address) => !groups.includes(keyOf(address)));
}

function outsideBlockers(state: MapState): IssueAddress[] {
  const { map, asked } = state;
  const children = state.children.filter((issue) => !isSpec(issue));
  const named = children.flatMap((issue) => [
    ...issue.nativeBlockers.map(({ address }) => address),
    ...namedBlockers(issue, readBody(issue.body)).addresses,
  ]);
  const successors = [...children, ...outsideIssues(state)].flatMap((issue) => issue.duplicateOf ?? []);
  // Our own comments name tickets by URL, and only GitHub knows where one from before a rename leads.
  const recorded = children
    .flatMap((issue) => trustedComments(state, issue))
    .flatMap((comment) => parseReference(markOf(comment)?.datum ?? '', map.address) ?? []);
  return [...named, ...successors, ...recorded].map((address) =>
    isSameRepository(address, asked) ? { ...map.address, number: address.number } : address,
  );
}

function noteOutside(state: MapState, addresses: IssueAddress[], issues: (Issue | null | undefined)[]): void {
  for (const [at, address] of addresses.entries()) state.outside[keyOf(address)] = issues[at] ?? null;
}
