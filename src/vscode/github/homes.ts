import { fullName, parseIssueUrl, type RepositoryAddress } from '../../trackers/github/address';
import { GitHubHome } from '../../trackers/github/github-home';
import { listMaps } from '../../trackers/github/list-maps';
import { repositoryUrl } from '../../trackers/github/remotes';
import { Cancelled } from '../target';
import type { HomeChoice } from '../trackers';
import { requireSignIn } from './account-commands';
import type { Checkout } from './checkouts';
import type { GitHubParts } from './github-maps';

export function githubHomes(parts: GitHubParts): HomeChoice[] {
  return parts.githubMaps.checkouts.flatMap((checkout) =>
    (checkout.repository ? [checkout.repository] : checkout.remotes.map(({ repository }) => repository)).map(
      (repository) => githubHome(parts, checkout, repository),
    ),
  );
}

function githubHome(parts: GitHubParts, { path }: Checkout, repository: RepositoryAddress): HomeChoice {
  const access = parts.github.accessFor(repository.host, path, { ask: true });
  return {
    id: repositoryUrl(repository),
    label: `GitHub issues of ${fullName(repository)}`,
    home: new GitHubHome(access, repository),
    async userName() {
      // The form waits for an answer, so a dismissed sign-in goes on to fail as signed out.
      await requireSignIn(parts, repository.host).catch((error: unknown) => {
        if (!(error instanceof Cancelled)) throw error;
      });
      return (await listMaps(access.client, repository)).viewer.login;
    },
    show: async ({ location }) => {
      const address = parseIssueUrl(location);
      if (address) await parts.githubMaps.open(address, path);
    },
  };
}
