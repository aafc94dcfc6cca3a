/** Claiming an issue. One person's agents share a login, so an assignee cannot tell claimants apart. The earliest comment can. */
import { Blocked } from '../../model/errors';
import type { Claim, Ticket } from '../../model/ticket';
import { mayStillHold } from '../../app/operations/claim';
import { stands } from './claims';
import { commentText } from './comments';
import type { IssueWrites } from './issue-writes';
import { statusOfIssue } from './labels';
import { isBot } from './state';

/** Comments first, and assigns only if that comment is the earliest. False when another claimant won. */
export async function claimIssue(writes: IssueWrites, ticket: Ticket, claim: Required<Claim>): Promise<boolean> {
  const { viewer } = writes;
  // A claim that is renewed or taken over may have had a teammate assigned beside it.
  const beside = ticket.assignees.filter((login) => login !== viewer);
  const rivals = () => writes.issue.assignees.filter((login) => !beside.includes(login));
  let mayBeAssigned = false;
  requireAssignable(viewer);
  await deleteEndedClaims(writes);
  try {
    await postClaim(writes, claim);
    if (isEarliest(writes, claim) && rivals().length === 0) {
      mayBeAssigned = true;
      await writes.assign(viewer);
      // Assigning adds to the list, so someone who assigned themselves meanwhile is still on it.
      if (rivals().length === 1) return true;
      await writes.unassign([viewer]);
    }
    await withdraw(writes, claim);
    return false;
  } catch (error) {
    try {
      await writes.reload();
      if (mayBeAssigned) await writes.unassign([viewer]);
      await withdraw(writes, claim);
    } catch {
      if (error instanceof Error) error.message += ` ${mayStillHold(ticket, claim.token)}`;
    }
    throw error;
  }
}

/** Assigns first, and then comments. The loser leaves the assignee, since the winner may have the same login. */
export async function claimIssueForDispatch(writes: IssueWrites, claim: Required<Claim>): Promise<boolean> {
  requireAssignable(writes.viewer);
  await deleteEndedClaims(writes);
  await writes.assign(writes.viewer);
  if (writes.issue.assignees.length > 1) return false;
  if (writes.thread.claims.length === 0) await postClaim(writes, claim);
  if (isEarliest(writes, claim) && writes.issue.assignees.join() === writes.viewer) return true;
  await withdraw(writes, claim);
  return false;
}

/** Nobody else trusts an App's comment either, so its claim would keep no one off the ticket. */
function requireAssignable(viewer: string): void {
  if (isBot(viewer))
    throw new Blocked(
      `GitHub cannot assign an issue to ${viewer}, so an App’s token cannot claim. Use a person’s token.`,
    );
}

/** Such a comment would be the earliest, and would count again once its author is assigned. */
async function deleteEndedClaims(writes: IssueWrites): Promise<void> {
  const ended = writes.thread.claims.filter((claim) => !stands(writes.issue, claim));
  for (const { comment } of ended) await writes.deleteComment(comment);
}

async function postClaim(writes: IssueWrites, claim: Required<Claim>): Promise<void> {
  const { text, datum } = commentText.claim(claim);
  await writes.comment('claim', text, datum);
}

function isEarliest({ thread, issue }: IssueWrites, { token }: Claim): boolean {
  return thread.claims[0]?.claim.token === token && statusOfIssue(issue, issue.labels).status === 'OPEN';
}

async function withdraw(writes: IssueWrites, { token }: Claim): Promise<void> {
  for (const { claim, comment } of writes.thread.claims) if (claim.token === token) await writes.deleteComment(comment);
}
