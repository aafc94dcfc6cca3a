import * as vscode from 'vscode';
import { describeAge } from '../../model/words';
import type { Host } from '../../trackers/github/address';
import type { GitHubParts } from './github-maps';
import { siteOf } from './sign-in';
import { inert } from '../inert';
import { offer, sayDone } from '../notices';
import { askText, Cancelled, pick, type Target } from '../target';

async function chooseHost({ github, githubMaps }: GitHubParts, { url }: Target): Promise<Host> {
  const { hosts } = github.signIn.known;
  await githubMaps.restored;
  const remotes = githubMaps.checkouts.flatMap((checkout) => checkout.remotes);
  const inUse = hosts.filter(({ web }) => remotes.some(({ repository }) => repository.host.web === web));
  const [only] = hosts.length === 1 ? hosts : inUse.length === 1 ? inUse : [];
  const given = hosts.find(({ web }) => web === url) ?? only;
  if (given) return given;
  const items = hosts.map((host) => ({ label: siteOf(host), host }));
  return (await pick(items, { placeHolder: 'Which GitHub host?' })).host;
}

/** For a command that the user ran, which may therefore prompt. */
export async function requireSignIn(parts: GitHubParts, host: Host): Promise<void> {
  if (await parts.github.signIn.token(host)) return;
  await signIn(parts, { url: host.web });
  if (!(await parts.github.signIn.token(host))) throw new Cancelled();
}

export async function signIn(parts: GitHubParts, target: Target): Promise<void> {
  const host = await chooseHost(parts, target);
  const { signIn: account } = parts.github;
  const useToken = () => vscode.commands.executeCommand('wayfinder.setToken', { url: host.web });
  if (!account.hasProvider(host)) {
    await setToken(parts, { url: host.web });
    return;
  }
  try {
    await account.withSession(host, (await account.token(host)) !== undefined);
  } catch {
    offer('warning', `The sign-in to ${siteOf(host)} was not completed.`, { 'Set GitHub Token': useToken });
  }
}

export async function setToken(parts: GitHubParts, target: Target): Promise<void> {
  const host = await chooseHost(parts, target);
  const token = await askText({
    title: `Token for ${siteOf(host)}`,
    prompt: 'It needs to read and write issues, and is kept in secret storage. Leave it empty to remove the token.',
    password: true,
    validateInput: (typed) => (/^[!-~]*$/.test(typed.trim()) ? undefined : 'A token has no spaces or accents.'),
  });
  await parts.github.signIn.withToken(host, token.trim());
}

export async function setHost(): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openSettings', 'wayfinder.github.host');
}

export async function revokeAccess({ github }: GitHubParts): Promise<void> {
  const grants = await github.grants();
  const items = (await grants.list()).map((grant) => ({
    label: inert(grant.name),
    description: inert(`${grant.host} · allowed ${describeAge(grant.grantedAt, Date.now())}`),
    grant,
  }));
  const none = 'Wayfinder is not allowed to write to any repository.';
  const { grant } = await pick(items, { placeHolder: 'Stop Wayfinder from writing to which repository?', none });
  await grants.revoke(grant);
  sayDone(`Wayfinder no longer writes to ${grant.name}`);
}
