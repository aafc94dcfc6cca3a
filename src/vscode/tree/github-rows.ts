import { fullName, issueUrl } from '../../trackers/github/address';
import type { App } from '../app';
import type { Notice } from '../maps';
import type { Row } from './row';
import { tooltip } from './tooltips';

/** The action comes first, since a narrow side bar cuts off the end of a long message. */
export function noticeRow(parent: string, { message, icon, action, command, url }: Notice, at: number): Row {
  return {
    id: `${parent} notice ${at}`,
    label: action ?? message,
    description: action && message,
    icon,
    color: icon === 'info' ? undefined : 'list.warningForeground',
    command,
    url,
    tooltip: () => tooltip(action ?? 'GitHub', message, []),
  };
}

/** What concerns a repository and none of its maps: its troubles, and its tickets that belong nowhere. */
export function repositoryRows({ github, githubMaps, maps }: App): Row[] {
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
