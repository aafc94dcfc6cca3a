import { fullName, issueUrl } from '../../trackers/github/address';
import type { GitHubParts } from './github-maps';
import { noticeRow } from '../tree/notice-row';
import type { Row } from '../tree/row';

/** What concerns a repository and none of its maps: its failures, and its tickets that belong nowhere. */
export function repositoryRows({ github, githubMaps, maps }: GitHubParts): Row[] {
  const { problem } = github.signIn.known;
  const setting = { icon: 'gear', action: 'Set GitHub Host', command: 'wayfinder.setHost' };
  const saidByMaps = githubMaps.all.filter((map) => !maps.isQuiet(map)).map(({ error }) => error);
  const notices = [
    ...(problem === undefined ? [] : [{ ...setting, message: problem }]),
    ...githubMaps.checkouts.flatMap((checkout) => checkout.notices),
  ].filter(({ message }) => !saidByMaps.includes(message));
  const strays = githubMaps.checkouts.flatMap(({ listing, path }): Row[] => {
    if (!listing?.strays.length) return [];
    const children = () =>
      listing.strays.map(({ address, title }) => ({
        id: `stray ${path} ${address.number}`,
        label: title,
        description: `#${address.number}`,
        icon: 'issues',
        url: issueUrl(address),
        traits: ['stray'],
        command: 'wayfinder.openSource',
      }));
    const description = `${listing.strays.length} · ${fullName(listing.repository)}`;
    return [{ id: `strays ${path}`, label: 'Tickets with no map', description, icon: 'inbox', children }];
  });
  return [...notices.map((notice, at) => noticeRow('github', notice, at)), ...strays];
}
