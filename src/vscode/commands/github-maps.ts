import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { Blocked, InputError } from '../../model/errors';
import type { Ticket } from '../../model/ticket';
import { fullName, parseIssueUrl, type IssueAddress } from '../../trackers/github/address';
import { listMaps } from '../../trackers/github/list-maps';
import { repositoryUrl } from '../../trackers/github/remotes';
import { editTicket } from '../../workflow/revise';
import type { App } from '../app';
import { siteOf } from '../github/sign-in';
import { inert } from '../inert';
import { isRead } from '../maps';
import { chooseChangeableMap, chooseTicket, orCancel, type Target } from '../target';
import { workspaceRoots } from '../workspace';
import { requireSignIn } from './github-account';

const IN_VIEW = { location: { viewId: 'wayfinder.maps' } };

async function show({ githubMaps }: App, address: IssueAddress, checkout: string): Promise<void> {
  const map = await vscode.window.withProgress(IN_VIEW, () => githubMaps.open(address, checkout));
  if (!map.assessment) {
    await githubMaps.remove(map);
    throw new Blocked(map.error ?? `${map.name} cannot be read.`);
  }
  await vscode.commands.executeCommand('wayfinder.revealMap', map.location);
}

export async function openByUrl(app: App): Promise<void> {
  const whyNot = (typed: string) => {
    const host = parseIssueUrl(typed)?.host;
    if (!host) return 'A map’s URL has the form https://github.com/owner/repo/issues/7.';
    if (app.github.signIn.knows(host)) return undefined;
    return inert(`${siteOf(host)} is neither github.com nor the host in the wayfinder.github.host setting.`);
  };
  const address = parseIssueUrl(
    await orCancel(
      vscode.window.showInputBox({ prompt: 'The URL of the map’s issue', ignoreFocusOut: true, validateInput: whyNot }),
    ),
  );
  if (!address) return;
  await requireSignIn(app, address.host);
  const home = repositoryUrl(address).toLowerCase();
  const own = app.githubMaps.checkouts.find(({ remotes }) =>
    remotes.some(({ repository }) => repositoryUrl(repository).toLowerCase() === home),
  );
  await show(app, address, own?.path ?? workspaceRoots()[0] ?? homedir());
}

export async function openClosed(app: App): Promise<void> {
  const items = [];
  for (const { repository, path } of app.githubMaps.checkouts) {
    if (!repository) continue;
    await requireSignIn(app, repository.host);
    const { client } = app.github.accessFor(repository.host, path, { ask: false });
    const { maps } = await vscode.window.withProgress(IN_VIEW, () => listMaps(client, repository, { closed: true }));
    for (const { title, address } of maps.filter(({ open }) => !open))
      items.push({ label: inert(title), description: `${fullName(address)}#${address.number}`, address, path });
  }
  if (items.length === 0) throw new InputError('This workspace has no closed map on GitHub.');
  const { address, path } = await orCancel(vscode.window.showQuickPick(items, { placeHolder: 'Which closed map?' }));
  await show(app, address, path);
}

export async function removeMap({ githubMaps }: App, target: Target): Promise<void> {
  const map = githubMaps.get(target.map ?? '');
  if (map) await githubMaps.remove(map);
}

export async function chooseRepository({ githubMaps }: App, { url }: Target): Promise<void> {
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
  if (items.length === 0) throw new InputError('No folder here has more than one GitHub remote to choose from.');
  const { checkout, repository } =
    items.find((item) => repositoryUrl(item.repository) === url) ??
    (await orCancel(vscode.window.showQuickPick(items, { placeHolder: 'Which repository holds the maps?' })));
  await checkout.choose(repository);
  await githubMaps.refresh();
}

export async function addToMap({ githubMaps, maps }: App, { url = '' }: Target): Promise<void> {
  const issue = parseIssueUrl(url);
  if (!issue) throw new InputError('Choose a ticket under “Tickets with no map”.');
  const items = githubMaps.all
    .filter((map) => map.address.host.web === issue.host.web && isRead(map) && map.assessment.effort.issue?.open)
    .map((map) => ({ label: inert(map.assessment?.effort.title ?? ''), description: map.name, map }));
  if (items.length === 0) throw new InputError('There is no open map on GitHub to add it to. Chart one first.');
  const { map } = await orCancel(vscode.window.showQuickPick(items, { placeHolder: 'Add it to which map?' }));
  await chooseChangeableMap(maps, { map: map.location });
  await map.tracker.addToMap(issue);
  await githubMaps.refresh();
}

export async function makeBlockersNative({ maps }: App, target: Target): Promise<void> {
  const map = await chooseChangeableMap(maps, target);
  const ticket = await chooseTicket(map, target, {
    prompt: 'Turn whose blockers into native dependencies?',
    none: 'No ticket of this map names its blockers loosely.',
    fits: ({ issue }: Ticket) => issue?.looseBlockers === true,
  });
  // Writing back only the blockers that could be read would drop the rest, and free the ticket.
  const held = map.assessment.route.heldBecause(ticket);
  if (held) throw new Blocked(`“${ticket.title}” is held. ${held} Choose its blockers with Edit Ticket.`);
  await editTicket(map.tracker, ticket, { blockers: ticket.blockedBy });
  await map.refresh();
}
