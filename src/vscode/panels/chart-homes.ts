import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Layout } from '../../format/habits';
import { userName } from '../../system/git';
import { isInside } from '../../system/paths';
import { fullName, parseIssueUrl, type RepositoryAddress } from '../../trackers/github/address';
import { GitHubHome } from '../../trackers/github/github-home';
import { listMaps } from '../../trackers/github/list-maps';
import { repositoryUrl } from '../../trackers/github/remotes';
import { LAYOUT_FOLDERS, LocalHome } from '../../trackers/local/local-home';
import type { MapHome, Tracker } from '../../workflow/tracker';
import type { App } from '../app';
import { requireSignIn } from '../commands/github-account';
import type { Checkout } from '../github/checkouts';
import { guardWrite } from '../write-guard';
import { Cancelled } from '../target';
import { foldersOnDisk } from '../workspace';

export interface HomeChoice {
  /** The same after a reload, so that a draft can name it. */
  id: string;
  label: string;
  home: MapHome;
  /** Who to suggest as the product acceptor of a map kept there. */
  userName(): Promise<string>;
  /** Puts a map that was made there on the list. */
  show(tracker: Tracker): Promise<unknown>;
}

/** Everywhere that a new map can go, the likeliest first. */
export function mapHomes(app: App): HomeChoice[] {
  const onGitHub = app.githubMaps.checkouts.flatMap((checkout) =>
    (checkout.repository ? [checkout.repository] : checkout.remotes.map(({ repository }) => repository)).map(
      (repository) => githubHome(app, checkout, repository),
    ),
  );
  return [...localHomes(app), ...onGitHub];
}

function githubHome(app: App, { path }: Checkout, repository: RepositoryAddress): HomeChoice {
  const access = app.github.accessFor(repository.host, path, { ask: true });
  return {
    id: repositoryUrl(repository),
    label: `GitHub issues of ${fullName(repository)}`,
    home: new GitHubHome(access, repository),
    async userName() {
      // The form waits for an answer, so a dismissed sign-in goes on to fail as signed out.
      await requireSignIn(app, repository.host).catch((error: unknown) => {
        if (!(error instanceof Cancelled)) throw error;
      });
      return (await listMaps(access.client, repository)).viewer.login;
    },
    show: async ({ location }) => {
      const address = parseIssueUrl(location);
      if (address) await app.githubMaps.open(address, path);
    },
  };
}

function localHomes(app: App): HomeChoice[] {
  const { maps } = app;
  const folders = foldersOnDisk();
  return folders.flatMap(({ name, uri }) => {
    const choice = (layout: Layout) => ({
      id: `${layout} ${uri.fsPath}`,
      label: `${folders.length > 1 ? `${name}: ` : ''}${LAYOUT_FOLDERS[layout]}/`,
      home: new LocalHome(uri.fsPath, layout, guardWrite),
      userName: () => (vscode.workspace.isTrusted ? userName(uri.fsPath) : Promise.resolve('')),
      show: () => app.refresh(),
    });
    const [contract, upstream] = [choice('contract'), choice('upstream')];
    const scratch = join(upstream.home.checkout, LAYOUT_FOLDERS.upstream);
    return maps.all.some(({ location }) => isInside(scratch, location)) ? [upstream, contract] : [contract, upstream];
  });
}
