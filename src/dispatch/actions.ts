/** What is done to a binding outside a tick. None of it starts a session, sends a prompt or deletes anything outside. */
import { Blocked, InputError } from '../model/errors';
import { isFinished } from '../model/ticket';
import { CLOSING, holdsClaim, keyText, type Binding, type TicketKey, type Trouble } from './binding';
import { ticketsWithKey, type Placed } from './board';
import { describeScope } from './config';
import type { Book } from './ledger';
import { newBinding } from './new-binding';
import { onwardPhase, sessionsOf } from './recover';
import { DISPATCH_LABEL, ISSUE_LABEL } from './runner';
import { revisionOf } from './snapshot';
import { TickContext, type Dispatcher } from './tick-context';

/** For each stuck state: what the user should check, and what Resume then does. Adopt and Forget are always open. */
const RESUMING: Record<Trouble | 'resting' | 'paused', string | undefined> = {
  claim: 'Nobody else is working on it: carry on',
  'claim-lost': 'Claim it again once it is free, for the same session',
  leftover: 'Use the worktree that is there, or make it once the old branch is renamed',
  workspace: 'No such worktree was made: try again',
  launch: 'No session was made, or I have archived it: try again',
  session: undefined,
  send: 'The session is up to date: carry on',
  ticket: 'It is the same ticket: carry on',
  restored: 'I have checked it: carry on',
  resting: 'Claim it again, for the same session',
  paused: 'Deliver updates again',
};

/** Only these get a new idempotency key. Otherwise the old one lets the runner refuse a second creation. */
const TRIED_AGAIN: readonly (Trouble | null)[] = ['leftover', 'workspace', 'launch'];

export function howToResume({ phase, trouble }: Binding): string | undefined {
  return phase === 'resting' || phase === 'paused' ? RESUMING[phase] : trouble ? RESUMING[trouble] : undefined;
}

/** Reads the ticket and the runner under the ledger's lock, as a tick would. */
function withTicket<T>(
  dispatcher: Dispatcher,
  checkout: string,
  key: TicketKey,
  work: (tick: TickContext, placed: Placed, owner: string) => Promise<T>,
): Promise<T> {
  return dispatcher.ledger.open(async (book) => {
    const config = await dispatcher.configs.get(checkout);
    if (!config) throw new Blocked('Dispatch has not been set up for this checkout.');
    const source = await dispatcher.sourceFor(config);
    await source.check();
    const reading = await source.read([book.get(key) ?? []].flat());
    const [placed, other] = ticketsWithKey(reading.boards, key);
    if (!placed || (other && !other.ticket.issue))
      throw new Blocked('That is not one ticket of the map that is being dispatched.');
    const runner = await (await dispatcher.runnerFor(config)).connect();
    try {
      const tick = new TickContext(dispatcher, config, book, source, runner, true);
      await tick.lookAtSessions();
      return await work(tick, placed, reading.owner);
    } finally {
      runner.close();
    }
  });
}

/** Binds a session that exists. Adopting the same one again acknowledges the ticket as it now is. */
export function adoptSession(
  dispatcher: Dispatcher,
  checkout: string,
  key: TicketKey,
  sessionId: string,
): Promise<Binding> {
  return withTicket(dispatcher, checkout, key, async (tick, placed, owner) => {
    const { book, runner, config } = tick;
    const present = book.get(key);
    if (present?.agentId && present.agentId !== sessionId)
      throw new Blocked(
        `It is bound to the session ${present.agentId}, which cannot be replaced. Forget the binding first.`,
      );
    const session = tick.sessions.find(({ id }) => id === sessionId);
    if (!session) throw new InputError(`There is no session whose id is exactly “${sessionId}”.`);
    if (session.state === 'archived') throw new Blocked('That session is archived.');
    if ((session.labels[ISSUE_LABEL] ?? keyText(key)) !== keyText(key))
      throw new Blocked('That session was started for another ticket.');
    const workspace = (await runner.workspaces()).find(({ id }) => id === session.workspaceId);
    if (!workspace) throw new Blocked('That session is not in a live worktree of this checkout.');

    // Its worker reports under the dispatch id that it was started with.
    const base = present ?? {
      ...newBinding(tick, placed, owner),
      ...(session.labels[DISPATCH_LABEL] ? { dispatchId: session.labels[DISPATCH_LABEL] } : {}),
    };
    const isOurs = holdsClaim(base, placed.ticket);
    const isFree = placed.ticket.status !== 'CLAIMED' && (present !== undefined || !placed.ticket.issue);
    if (!isOurs && !isFree) {
      throw new Blocked(
        placed.ticket.issue
          ? `The issue must be assigned to ${owner} alone, with no other claim on it.`
          : 'Someone else has claimed the ticket. Release that claim first.',
      );
    }
    return book.save(base, {
      ...revisionOf(placed, base),
      handle: placed.ticket.handle,
      map: placed.tracker.location,
      checkout: config.checkout,
      scope: describeScope(config.scope),
      runner: runner.identity,
      branch: workspace.branch,
      workspaceId: workspace.id,
      directory: workspace.directory,
      agentId: session.id,
      sessionState: session.state,
      phase: isOurs && !isFinished(placed.ticket) ? 'active' : 'closed',
      trouble: null,
      diagnostic: null,
      pendingRevision: null,
      deliveries: 0,
    });
  });
}

/** Carries on from a stuck state, on the user's word. The next tick still looks for a session before it starts one. */
export function resumeBinding(dispatcher: Dispatcher, checkout: string, key: TicketKey): Promise<Binding> {
  return withTicket(dispatcher, checkout, key, async (tick, placed) => {
    let binding = requireBinding(tick.book, key);
    if (!howToResume(binding))
      throw new Blocked('There is nothing to resume. Adopt its session, or forget the binding.');
    if (!binding.agentId) {
      const { workspaceId, branch } = binding;
      const workspaces = await tick.runner.workspaces();
      const workspace =
        workspaces.find(({ id }) => id === workspaceId) ?? workspaces.find(({ slug }) => slug === branch);
      binding = {
        ...binding,
        workspaceId: workspace?.id ?? null,
        directory: workspace?.directory ?? null,
        branch: workspace?.branch ?? branch,
      };
    }
    const { workspaceId, directory, branch } = binding;
    return tick.move(binding, phaseOnResuming(tick, binding, placed), {
      ...deliveryOnResuming(binding, placed),
      ...(isLaunchSettled(tick, binding) ? { writtenAt: 0 } : {}),
      workspaceId,
      directory,
      branch,
      handle: placed.ticket.handle,
      deliveries: 0,
      attempt: binding.attempt + (TRIED_AGAIN.includes(binding.trouble) ? 1 : 0),
    });
  });
}

function phaseOnResuming(tick: TickContext, binding: Binding, { ticket }: Placed): Binding['phase'] {
  // A session that the ledger missed is recovered as if its reply had been lost.
  if (!binding.agentId && binding.trouble !== 'launch' && sessionsOf(tick, binding).length > 0) return 'starting';
  // A closed binding waits for its ticket to be free, and knows its own assignment if a rival leaves that behind.
  return holdsClaim(binding, ticket) ? onwardPhase(binding) : 'closed';
}

/** Nothing more can come of its attempts: each has its session, or the last is long past. */
function isLaunchSettled(tick: TickContext, binding: Binding): boolean {
  if (binding.trouble !== 'launch') return false;
  return sessionsOf(tick, binding).length > binding.attempt || !tick.isUnsettled(binding);
}

/** The user vouches for a delivery only when that is what they were asked about. */
function deliveryOnResuming(binding: Binding, placed: Placed): Partial<Binding> {
  const { trouble, pendingRevision, agentId } = binding;
  if (trouble === 'send') return { revision: pendingRevision ?? binding.revision, pendingRevision: null };
  if (trouble !== 'restored' || pendingRevision !== null) return {};
  // The save that a restored copy lacks may be the one before a start or a send.
  if (!agentId) return { revision: null };
  const { revision, rejection } = revisionOf(placed, binding);
  return revision === binding.revision || isFinished(placed.ticket) ? {} : { pendingRevision: revision, rejection };
}

function requireBinding(book: Book, key: TicketKey): Binding {
  const binding = book.get(key);
  if (!binding) throw new InputError('That ticket has no binding.');
  return binding;
}

/** Its session, worktree and claim stay as they are, and a live session still keeps a second from starting. */
export function forgetBinding({ ledger }: Pick<Dispatcher, 'ledger'>, key: TicketKey): Promise<void> {
  return ledger.open((book) => book.remove(requireBinding(book, key)));
}

async function changeIfBound(
  { ledger }: Pick<Dispatcher, 'ledger'>,
  key: TicketKey,
  changesFor: (binding: Binding) => Partial<Binding>,
): Promise<void> {
  if (!(await ledger.bindings()).some((binding) => keyText(binding) === keyText(key))) return;
  await ledger.open(async (book) => {
    const binding = book.get(key);
    if (binding) await book.save(binding, changesFor(binding));
  });
}

/** Call it before the user's own Release Claim, so that the ticket is not simply claimed again. */
export function restBinding(dispatcher: Pick<Dispatcher, 'ledger'>, key: TicketKey): Promise<void> {
  return changeIfBound(dispatcher, key, () => ({
    phase: 'resting',
    trouble: null,
    diagnostic: 'You released its claim.',
  }));
}

/** A person has done something to the ticket, so the count of unanswered deliveries starts again. */
export function notePersonActed(dispatcher: Pick<Dispatcher, 'ledger'>, key: TicketKey): Promise<void> {
  return changeIfBound(dispatcher, key, ({ phase }) => ({
    deliveries: 0,
    ...(phase === 'paused' ? { phase: 'active', diagnostic: null } : {}),
  }));
}

/** Its ticket has come to rest. If it is reopened before a tick has seen that, its session must still be told. */
export function noteClosing(dispatcher: Pick<Dispatcher, 'ledger'>, key: TicketKey): Promise<void> {
  return changeIfBound(dispatcher, key, ({ phase }) =>
    phase === 'active' || phase === 'paused' ? { revision: CLOSING } : {},
  );
}

export async function restoreLedger({ ledger, configs }: Pick<Dispatcher, 'ledger' | 'configs'>): Promise<void> {
  await configs.turnOff();
  await ledger.restore();
}
