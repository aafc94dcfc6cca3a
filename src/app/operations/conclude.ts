import { formatMark } from '../../format/read/marks';
import { yamlBlock } from '../../format/packets/packets';
import { tidy } from '../../format/write/protect';
import { paragraphs, toRecord } from '../../format/write/records';
import { followUpsIn, withFollowUps, type Exchange } from '../../model/acceptance';
import {
  checkOutcome,
  finishesTicket,
  mayRecord,
  whyMisaddressed,
  whyWrongHandler,
  type Actor,
} from '../../model/closing-gate';
import { isClaimStale, whyMapIsClosed, whyNotFree, whyUnreadable } from '../../model/eligibility';
import { Blocked, refusalOf } from '../../model/errors';
import { storedForm } from '../../model/follow-ups';
import type { Outcome, OutcomeOf, Resolution } from '../../model/outcome';
import { unusedTitle } from '../../model/plan';
import type { Route } from '../../model/route';
import { describeStatus, isFinished, type Ticket } from '../../model/ticket';
import { hasFollowUps } from '../../model/waiting-follow-ups';
import { shorten, titleKey, withoutFormatting } from '../../model/words';
import { checkArtifacts } from '../artifacts';
import { recordPresentBasis } from '../basis';
import { isForAnotherQuestion } from '../claim-token';
import { orReconcileRequired, type Completion } from '../completion';
import { findTicket, ticketNamed } from '../find-ticket';
import { applyFollowUps, checkFollowUps } from '../follow-ups';
import { refusedIf, type Operation } from '../operation';
import { pendingPlan } from '../pending-plan';
import { isResuming, runPlan } from '../plans';
import { propose, settleProposal } from '../proposals';
import { settle } from '../settle';
import { timestamp } from '../timestamp';
import type { TrackerWriter } from '../tracker';
import { keepWorkerFiles } from '../worker-files';

export interface Conclusion {
  ticket: string;
  outcome: Outcome;
  /**
   * The actor's own claim, by its token or as the sole assignee, whose claim has no token or has `dispatchId`; or a
   * proposal, which needs no takeover.
   */
  by: { token: string } | { assignee: string; dispatchId?: string } | { proposal: string; isPassedOver?: boolean };
  /** What the actor was answering. If either has changed since, nothing is written. */
  seen?: Pick<Ticket, 'type' | 'question'>;
  /** A worker's own copy of the checkout, where its files may be. */
  worktree?: string;
  /** Keeps the result for review, even where the actor may close the ticket. */
  onlyProposes?: boolean;
  /** The conversation that led to a resolution, which its rationale keeps word for word. */
  exchanges?: readonly Exchange[];
  /** The person has not chosen among the outcome's follow-ups, so they wait as an agent's do. */
  leavesFollowUps?: boolean;
}

/** Who hands in an outcome, and by what right. */
export type Standing = Omit<Conclusion, 'outcome'> & { actor: Actor };

/** Ends one advance: the gate, then the ticket, read back, then the map, and the claim last. */
export const conclude: Operation<Conclusion> = {
  // The rule says so itself, after any more exact reason.
  worksOnClosedMap: () => true,

  check(route, actor, { ticket: name, outcome: given, by, ...rest }) {
    if (name === undefined || !given || !by) return undefined;
    const [ticket, request] = [ticketNamed(route, name), { ...rest, ticket: name, by, actor }];
    const { outcome, isProposal } = weigh(given, ticket, request);
    const resumed = outcome.kind === 'prototype-required' && isResuming(route.effort, 'prototype');
    return refusedIf(
      whyUnreadable(ticket) ??
        whyWrongHandler(ticket, given) ??
        (resumed ? undefined : whyStopped(route, ticket, request, isProposal)) ??
        whySpent(ticket, outcome, request),
    );
  },

  async run({ tracker, writer, route, actor }, { outcome: given, ...rest }) {
    const [ticket, request] = [ticketNamed(route, rest.ticket), { ...rest, actor }];
    const { isProposal, awaitsContext, ...weighed } = weigh(given, ticket, request);
    let { outcome } = weighed;
    const addressee = 'ticket_handle' in given ? given.ticket_handle : '';
    const misaddressed = addressee && whyMisaddressed(route.effort, ticket, addressee, tracker.mapHandle);
    const errors = {
      ...(await checkArtifacts(outcome, tracker.roots, request.worktree, isProposal)),
      ...checkOutcome(route, ticket, outcome, actor, isProposal),
      ...(misaddressed && { ticket_handle: misaddressed }),
    };
    if (Object.keys(errors).length > 0) throw refusalOf(errors);

    outcome = withCheckedFollowUps(route, ticket, outcome, request);

    const { worktree } = request;
    if (worktree !== undefined)
      outcome = await keepWorkerFiles(writer, ticket, outcome, { roots: tracker.roots, worktree });
    if (isProposal) return propose(writer, ticket, outcome, actor, awaitsContext);
    if (outcome.kind === 'prototype-required') return requirePrototype(writer, ticket, outcome);
    if (outcome.kind === 'blocked' || outcome.kind === 'deferred') await setAside(writer, ticket, outcome, request);
    else await resolve(writer, route, ticket, outcome, request);
    return finish(writer, ticket, outcome);
  },
};

const keepsFollowUps = ({ actor, leavesFollowUps }: Standing) => actor.kind === 'person' && !leavesFollowUps;

/** Those of a proposal were checked when it was made, and are checked again only when someone keeps them. */
function withCheckedFollowUps(route: Route, ticket: Ticket, outcome: Outcome, request: Standing): Outcome {
  const [followUps, isKept] = [followUpsIn(outcome), keepsFollowUps(request)];
  if (!followUps || isFinished(ticket) || ('proposal' in request.by && !isKept)) return outcome;
  return withFollowUps(outcome, checkFollowUps(route.effort, ticket, followUps, isKept && 'proposal' in request.by));
}

/** The outcome as it will be recorded, and whether that is only as a proposal. */
function weigh(given: Outcome, ticket: Ticket, request: Standing) {
  const outcome = normalise(given, ticket, request);
  const awaitsContext = 'outcome' in outcome && outcome.outcome === 'RECONCILE_REQUIRED';
  const isOnlyProposed = request.onlyProposes === true && finishesTicket(outcome);
  return {
    outcome,
    awaitsContext,
    isProposal: awaitsContext || isOnlyProposed || !mayRecord(request.actor, ticket, outcome),
  };
}

/** A packet says for itself that it is blocked, and a worker cannot vouch for its own sources. */
function normalise(outcome: Outcome, ticket: Ticket, { actor, onlyProposes }: Standing): Outcome {
  if (!('outcome' in outcome)) return outcome;
  if (outcome.outcome === 'BLOCKED') return { kind: 'blocked', reason: reasonIn(outcome) };
  const packet = {
    ...outcome,
    ticket_handle: outcome.ticket_handle || ticket.handle,
    question: outcome.question || ticket.question || ticket.title,
  };
  const unverified = packet.kind === 'evidence' && packet.parent_verification !== 'failed' && actor.kind === 'worker';
  const closes = mayRecord(actor, ticket, packet) && !onlyProposes && packet.outcome === 'RESOLVED';
  return unverified ? { ...packet, parent_verification: closes ? 'passed' : 'pending' } : packet;
}

/** What the packet says stands in its way, then all else that it holds. */
function reasonIn(packet: OutcomeOf<'evidence' | 'prototype'>): string {
  const leading = ['finding', 'contradictions_or_limitations', 'human_reaction', 'rationale'];
  const filled = Object.entries(packet).filter(
    ([key, value]) =>
      !['kind', 'outcome', 'ticket_handle'].includes(key) && [value].flat().some((item) => item && item !== 'none'),
  );
  const said = filled.flatMap(([key, value]) => (leading.includes(key) ? (value as string | string[]) : []));
  const rest = filled.filter(([key]) => !leading.includes(key));
  return paragraphs(...said, said.length > 0 && rest.length > 0 && yamlBlock(Object.fromEntries(rest)));
}

function whyNotHeld(ticket: Ticket, by: Standing['by']): string | undefined {
  const { claim, assignees, status } = ticket;
  if ('proposal' in by) return undefined;
  const isHeld =
    'token' in by
      ? claim?.token === by.token
      : [undefined, by.dispatchId].includes(claim?.token) && assignees.join() === by.assignee;
  if (isHeld) return undefined;
  const name = `“${ticket.title}”`;
  if (status === 'OPEN') return `${name} is not claimed. Claim it first.`;
  if (status !== 'CLAIMED') return `${name} is already ${describeStatus(ticket)}.`;
  const isOwnToken = claim?.token === undefined || ('assignee' in by && claim.token === by.dispatchId);
  return isOwnToken && assignees.length > 0
    ? `${name} is now assigned to ${assignees.join(' and ')}, so this claim no longer holds it.`
    : `${name} is claimed by ${claim?.owner ?? 'someone'}, not with this token.`;
}

function whyStopped(
  route: Route,
  ticket: Ticket,
  { by, seen, actor }: Standing,
  isProposal: boolean,
): string | undefined {
  const name = `“${ticket.title}”`;
  const notHeld = whyNotHeld(ticket, by);
  if (notHeld) return notHeld;
  if ('proposal' in by) {
    if (isProposal) return `Only a person can accept the proposal on ${name}.`;
  } else if (
    !isProposal &&
    actor.kind !== 'worker' &&
    ticket.status === 'CLAIMED' &&
    isClaimStale(ticket, Date.now())
  ) {
    return `The claim on ${name} is more than a day old. Renew it, after checking that the work still applies.`;
  }
  if (seen && seen.type !== ticket.type) return `The type of ${name} has changed since it was claimed.`;
  if (seen && withoutFormatting(seen.question) !== withoutFormatting(ticket.question))
    return `The question of ${name} has changed. Read it again.`;
  // An agent's command is a new process each time, so its token is all that remembers what it was asked.
  if (!seen && actor.kind === 'agent' && 'token' in by && isForAnotherQuestion(by.token, ticket))
    return `The question of ${name} has changed since it was claimed. Read it again, and renew the claim.`;
  if (isProposal && isFinished(ticket)) return `${name} is already ${describeStatus(ticket)}.`;
  return whyMapIsClosed(route.effort) ?? whyNotFree(route, ticket);
}

/** A claim that outlived its outcome may only repeat that outcome, to finish the bookkeeping. */
function whySpent(ticket: Ticket, outcome: Outcome, { by }: Standing): string | undefined {
  if ('proposal' in by || (ticket.status !== 'BLOCKED' && ticket.status !== 'DEFERRED')) return undefined;
  const repeats = outcome.kind.toUpperCase() === ticket.status && finishesTicket(outcome) === isFinished(ticket);
  return repeats
    ? undefined
    : `“${ticket.title}” is already ${describeStatus(ticket)}. Reconcile the map, then reopen it if need be.`;
}

async function resolve(
  writer: TrackerWriter,
  route: Route,
  ticket: Ticket,
  resolution: Resolution,
  request: Standing,
): Promise<void> {
  const { actor, exchanges } = request;
  const selfVerified = actor.kind === 'worker';
  const record = toRecord(resolution, { by: actor.name, time: timestamp(), selfVerified, exchanges });
  if (isFinished(ticket) && (ticket.status !== 'RESOLVED' || ticket.answer !== tidy(record.answer))) {
    throw new Blocked(
      `“${ticket.title}” is already ${describeStatus(ticket)}, with another outcome. Reconcile the map, then reopen it if need be.`,
    );
  }
  if (!isFinished(ticket)) {
    const blockers = ticket.type === 'BUILD' ? [] : route.blockersOf(ticket);
    const basis = blockers.map((blocker) => route.basisEntry(blocker));
    await recordPresentBasis(writer, route, ticket);
    const rationale = paragraphs(
      record.rationale,
      formatMark('closed-by', actor.kind),
      formatMark('built-on', basis.join(' ')),
    );
    const followUps = storedForm(followUpsIn(resolution), keepsFollowUps(request));
    // The second change is for an answer that was there already, in the same words.
    await writer.changeTicket(
      ticket,
      { kind: 'answer', ...record, rationale },
      { kind: 'built-on', basis },
      ...(followUps || ticket.followUps ? [{ kind: 'follow-ups' as const, followUps }] : []),
    );
  }
  const written = findTicket(await writer.read(), ticket.handle);
  if (written.answer !== tidy(record.answer))
    throw new Blocked(`The answer to “${ticket.title}” does not read back, so the ticket stays open.`);
  const lost = isFinished(written) ? undefined : whyNotHeld(written, request.by);
  if (lost) throw new Blocked(`${lost} The answer is written on it, and it stays open.`);
  await writer.changeTicket(
    written,
    { kind: 'confirm' },
    { kind: 'status', status: 'RESOLVED' },
    ...settleProposal(ticket, resolution, actor, 'proposal' in request.by && !request.by.isPassedOver),
  );
}

async function setAside(
  writer: TrackerWriter,
  ticket: Ticket,
  outcome: OutcomeOf<'blocked' | 'deferred'>,
  request: Standing,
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
  const done = `“${title}” is ${setAsideAs ?? (outcome.kind === 'build' ? 'done' : 'resolved')}`;
  return orReconcileRequired(writer, done, async () => {
    const created = followUpsIn(outcome) ? await applyFollowUps(writer, handle) : [];
    const { route, effort } = await settle(writer, [handle]);
    const ticket = findTicket(effort, handle);
    await writer.changeTicket(ticket, { kind: 'release' });
    if (!finishesTicket(outcome)) return { outcome: 'BLOCKED', recorded: setAsideAs };
    const unblocked = route.wholeFrontier.filter(
      (next) =>
        route.blockersOf(next).includes(ticket) ||
        (next.isReadinessGate && route.frontier.length === 1 && ticket.type !== 'BUILD'),
    );
    const isNew = (next: Ticket) => created.some((other) => other.handle === next.handle);
    return {
      outcome: 'TICKET_RESOLVED',
      recorded: setAsideAs,
      unblocked: unblocked.filter((next) => !isNew(next)),
      ...(created.length > 0 && { created }),
      ...(hasFollowUps(ticket) && { message: `${done}. Its follow-ups wait for a person.` }),
    };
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
