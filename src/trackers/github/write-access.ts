/** Who among the authors of a map's issues and comments may write to its repository. */
import type { RepositoryAddress } from './address';
import type { GitHubClient } from './client';
import { isFailure } from './errors';
import { canWrite } from './fetch-issues';
import { isBot, outsideIssues, type Author, type Issue, type MapState } from './state';

const SHOWN_AS_WRITERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

export function unknownAuthors(state: MapState, more: Issue[] = []): Author[] {
  const issues = [state.map, ...state.children, ...more, ...outsideIssues(state)];
  const editors = issues.flatMap(({ editor }) => (editor === undefined ? [] : { login: editor, association: 'NONE' }));
  const authors = issues.flatMap(({ author, comments = [] }) => [author, ...comments.map((comment) => comment.author)]);
  const byLogin = new Map([...editors, ...authors].map((author) => [author.login, author]));
  return [...byLogin.values()].filter(({ login }) => !Object.hasOwn(state.writers, login));
}

/** What one token has learnt of a repository's writers. */
export class WriteAccess {
  readonly since = Date.now();
  /** Everyone with write access, where GitHub listed them all. */
  listed: string[] | undefined;
  private mayAsk = true;
  private readonly unconfirmed = new Set<string>();

  constructor(private readonly client: GitHubClient) {}

  /** Only someone with write access may ask who else has it. Anyone else only reads, and goes by association. */
  async learn(state: MapState, more: Issue[] = []): Promise<void> {
    for (const { login, association } of unknownAuthors(state, more)) {
      const seemsWriter = SHOWN_AS_WRITERS.includes(association);
      if (isBot(login)) state.writers[login] = false;
      else if (!state.canWrite) state.writers[login] = seemsWriter;
      else {
        const isWriter = this.listed?.includes(login) ?? (await this.ask(state.map.address, login));
        // What a writer trusts reaches agents, and a member or collaborator may be allowed only to read.
        state.writers[login] = isWriter ?? association === 'OWNER';
        if (isWriter === undefined && seemsWriter && !state.writers[login]) this.unconfirmed.add(login);
      }
    }
    state.unconfirmedWriters = [...this.unconfirmed];
  }

  /** Returns nothing if the token may not ask. */
  private async ask({ owner, name: repo }: RepositoryAddress, username: string): Promise<boolean | undefined> {
    if (!this.mayAsk) return undefined;
    try {
      const asked = { owner, repo, username };
      const { data } = await this.client.read(({ rest }) => rest.repos.getCollaboratorPermissionLevel(asked));
      return canWrite(data.permission);
    } catch (error) {
      if (isFailure(error, 'gone')) return false;
      if (!isFailure(error, 'forbidden')) throw error;
      this.mayAsk = false;
      return undefined;
    }
  }
}
