import { DISPATCH_OWNER } from '../../dispatch/binding';
import { isFinished, type Claim } from '../../model/ticket';
import { statusOfIssue } from './labels';
import type { Comment, Issue } from './state';

export interface ClaimComment {
  comment: Comment;
  claim: Claim;
}

/** Whether a claim comment still counts. It does not once the issue is assigned to other people only. */
export function stands(issue: Issue, { comment, claim }: ClaimComment): boolean {
  const isAssigned = issue.assignees.includes(comment.author.login);
  // The dispatcher assigns before it comments, and a worker that closes its issue with `gh` releases nothing.
  if (claim.owner === DISPATCH_OWNER) return isAssigned && !isFinished(statusOfIssue(issue, issue.labels));
  return isAssigned || issue.assignees.length === 0;
}

/** The earliest claim comment that stands holds the ticket. With none, whoever an open ticket is assigned to does. */
export function claimOn(issue: Issue, claims: readonly ClaimComment[]): Claim | undefined {
  const isAssigned = issue.assignees.length > 0 && statusOfIssue(issue, issue.labels).status === 'OPEN';
  const held = claims.find((claim) => stands(issue, claim));
  return held?.claim ?? (isAssigned ? { owner: issue.assignees.join(', ') } : undefined);
}

/** Whom to unassign to end the claim `seen`. Anyone else was assigned by a teammate, and stays. */
export function assigneesOf(seen: Claim | undefined, claims: readonly ClaimComment[], viewer: string): string[] {
  if (!seen) return [viewer];
  if (seen.token !== undefined)
    return claims.filter(({ claim }) => claim.token === seen.token).map(({ comment }) => comment.author.login);
  const named = seen.owner.split(', ');
  return named.includes(viewer) ? [viewer] : named;
}
