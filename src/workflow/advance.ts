import { tidy } from '../format/protect';
import { toRecord } from '../format/records';
import {
  checkOutcome,
  finishesTicket,
  mayRecord,
  mayReview,
  whyMisaddressed,
  whyWrongHandler,
  type Actor,
} from '../model/closing-gate';
import { isClaimStale, whyMapIsClosed, whyNotFree, whyUnreadable } from '../model/eligibility';
import { Blocked } from '../model/errors';
import type { Outcome, OutcomeOf, Resolution } from '../model/outcome';
import { titleKey, unusedTitle } from '../model/plan';
import { Route } from '../model/route';
import { describeStatus, isFinished, type Ticket } from '../model/ticket';
import { shorten } from '../model/words';
import { checkArtifacts } from './artifacts';
import { isForAnotherQuestion } from './claim-token';
import { orReconcileRequired, type Completion } from './completion';
import { findTicket } from './find-ticket';
import { pendingPlan, runPlan } from './plans';
import { propose, settleProposal } from './proposals';
import { settle } from './settle';
import { timestamp } from './timestamp';
import type { Tracker, TrackerWriter } from './tracker';
import { keepWorkerFiles } from './worker-files';

export { rejectProposal } from './proposals';

export interface Conclusion {
  handle: string;
  actor: Actor;
  /** The actor's own claim, or the proposal that they are accepting, which needs no takeover. The dispatcher's claim on GitHub is its assignee alone. */
  by: { token: string } | { assignee: string } | { proposal: string };
  /** What the actor was answering. If either has changed since, nothing is written. */
  seen?: Pick<Ticket, 'type' | 'question'>;
  /** A worker's own copy of the checkout, where its files may be. */
  worktree?: string;
  /** Keeps the result for review, even where the actor may close the ticket. */
  onlyProposes?: boolean;
}

/** Ends one advance: the gate, then the ticket, read back, then the map, and the claim last. */
export function concludeTicket(tracker: Tracker, request: Conclusion, given: Outcome): Promise<Completion> {
  return tracker.change(async (writer) => {
    const route = new Route(await writer.read());
    const ticket = findTicket(route.effort, request.handle);
    const { actor } = request;
    let outcome = normalise(given, ticket, request);
    const awaitsContext = 'outcome' in outcome && outcome.outcome === 'RECONCILE_REQUIRED';
    const isProposal =
      awaitsContext || !mayRecord(actor, ticket, outcome) || (request.onlyProposes === true && finishesTicket(outcome));
    const resumed = outcome.kind === 'prototype-required' && pendingPlan(route.effort)?.purpose.kind === 'prototype';
    const refusal =
      whyUnreadable(ticket) ??
      whyWrongHandler(ticket, given) ??
      (resumed ? undefined : whyStopped(route, ticket, request, isProposal)) ??
      whySpent(ticket, outcome, request);
    if (refusal) throw new Blocked(refusal);
    const addressee = 'ticket_handle' in given ? given.ticket_handle : '';
    const misaddressed = addressee && whyMisaddressed(route.effort, ticket, addressee, tracker.mapHandle);
    const errors = {
      ...(await checkArtifacts(outcome, tracker.roots, request.worktree, isProposal)),
      ...checkOutcome(route, ticket, outcome, actor, isProposal),
      ...(misaddressed && { ticket_handle: misaddressed }),
    };
    if (Object.keys(errors).length > 0) {
      throw new Blocked(
        Object.entries(errors)
          .map(([field, message]) => `${field}: ${message}`)
          .join(' '),
        errors,
      );
    }

    const { worktree } = request;
    if (worktree !== undefined)
      outcome = await keepWorkerFiles(writer, ticket, outcome, { roots: tracker.roots, worktree });
    if (isProposal) return propose(writer, ticket, outcome, actor, awaitsContext);
    if (outcome.kind === 'prototype-required') return requirePrototype(writer, ticket, outcome);
    if (outcome.kind === 'blocked' || outcome.kind === 'deferred') await setAside(writer, ticket, outcome, request);
    else await resolve(writer, ticket, outcome, request);
    return finish(writer, ticket, outcome);
  });
}

/** A packet says for itself that it is blocked, and a worker cannot vouch for its own sources. */
function normalise(outcome: Outcome, ticket: Ticket, { actor, onlyProposes }: Conclusion): Outcome {
  if (!('outcome' in outcome)) return outcome;
  if (outcome.outcome === 'BLOCKED') {
    const said =
      outcome.kind === 'evidence'
        ? [outcome.finding, ...outcome.contradictions_or_limitations]
        : [outcome.human_reaction, outcome.rationale];
    return { kind: 'blocked', reason: said.filter(Boolean).join('\n\n') };
  }
  const packet = { ...outcome, question: outcome.question || ticket.question || ticket.title };
  const unverified = packet.kind === 'evidence' && packet.parent_verification !== 'failed' && actor.kind === 'worker';
  const closes = mayRecord(actor, ticket, packet) && !onlyProposes && packet.outcome === 'RESOLVED';
  return unverified ? { ...packet, parent_verification: closes ? 'passed' : 'pending' } : packet;
}

function whyStopped(
  route: Route,
  ticket: Ticket,
  { by, seen, actor }: Conclusion,
  isProposal: boolean,
): string | undefined {
  const name = `“${ticket.title}”`;
  const isSoleAssignee = (login: string) => !ticket.claim?.token && ticket.issue?.assignees.join() === login;
  if ('token' in by ? ticket.claim?.token !== by.token : 'assignee' in by && !isSoleAssignee(by.assignee)) {
    if (ticket.status === 'CLAIMED')
      return `${name} is claimed by ${ticket.claim?.owner ?? 'someone'}, not with this token.`;
    return ticket.status === 'OPEN'
      ? `${name} is not claimed. Claim it first.`
      : `${name} is already ${describeStatus(ticket)}.`;
  }
  if ('proposal' in by) {
    if (!ticket.proposal || ticket.proposal !== by.proposal)
      return `The proposal on ${name} has changed or is gone. Look at it again.`;
    if (!mayReview(actor, ticket) || isProposal) return `Only a person can accept the proposal on ${name}.`;
  } else if (
    !isProposal &&
    actor.kind !== 'worker' &&
    ticket.status === 'CLAIMED' &&
    isClaimStale(ticket, Date.now())
  ) {
    return `The claim on ${name} is more than a day old. Renew it, after checking that the work still applies.`;
  }
  if (seen && seen.type !== ticket.type) return `The type of ${name} has changed since it was claimed.`;
  if (seen && seen.question !== ticket.question) return `The question of ${name} has changed. Read it again.`;
  // An agent's command is a new process each time, so its token is all that remembers what it was asked.
  if (!seen && actor.kind === 'agent' && 'token' in by && isForAnotherQuestion(by.token, ticket))
    return `The question of ${name} has changed since it was claimed. Read it again, and renew the claim.`;
  if (isProposal && isFinished(ticket)) return `${name} is already ${describeStatus(ticket)}.`;
  return whyMapIsClosed(route.effort) ?? whyNotFree(route, ticket);
}

/** A claim that outlived its outcome may only repeat that outcome, to finish the bookkeeping. */
function whySpent(ticket: Ticket, outcome: Outcome, { by }: Conclusion): string | undefined {
  if ('proposal' in by || (ticket.status !== 'BLOCKED' && ticket.status !== 'DEFERRED')) return undefined;
  const repeats = outcome.kind.toUpperCase() === ticket.status && finishesTicket(outcome) === isFinished(ticket);
  return repeats
    ? undefined
    : `“${ticket.title}” is already ${describeStatus(ticket)}. Reconcile the map, then reopen it if need be.`;
}

async function resolve(
  writer: TrackerWriter,
  ticket: Ticket,
  resolution: Resolution,
  request: Conclusion,
): Promise<void> {
  const { actor } = request;
  const record = toRecord(resolution, { by: actor.name, time: timestamp(), selfVerified: actor.kind === 'worker' });
  if (isFinished(ticket) && (ticket.status !== 'RESOLVED' || ticket.answer !== tidy(record.answer))) {
    throw new Blocked(
      `“${ticket.title}” is already ${describeStatus(ticket)}, with another outcome. Reconcile the map, then reopen it if need be.`,
    );
  }
  if (!isFinished(ticket)) await writer.changeTicket(ticket, { kind: 'answer', ...record });
  const written = findTicket(await writer.read(), ticket.handle);
  if (written.answer !== tidy(record.answer))
    throw new Blocked(`The answer to “${ticket.title}” does not read back, so the ticket stays open.`);
  await writer.changeTicket(
    written,
    { kind: 'confirm' },
    { kind: 'status', status: 'RESOLVED' },
    ...settleProposal(ticket, resolution, actor, 'proposal' in request.by),
  );
}

async function setAside(
  writer: TrackerWriter,
  ticket: Ticket,
  outcome: OutcomeOf<'blocked' | 'deferred'>,
  request: Conclusion,
): Promise<void> {
  const status = outcome.kind === 'blocked' ? 'BLOCKED' : 'DEFERRED';
  if (isFinished(ticket) && ticket.status !== status)
    throw new Blocked(`“${ticket.title}” is already ${describeStatus(ticket)}.`);
  const nonBlocking = finishesTicket(outcome);
  const reason =
    outcome.kind === 'deferred' && nonBlocking
      ? `${outcome.reason.trim()}\n\nAccepted as non-blocking by ${outcome.owner}.`
      : outcome.reason;
  await writer.changeTicket(
    ticket,
    { kind: 'reason', status, reason },
    { kind: 'status', status, nonBlocking },
    ...settleProposal(ticket, outcome, request.actor, 'proposal' in request.by),
  );
}

function finish(writer: TrackerWriter, { handle, title }: Ticket, outcome: Outcome): Promise<Completion> {
  const setAsideAs = outcome.kind === 'blocked' || outcome.kind === 'deferred' ? outcome.kind : undefined;
  return orReconcileRequired(writer, `“${title}” is ${setAsideAs ?? 'resolved'}`, async () => {
    const { route, effort } = await settle(writer, [handle]);
    const ticket = findTicket(effort, handle);
    await writer.changeTicket(ticket, { kind: 'release' });
    if (!finishesTicket(outcome)) return { outcome: 'BLOCKED', recorded: setAsideAs };
    const unblocked = route.frontier.filter(
      (next) => route.blockersOf(next).includes(ticket) || (next.isReadinessGate && route.frontier.length === 1),
    );
    return { outcome: 'TICKET_RESOLVED', recorded: setAsideAs, unblocked };
  });
}

/** The prototype is created first and linked second; the decision stays open. */
async function requirePrototype(
  writer: TrackerWriter,
  decision: Ticket,
  { question, branch }: OutcomeOf<'prototype-required'>,
): Promise<Completion> {
  const effort = await writer.read();
  if (isFinished(decision)) throw new Blocked(`“${decision.title}” is already ${describeStatus(decision)}.`);
  const taken = new Set(effort.tickets.map(({ title }) => titleKey(title)));
  const title = unusedTitle(`Prototype: ${shorten(question, 70)}`, taken);
  const asked = `${tidy(question)}\n\nThis is a ${branch} prototype: a throwaway that a person runs and reacts to.`;
  const pending = pendingPlan(effort)?.tickets[0];
  const draft = {
    title: pending?.question === asked ? pending.title : title,
    question: asked,
    type: 'PROTOTYPE' as const,
    blockers: [],
  };
  const created = await runPlan(writer, {
    tickets: [draft],
    purpose: { kind: 'prototype', decision: decision.handle },
  });
  return {
    outcome: 'BLOCKED',
    recorded: 'prototype-required',
    created,
    message: `“${decision.title}” stays open, and waits for “${draft.title}”.`,
  };
}
