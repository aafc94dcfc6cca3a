/** Version 0.1 read threads by other rules, and its approvals and handoffs hold a digest of what it read. */
import { readTicketText } from '../../format/read/ticket-reader';
import type { Ticket } from '../../model/ticket';
import { keyOf } from './address';
import { parentsNamedIn, readBody, taskListOf, withRealLines } from './body';
import { markOf } from './comments';
import { isTrusted, trustedComments, type Issue, type MapState } from './state';

const SAYS_RESOLVED =
  /^[\s*_#✅]*(?:resolution|resolved|answer|decision|resolución|答案|结论)(?=[*_]*(?:\s*[:：.—–-]|\s*$| by\b|\*\*))[*_:：.—–\s-]*/imu;

/**
 * `read` holds every child and group, as a planning ticket. One that was answered anew after the approval is left out.
 * Returns those that 0.1 counted among the approved tickets, and that are not among the `planning` ones now.
 */
export function noteVersion1Answers(state: MapState, read: Map<Issue, Ticket>, planning: Issue[]): Ticket[] {
  const gate = planning.find((issue) => read.get(issue)?.isReadinessGate);
  const approval = gate && trustedComments(state, gate).findLast((comment) => markOf(comment)?.kind === 'answer');
  if (!approval) return [];
  for (const [issue, ticket] of read) {
    const source = issue.comments?.find(({ url }) => url === ticket.answerSource?.comment);
    if ((source?.createdAt ?? '') <= approval.createdAt) ticket.answerInVersion1 = answerOf(state, issue);
  }
  return [...read].flatMap(([issue, ticket]) =>
    planning.includes(issue) || (issue.createdAt ?? '') > approval.createdAt || !wasTicket(state, issue) ? [] : ticket,
  );
}

function wasTicket({ map }: MapState, { parentId, body, address }: Issue): boolean {
  return (
    parentId === map.nodeId ||
    taskListOf(map.body, map.address).map(keyOf).includes(keyOf(address)) ||
    (parentId === undefined && parentsNamedIn(body, address).map(keyOf).includes(keyOf(map.address)))
  );
}

function answerOf(state: MapState, issue: Issue): string {
  let answer: string | undefined;
  let isHeaded = false;
  for (const comment of trustedComments(state, issue)) {
    const [kind, text] = [markOf(comment)?.kind, withRealLines(comment.body)];
    if (kind === 'reopened') [answer, isHeaded] = [undefined, false];
    if ((kind !== undefined && kind !== 'answer') || text.trim() === '') continue;
    const read = readTicketText(text);
    const isUnheaded = SAYS_RESOLVED.exec(text)?.index === 0 && !/^#{1,3} /m.test(text);
    if (read.proposal) continue;
    if (read.answer && !isUnheaded) [answer, isHeaded] = [read.answer, true];
    else if (isUnheaded && !isHeaded) {
      const said = /^[\s*_]*resolved by\b/i.test(text) ? text.trim() : text.replace(SAYS_RESOLVED, '').trim();
      if (said.length > (answer?.length ?? 0)) answer = said;
    }
  }
  return answer ?? (isTrusted(state, issue) && !issue.open ? readBody(issue.body).answer : '');
}
