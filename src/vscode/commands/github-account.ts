import * as vscode from 'vscode';
import { InputError } from '../../model/errors';
import { describeAge } from '../../model/words';
import type { Host } from '../../trackers/github/address';
import type { App } from '../app';
import { siteOf } from '../github/sign-in';
import { inert } from '../inert';
import { offer, sayDone } from '../notices';
import { Cancelled, orCancel, type Target } from '../target';

async function chooseHost({ github, githubMaps }: App, { url }: Target): Promise<Host> {
  const { hosts } = github.signIn.known;
  await githubMaps.restored;
  const remotes = githubMaps.checkouts.flatMap((checkout) => checkout.remotes);
  const inUse = hosts.filter(({ web }) => remotes.some(({ repository }) => repository.host.web === web));
  const [only] = hosts.length === 1 ? hosts : inUse.length === 1 ? inUse : [];
  const given = hosts.find(({ web }) => web === url) ?? only;
  if (given) return given;
  const items = hosts.map((host) => ({ label: siteOf(host), host }));
  return (await orCancel(vscode.window.showQuickPick(items, { placeHolder: 'Which GitHub host?' }))).host;
}

/** For a command that the user ran, which may therefore prompt. */
export async function requireSignIn(app: App, host: Host): Promise<void> {
  if (await app.github.signIn.token(host)) return;
  await signIn(app, { url: host.web });
  if (!(await app.github.signIn.token(host))) throw new Cancelled();
}

export async function signIn(app: App, target: Target): Promise<void> {
  const host = await chooseHost(app, target);
  const { signIn: account } = app.github;
  const useToken = () => vscode.commands.executeCommand('wayfinder.setToken', { url: host.web });
  if (!account.hasProvider(host)) {
    await setToken(app, { url: host.web });
    return;
  }
  try {
    await account.withSession(host, (await account.token(host)) !== undefined);
  } catch {
    offer('warning', `The sign-in to ${siteOf(host)} was not completed.`, { 'Set GitHub Token': useToken });
  }
}

export async function setToken(app: App, target: Target): Promise<void> {
  const host = await chooseHost(app, target);
  const token = await orCancel(
    vscode.window.showInputBox({
      title: `Token for ${siteOf(host)}`,
      prompt: 'It needs to read and write issues, and is kept in secret storage. Leave it empty to remove the token.',
      password: true,
      ignoreFocusOut: true,
      validateInput: (typed) => (/^[!-~]*$/.test(typed.trim()) ? undefined : 'A token has no spaces or accents.'),
    }),
  );
  await app.github.signIn.withToken(host, token.trim());
}

export async function setHost(): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openSettings', 'wayfinder.github.host');
}

export async function revokeAccess({ github }: App): Promise<void> {
  const grants = await github.grants();
  const items = (await grants.list()).map((grant) => ({
    label: inert(grant.name),
    description: inert(`${grant.host} · allowed ${describeAge(grant.grantedAt, Date.now())}`),
    grant,
  }));
  if (items.length === 0) throw new InputError('Wayfinder is not allowed to write to any repository.');
  const { grant } = await orCancel(
    vscode.window.showQuickPick(items, { placeHolder: 'Stop Wayfinder from writing to which repository?' }),
  );
  await grants.revoke(grant);
  sayDone(`Wayfinder no longer writes to ${grant.name}`);
}
