import { isFinished, type Claim } from '../../model/ticket';
import { statusOfIssue } from './labels';
import type { Comment, Issue } from './state';

/** The earliest claim comment holds the ticket. With none, whoever it is assigned to does. */
export function claimOn(issue: Issue, claims: readonly { comment: Comment; claim: Claim }[]): Claim | undefined {
  const isAssigned = issue.assignees.length > 0 && !isFinished(statusOfIssue(issue, issue.labels));
  return claims[0]?.claim ?? (isAssigned ? { owner: issue.assignees.join(', ') } : undefined);
}
