import { digestOf } from '../model/digest';
import { whyMapIsClosed, whyNotClaimable } from '../model/eligibility';
import { unansweredBlockers } from '../model/findings';
import { describeStatus, type Ticket } from '../model/ticket';
import { keyOf, keyText, type Binding } from './binding';
import type { DispatchedMap, LocatedTicket, Refusal } from './source';
import type { Config } from './config';
import type { LockedLedger } from './ledger';

export type ReasonCode =
  | 'map'
  | 'not-on-frontier'
  | 'readiness'
  | Refusal['code']
  | 'loose-blockers'
  | 'needs-approval'
  | 'attended'
  | 'missing-skills'
  | 'has-session'
  | 'rewound'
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

interface Records {
  config: Config;
  ledger: LockedLedger;
}

/** What the user approves to confirm the closing, when a bound HITL ticket was closed with no person on record. */
export function unconfirmedClosing(
  ticket: Ticket,
  binding: Binding | undefined,
  config: Pick<Config, 'approved'>,
): string | undefined {
  if (!binding?.agentId || ticket.mode !== 'HITL' || ticket.status !== 'RESOLVED' || ticket.passedGate)
    return undefined;
  const approval = digestOf(['closing', keyText(binding), binding.reopenings, ticket.answer]);
  return config.approved.includes(approval) ? undefined : approval;
}

export function whyMapIsNotDispatched({ rules, route: { effort } }: DispatchedMap): string | undefined {
  if (effort.status === 'CHARTING') return 'The map is still being charted.';
  if (effort.status === 'RECONCILE_REQUIRED') return 'The map needs reconciling.';
  if (effort.isClosed) return 'The map is closed.';
  const unreadable = effort.problems.find(({ code }) => code === 'unreadable-file');
  return rules.whyMapIsRefused(effort) ?? whyMapIsClosed(effort) ?? unreadable?.message;
}

export function whyMapWaits(map: DispatchedMap): Reason | undefined {
  const message = whyMapIsNotDispatched(map);
  return message ? { code: 'map', message } : undefined;
}

/** Text by someone without write access reaches no worker until the user has approved exactly that text. */
export function whyUnapproved(
  { route: { effort }, ticket }: Pick<LocatedTicket, 'route' | 'ticket'>,
  { approved }: Config,
): Reason | undefined {
  const texts = [
    {
      what: 'The map',
      trusted: effort.isTrusted,
      text: [effort.title, effort.destination, effort.notes, effort.outOfScope.map(({ text }) => text)],
    },
    { what: 'It', trusted: ticket.isTrusted, text: [ticket.title, ticket.question] },
  ];
  for (const { what, trusted, text } of texts) {
    const approval = trusted ? undefined : digestOf(['text', text]);
    if (approval === undefined || approved.includes(approval)) continue;
    return {
      code: 'needs-approval',
      message: `${what} was written or last edited by someone without write access.`,
      approval,
    };
  }
  return undefined;
}

/** What the user must approve before a worker is told about the ticket: its text, or how a blocker finished. */
export function whyAwaitsApproval(located: LocatedTicket, { config, ledger }: Records): Reason | undefined {
  const { route, tracker, ticket } = located;
  const aboutText = whyUnapproved(located, config);
  if (aboutText) return aboutText;
  for (const blocker of unansweredBlockers(route, ticket)) {
    const approval = digestOf(['unanswered', ticket.handle, blocker.handle, blocker.status]);
    const message = `Its blocker “${blocker.title}” is ${describeStatus(blocker)}, with no answer to build on.`;
    if (!config.approved.includes(approval)) return { code: 'needs-approval', message, approval };
  }
  for (const blocker of route.blockersOf(ticket)) {
    const approval = unconfirmedClosing(blocker, ledger.get(keyOf(tracker.location, blocker)), config);
    if (approval)
      return {
        code: 'needs-approval',
        message: `Its blocker “${blocker.title}” was closed with no person’s acceptance on record.`,
        approval,
      };
  }
  return undefined;
}

function whyMalformed({ type, typeWord, hasLooseBlockers }: Ticket): Reason | undefined {
  if (type === 'OTHER')
    return {
      code: 'blocked-label',
      message: typeWord ? `“${typeWord}” is not a type that can be dispatched.` : 'It has no type.',
    };
  if (!hasLooseBlockers) return undefined;
  return { code: 'loose-blockers', message: 'Its text names blockers loosely. Turn them into native dependencies.' };
}

/** Why a ticket may not be dispatched, judged from its map. It must be on the frontier and pass dispatch's own checks. */
export function whyNotEligible(located: LocatedTicket, records: Records): Reason | undefined {
  const { route, ticket } = located;
  const aboutMap = whyMapWaits(located);
  if (aboutMap) return aboutMap;
  if (ticket.isReadinessGate) return { code: 'readiness', message: 'Only the product acceptor decides readiness.' };
  const fault = ticket.problems.find(({ code }) => code === 'duplicate-id' || code === 'not-utf8')?.message;
  const aboutTicket = whyNotClaimable(route, ticket) ?? fault;
  if (aboutTicket) return { code: 'not-on-frontier', message: aboutTicket.replace(`“${ticket.title}”`, 'It') };
  return located.rules.whyTicketIsRefused(located) ?? whyMalformed(ticket) ?? whyAwaitsApproval(located, records);
}
