import { fullName, issueUrl, keyOf, type IssueAddress, type RepositoryAddress } from './address';
import type { GitHubClient, QueryError } from './client';
import { GitHubError, isFailure } from './errors';
import {
  addressOf,
  commentsSelection,
  EVENTS,
  issueFragment,
  nodesOf,
  removalsSelection,
  toComment,
  toIssue,
  type CommentNode,
  type Connection,
  type IssueNode,
} from './nodes';
import { ownBlockerLines } from './own-lines';
import { inFittingPages, isDenial, mayBeAbout, querySupported, RepositoryParts } from './query';
import { isBot, type Features, type Issue } from './state';

/** As many as stay within the 500,000 nodes that one query may ask for. */
const AT_ONCE = 2000;
const WRITE_PERMISSIONS = ['ADMIN', 'MAINTAIN', 'WRITE'];

export function canWrite(permission: string | null | undefined): boolean {
  return WRITE_PERMISSIONS.includes(permission?.toUpperCase() ?? '');
}

/** GitHub states no permission for an App's token. It is taken to write, and GitHub refuses a write if it may not. */
export function viewerOf({ login }: { login: string }, permission: string | null | undefined) {
  return { login, canWrite: canWrite(permission) || (permission === null && isBot(login)) };
}

export function explainMissing(what: string, errors: QueryError[]): GitHubError {
  const [error] = errors;
  if (error && isDenial(error)) {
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

const COLLABORATORS = 'collaborators(first: 100) { totalCount edges { permission node { login } } }';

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

interface Extras {
  collaboratorsOf?: RepositoryAddress;
  withRemovedLinks?: IssueAddress[];
}

/** Any number of issues, from any repositories, with their comments, in one request where they fit. */
export function fetchIssues(
  client: GitHubClient,
  features: Features,
  addresses: IssueAddress[],
  { collaboratorsOf, withRemovedLinks }: Extras = {},
): Promise<Fetched> {
  const whole: Fetched = { issues: [] };
  return inFittingPages(Math.min(addresses.length, AT_ONCE), async (size) => {
    do {
      const done = whole.issues.length;
      const extras = { withRemovedLinks, collaboratorsOf: done === 0 ? collaboratorsOf : undefined };
      const { issues, writers } = await fetchBatch(client, features, addresses.slice(done, done + size), size, extras);
      whole.issues.push(...issues);
      whole.writers ??= writers;
    } while (whole.issues.length < addresses.length);
    return whole;
  });
}

async function fetchBatch(
  client: GitHubClient,
  features: Features,
  batch: IssueAddress[],
  size: number,
  { collaboratorsOf, withRemovedLinks = [] }: Extras,
): Promise<Fetched> {
  const listsAccess = collaboratorsOf !== undefined && features.collaborators;
  if (batch.length === 0 && !listsAccess) return { issues: [] };
  const withRemovals = new Set(withRemovedLinks.map(keyOf));
  const build = () => {
    const parts = new RepositoryParts();
    for (const [at, address] of batch.entries()) {
      const more = `${commentsSelection()} ${EVENTS} ${withRemovals.has(keyOf(address)) ? removalsSelection(features) : ''}`;
      parts.add(`i${at}`, address, `issue(number: ${address.number}) { ...Ticket ${more} }`);
    }
    if (listsAccess) parts.add('access', collaboratorsOf, COLLABORATORS);
    return parts;
  };
  const query = () => {
    const { declared, selection } = build();
    return `query Issues(${declared}) { ${selection} } ${batch.length > 0 ? issueFragment(features) : ''}`;
  };
  type Data = Record<string, { issue?: IssueNode | null; collaborators?: Collaborators | null } | null>;
  const { data, errors } = await querySupported<Data>(client, features, query, build().variables, size);
  // One field that needs another scope fails the whole query.
  if (listsAccess && errors.some(({ type, path }) => type === 'INSUFFICIENT_SCOPES' && !(data && path))) {
    features.collaborators = false;
    return fetchBatch(client, features, batch, size, { withRemovedLinks });
  }
  if (!data) throw explainMissing('the map’s tickets', errors);

  const issues: Fetched['issues'] = [];
  for (const at of batch.keys()) {
    const node = data[`i${at}`]?.issue;
    const own = errors.filter((error) => mayBeAbout(error, `i${at}`));
    if (!node) {
      issues.push(own.length > 0 && own.every(({ type }) => type === 'NOT_FOUND') ? null : undefined);
      continue;
    }
    // A former blocker that the token may not read says nothing about the issue as it is.
    const hadErrors = own.some((error) => !(isDenial(error) && error.path?.includes('blockingIssue')));
    const issue = toIssue(node, client.host, features);
    if (node.removals && !hadErrors) issue.removedLinks = removedLinksOf(node, issue.address);
    issues.push(await withComments(client, issue, node.comments, hadErrors));
  }
  const { totalCount, edges } = data.access?.collaborators ?? {};
  const everyone = edges?.filter((edge) => edge !== null);
  const writers = everyone?.filter(({ permission }) => canWrite(permission)).map(({ node }) => node.login);
  return { issues, writers: everyone?.length === totalCount ? writers : undefined };
}

/** A blocker that was not in the text as we created it was put there by a person, and does not lapse. */
function removedLinksOf({ removals, firstVersion, body }: IssueNode, address: IssueAddress): Issue['removedLinks'] {
  const ours = ownBlockerLines({ body: nodesOf(firstVersion)[0]?.diff ?? body, address })?.blockers.map(keyOf) ?? [];
  const removed = nodesOf(removals).flatMap(({ blockingIssue }) =>
    blockingIssue ? keyOf(addressOf(blockingIssue, address.host)) : [],
  );
  return {
    parent: nodesOf(removals).some(({ __typename }) => __typename === 'ParentIssueRemovedEvent'),
    blockers: ours.filter((key) => removed.includes(key)),
  };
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
