import { Blocked } from '../../model/errors';

export type FailureKind =
  | 'signed-out'
  | 'forbidden'
  | 'gone'
  | 'limited'
  /** GitHub understood, and said no. */
  | 'refused'
  /** No usable reply came, so a write may or may not have happened. */
  | 'unreachable';

export class GitHubError extends Blocked {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** When a rate limit ends, in milliseconds. */
    readonly until?: number,
  ) {
    super(message);
  }
}

export function isFailure(error: unknown, ...kinds: FailureKind[]): error is GitHubError {
  return error instanceof GitHubError && kinds.includes(error.kind);
}

export function noWriteAccess(login: string, repository: string): GitHubError {
  return new GitHubError(
    'forbidden',
    `${login} has no write access to ${repository}. Ask its owner for access, or use another token.`,
  );
}

export function rateLimited(until: number): GitHubError {
  return new GitHubError(
    'limited',
    `GitHub’s rate limit is reached. Wayfinder waits until ${new Date(until).toLocaleTimeString()}.`,
    until,
  );
}

export type Headers = Record<string, string | number | undefined>;

export function endOfLimit(headers: Headers, now: number): number {
  if (Number(headers['retry-after']) > 0) return now + Number(headers['retry-after']) * 1000;
  const reset = String(headers['x-ratelimit-remaining']) === '0' ? Number(headers['x-ratelimit-reset']) * 1000 : 0;
  return reset > now ? reset : now + 60_000;
}

export function explainStatus(status: number, said: string, headers: Headers, host: string): GitHubError {
  const isLimit =
    status === 429 ||
    (status === 403 && (/rate limit|abuse/i.test(said) || String(headers['x-ratelimit-remaining']) === '0'));
  if (isLimit) return rateLimited(endOfLimit(headers, Date.now()));
  if (status === 401)
    return new GitHubError(
      'signed-out',
      `${host} did not accept the token: it has expired or was revoked. Sign in again.`,
    );
  if (status === 403)
    return new GitHubError('forbidden', `Your GitHub sign-in lacks the permission for this. GitHub says: ${said}`);
  if (status === 404)
    return new GitHubError('gone', 'GitHub cannot find it: it was deleted or moved, or your sign-in may not see it.');
  if (status === 410)
    return new GitHubError(
      'gone',
      `It was deleted or transferred, or the repository has its issues turned off. GitHub says: ${said}`,
    );
  if (status >= 400 && status < 500) return new GitHubError('refused', `GitHub refused the change: ${said}`);
  return new GitHubError('unreachable', `${host} gave no usable reply (${said}).`);
}
