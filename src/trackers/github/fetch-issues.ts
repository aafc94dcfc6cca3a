import { fullName, issueUrl, type IssueAddress, type RepositoryAddress } from './address';
import type { GitHubClient, QueryError, Reply } from './client';
import { GitHubError, isFailure } from './errors';
import {
  commentsSelection,
  EVENTS,
  issueFragment,
  nodesOf,
  toComment,
  toIssue,
  withoutUnknownFeatures,
  type CommentNode,
  type Connection,
  type IssueNode,
} from './nodes';
import type { Features, Issue } from './state';

/** As many as stay within the 500,000 nodes that one query may ask for. */
const AT_ONCE = 2000;
const SMALL_BATCH = 25;
const WRITE_PERMISSIONS = ['ADMIN', 'MAINTAIN', 'WRITE'];

export function canWrite(permission: string | null | undefined): boolean {
  return WRITE_PERMISSIONS.includes(permission?.toUpperCase() ?? '');
}

/** Runs a query, leaving out what this server turns out not to know. `features` is updated to match. */
export async function querySupported<Data>(
  client: GitHubClient,
  features: Features,
  query: () => string,
  variables: Record<string, unknown>,
  once = false,
): Promise<Reply<Data>> {
  for (;;) {
    const reply = await client.query<Data>(query(), variables, once);
    const fewer = reply.data ? undefined : withoutUnknownFeatures(features, reply.errors);
    if (!fewer) return reply;
    Object.assign(features, fewer);
  }
}

export function explainMissing(what: string, errors: QueryError[]): GitHubError {
  const [error] = errors;
  if (error?.type === 'FORBIDDEN' || error?.type === 'INSUFFICIENT_SCOPES') {
    return new GitHubError('forbidden', `Your GitHub sign-in may not read ${what}. GitHub says: ${error.message}`);
  }
  if (!error || error.type === 'NOT_FOUND') {
    return new GitHubError(
      'gone',
      `GitHub cannot find ${what}. It was deleted or transferred, or your sign-in may not see it.`,
    );
  }
  return new GitHubError('unreachable', `GitHub could not return ${what}: ${error.message}`);
}

/** GraphQL only says that an issue is not there. REST can tell why. */
export async function explainAbsence(client: GitHubClient, address: IssueAddress): Promise<GitHubError> {
  const name = `${fullName(address)}#${address.number}`;
  try {
    const asked = { owner: address.owner, repo: address.name, issue_number: address.number };
    const { data } = await client.read(({ rest }) => rest.issues.get(asked));
    if (data.pull_request) return new GitHubError('gone', `${name} is a pull request, not an issue.`);
    if (data.html_url.toLowerCase() === issueUrl(address).toLowerCase())
      return new GitHubError('unreachable', `GitHub did not return ${name}.`);
    return new GitHubError('gone', `${name} was transferred, and is now ${data.html_url}.`);
  } catch (error) {
    if (!isFailure(error, 'gone')) throw error;
    return new GitHubError('gone', `${name}: ${error.message}`);
  }
}

interface Collaborators {
  totalCount: number;
  edges: ({ permission: string; node: { login: string } } | null)[] | null;
}

export interface Fetched {
  /** In the order asked for: null where there is no such issue, and nothing where GitHub did not say. */
  issues: (Issue | null | undefined)[];
  /** Everyone with access to `collaboratorsOf`, when they fit in one page. */
  writers?: string[];
}

/** Any number of issues, from any repositories, with their comments, in one request where they fit. */
export async function fetchIssues(
  client: GitHubClient,
  features: Features,
  addresses: IssueAddress[],
  collaboratorsOf?: RepositoryAddress,
): Promise<Fetched> {
  if (addresses.length <= SMALL_BATCH) return fetchBatch(client, features, addresses, collaboratorsOf);
  const inBatchesOf = async (size: number) => {
    const whole = await fetchBatch(client, features, addresses.slice(0, size), collaboratorsOf);
    for (let at = size; at < addresses.length; at += size)
      whole.issues.push(...(await fetchBatch(client, features, addresses.slice(at, at + size))).issues);
    return whole;
  };
  try {
    return await inBatchesOf(AT_ONCE);
  } catch (error) {
    if (!isFailure(error, 'unreachable')) throw error;
    return inBatchesOf(SMALL_BATCH);
  }
}

async function fetchBatch(
  client: GitHubClient,
  features: Features,
  batch: IssueAddress[],
  collaboratorsOf?: RepositoryAddress,
): Promise<Fetched> {
  const variables: Record<string, unknown> = {};
  const repository = (alias: string, { owner, name }: RepositoryAddress, selection: string) => {
    Object.assign(variables, { [`${alias}Owner`]: owner, [`${alias}Name`]: name });
    return `${alias}: repository(owner: $${alias}Owner, name: $${alias}Name) { ${selection} }`;
  };
  const parts = batch.map((address, at) =>
    repository(`i${at}`, address, `issue(number: ${address.number}) { ...Ticket ${commentsSelection()} ${EVENTS} }`),
  );
  if (collaboratorsOf)
    parts.push(
      repository(
        'access',
        collaboratorsOf,
        'collaborators(first: 100) { totalCount edges { permission node { login } } }',
      ),
    );
  const declared = Object.keys(variables)
    .map((name) => `$${name}: String!`)
    .join(', ');
  const query = () =>
    `query Issues(${declared}) { ${parts.join('\n')} } ${batch.length > 0 ? issueFragment(features) : ''}`;
  type Data = Record<string, { issue?: IssueNode | null; collaborators?: Collaborators | null } | null>;
  const { data, errors } = await querySupported<Data>(client, features, query, variables, batch.length > SMALL_BATCH);
  if (!data) throw explainMissing('the map’s tickets', errors);

  const issues: Fetched['issues'] = [];
  for (const at of batch.keys()) {
    const node = data[`i${at}`]?.issue;
    const own = errors.filter(({ path }) => path === undefined || path[0] === `i${at}`);
    if (node)
      issues.push(await withComments(client, toIssue(node, client.host, features), node.comments, own.length > 0));
    else issues.push(own.length > 0 && own.every(({ type }) => type === 'NOT_FOUND') ? null : undefined);
  }
  const { totalCount, edges } = data.access?.collaborators ?? {};
  const everyone = edges?.filter((edge) => edge !== null);
  const writers = everyone?.filter(({ permission }) => canWrite(permission)).map(({ node }) => node.login);
  return { issues, writers: everyone?.length === totalCount ? writers : undefined };
}

async function withComments(
  client: GitHubClient,
  issue: Issue,
  first: Connection<CommentNode> | null | undefined,
  hadErrors: boolean,
): Promise<Issue> {
  const nodes = nodesOf(first);
  const { owner, name, number } = issue.address;
  const query = `query Comments($owner: String!, $name: String!, $number: Int!, $after: String) {
    repository(owner: $owner, name: $name) { issue(number: $number) { ${commentsSelection('$after')} } } }`;
  type Data = { repository: { issue: Pick<IssueNode, 'comments'> | null } | null };
  let page = first;
  while (page?.pageInfo?.hasNextPage) {
    const { data } = await client.query<Data>(query, { owner, name, number, after: page.pageInfo.endCursor });
    page = data?.repository?.issue?.comments;
    nodes.push(...nodesOf(page));
  }
  const unknown = issue.unknown ?? (nodes.length !== page?.totalCount ? 'comments' : hadErrors ? 'details' : undefined);
  return { ...issue, comments: nodes.map(toComment), unknown };
}

/** Asks GitHub, since a comment's `authorAssociation` does not show whether its author may write. */
export async function askWriteAccess(
  client: GitHubClient,
  repository: RepositoryAddress,
  username: string,
): Promise<boolean> {
  try {
    const asked = { owner: repository.owner, repo: repository.name, username };
    return canWrite(
      (await client.read(({ rest }) => rest.repos.getCollaboratorPermissionLevel(asked))).data.permission,
    );
  } catch (error) {
    if (isFailure(error, 'gone')) return false;
    throw isFailure(error, 'forbidden')
      ? new GitHubError('forbidden', `Your GitHub sign-in may not ask who can write to ${fullName(repository)}.`)
      : error;
  }
}
