import { InputError } from '../../model/errors';

export interface Host {
  /** The origin of its pages. */
  web: string;
  api: string;
}

export interface RepositoryAddress {
  host: Host;
  owner: string;
  name: string;
}

export interface IssueAddress extends RepositoryAddress {
  number: number;
}

export const GITHUB_COM: Host = { web: 'https://github.com', api: 'https://api.github.com' };

const ISSUE_URL = /^(https?:\/\/[^/@\s]+)\/([\w.-]+)\/([\w.-]+)\/issues\/(\d{1,9})(?:[/?#]\S*)?$/i;
const SHORT_REFERENCE = /^(?:([\w.-]+)\/([\w.-]+)#|#|GH-)?(\d{1,9})$/i;

/** Enterprise Cloud with data residency, which is laid out like github.com and not like a server. */
export const isTenant = (hostname: string): boolean => hostname.endsWith('.ghe.com');

/** A token is never sent in the clear, except to this machine itself. */
export function hostOf(nameOrUrl: string): Host {
  const written = nameOrUrl.includes('://') ? nameOrUrl : `https://${nameOrUrl}`;
  if (!URL.canParse(written)) throw new InputError(`“${nameOrUrl}” is not a host name.`);
  const { origin, hostname, protocol } = new URL(written);
  if (/^(?:www\.)?github\.com$/.test(hostname)) return GITHUB_COM;
  if (protocol !== 'https:' && !(protocol === 'http:' && ['127.0.0.1', '[::1]', 'localhost'].includes(hostname))) {
    throw new InputError(`${origin} is not an https address, so no token is sent there.`);
  }
  return { web: origin, api: isTenant(hostname) ? `https://api.${hostname}` : `${origin}/api/v3` };
}

export function parseIssueUrl(url: string): IssueAddress | undefined {
  const [, origin, owner, name, number] = ISSUE_URL.exec(url.trim()) ?? [];
  if (!origin || !owner || !name) return undefined;
  try {
    return { host: hostOf(origin), owner, name, number: Number(number) };
  } catch {
    return undefined;
  }
}

export function issueUrl({ host, owner, name, number }: IssueAddress): string {
  return `${host.web}/${owner}/${name}/issues/${number}`;
}

/** `#12`, `owner/repo#12` or a URL on the same host, as written in an issue of `home`. */
export function parseReference(written: string, home: RepositoryAddress): IssueAddress | undefined {
  const [, owner = home.owner, name = home.name, number] = SHORT_REFERENCE.exec(written) ?? [];
  if (number) return { host: home.host, owner, name, number: Number(number) };
  const address = parseIssueUrl(written.replace(/^<|>$/g, ''));
  return address?.host.web === home.host.web ? address : undefined;
}

export function formatReference(issue: IssueAddress, home: RepositoryAddress): string {
  return `${isSameRepository(issue, home) ? '' : fullName(issue)}#${issue.number}`;
}

export function fullName({ owner, name }: RepositoryAddress): string {
  return `${owner}/${name}`;
}

export function isSameRepository(a: RepositoryAddress, b: RepositoryAddress): boolean {
  return fullName(a).toLowerCase() === fullName(b).toLowerCase();
}

/** GitHub's names ignore case. */
export function keyOf(issue: IssueAddress): string {
  return `${fullName(issue)}#${issue.number}`.toLowerCase();
}
