/**
 * The `Part of` and `Blocked by` lines that we write at the top of a new ticket, and the `Parent` and `Blocked by`
 * sections of a build ticket. They stand in for its native links until those are made, and lapse when somebody removes
 * the link. Only the timeline tells the two cases apart.
 */
import { keyOf, parseReference, type IssueAddress } from './address';
import { parentsNamedIn } from './body';
import type { Features, Issue } from './state';

const HEADER = /^<!-- wayfinder:key \w+ -->\r?\n(Part of #\d+[ \t]*(?:\r?\n|$))?(?:Blocked by: (.*))?/m;

const BUILD_HEADER = /^<!-- wayfinder:key \w+ -->\r?\n(## Parent\s+[\w./-]*#\d+[ \t]*(?:\r?\n|$))?/m;
const BUILD_BLOCKERS = /^(## Blocked by\s+)((?:- [\w./-]*#\d+[ \t]*(?:\r?\n|$))+)/m;

type Written = Pick<Issue, 'body' | 'address'>;

/** The lines that name blockers where we write ours, by their numbers. */
export function ownBlockerLines({ body, address }: Written): { lines: number[]; blockers: IssueAddress[] } | undefined {
  const header = HEADER.exec(body);
  const section = header && header[2] === undefined && BUILD_HEADER.test(body) && BUILD_BLOCKERS.exec(body);
  const found = section || header;
  if (found?.[2] === undefined) return undefined;
  const first = body.slice(0, found.index + found[0].length - found[2].length).split('\n').length;
  return {
    lines: found[2]
      .trimEnd()
      .split('\n')
      .map((_, at) => first + at),
    blockers: found[2].split(/[,\s]+/).flatMap((written) => parseReference(written, address) ?? []),
  };
}

export const isOwnBuildTicket = (body: string): boolean => BUILD_HEADER.exec(body)?.[1] !== undefined;

const ownParent = (body: string) => HEADER.exec(body)?.[1] ?? BUILD_HEADER.exec(body)?.[1];

export function withoutOwnParent(body: string): string {
  const without = (header: string, ours?: string) => (ours ? header.replace(ours, '') : header);
  return body.replace(HEADER, without).replace(BUILD_HEADER, without);
}

/** The maps that the body names, less our own line once the issue has been taken from its parent. */
export function parentsOf({ body, address }: Written, wasDetached: boolean | undefined): IssueAddress[] {
  return parentsNamedIn(wasDetached ? withoutOwnParent(body) : body, address);
}

/** Whether one of our lines names a link that GitHub does not have, and that is not known to have been removed. */
export function hasUnexplainedLine(issue: Issue, features: Features): boolean {
  if (!features.linkEvents) return false;
  const { body, parentId, nativeBlockers, removedLinks } = issue;
  if (features.subIssues && parentId === undefined && !removedLinks?.parent && ownParent(body)) return true;
  const explained = [...nativeBlockers.map(({ address }) => keyOf(address)), ...(removedLinks?.blockers ?? [])];
  const named = features.dependencies ? (ownBlockerLines(issue)?.blockers ?? []) : [];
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
