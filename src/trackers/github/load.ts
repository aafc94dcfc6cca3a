import { isSameRepository, keyOf, parseIssueUrl, parseReference, type IssueAddress } from './address';
import { readBody, resolveMentions, taskListOf } from './body';
import type { GitHubClient } from './client';
import { markOf } from './comments';
import { GitHubError } from './errors';
import { askWriteAccess, fetchIssues } from './fetch-issues';
import { fetchMap } from './fetch-map';
import { isTypeLabel } from './labels';
import {
  ALL_FEATURES,
  isTrusted,
  outsideIssues,
  trustedComments,
  type Author,
  type Issue,
  type MapState,
} from './state';

const ACCESS_IS_GOOD_FOR_MS = 10 * 60_000;
const SHOWN_AS_WRITERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

/** Reads one map again and again. A second request is only made for what the first shows to be needed or changed. */
export class MapLoader {
  last: MapState | undefined;
  /** Children that were just made, which GitHub may be slow to list. */
  readonly expected: IssueAddress[] = [];
  private accessReadAt = 0;
  private allWriters: string[] | undefined;

  constructor(
    private readonly client: GitHubClient,
    private readonly address: IssueAddress,
    private readonly fetchFirst = fetchMap,
  ) {}

  async load(): Promise<MapState> {
    const { client, address, last } = this;
    if (address.host.web !== client.host.web)
      throw new GitHubError(
        'signed-out',
        `This map is on ${address.host.web}, and the sign-in is for ${client.host.web}.`,
      );
    const features = { ...(last?.features ?? ALL_FEATURES) };
    // A renamed repository's old name can be taken by another, so the map is followed to its new one.
    const { viewer, canWrite, map, subIssues, namingMap, missingChildren } = await this.fetchFirst(
      client,
      features,
      last?.map.address ?? address,
    );
    const accessIsFresh =
      Date.now() - this.accessReadAt < ACCESS_IS_GOOD_FOR_MS && last?.viewer === viewer && last.canWrite === canWrite;
    if (!accessIsFresh) [this.accessReadAt, this.allWriters] = [Date.now(), undefined];
    const writers = { ...(accessIsFresh ? last.writers : {}), [viewer]: canWrite };
    const state: MapState = {
      readAt: Date.now(),
      asked: address,
      viewer,
      canWrite,
      features,
      map,
      children: subIssues,
      missingChildren,
      outside: {},
      writers,
    };

    const known = new Map([last?.map ?? [], last?.children ?? []].flat().map((issue) => [issue.nodeId, issue]));
    for (const issue of [map, ...subIssues]) {
      const earlier = known.get(issue.nodeId);
      if (earlier?.commentStamp !== issue.commentStamp || earlier.unknown) continue;
      issue.comments ??= earlier.comments;
      issue.stateChanges = earlier.stateChanges;
    }
    const listed = taskListOf(map.body, map.address);
    const others = this.notYetRead(state, [...listed, ...namingMap, ...this.expected]);
    const commented = [map, ...subIssues].filter((issue) => !issue.comments);
    const blockers = this.notYetRead(state, [...others, ...outsideBlockers(state)]).slice(others.length);
    const asked = [...commented.map((issue) => issue.address), ...others, ...blockers];
    const needsAccess =
      canWrite && !this.allWriters && (asked.length > 0 || unknownAuthors(state).length > 0) && !accessIsFresh;
    const fetched =
      asked.length > 0 || needsAccess
        ? await fetchIssues(client, features, asked, needsAccess ? map.address : undefined)
        : { issues: [] };
    this.allWriters ??= fetched.writers;

    for (const [at, issue] of commented.entries()) Object.assign(issue, fetched.issues[at] ?? { unknown: 'comments' });
    const candidates = fetched.issues.slice(commented.length, commented.length + others.length);
    state.missingChildren += candidates.filter((issue) => issue === undefined).length;
    noteOutside(state, blockers, fetched.issues.slice(commented.length + others.length));
    await this.learnAccess(
      state,
      candidates.flatMap((issue) => issue ?? []),
    );
    for (const [at, issue] of candidates.entries()) {
      const wanted = others[at];
      const isListed = wanted && [...listed, ...this.expected].some((entry) => keyOf(entry) === keyOf(wanted));
      // Anyone can write "Part of #7", so that alone does not make an outsider's issue a ticket.
      const belongs =
        issue &&
        (isListed ||
          ((issue.parentId ?? map.nodeId) === map.nodeId &&
            (issue.labels.some(isTypeLabel) || isTrusted(state, issue))));
      if (belongs && !state.children.some(({ nodeId }) => nodeId === issue.nodeId)) state.children.push(issue);
    }
    await this.loadRemainingBlockers(state);
    return (this.last = state);
  }

  /** Reads one issue anew, as after a write to it. */
  async reload(address: IssueAddress): Promise<Issue | null | undefined> {
    const state = this.last ?? (await this.load());
    const [issue] = (await fetchIssues(this.client, state.features, [address])).issues;
    if (!issue) return issue;
    const isNew = issue.nodeId !== state.map.nodeId && !state.children.some(({ nodeId }) => nodeId === issue.nodeId);
    const swap = (other: Issue) => (other.nodeId === issue.nodeId ? issue : other);
    const next = {
      ...state,
      map: swap(state.map),
      children: [...state.children.map(swap), ...(isNew ? [issue] : [])],
      outside: { ...state.outside },
    };
    await this.learnAccess(next);
    await this.loadRemainingBlockers(next);
    this.last = next;
    return issue;
  }

  /** Blockers of the children that the second request brought, and the successors of superseded outsiders. */
  private async loadRemainingBlockers(state: MapState): Promise<void> {
    const missing = this.notYetRead(state, outsideBlockers(state));
    if (missing.length === 0) return;
    noteOutside(state, missing, (await fetchIssues(this.client, state.features, missing)).issues);
    await this.learnAccess(state);
  }

  private notYetRead(state: MapState, addresses: IssueAddress[]): IssueAddress[] {
    const seen = new Set([
      ...[state.map, ...state.children].map((issue) => keyOf(issue.address)),
      ...Object.keys(state.outside),
    ]);
    return addresses.filter((address) => !seen.has(keyOf(address)) && seen.add(keyOf(address)));
  }

  /** Only someone with write access may ask who else has it. Anyone else only reads, and goes by association. */
  private async learnAccess(state: MapState, more: Issue[] = []): Promise<void> {
    for (const { login, association } of unknownAuthors(state, more)) {
      if (!state.canWrite) state.writers[login] = SHOWN_AS_WRITERS.includes(association);
      else
        state.writers[login] =
          this.allWriters?.includes(login) ?? (await askWriteAccess(this.client, state.map.address, login));
    }
  }
}

function unknownAuthors(state: MapState, more: Issue[] = []): Author[] {
  const issues = [state.map, ...state.children, ...more, ...outsideIssues(state)];
  const editors = issues.flatMap(({ editor }) => (editor === undefined ? [] : { login: editor, association: 'NONE' }));
  const authors = issues.flatMap(({ author, comments = [] }) => [author, ...comments.map((comment) => comment.author)]);
  const byLogin = new Map([...editors, ...authors].map((author) => [author.login, author]));
  return [...byLogin.values()].filter(({ login }) => !Object.hasOwn(state.writers, login));
}

function outsideBlockers(state: MapState): IssueAddress[] {
  const { children, map, asked } = state;
  const named = children.flatMap((issue) => [
    ...issue.nativeBlockers.map(({ address }) => address),
    ...resolveMentions(readBody(issue.body).blockers, issue.address).handles.flatMap((url) => parseIssueUrl(url) ?? []),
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
