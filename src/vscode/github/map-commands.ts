import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { Blocked, InputError } from '../../model/errors';
import { fullName, parseIssueUrl, type IssueAddress } from '../../trackers/github/address';
import { listMaps } from '../../trackers/github/list-maps';
import { repositoryUrl } from '../../trackers/github/remotes';
import type { GitHubParts } from './github-maps';
import { siteOf } from './sign-in';
import { inert } from '../inert';
import { isRead } from '../maps';
import { askText, chooseChangeableMap, pick, type Target } from '../target';
import { workspaceRoots } from '../workspace';
import { requireSignIn } from './account-commands';

const IN_VIEW = { location: { viewId: 'wayfinder.maps' } };

async function show({ githubMaps }: GitHubParts, address: IssueAddress, checkout: string): Promise<void> {
  const map = await vscode.window.withProgress(IN_VIEW, () => githubMaps.open(address, checkout));
  if (!map.assessment) {
    await githubMaps.remove(map);
    throw new Blocked(map.error ?? `${map.name} cannot be read.`);
  }
  await vscode.commands.executeCommand('wayfinder.revealMap', map.location);
}

export async function openByUrl(parts: GitHubParts): Promise<void> {
  const whyNot = (typed: string) => {
    const host = parseIssueUrl(typed)?.host;
    if (!host) return 'A map’s URL has the form https://github.com/owner/repo/issues/7.';
    if (parts.github.signIn.knows(host)) return undefined;
    return inert(`${siteOf(host)} is neither github.com nor the host in the wayfinder.github.host setting.`);
  };
  const address = parseIssueUrl(
    await askText({ prompt: 'The URL of the map’s issue, or of a spec', validateInput: whyNot }),
  );
  if (!address) return;
  await requireSignIn(parts, address.host);
  const home = repositoryUrl(address).toLowerCase();
  const own = parts.githubMaps.checkouts.find(({ remotes }) =>
    remotes.some(({ repository }) => repositoryUrl(repository).toLowerCase() === home),
  );
  await show(parts, address, own?.path ?? workspaceRoots()[0] ?? homedir());
}

export async function openClosed(parts: GitHubParts): Promise<void> {
  const items = [];
  for (const { repository, path } of parts.githubMaps.checkouts) {
    if (!repository) continue;
    await requireSignIn(parts, repository.host);
    const { client } = parts.github.accessFor(repository.host, path, { ask: false });
    const { maps } = await vscode.window.withProgress(IN_VIEW, () => listMaps(client, repository, { closed: true }));
    for (const { title, address } of maps.filter(({ open }) => !open))
      items.push({ label: inert(title), description: `${fullName(address)}#${address.number}`, address, path });
  }
  const none = 'This workspace has no closed map on GitHub.';
  const { address, path } = await pick(items, { placeHolder: 'Which closed map?', none });
  await show(parts, address, path);
}

export async function removeMap({ githubMaps }: GitHubParts, target: Target): Promise<void> {
  const map = githubMaps.get(target.map ?? '');
  if (map) await githubMaps.remove(map);
}

export async function chooseRepository({ githubMaps }: GitHubParts, { url }: Target): Promise<void> {
  const items = githubMaps.checkouts
    .filter(({ remotes }) => remotes.length > 1)
    .flatMap((checkout) =>
      checkout.remotes.map(({ remote, repository }) => ({
        label: fullName(repository),
        description: inert(remote),
        checkout,
        repository,
      })),
    );
  const none = 'No folder here has more than one GitHub remote to choose from.';
  const { checkout, repository } =
    items.find((item) => repositoryUrl(item.repository) === url) ??
    (await pick(items, { placeHolder: 'Which repository holds the maps?', none }));
  await checkout.choose(repository);
  await githubMaps.refresh();
}

export async function addToMap({ githubMaps, maps }: GitHubParts, { url = '' }: Target): Promise<void> {
  const issue = parseIssueUrl(url);
  if (!issue) throw new InputError('Choose a ticket under “Tickets with no map”.');
  const items = githubMaps.all
    .filter(
      (map) => map.address.host.web === issue.host.web && isRead(map) && !map.isSpec && !map.assessment.effort.isClosed,
    )
    .map((map) => ({ label: inert(map.assessment?.effort.title ?? ''), description: map.name, map }));
  const none = 'There is no open map on GitHub to add it to. Chart one first.';
  const { map } = await pick(items, { placeHolder: 'Add it to which map?', none });
  await chooseChangeableMap(maps, { map: map.location });
  await map.tracker.addToMap(issue);
  await githubMaps.refresh();
}
