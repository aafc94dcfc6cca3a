import { setTimeout as sleep } from 'node:timers/promises';
import type { Octokit } from '@octokit/rest';
import { messageOf } from '../../model/errors';
import type { Host } from './address';
import { endOfLimit, explainStatus, GitHubError, isFailure, rateLimited, type Headers } from './errors';

export interface ClientOptions {
  host: Host;
  /** Asked for each request, so that a new sign-in counts at once. It must be a token for `host`. */
  token(): Promise<string | undefined>;
  writeGapMs?: number;
  /** Gives what to send requests with, in place of the global `fetch`. */
  loadFetch?(): Promise<typeof fetch>;
}

export interface QueryError {
  type?: string;
  message: string;
  path?: (string | number)[];
}

/** GitHub may answer with part of the data, and errors about the rest. */
export interface Reply<Data> {
  data: Data | undefined;
  errors: QueryError[];
}

const DEADLINE_MS = 30_000;
const API_VERSION = '2022-11-28';

/** One host's API: requests go one at a time, writes are paced and never repeated, and a rate limit pauses them all. */
export class GitHubClient {
  readonly host: Host;
  private queue: Promise<unknown> = Promise.resolve();
  private pausedUntil = 0;
  private lastWrite = 0;
  private fetch: typeof fetch | undefined;
  private signedIn: { auth: string; octokit: Octokit } | undefined;

  constructor(private readonly options: ClientOptions) {
    this.host = options.host;
  }

  /** `once` turns off the retry, for a caller that falls back to a smaller query. */
  async query<Data>(query: string, variables: Record<string, unknown> = {}, once = false): Promise<Reply<Data>> {
    const url = `${this.host.api.replace(/\/v3$/, '')}/graphql`;
    return this.read(async (octokit) => {
      const response = await octokit.request({ method: 'POST', url, data: { query, variables } });
      const body = response.data as { data?: Data | null; errors?: QueryError[] } | string;
      if (typeof body !== 'object' || !(body.data ?? body.errors)) throw new Error('the reply was cut short');
      const { data, errors = [] } = body;
      if (errors.some(({ type, message }) => type?.startsWith('RATE_LIMIT') || /rate limit/i.test(message))) {
        throw rateLimited(endOfLimit(response.headers, Date.now()));
      }
      return {
        data: data ?? undefined,
        errors: errors.map((error) => ({ ...error, message: this.withoutToken(error.message) })),
      };
    }, once);
  }

  /** A read that gets no usable reply is made a second time, since a change may be waiting to be confirmed by it. */
  async read<T>(request: (octokit: Octokit) => Promise<T>, once = false): Promise<T> {
    try {
      return await this.enqueue(request);
    } catch (error) {
      if (once || !isFailure(error, 'unreachable')) throw error;
      return this.enqueue(request);
    }
  }

  /** Waits out the gap between writes. Call it before a read that the write depends on, to keep the two close. */
  async readyToWrite(): Promise<void> {
    const wait = this.lastWrite + (this.options.writeGapMs ?? 1000) - Date.now();
    if (wait > 0) await sleep(wait);
  }

  write<T>(request: (octokit: Octokit) => Promise<T>): Promise<T> {
    return this.enqueue(async (octokit) => {
      await this.readyToWrite();
      return request(octokit).finally(() => (this.lastWrite = Date.now()));
    });
  }

  private enqueue<T>(request: (octokit: Octokit) => Promise<T>): Promise<T> {
    const result = this.queue.then(() => this.send(request));
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async octokitFor(auth: string): Promise<Octokit> {
    if (this.signedIn?.auth === auth) return this.signedIn.octokit;
    const { Octokit } = await import('@octokit/rest');
    const quiet = () => undefined;
    const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };
    this.fetch ??= await this.options.loadFetch?.();
    const fetch = (url: string, init: RequestInit) => this.fetchWithinHost(url, init);
    const octokit = new Octokit({ auth, baseUrl: this.host.api, userAgent: 'wayfinder', log, request: { fetch, log } });
    this.signedIn = { auth, octokit };
    return octokit;
  }

  private async send<T>(request: (octokit: Octokit) => Promise<T>): Promise<T> {
    if (Date.now() < this.pausedUntil) throw rateLimited(this.pausedUntil);
    const site = new URL(this.host.web).host;
    const auth = (await this.options.token())?.trim();
    if (!auth) throw new GitHubError('signed-out', `Sign in to ${site} to see its maps.`);
    if (/[^!-~]/.test(auth))
      throw new GitHubError(
        'signed-out',
        `The token for ${site} holds a space or another character that no token has.`,
      );
    const octokit = await this.octokitFor(auth);
    try {
      return await request(octokit);
    } catch (error) {
      const { status = 0, response } = error as { status?: number; response?: { headers: Headers } };
      const said = this.withoutToken(messageOf(error));
      const explained =
        error instanceof GitHubError ? error : explainStatus(status, said, response?.headers ?? {}, site);
      if (isFailure(explained, 'limited')) this.pausedUntil = explained.until ?? 0;
      throw explained;
    }
  }

  /** A server, or a proxy before it, may quote the request that it refuses. */
  private withoutToken(text: string): string {
    return this.signedIn ? text.replaceAll(this.signedIn.auth, '…') : text;
  }

  /** Left to itself, `fetch` follows a redirect anywhere, and turns a redirected POST into a GET that succeeds. */
  private async fetchWithinHost(url: string, init: RequestInit, hops = 0): Promise<Response> {
    const headers = { ...(init.headers as Record<string, string>), 'x-github-api-version': API_VERSION };
    const response = await (this.fetch ?? fetch)(url, {
      ...init,
      headers,
      redirect: 'manual',
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    const location = response.headers.get('location');
    const keepsMeaning = [307, 308].includes(response.status) || (response.status === 301 && init.method === 'GET');
    if (!location || !keepsMeaning || hops >= 3 || new URL(location, url).origin !== new URL(this.host.api).origin) {
      const isRedirect = response.status >= 300 && response.status < 400;
      // Octokit takes a redirect for success.
      return isRedirect
        ? Response.json({ message: 'it has moved to another repository or host' }, { status: 410 })
        : response;
    }
    return this.fetchWithinHost(new URL(location, url).href, init, hops + 1);
  }
}

/** What a tracker needs to reach GitHub, and the check that the user allows writing to it. */
export interface GitHubAccess {
  client: GitHubClient;
  /** The local checkout that a packet's paths refer to. */
  checkout: string;
  /** Asked before every write. Throws `Blocked` unless the user has granted writing to this repository. */
  requireGrant(repository: { id: string; name: string }): Promise<void>;
  /** Excludes this machine's other writers. By default it is the system's lock. */
  lock?: <T>(name: string, work: () => Promise<T>) => Promise<T>;
}
