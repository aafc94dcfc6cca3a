import type { References } from '../../format/read/references';
import type { TicketText } from '../../format/read/ticket-reader';
import { formatReference, parseIssueUrl } from './address';
import { resolveMentions } from './body';
import type { IssueIndex } from './issue-index';
import type { Issue } from './state';

/** An issue waits for its native dependencies, and for the issues that its text names. */
export function blockersOf(issue: Issue, body: TicketText, issues: IssueIndex): References {
  const { handles: named, problems } = resolveMentions(body.blockers, issue.address, (title) => issues.titled(title));
  const handles = new Set<string>();
  for (const address of [
    ...issue.nativeBlockers.map((blocker) => blocker.address),
    ...named.flatMap((url) => parseIssueUrl(url) ?? []),
  ]) {
    const handle = issues.handleOf(address);
    const message = `Its blocker ${formatReference(address, issue.address)} is not an issue that can be read: it may be a pull request, deleted, transferred or private.`;
    if (handle) handles.add(handle);
    else problems.push({ code: 'dangling-blocker', message, holds: true });
  }
  return { handles: [...handles], problems };
}
