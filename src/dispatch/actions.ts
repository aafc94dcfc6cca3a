/** Changes to a binding that are made outside a tick. They write only to the ledger and the configuration. */
import { Blocked, InputError } from '../model/errors';
import { isFinished, type TicketKey } from '../model/ticket';
import { CLOSING, keyText, SEEN, type Binding, type Trouble } from './binding';
import { ticketsWithKey, holdsClaim, isAtRest, type LocatedTicket } from './source';
import type { LockedLedger } from './ledger';
import { newBinding } from './new-binding';
import { phaseAfterClaim, sessionsOf } from './recover';
import { DISPATCH_LABEL, TICKET_LABEL } from './runner';
import { revisionOf } from './snapshot';
import { TickContext, type Dispatcher } from './tick-context';

/** For each stuck state: what the user should check, and what Resume then does. Adopt and Forget are always offered. */
const RESUMING: Record<Trouble | 'resting' | 'paused', string | undefined> = {
  claim: 'Nobody else is working on it: carry on',
  'claim-lost': 'Claim it again once it is free, for the same session',
  leftover: 'Use the worktree that is there, or make it once the old branch is renamed',
  workspace: 'No such worktree was made: try again',
  launch: 'No session is working on it: try again',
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
  work: (tick: TickContext, located: LocatedTicket, owner: string) => Promise<T>,
): Promise<T> {
  return dispatcher.ledger.open(async (ledger) => {
    const config = await dispatcher.configs.get(checkout);
    if (!config) throw new Blocked('Dispatch has not been set up for this checkout.');
    const source = await dispatcher.sourceFor(config);
    await source.check();
    const reading = await source.read([ledger.get(key) ?? []].flat());
    const [located, other] = ticketsWithKey(reading.maps, key);
    if (!located || (other && !other.ticket.permanentKey))
      throw new Blocked('That is not one ticket of the map that is being dispatched.');
    const runner = await (await dispatcher.runnerFor(config)).connect();
    try {
      const tick = new TickContext(dispatcher, config, ledger, source, runner, true);
      await tick.refreshSessions();
      return await work(tick, located, reading.owner);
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
  return withTicket(dispatcher, checkout, key, async (tick, located, owner) => {
    const { ledger, runner, config } = tick;
    const present = ledger.get(key);
    if (present?.agentId && present.agentId !== sessionId)
      throw new Blocked(
        `It is bound to the session ${present.agentId}, which cannot be replaced. Forget the binding first.`,
      );
    const session = tick.sessions.find(({ id }) => id === sessionId);
    if (!session) throw new InputError(`There is no session whose id is exactly “${sessionId}”.`);
    if (session.state === 'archived') throw new Blocked('That session is archived.');
    if ((session.labels[TICKET_LABEL] ?? keyText(key)) !== keyText(key))
      throw new Blocked('That session was started for another ticket.');
    const workspace = (await runner.workspaces()).find(({ id }) => id === session.workspaceId);
    if (!workspace) throw new Blocked('That session is not in a live worktree of this checkout.');

    // Its worker reports under the dispatch id that it was started with.
    const base = present ?? {
      ...newBinding(tick, located, owner),
      ...(session.labels[DISPATCH_LABEL] ? { dispatchId: session.labels[DISPATCH_LABEL] } : {}),
    };
    const isOurs = holdsClaim(base, located);
    const isByToken = located.rules.claimsBy === 'token';
    const isFree = located.ticket.status !== 'CLAIMED' && (present !== undefined || isByToken);
    if (!isOurs && !isFree) {
      throw new Blocked(
        isByToken
          ? 'Someone else has claimed the ticket. Release that claim first.'
          : `The ticket must be assigned to ${owner} alone, with no other claim on it.`,
      );
    }
    const isActive = isOurs && !isFinished(located.ticket);
    // Claiming a free ticket counts as a reopening, which would otherwise be news to the session.
    const told = revisionOf(located, {
      ...base,
      reopenings: base.reopenings + (isActive || isAtRest(located) ? 0 : 1),
    });
    return ledger.save(base, {
      ...told,
      remindedOf: told.revision,
      need: null,
      handle: located.ticket.handle,
      map: located.tracker.location,
      checkout: config.checkout,
      scope: tick.source.scopeName,
      runner: runner.identity,
      branch: workspace.branch,
      workspaceId: workspace.id,
      directory: workspace.directory,
      agentId: session.id,
      sessionState: session.state,
      phase: isActive ? 'active' : 'closed',
      trouble: null,
      diagnostic: null,
      pendingRevision: null,
      deliveries: 0,
    });
  });
}

/** Leaves a stuck state because the user asked. The next tick still looks for a session before it starts one. */
export function resumeBinding(dispatcher: Dispatcher, checkout: string, key: TicketKey): Promise<Binding> {
  return withTicket(dispatcher, checkout, key, async (tick, located) => {
    const stored = requireBinding(tick.ledger, key);
    if (!howToResume(stored))
      throw new Blocked('There is nothing to resume. Adopt its session, or forget the binding.');
    const worktree = stored.agentId ? {} : await findWorktree(tick, stored);
    const binding = { ...stored, ...worktree };
    return tick.move(binding, phaseOnResuming(tick, binding, located), {
      ...deliveryOnResuming(binding, located),
      ...(isLaunchSettled(tick, binding) ? { writtenAt: 0 } : {}),
      ...worktree,
      handle: located.ticket.handle,
      deliveries: 0,
      attempt: binding.attempt + (TRIED_AGAIN.includes(binding.trouble) ? 1 : 0),
    });
  });
}

async function findWorktree({ runner }: TickContext, { workspaceId, branch }: Binding) {
  const workspaces = await runner.workspaces();
  const found = workspaces.find(({ id }) => id === workspaceId) ?? workspaces.find(({ slug }) => slug === branch);
  return { workspaceId: found?.id ?? null, directory: found?.directory ?? null, branch: found?.branch ?? branch };
}

function phaseOnResuming(tick: TickContext, binding: Binding, located: LocatedTicket): Binding['phase'] {
  // A session that the ledger missed is recovered as if its reply had been lost.
  if (!binding.agentId && binding.trouble !== 'launch' && sessionsOf(tick, binding).length > 0) return 'starting';
  // A closed binding claims its ticket again once it is free, or once ours is the only claim left.
  return holdsClaim(binding, located) ? phaseAfterClaim(binding) : 'closed';
}

/** No earlier attempt can still start a session: each already has one, or the last was long ago. */
function isLaunchSettled(tick: TickContext, binding: Binding): boolean {
  if (binding.trouble !== 'launch') return false;
  return sessionsOf(tick, binding).length > binding.attempt || !tick.isUnsettled(binding);
}

/** An uncertain update counts as delivered only if that is what the user was asked to check. */
function deliveryOnResuming(binding: Binding, located: LocatedTicket): Partial<Binding> {
  const { trouble, pendingRevision, agentId } = binding;
  if (trouble === 'send') return { revision: pendingRevision ?? binding.revision, pendingRevision: null };
  if (trouble !== 'restored' || pendingRevision !== null) return {};
  // A restored ledger lacks its last save, which may have recorded a start or a send.
  if (!agentId) return { revision: null };
  const { revision, rejection } = revisionOf(located, binding);
  return revision === binding.revision || isFinished(located.ticket) ? {} : { pendingRevision: revision, rejection };
}

function requireBinding(ledger: LockedLedger, key: TicketKey): Binding {
  const binding = ledger.get(key);
  if (!binding) throw new InputError('That ticket has no binding.');
  return binding;
}

/** Its session, worktree and claim stay as they are, and a live session still keeps a second from starting. */
export function forgetBinding(dispatcher: Pick<Dispatcher, 'ledger'>, key: TicketKey): Promise<void> {
  return dispatcher.ledger.open((ledger) => ledger.remove(requireBinding(ledger, key)));
}

async function changeIfBound(
  dispatcher: Pick<Dispatcher, 'ledger'>,
  key: TicketKey,
  changesFor: (binding: Binding) => Partial<Binding>,
): Promise<void> {
  if (!(await dispatcher.ledger.bindings()).some((binding) => keyText(binding) === keyText(key))) return;
  await dispatcher.ledger.open(async (ledger) => {
    const binding = ledger.get(key);
    if (binding) await ledger.save(binding, changesFor(binding));
  });
}

/** Call it before the user's own Release Claim, so that the ticket is not simply claimed again. */
export function restBinding(dispatcher: Pick<Dispatcher, 'ledger'>, key: TicketKey): Promise<void> {
  return changeIfBound(dispatcher, key, () => ({
    phase: 'resting',
    trouble: null,
    need: null,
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

/** The user has seen that the worker is blocked, and leaves the ticket so. */
export function leaveBlocked(dispatcher: Pick<Dispatcher, 'ledger'>, key: TicketKey): Promise<void> {
  return changeIfBound(dispatcher, key, ({ need }) => (need === 'blocked' ? { need: null, remindedOf: SEEN } : {}));
}

/** Runs `startTurn` under the ledger's lock, if there is capacity for it. */
export function whileThereIsRoom(
  dispatcher: Dispatcher,
  checkout: string,
  key: TicketKey,
  startTurn: () => Promise<void>,
): Promise<void> {
  return withTicket(dispatcher, checkout, key, async (tick) => {
    if (!tick.hasRoom)
      throw new Blocked(`All ${tick.config.capacity} places are taken. Try again when a turn ends, or stop one.`);
    await startTurn();
    await tick.ledger.save(requireBinding(tick.ledger, key), { need: null, diagnostic: null, sessionState: 'running' });
  });
}

/** Records that the ticket was finished or set aside, so that its session is told of a reopening before the next tick. */
export function noteClosing(dispatcher: Pick<Dispatcher, 'ledger'>, key: TicketKey): Promise<void> {
  return changeIfBound(dispatcher, key, ({ phase }) =>
    phase === 'active' || phase === 'paused' ? { revision: CLOSING } : {},
  );
}

export async function restoreLedger({ ledger, configs }: Pick<Dispatcher, 'ledger' | 'configs'>): Promise<void> {
  await configs.turnOff();
  await ledger.restore();
}
