import { digestOf } from '../model/digest';
import type { Effort } from '../model/effort';
import { whyMapIsClosed, whyNotClaimable } from '../model/eligibility';
import { unansweredBlockers } from '../model/findings';
import { describeStatus, type Ticket } from '../model/ticket';
import { keyOf, keyText, type Binding, type TicketKey } from './binding';
import type { Placed } from './board';
import type { Config } from './config';

export type ReasonCode =
  | 'map'
  | 'not-on-frontier'
  | 'readiness'
  | 'other-repository'
  | 'blocked-label'
  | 'loose-blockers'
  | 'needs-approval'
  | 'attended'
  | 'missing-skills'
  | 'has-session'
  | 'capacity'
  | 'failed';

/** Why a ticket is not dispatched, in plain words. */
export interface Reason {
  code: ReasonCode;
  message: string;
  /** With `needs-approval`, what to add to the configuration's approvals. */
  approval?: string;
  /** With `has-session`, the session that could be adopted. */
  sessionId?: string;
}

export type FindBinding = (key: TicketKey) => Binding | undefined;

/** Every closing that passes the gate leaves this line, and the gate never lets a worker close a HITL ticket. */
const GATE_RECORD = /^- (?:Decided|Recorded|Verified) at: /m;

/** What the user approves to confirm the closing, when a bound HITL ticket was closed with no person on record. */
export function unconfirmedClosing(
  ticket: Ticket,
  binding: Binding | undefined,
  config: Pick<Config, 'approved'>,
): string | undefined {
  if (!binding?.agentId || ticket.mode !== 'HITL' || ticket.status !== 'RESOLVED' || GATE_RECORD.test(ticket.details))
    return undefined;
  const approval = digestOf(['closing', keyText(binding), binding.reopenings, ticket.answer]);
  return config.approved.includes(approval) ? undefined : approval;
}

export function whyMapIsNotDispatched(effort: Effort): string | undefined {
  if (effort.status === 'CHARTING') return 'The map is still being charted.';
  if (effort.status === 'RECONCILE_REQUIRED') return 'The map needs reconciling.';
  if (effort.issue?.open === false) return 'The map is closed.';
  if (effort.issue && !effort.issue.wayfinderLabels.includes('wayfinder:map'))
    return 'The map lacks the wayfinder:map label.';
  const unreadable = effort.problems.find(({ code }) => code === 'unreadable-file');
  return whyMapIsClosed(effort) ?? unreadable?.message;
}

/** Text by someone without write access reaches no worker until the user has approved exactly that text. */
export function whyUnapproved({ route: { effort }, ticket }: Placed, { approved }: Config): Reason | undefined {
  const texts = [
    {
      what: 'The map',
      trusted: effort.issue?.trusted,
      text: [effort.title, effort.destination, effort.notes, effort.outOfScope.map(({ text }) => text)],
    },
    { what: 'It', trusted: ticket.issue?.trusted, text: [ticket.title, ticket.question] },
  ];
  for (const { what, trusted, text } of texts) {
    const approval = trusted === false ? digestOf(['text', text]) : undefined;
    if (approval === undefined || approved.includes(approval)) continue;
    return {
      code: 'needs-approval',
      message: `${what} was written or last edited by someone without write access.`,
      approval,
    };
  }
  return undefined;
}

export function whyBlockersNeedApproval(
  { route, tracker, ticket }: Placed,
  config: Config,
  findBinding: FindBinding,
): Reason | undefined {
  for (const blocker of unansweredBlockers(route, ticket)) {
    const approval = digestOf(['unanswered', ticket.handle, blocker.handle, blocker.status]);
    const message = `Its blocker “${blocker.title}” is ${describeStatus(blocker)}, with no answer to build on.`;
    if (!config.approved.includes(approval)) return { code: 'needs-approval', message, approval };
  }
  for (const blocker of route.blockersOf(ticket)) {
    const approval = unconfirmedClosing(blocker, findBinding(keyOf(tracker.location, blocker)), config);
    if (approval)
      return {
        code: 'needs-approval',
        message: `Its blocker “${blocker.title}” was closed with no person’s acceptance on record.`,
        approval,
      };
  }
  return undefined;
}

function whyIssueIsRefused({ route: { effort }, ticket: { issue, type, typeWord } }: Placed): Reason | undefined {
  if (issue && effort.issue && issue.repositoryId !== effort.issue.repositoryId) {
    return { code: 'other-repository', message: `It is in ${issue.repository}, which is not this checkout.` };
  }
  const labels = issue?.wayfinderLabels;
  if (labels && (labels.length !== 1 || !/^wayfinder:(?:grilling|research|prototype|task)$/.test(labels[0] ?? ''))) {
    return {
      code: 'blocked-label',
      message: `It needs exactly one known wayfinder: type label, and has ${labels.join(', ') || 'none'}.`,
    };
  }
  if (type === 'OTHER')
    return {
      code: 'blocked-label',
      message: typeWord ? `“${typeWord}” is not a type that can be dispatched.` : 'It has no type.',
    };
  if (!issue?.looseBlockers) return undefined;
  return { code: 'loose-blockers', message: 'Its text names blockers loosely. Turn them into native dependencies.' };
}

/** The frontier, narrowed by the dispatcher's own checks. Anything unknown blocks. */
export function whyNotEligible(placed: Placed, config: Config, findBinding: FindBinding): Reason | undefined {
  const { route, ticket } = placed;
  const aboutMap = whyMapIsNotDispatched(route.effort);
  if (aboutMap) return { code: 'map', message: aboutMap };
  if (ticket.isReadinessGate) return { code: 'readiness', message: 'Only the product acceptor decides readiness.' };
  const duplicate = ticket.problems.find(({ code }) => code === 'duplicate-id')?.message;
  const aboutTicket = whyNotClaimable(route, ticket) ?? duplicate;
  if (aboutTicket) return { code: 'not-on-frontier', message: aboutTicket.replace(`“${ticket.title}”`, 'It') };
  return (
    whyIssueIsRefused(placed) ?? whyUnapproved(placed, config) ?? whyBlockersNeedApproval(placed, config, findBinding)
  );
}
