import { git } from '../../system/git';
import { runProgram } from '../../system/programs';
import { fullName, GITHUB_COM, type Host, type RepositoryAddress } from './address';

export interface Remote {
  /** What git calls it. */
  remote: string;
  repository: RepositoryAddress;
}

const WITH_SCHEME = /^(https?|ssh|git|git\+ssh):\/\/(?:[^/]*@)?([^/:]+)(:\d+)?\/(.+)$/i;
const SCP_FORM = /^(?:[^/@]+@)?([^/:]+):(?!\/\/)(.+)$/;
const PATH = /^\/?([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/;

export function repositoryUrl(repository: RepositoryAddress): string {
  return `${repository.host.web}/${fullName(repository)}`;
}

/** The machine that ssh would connect to under this name. It only reads ssh's configuration. */
export async function resolveSshAlias(alias: string, configFile?: string): Promise<string | undefined> {
  // The name comes from the repository, and must not be taken for an option.
  if (!/^\w[\w.-]*$/.test(alias)) return undefined;
  const args = [...(configFile ? ['-F', configFile] : []), '-G', '-o', 'CanonicalizeHostname=no', alias];
  return /^hostname (\S+)/m.exec(await runProgram('ssh', args, { timeout: 5000 }).catch(() => ''))?.[1];
}

function findHost(hosts: readonly Host[], written: string, part: 'host' | 'hostname'): Host | undefined {
  const name = written.toLowerCase();
  return hosts.find(
    ({ web }) => new URL(web)[part] === name || (web === GITHUB_COM.web && /^(?:www|ssh)\.github\.com$/.test(name)),
  );
}

async function readRemoteUrl(url: string, hosts: readonly Host[], resolveAlias: typeof resolveSshAlias) {
  const [, scpMachine = '', scpPath = ''] = SCP_FORM.exec(url) ?? [];
  const [, scheme = 'ssh', machine = scpMachine, port = '', path = scpPath] = WITH_SCHEME.exec(url) ?? [];
  const [, owner, name] = PATH.exec(path) ?? [];
  if (!owner || !name) return undefined;
  let host = /^http/i.test(scheme)
    ? findHost(hosts, machine + (port === ':443' ? '' : port), 'host')
    : findHost(hosts, machine, 'hostname');
  if (!host && /ssh$/i.test(scheme)) host = findHost(hosts, (await resolveAlias(machine)) ?? '', 'hostname');
  return host && { host, owner, name };
}

/**
 * The repositories on `hosts` that may hold the checkout's maps: origin and upstream, or failing those any remote.
 * With more than one, the user has to choose. A remote never adds a host, so it cannot steer a token anywhere.
 */
export async function findRemotes(
  checkout: string,
  hosts: readonly Host[],
  resolveAlias = resolveSshAlias,
): Promise<Remote[]> {
  const listed = (await git(checkout, 'remote', '--verbose')) ?? '';
  const found: Remote[] = [];
  for (const [, remote = '', url = ''] of listed.matchAll(/^(\S+)\t(\S+) \(fetch\)/gm)) {
    const repository = await readRemoteUrl(url, hosts, resolveAlias);
    if (repository) found.push({ remote, repository });
  }
  const usual = found.filter(({ remote }) => remote === 'origin' || remote === 'upstream');
  const keyOf = ({ repository }: Remote) => repositoryUrl(repository).toLowerCase();
  return (usual.length > 0 ? usual : found).filter(
    (remote, at, all) => all.findIndex((other) => keyOf(other) === keyOf(remote)) === at,
  );
}
