/** GitHub has no compare-and-swap for a body, so an edit that a write replaced can only be found afterwards. */
import type { IssueAddress } from './address';
import type { GitHubClient } from './client';
import { ACTOR, loginOf, nodesOf, type Actor, type Connection } from './nodes';
import { readUntil } from './stale-reads';

/** Newest first. Despite its name, `diff` is the whole text after that edit; it is null once the entry is deleted. */
const HISTORY = `query History($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) { userContentEdits(first: 10) { nodes { diff editor ${ACTOR} } } }
  }
}`;

type Edits = Pick<Connection<{ diff: string | null; editor: Actor | null }>, 'nodes'>;
type Data = { repository: { issue: { userContentEdits: Edits | null } | null } | null };

export interface Version {
  body: string;
  editor: string;
}

export const sameText = (a: string, b: string): boolean =>
  a.replaceAll('\r\n', '\n').trim() === b.replaceAll('\r\n', '\n').trim();

/** The version that came just before `written`, if the history shows it. */
export async function versionBefore(
  client: GitHubClient,
  { owner, name, number }: IssueAddress,
  written: string,
): Promise<Version | undefined> {
  const read = async () => {
    const edits = (await client.query<Data>(HISTORY, { owner, name, number })).data?.repository?.issue
      ?.userContentEdits;
    return edits ? nodesOf(edits) : undefined;
  };
  const isWritten = ({ diff }: { diff: string | null }) => diff !== null && sameText(diff, written);
  const edits = (await readUntil(client, read, (found) => found?.some(isWritten) ?? true)) ?? [];
  const at = edits.findIndex(isWritten);
  const earlier = at < 0 ? undefined : edits[at + 1];
  if (typeof earlier?.diff !== 'string') return undefined;
  return { body: earlier.diff, editor: earlier.editor ? loginOf(earlier.editor) : 'someone' };
}

/** Whether `text` has the lines that were added, and lacks those that were removed, on the way from `from` to `to`. */
export function hasChange(text: string, from: string, to: string): boolean {
  const linesOf = (body: string) => new Set(body.split('\n').map((line) => line.trim()));
  const [present, before, after] = [linesOf(text), linesOf(from), linesOf(to)];
  return [...before, ...after].every(
    (line) => line === '' || before.has(line) === after.has(line) || present.has(line) === after.has(line),
  );
}
