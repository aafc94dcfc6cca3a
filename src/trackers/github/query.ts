/** Running a query on a server that may lack a feature, or find the query too costly. */
import type { GitHubClient, QueryError, Reply } from './client';
import { isFailure } from './errors';
import { withoutUnknownFeatures } from './nodes';
import type { Features } from './state';

const SMALL_PAGE = 25;
const SMALLEST_PAGE = 5;

class TooCostly extends Error {}

/**
 * Runs a query, leaving out what this server turns out not to know. `features` is updated to match.
 * `size` is the one that `inFittingPages` gave, where the query runs under it.
 */
export async function querySupported<Data>(
  client: GitHubClient,
  features: Features,
  query: () => string,
  variables: Record<string, unknown>,
  size = SMALLEST_PAGE,
): Promise<Reply<Data>> {
  for (;;) {
    const reply = await client.query<Data>(query(), variables, size > SMALL_PAGE);
    if (size > SMALLEST_PAGE && reply.errors.some(({ type }) => type === 'RESOURCE_LIMITS_EXCEEDED'))
      throw new TooCostly();
    const fewer = reply.data ? undefined : withoutUnknownFeatures(features, reply.errors);
    if (!fewer) return reply;
    Object.assign(features, fewer);
  }
}

/** GitHub answers a costly query with a 502, or with part of the data. Either way `read` starts again, smaller. */
export async function inFittingPages<T>(size: number, read: (size: number) => Promise<T>): Promise<T> {
  try {
    return await read(size);
  } catch (error) {
    if (!(error instanceof TooCostly || (size > SMALL_PAGE && isFailure(error, 'unreachable')))) throw error;
    return inFittingPages(size > SMALL_PAGE ? SMALL_PAGE : SMALLEST_PAGE, read);
  }
}

export const isDenial = ({ type }: QueryError): boolean => type === 'FORBIDDEN' || type === 'INSUFFICIENT_SCOPES';

/** Whether it may concern the field at `path`, or anything in it. An error with no path could be about anything. */
export function mayBeAbout(error: QueryError, ...path: (string | number)[]): boolean {
  return (error.path ?? []).slice(0, path.length).every((step, at) => step === path[at]);
}

/** The parts of one query that each ask about a repository, under an alias. Names travel as variables. */
export class RepositoryParts {
  readonly variables: Record<string, string> = {};
  private readonly parts: string[] = [];

  add(alias: string, { owner, name }: { owner: string; name: string }, selection: string, more = {}): void {
    Object.assign(this.variables, { [`${alias}Owner`]: owner, [`${alias}Name`]: name }, more);
    this.parts.push(`${alias}: repository(owner: $${alias}Owner, name: $${alias}Name) { ${selection} }`);
  }

  get declared(): string {
    return Object.keys(this.variables)
      .map((name) => `$${name}: String!`)
      .join(' ');
  }

  get selection(): string {
    return this.parts.join('\n');
  }
}
