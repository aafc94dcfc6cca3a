/**
 * The `Part of` and `Blocked by` lines that we write at the top of a new ticket. They stand in for its native links
 * until those are made, and lapse when somebody removes the link. Only the timeline tells the two cases apart.
 */
import { keyOf, parseReference, type IssueAddress } from './address';
import { parentsNamedIn } from './body';
import type { Features, Issue } from './state';

const HEADER = /^<!-- wayfinder:key \w+ -->\r?\n(Part of #\d+[ \t]*(?:\r?\n|$))?(?:Blocked by: (.*))?/m;

type Written = Pick<Issue, 'body' | 'address'>;

/** The `Blocked by` line that stands where we write ours, by its number. */
export function ownBlockerLine({ body, address }: Written): { line: number; blockers: IssueAddress[] } | undefined {
  const found = HEADER.exec(body);
  if (found?.[2] === undefined) return undefined;
  return {
    line: body.slice(0, found.index + found[0].length).split('\n').length,
    blockers: found[2].split(/[,\s]+/).flatMap((written) => parseReference(written, address) ?? []),
  };
}

/** The maps that the body names, less our own line once the issue has been taken from its parent. */
export function parentsOf({ body, address }: Written, wasDetached: boolean | undefined): IssueAddress[] {
  const withoutOurs = () => body.replace(HEADER, (header, ours?: string) => (ours ? header.replace(ours, '') : header));
  return parentsNamedIn(wasDetached ? withoutOurs() : body, address);
}

/** Whether one of our lines names a link that GitHub does not have, and that is not known to have been removed. */
export function hasUnexplainedLine(issue: Issue, features: Features): boolean {
  if (!features.linkEvents) return false;
  const { body, parentId, nativeBlockers, removedLinks } = issue;
  if (features.subIssues && parentId === undefined && !removedLinks?.parent && HEADER.exec(body)?.[1]) return true;
  const explained = [...nativeBlockers.map(({ address }) => keyOf(address)), ...(removedLinks?.blockers ?? [])];
  const named = features.dependencies ? (ownBlockerLine(issue)?.blockers ?? []) : [];
  return named.some((address) => !explained.includes(keyOf(address)));
}

const stampOf = ({ body, parentId, nativeBlockers }: Issue) =>
  JSON.stringify([body, parentId, nativeBlockers.map(({ databaseId }) => databaseId)]);

/** Keeps what the timeline said of each issue while its text and links stay the same, so that a poll need not ask. */
export class RemovedLinkMemory {
  private readonly known = new Map<string, { stamp: string; issue: Issue }>();

  /** Notes what was read with these issues, and fills in what was not. Returns those that GitHub must be asked about. */
  complete(issues: Issue[], features: Features): Issue[] {
    for (const issue of issues) {
      const [stamp, earlier] = [stampOf(issue), this.known.get(issue.nodeId)];
      if (earlier?.stamp === stamp) issue.removedLinks ??= earlier.issue.removedLinks;
      if (issue.removedLinks) this.known.set(issue.nodeId, { stamp, issue });
      else this.known.delete(issue.nodeId);
    }
    return issues.filter((issue) => !issue.removedLinks && hasUnexplainedLine(issue, features));
  }

  /** A link can be made and removed between two polls, which leaves the issue looking the same. */
  forgetUnexplained(features: Features): void {
    for (const [id, { issue }] of this.known) if (hasUnexplainedLine(issue, features)) this.known.delete(id);
  }
}
