import type { References } from '../../format/read/references';
import type { TicketText } from '../../format/read/ticket-reader';
import { formatReference, keyOf, parseIssueUrl, type IssueAddress } from './address';
import { resolveMentions } from './body';
import type { IssueIndex } from './issue-index';
import { ownBlockerLines } from './own-lines';
import type { Issue } from './state';

/** The issues that the text names as blockers, less those of our own line whose dependency has been removed. */
export function namedBlockers(
  issue: Issue,
  { blockers }: TicketText,
  titled?: (title: string) => string[],
): { addresses: IssueAddress[]; problems: References['problems'] } {
  const resolve = (mentions: TicketText['blockers']) => {
    const { handles, problems } = resolveMentions(mentions, issue.address, titled);
    return { addresses: handles.flatMap((url) => parseIssueUrl(url) ?? []), problems };
  };
  const named = resolve(blockers);
  const removed = issue.removedLinks?.blockers ?? [];
  if (removed.length === 0) return named;
  const ours = ownBlockerLines(issue)?.lines ?? [];
  const byOthers = resolve(blockers.filter(({ line }) => !ours.includes(line))).addresses.map(keyOf);
  const stands = (address: IssueAddress) => !removed.includes(keyOf(address)) || byOthers.includes(keyOf(address));
  return { ...named, addresses: named.addresses.filter(stands) };
}

/** An issue waits for its native dependencies, and for the issues that its text names. */
export function blockersOf(issue: Issue, body: TicketText, issues: IssueIndex): References {
  const { addresses: named, problems } = namedBlockers(issue, body, (title) => issues.titled(title));
  const handles = new Set<string>();
  for (const address of [...issue.nativeBlockers.map((blocker) => blocker.address), ...named]) {
    const handle = issues.handleOf(address);
    const message = `Its blocker ${formatReference(address, issue.address)} is not an issue that can be read: it may be a pull request, deleted, transferred or private.`;
    if (handle) handles.add(handle);
    else problems.push({ code: 'dangling-blocker', message, holds: true });
  }
  return { handles: [...handles], problems };
}
