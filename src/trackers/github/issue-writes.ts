import { randomBytes } from 'node:crypto';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import { EditableText } from '../../markdown/editable-text';
import { formatReference } from './address';
import type { GitHubClient } from './client';
import { markedComment, markOf, readThread, type CommentKind, type Thread } from './comments';
import { GitHubError, isFailure } from './errors';
import { explainAbsence } from './fetch-issues';
import type { MapLoader } from './load';
import { checkLength, type RepositoryWrites, type Request } from './repository-writes';
import { trustedComments, type Blocker, type Comment, type Issue } from './state';

type IssueFields = Partial<RestEndpointMethodTypes['issues']['update']['parameters']>;

const EDIT_ATTEMPTS = 3;

const same = (a: string, b: string) => a.replaceAll('\r\n', '\n').trim() === b.replaceAll('\r\n', '\n').trim();
const has = (names: string[], name: string) => names.some((other) => other.toLowerCase() === name.toLowerCase());

/** The writes to one issue. Each is skipped when it is not needed, and is believed only once it has been read back. */
export class IssueWrites {
  constructor(
    public issue: Issue,
    private readonly repository: RepositoryWrites,
    private readonly loader: MapLoader,
    private readonly client: GitHubClient,
  ) {}

  get thread(): Thread {
    return readThread(trustedComments(this.loader.last ?? { writers: {} }, this.issue), this.issue.stateChanges);
  }

  private get name(): string {
    return formatReference(this.issue.address, this.issue.address);
  }

  async reload(): Promise<Issue> {
    const issue = await this.loader.reload(this.issue.address);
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
    await this.ensure(
      'the comment',
      () => find() !== undefined,
      (issues, where) => issues.createComment({ ...where, ...this.number, body }),
    );
    return find();
  }

  editComment({ id }: Comment, body: string): Promise<void> {
    const isDone = () => this.issue.comments?.some((comment) => comment.id === id && same(comment.body, body)) === true;
    return this.ensure('the edit', isDone, (issues, where) =>
      issues.updateComment({ ...where, comment_id: Number(id), body }),
    );
  }

  deleteComment({ id }: Comment): Promise<void> {
    const isGone = () => !this.issue.comments?.some((comment) => comment.id === id);
    return this.ensure('the deletion', isGone, (issues, where) =>
      issues.deleteComment({ ...where, comment_id: Number(id) }),
    );
  }

  assign(login: string): Promise<void> {
    return this.ensure(
      'the assignee',
      () => has(this.issue.assignees, login),
      (issues, where) => issues.addAssignees({ ...where, ...this.number, assignees: [login] }),
    );
  }

  unassign(assignees: string[]): Promise<void> {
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

  /** GitHub has no compare-and-swap, so the body is read just before the write, and the edit is made again if it lost. */
  async editBody(edit: (text: EditableText) => void): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const edited = (body: string) => {
        const text = new EditableText(body);
        edit(text);
        return text.raw;
      };
      if (same(edited(this.issue.body), this.issue.body)) return;
      await this.client.readyToWrite();
      const { body: before } = await this.reload();
      const body = checkLength(edited(before), `The text of ${this.name}`);
      try {
        await this.update('the edit', () => same(this.issue.body, body), { body });
        return;
      } catch (error) {
        if (attempt === EDIT_ATTEMPTS || same(this.issue.body, before)) throw error;
      }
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
      'the link to the map',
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

  /** Sends the request unless `isDone`, then reads the issue back. A request that failed is no error if `isDone` by then. */
  private async ensure(
    what: string,
    isDone: () => boolean,
    request: Request<unknown>,
    through = this.repository,
  ): Promise<void> {
    if (isDone()) return;
    let failure: GitHubError | undefined;
    try {
      await through.send(request);
    } catch (error) {
      if (!isFailure(error, 'unreachable', 'refused', 'gone')) throw error;
      failure = error;
    }
    await this.reload();
    if (!isDone())
      throw (
        failure ??
        new GitHubError(
          'forbidden',
          `GitHub did not keep ${what} on ${this.name}. It drops a change silently when a permission is missing.`,
        )
      );
  }
}
