import type { IssueAddress } from './address';

export const MOST_CHILDREN = 100;
export const LONGEST_BODY = 65_536;

/** Close enough to one of GitHub's limits to warn of it. */
export const isNearLimit = (size: number, limit: number): boolean => size >= limit * 0.9;

export const isBot = (login: string): boolean => login.endsWith('[bot]');

export interface Author {
  /** A bot's ends in `[bot]`, so that it is never taken for the user of that name. */
  login: string;
  association: string;
}

export interface Comment {
  /** The number that REST knows it by. */
  id: string;
  url: string;
  body: string;
  author: Author;
  createdAt: string;
}

/** A closing or a reopening. */
export interface StateChange {
  isReopening: boolean;
  at: string;
}

export interface Issue {
  nodeId: string;
  databaseId: string;
  repositoryId: string;
  address: IssueAddress;
  title: string;
  body: string;
  createdAt?: string;
  /** When its body was last written. */
  writtenAt?: string;
  open: boolean;
  stateReason: string | null;
  author: Author;
  editor: string | undefined;
  labels: string[];
  assignees: string[];
  parentId: string | undefined;
  subIssueCount?: number;
  /** Read only where one of our own lines lacks its native link. `blockers` holds keys of addresses. */
  removedLinks?: { parent: boolean; blockers: string[] };
  duplicateOf: IssueAddress | undefined;
  nativeBlockers: Blocker[];
  /** Changes whenever a comment does, or the issue is closed or reopened; empty when there is no comment. */
  commentStamp: string;
  /** Absent until they are needed. */
  comments?: Comment[];
  /** Read with the comments, oldest first. */
  stateChanges?: StateChange[];
  /** What GitHub left out of its reply about this issue. */
  unknown?: string;
}

export type Blocker = Pick<Issue, 'databaseId' | 'address'>;

/** Older Enterprise servers lack these. */
export interface Features {
  subIssues: boolean;
  dependencies: boolean;
  duplicates: boolean;
  /** The timeline shows that a parent or a dependency was removed. */
  linkEvents: boolean;
  /** The token's scopes let it list the repository's collaborators. */
  collaborators: boolean;
}

export const ALL_FEATURES: Features = {
  subIssues: true,
  dependencies: true,
  duplicates: true,
  linkEvents: true,
  collaborators: true,
};

/** All that was read about one map, as plain data that can be kept for when GitHub cannot be reached. */
export interface MapState {
  readAt: number;
  /** The address that was asked for, which differs from the map's own after a rename. */
  asked: IssueAddress;
  viewer: string;
  canWrite: boolean;
  features: Features;
  /** Or a spec that is read with no map. */
  map: Issue;
  /**
   * The tickets of both kinds, and the specs: sub-issues at any depth in their order, then the task list's, then those
   * that say they are part of it. `stagesOf` tells them apart.
   */
  children: Issue[];
  /** Issues with no type that only hold tickets. */
  groups?: Issue[];
  /** How many mentions of the map come from where the token may not read. */
  hiddenMentions?: number;
  /** Members and collaborators whose access the token may not ask about, and who therefore count as having none. */
  unconfirmedWriters?: string[];
  /** How many children GitHub counted and did not return. */
  missingChildren: number;
  /** The same for a spec's tickets, which the exit gate does not wait for. */
  missingBuilds?: number;
  /** Blockers that are not children, by the key that they were asked for under; null where there is no such issue. */
  outside: Record<string, Issue | null>;
  /** Who has write access, among the authors seen so far. */
  writers: Record<string, boolean>;
}

export function outsideIssues({ outside }: MapState): Issue[] {
  return Object.values(outside).filter((issue) => issue !== null);
}

export function hasWriteAccess({ writers }: Pick<MapState, 'writers'>, login: string | undefined): boolean {
  return login !== undefined && Object.hasOwn(writers, login) && writers[login] === true;
}

/** Other programs post under an App's name too, as every workflow does under Actions', so only what we marked counts. */
export function isByWriter(
  state: Pick<MapState, 'writers'>,
  { author, body }: Pick<Comment, 'author' | 'body'>,
): boolean {
  return hasWriteAccess(state, author.login) && (!isBot(author.login) || body.startsWith('<!-- wayfinder:'));
}

/** Whoever wrote it, and whoever last edited it, has write access. */
export function isTrusted(state: Pick<MapState, 'writers'>, issue: Issue): boolean {
  return isByWriter(state, issue) && hasWriteAccess(state, issue.editor ?? issue.author.login);
}

export function trustedComments(state: Pick<MapState, 'writers'>, { comments = [] }: Issue): Comment[] {
  return comments.filter((comment) => isByWriter(state, comment));
}
