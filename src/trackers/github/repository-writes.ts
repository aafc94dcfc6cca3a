import type { Octokit } from '@octokit/rest';
import { digestOf } from '../../model/digest';
import { Blocked } from '../../model/errors';
import { fullName, type IssueAddress, type RepositoryAddress } from './address';
import type { GitHubAccess } from './client';
import { GitHubError, isFailure, noWriteAccess } from './errors';
import { explainMissing } from './fetch-issues';
import { addressOf, LOCATED, nodesOf, type Connection, type Located } from './nodes';
import { readUntil } from './stale-reads';
import { LONGEST_BODY } from './state';

export interface Repository extends RepositoryAddress {
  id: string;
}

export type Request<T> = (issues: Octokit['rest']['issues'], repository: { owner: string; repo: string }) => Promise<T>;

type RecentIssue = Located & { title: string; body: string };

const LABEL_COLOR = '1d76db';
const RECENT = `query Recent($owner: String!, $name: String!, $viewer: String!) {
  repository(owner: $owner, name: $name) {
    issues(first: 30, states: [OPEN], filterBy: { createdBy: $viewer }, orderBy: { field: CREATED_AT, direction: DESC }) {
      totalCount nodes { ${LOCATED} title body }
    }
  }
}`;

export function checkLength(body: string, what: string): string {
  if (body.length > LONGEST_BODY)
    throw new Blocked(
      `${what} would have ${body.length} characters, and GitHub allows ${LONGEST_BODY}. Nothing was written.`,
    );
  return body;
}

/** The line that an issue is created with, by which it is found again. */
export function markerOf(identity: unknown): string {
  return `<!-- wayfinder:key ${digestOf(identity).slice(0, 24)} -->`;
}

/** Every write to one repository goes through here, where the user's grant is checked. */
export class RepositoryWrites {
  private readonly labels = new Set<string>();
  private recent: RecentIssue[] | undefined;

  constructor(
    private readonly access: GitHubAccess,
    private readonly repository: Repository,
    readonly viewer: { login: string; canWrite: boolean },
  ) {}

  async requireAccess(): Promise<void> {
    const { repository, access } = this;
    if (!this.viewer.canWrite) throw noWriteAccess(this.viewer.login, fullName(repository));
    await access.requireGrant({ id: repository.id, name: fullName(repository) });
  }

  async send<T>(request: Request<T>): Promise<T> {
    const { repository, access } = this;
    await access.client.readyToWrite();
    await this.requireAccess();
    return access.client.write(({ rest }) => request(rest.issues, { owner: repository.owner, repo: repository.name }));
  }

  async ensureLabels(names: readonly string[]): Promise<void> {
    const { owner, name: repo } = this.repository;
    for (const name of names.filter((label) => !this.labels.has(label))) {
      try {
        await this.access.client.read(({ rest }) => rest.issues.getLabel({ owner, repo, name }));
      } catch (error) {
        if (!isFailure(error, 'gone')) throw error;
        await this.send((issues, where) => issues.createLabel({ ...where, name, color: LABEL_COLOR })).catch(
          (refusal: unknown) => {
            // Someone else made it meanwhile.
            if (!isFailure(refusal, 'refused')) throw refusal;
          },
        );
      }
      this.labels.add(name);
    }
  }

  /** `identity` makes the issue's marker. An issue that carries it already, from an attempt whose reply was lost, is used. */
  async createIssue(
    identity: unknown,
    issue: { title: string; body: string; labels: string[]; parentId?: string },
  ): Promise<IssueAddress> {
    const marker = markerOf(identity);
    const body = checkLength(`${marker}\n${issue.body}`, `“${issue.title}”`);
    const earlier = await this.findRecent(marker, issue.title);
    if (earlier) return earlier;
    await this.ensureLabels(issue.labels);
    const parent = issue.parentId === undefined ? {} : { parent_issue_id: Number(issue.parentId) };
    try {
      const { data } = await this.send((issues, where) =>
        issues.create({ ...where, title: issue.title, body, labels: issue.labels, ...parent }),
      );
      if (typeof data.number !== 'number') throw new GitHubError('unreachable', 'GitHub’s reply was cut short.');
      const { host, owner, name } = this.repository;
      return { host, owner, name, number: data.number };
    } catch (error) {
      const findAnew = () => {
        this.recent = undefined;
        return this.findRecent(marker, issue.title);
      };
      const created =
        isFailure(error, 'unreachable') && (await readUntil(this.access.client, findAnew, Boolean, false));
      if (!created) throw error;
      return created;
    }
  }

  /** An issue that has since been given another title is no longer the one that was meant. */
  private async findRecent(marker: string, title: string): Promise<IssueAddress | undefined> {
    const { owner, name, host } = this.repository;
    if (!this.recent) {
      type Data = { repository: { issues: Connection<RecentIssue> } | null };
      const { data, errors } = await this.access.client.query<Data>(RECENT, { owner, name, viewer: this.viewer.login });
      if (!data?.repository || errors.length > 0)
        throw explainMissing(`the latest issues of ${fullName(this.repository)}`, errors);
      this.recent = nodesOf(data.repository.issues);
    }
    const found = this.recent.find((issue) => issue.title === title && issue.body.includes(marker));
    return found && addressOf(found, host);
  }
}
