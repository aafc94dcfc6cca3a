import { randomBytes } from 'node:crypto';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import { EditableText } from '../../markdown/editable-text';
import { Blocked } from '../../model/errors';
import { formatReference, issueUrl } from './address';
import type { GitHubClient } from './client';
import { markedComment, markOf, readThread, type CommentKind, type Thread } from './comments';
import { hasChange, sameText, versionBefore, type Version } from './edit-history';
import { GitHubError, isFailure } from './errors';
import { explainAbsence } from './fetch-issues';
import type { MapLoader } from './load';
import { checkLength, type RepositoryWrites, type Request } from './repository-writes';
import { readUntil, type ReplacedVersions } from './stale-reads';
import { trustedComments, type Blocker, type Comment, type Issue } from './state';

type IssueFields = Partial<RestEndpointMethodTypes['issues']['update']['parameters']>;

const EDIT_ATTEMPTS = 4;

const has = (names: string[], name: string) => names.some((other) => other.toLowerCase() === name.toLowerCase());

/** The writes to one issue. Each is skipped when it is not needed, and is believed only once it has been read back. */
export class IssueWrites {
  constructor(
    public issue: Issue,
    private readonly repository: RepositoryWrites,
    private readonly loader: MapLoader,
    private readonly client: GitHubClient,
    private readonly replaced: ReplacedVersions,
  ) {}

  get viewer(): string {
    return this.repository.viewer.login;
  }

  get thread(): Thread {
    return readThread(trustedComments(this.loader.last ?? { writers: {} }, this.issue), this.issue.stateChanges);
  }

  private get name(): string {
    return formatReference(this.issue.address, this.issue.address);
  }

  async reload(): Promise<Issue> {
    return this.accept(await this.replaced.reload(this.loader, this.issue));
  }

  private async accept(issue: Issue | null | undefined): Promise<Issue> {
    if (issue === null) throw await explainAbsence(this.client, this.issue.address);
    if (issue && (issue.nodeId !== this.issue.nodeId || issue.repositoryId !== this.issue.repositoryId)) {
      throw new GitHubError('gone', `${this.name} was deleted or transferred to another repository.`);
    }
    if (!issue || issue.unknown) throw new GitHubError('unreachable', `GitHub returned only part of ${this.name}.`);
    return (this.issue = issue);
  }

  async comment(kind: CommentKind, text: string, datum?: string): Promise<Comment | undefined> {
    const key = randomBytes(8).toString('hex');
    const body = checkLength(markedComment(kind, key, text, datum), 'The comment');
    const find = () => this.issue.comments?.find((comment) => markOf(comment)?.key === key);
    let id: number | undefined;
    const isShown = await this.send(
      () => find() !== undefined,
      async (issues, where) => ({ id } = (await issues.createComment({ ...where, ...this.number, body })).data),
    );
    if (isShown) return find();
    // It could appear later, as a claim that nobody holds or beside the comment of a second try.
    const comment_id = id;
    if (comment_id !== undefined)
      await this.repository
        .send((issues, where) => issues.deleteComment({ ...where, comment_id }))
        .catch((error: unknown) => {
          if (!isFailure(error, 'gone')) throw error;
        });
    throw new GitHubError(
      'unreachable',
      `GitHub accepted the comment on ${this.name}, but does not show it. Try again.`,
    );
  }

  editComment({ id }: Comment, body: string): Promise<void> {
    const isDone = () =>
      this.issue.comments?.some((comment) => comment.id === id && sameText(comment.body, body)) === true;
    return this.ensure('the edit', isDone, (issues, where) =>
      issues.updateComment({ ...where, comment_id: Number(id), body }),
    );
  }

  /** It is sent even if the last reading lacks the comment, since that reading may be older than the comment. */
  async deleteComment({ id }: Comment): Promise<void> {
    const isGone = () => !this.issue.comments?.some((comment) => comment.id === id);
    if (!(await this.send(isGone, (issues, where) => issues.deleteComment({ ...where, comment_id: Number(id) }))))
      throw new GitHubError('unreachable', `GitHub still shows a deleted comment on ${this.name}. Try again.`);
  }

  assign(login: string): Promise<void> {
    return this.ensure(
      'the assignee',
      () => has(this.issue.assignees, login),
      (issues, where) => issues.addAssignees({ ...where, ...this.number, assignees: [login] }),
    );
  }

  unassign(logins: string[]): Promise<void> {
    const assignees = this.issue.assignees.filter((login) => has(logins, login));
    const isDone = () => !assignees.some((login) => has(this.issue.assignees, login));
    return this.ensure('the removal of the assignee', isDone, (issues, where) =>
      issues.removeAssignees({ ...where, ...this.number, assignees }),
    );
  }

  async addLabels(labels: string[]): Promise<void> {
    const isDone = () => labels.every((label) => has(this.issue.labels, label));
    if (!isDone()) await this.repository.ensureLabels(labels);
    await this.ensure('the labels', isDone, (issues, where) => issues.addLabels({ ...where, ...this.number, labels }));
  }

  async removeLabels(unwanted: (label: string) => boolean): Promise<void> {
    for (const name of this.issue.labels.filter(unwanted)) {
      await this.ensure(
        'the removal of a label',
        () => !has(this.issue.labels, name),
        (issues, where) => issues.removeLabel({ ...where, ...this.number, name }),
      );
    }
  }

  setTitle(title: string): Promise<void> {
    return this.update('the title', () => this.issue.title === title, { title });
  }

  /** GitHub ignores a reason unless the state changes too, so a closed issue keeps the one that it has. */
  close(reason: 'completed' | 'not_planned', duplicateOf?: Blocker): Promise<void> {
    const why = duplicateOf
      ? ({ state_reason: 'duplicate', duplicate_issue_id: Number(duplicateOf.databaseId) } as const)
      : { state_reason: reason };
    return this.update('the closing', () => !this.issue.open, { state: 'closed', ...why });
  }

  reopen(): Promise<void> {
    return this.update('the reopening', () => this.issue.open, { state: 'open' });
  }

  /**
   * The body is read just before the write. If the history then shows that the write replaced someone's edit, their
   * text is written again with ours on top. If theirs replaced ours, ours is made again.
   */
  async editBody(edit: (text: EditableText) => void): Promise<void> {
    const edited = (body: string) => {
      const text = new EditableText(body);
      edit(text);
      return text.raw;
    };
    const written: string[] = [];
    const overwritten: (Version & { from: string })[] = [];
    let theirs: Version | undefined;
    while (theirs || !sameText(edited(this.issue.body), this.issue.body)) {
      if (written.length === EDIT_ATTEMPTS)
        throw new Blocked(
          `Someone keeps editing ${this.name}. Check its text against its edit history, and try again.`,
        );
      await this.client.readyToWrite();
      const { body: before } = await this.reload();
      const base = theirs && sameText(before, written.at(-1) ?? '') ? theirs.body : before;
      const body = checkLength(edited(base), `The text of ${this.name}`);
      if (sameText(body, before)) break;
      await this.update('the edit', () => !sameText(this.issue.body, before), { body });
      written.push(body);
      const earlier = await versionBefore(this.client, this.issue.address, body);
      theirs = earlier && ![before, ...written].some((known) => sameText(known, earlier.body)) ? earlier : undefined;
      if (theirs) overwritten.push({ ...theirs, from: before });
      else if (sameText(this.issue.body, body)) break;
    }
    const lost = overwritten.find(({ from, body }) => !hasChange(this.issue.body, edited(from), edited(body)));
    if (lost) {
      throw new Blocked(
        `An edit by ${lost.editor} to ${this.name} was overwritten, and the text has been edited again since. ` +
          `Copy theirs back from the edit history of ${issueUrl(this.issue.address)}.`,
      );
    }
  }

  /** These take the blocker's database id. Its number would link a stranger's issue. */
  addBlocker({ databaseId }: Blocker): Promise<void> {
    const isDone = () => this.issue.nativeBlockers.some((blocker) => blocker.databaseId === databaseId);
    return this.ensure('the dependency', isDone, (issues, where) =>
      issues.addBlockedByDependency({ ...where, ...this.number, issue_id: Number(databaseId) }),
    );
  }

  removeBlocker({ databaseId }: Blocker): Promise<void> {
    const isDone = () => !this.issue.nativeBlockers.some((blocker) => blocker.databaseId === databaseId);
    return this.ensure('the removal of a dependency', isDone, (issues, where) =>
      issues.removeDependencyBlockedBy({ ...where, ...this.number, issue_id: Number(databaseId) }),
    );
  }

  /** `through` is the repository of the parent, where that write goes. */
  attachTo(parent: Issue, through: RepositoryWrites): Promise<void> {
    const link = { issue_number: parent.address.number, sub_issue_id: Number(this.issue.databaseId) };
    return this.ensure(
      'the link to its parent',
      () => this.issue.parentId === parent.nodeId,
      (issues, where) => issues.addSubIssue({ ...where, ...link }),
      through,
    );
  }

  private update(what: string, isDone: () => boolean, fields: IssueFields): Promise<void> {
    return this.ensure(what, isDone, (issues, where) => issues.update({ ...where, ...this.number, ...fields }));
  }

  private get number() {
    return { issue_number: this.issue.address.number };
  }

  private async ensure(
    what: string,
    isDone: () => boolean,
    request: Request<unknown>,
    through = this.repository,
  ): Promise<void> {
    if (isDone() || (await this.send(isDone, request, through))) return;
    throw new GitHubError(
      'forbidden',
      `GitHub did not keep ${what} on ${this.name}. It drops a change silently when a permission is missing.`,
    );
  }

  /** Sends the request once, and reads the issue back until `isDone`. A request that failed is no error if it is by then. */
  private async send(isDone: () => boolean, request: Request<unknown>, through = this.repository): Promise<boolean> {
    const before = this.issue;
    let failure: GitHubError | undefined;
    try {
      await through.send(request);
    } catch (error) {
      if (!isFailure(error, 'unreachable', 'refused', 'gone')) throw error;
      failure = error;
    }
    // A write may itself bring back an earlier version, as a release does, so only `isDone` can judge this read.
    const readBack = async () => this.accept(await this.loader.reload(this.issue.address));
    await readUntil(this.client, readBack, isDone, !failure);
    if (isDone()) this.replaced.note(before, this.issue);
    else if (failure) throw failure;
    return isDone();
  }
}
