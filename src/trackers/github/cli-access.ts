/** How the command line reaches GitHub: with the machine's own token, and the grants of its state folder. */
import type { Effort } from '../../model/effort';
import { Blocked, InputError } from '../../model/errors';
import { Grants } from './grants';
import { runProgram } from '../../system/programs';
import { defaultStateFolder } from '../../system/state-folder';
import {
  fullName,
  GITHUB_COM,
  hostOf,
  issueUrl,
  isTenant,
  parseIssueUrl,
  type Host,
  type RepositoryAddress,
} from './address';
import { GitHubClient, type GitHubAccess } from './client';
import { GitHubError, isFailure } from './errors';
import { GitHubHome } from './github-home';
import { GitHubTracker } from './github-tracker';
import type { GitHubWriter } from './github-writer';
import { listMaps } from './list-maps';
import { findRemotes, repositoryUrl } from './remotes';

const TOKEN_VARIABLE = /^(?:GH|GITHUB)_(?:ENTERPRISE_)?TOKEN$/i;
const siteOf = ({ web }: Host) => new URL(web).host;

function namedHost(env = process.env): Host {
  return env.GH_HOST ? hostOf(env.GH_HOST) : GITHUB_COM;
}

/** `gh` gives a variable's token to every host of its kind. Here it goes only to the one host that it was set for. */
function tokenInVariables(host: Host, env: NodeJS.ProcessEnv): string | undefined {
  const named = namedHost(env);
  const cloud = env.GH_TOKEN || env.GITHUB_TOKEN;
  const enterprise = env.GH_ENTERPRISE_TOKEN || env.GITHUB_ENTERPRISE_TOKEN;
  const cloudHost = isTenant(siteOf(named)) && !enterprise ? named : GITHUB_COM;
  if (host.web === cloudHost.web) return cloud;
  return host.web === named.web ? enterprise : undefined;
}

export async function findToken(host: Host, env = process.env): Promise<string | undefined> {
  const given = tokenInVariables(host, env);
  if (given) return given;
  // gh would hand back GH_ENTERPRISE_TOKEN for any host that it is asked about.
  const withoutTokens = Object.fromEntries(Object.entries(env).filter(([name]) => !TOKEN_VARIABLE.test(name)));
  const options = { env: withoutTokens, timeout: 30_000 };
  const stored = await runProgram('gh', ['auth', 'token', '--hostname', siteOf(host)], options).catch(() => '');
  return stored || undefined;
}

/** Node's own `fetch` ignores HTTPS_PROXY and NO_PROXY. Plain http goes only to this machine, and to no proxy. */
async function loadProxiedFetch(): Promise<typeof fetch> {
  const undici = await import('undici');
  // gh and curl also take a proxy with no scheme.
  const httpsProxy = (process.env.https_proxy || process.env.HTTPS_PROXY || '').replace(/^(?!$|\w+:\/\/)/, 'http://');
  try {
    const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy: '', httpsProxy });
    return ((url: string, init: object) => undici.fetch(url, { ...init, dispatcher })) as typeof fetch;
  } catch {
    // The value is left out, since it may hold a password.
    throw new InputError('HTTPS_PROXY is not a proxy’s URL. It has the form http://HOST:PORT.');
  }
}

function variablesFor(host: Host): string {
  if (host.web !== GITHUB_COM.web) return `GH_HOST and ${isTenant(siteOf(host)) ? 'GH_TOKEN' : 'GH_ENTERPRISE_TOKEN'}`;
  return isTenant(siteOf(namedHost())) ? 'GH_TOKEN with no GH_HOST' : 'GH_TOKEN';
}

function clientFor(host: Host): GitHubClient {
  let found: Promise<string | undefined> | undefined;
  const token = async () => {
    const value = await (found ??= findToken(host));
    if (value) return value;
    throw new GitHubError(
      'signed-out',
      `There is no token for ${siteOf(host)}. Set ${variablesFor(host)}, or run gh auth login.`,
    );
  };
  return new GitHubClient({ host, token, loadFetch: loadProxiedFetch });
}

export function accessFor(host: Host, checkout: string, stateFolder?: string): GitHubAccess {
  const grants = new Grants(stateFolder ?? defaultStateFolder());
  return {
    client: clientFor(host),
    checkout,
    async requireGrant({ id, name }) {
      if (await grants.has({ host: host.web, id })) return;
      const repository = host.web === namedHost().web ? name : `${host.web}/${name}`;
      const state = stateFolder === undefined ? '' : ` --state ${JSON.stringify(stateFolder)}`;
      throw new Blocked(
        `Writing to ${name} has not been granted. The user can allow it with: wayfinder grant ${repository}${state}`,
      );
    },
  };
}

/** A map that cannot be read is bad input to the command line, where a refused change is BLOCKED. */
function asUnreadable(error: unknown): never {
  throw error instanceof GitHubError ? new InputError(error.message) : error;
}

class CommandLineTracker extends GitHubTracker {
  override read(): Promise<Effort> {
    return super.read().catch(asUnreadable);
  }

  override change<T>(work: (writer: GitHubWriter) => Promise<T>): Promise<T> {
    return super.change(work).catch((error: unknown) => {
      if (isFailure(error, 'gone', 'signed-out')) asUnreadable(error);
      throw error;
    });
  }
}

export function openMap(url: string, checkout: string, stateFolder?: string): GitHubTracker {
  const address = parseIssueUrl(url);
  if (!address) throw new InputError('A map’s URL has the form https://HOST/OWNER/REPO/issues/NUMBER.');
  return new CommandLineTracker(accessFor(address.host, checkout, stateFolder), address);
}

/** The open maps and specs of the checkout's repositories. With nobody to ask, a fork's origin and upstream both count. */
export async function findMapUrls(checkout: string): Promise<string[]> {
  const remotes = await findRemotes(checkout, [GITHUB_COM, namedHost()]);
  if (remotes.length === 0) throw new InputError('No git remote here is on github.com, or on the host in GH_HOST.');
  const urls = [];
  for (const { repository } of remotes) {
    const { maps, building } = await listMaps(clientFor(repository.host), repository, { building: true }).catch(
      asUnreadable,
    );
    urls.push(...[...maps.map(({ address }) => address), ...building].map(issueUrl));
  }
  return urls;
}

function parseRepository(written: string): RepositoryAddress {
  const [, site, owner, name] =
    /^(?:((?:https?:\/\/)?[^/@]+)\/)?([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(written) ?? [];
  if (!owner || !name) throw new InputError('Name the repository as OWNER/REPO, or by its URL.');
  return { host: site ? hostOf(site) : namedHost(), owner, name };
}

export function openHome(url: string, checkout: string, stateFolder?: string): GitHubHome {
  const repository = parseRepository(url);
  return new GitHubHome(accessFor(repository.host, checkout, stateFolder), repository);
}

/** Returns the repository's URL. */
export async function setGrant(written: string, granted: boolean, stateFolder = defaultStateFolder()): Promise<string> {
  const address = parseRepository(written);
  const host = address.host.web;
  const grants = new Grants(stateFolder);
  const named = (await grants.list()).filter(
    (grant) => grant.host === host && grant.name.toLowerCase() === fullName(address).toLowerCase(),
  );
  // Revoking must work with no network and no token. Only a new name needs looking up.
  if (!granted && named.length > 0) {
    for (const grant of named) await grants.revoke(grant);
    return repositoryUrl(address);
  }
  const { repository, viewer } = await listMaps(clientFor(address.host), address).catch(asUnreadable);
  if (granted && !viewer.canWrite) throw new Blocked(`${viewer.login} has no write access to ${fullName(repository)}.`);
  const grant = { host, id: repository.id, name: fullName(repository) };
  await (granted ? grants.grant(grant) : grants.revoke(grant));
  return repositoryUrl(repository);
}
