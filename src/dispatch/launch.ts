/** From a reservation to a running worker. The ledger is saved before each outside write, and again after it. */
import { HeldElsewhere } from '../app/held-elsewhere';
import { messageOf } from '../model/errors';
import { isKnownType, isFinished } from '../model/ticket';
import { whyAwaitsApproval, whyMapIsNotDispatched, whyMapWaits, whyNotEligible } from './admission';
import { claimOf, keyText, type Binding } from './binding';
import { holdsClaim, isHeldUnderOurLogin, readAgain, type LocatedTicket } from './source';
import { LedgerNotSaved } from './ledger';
import { firstPrompt } from './prompts';
import { phaseAfterClaim, recoverLaunch, recoverWorkspace, sessionsOf } from './recover';
import { DISPATCH_LABEL, TICKET_LABEL, Refused } from './runner';
import { revisionOf } from './snapshot';
import { Halted, type TickContext } from './tick-context';

const UNSETTLED = 'It waits a few minutes, in case the last attempt still takes effect.';

export async function launch(tick: TickContext, reserved: Binding, located: LocatedTicket): Promise<void> {
  let binding: Binding | undefined = reserved;
  if (binding.phase === 'reserved') binding = await claim(tick, binding, located);
  if (binding?.phase === 'claimed') binding = await createWorkspace(tick, binding, located);
  if (binding?.phase === 'workspace-ready') await startWorker(tick, binding, located);
}

/** Rechecks and claims under the tracker's lock. If a new binding's ticket is no longer eligible, the binding is removed. */
export function claim(tick: TickContext, binding: Binding, seen: LocatedTicket): Promise<Binding | undefined> {
  const giveUp = async () => {
    if (binding.workspaceId || binding.reopenings > 0) await tick.move(binding, 'closed');
    else await tick.ledger.remove(binding);
    return undefined;
  };
  return seen.tracker.change(async (writer) => {
    const located = await readAgain(seen, writer);
    // A ticket that was reopened on the web keeps the assignee that we gave it.
    const isStillAssigned = located && binding.phase === 'closed' && holdsClaim(binding, located);
    const reason = located && (isStillAssigned ? whyMapWaits(located) : whyNotEligible(located, tick));
    if (located && reason) tick.wait(located, reason);
    if (!located || reason) return giveUp();

    await tick.requireAuthority();
    try {
      await writer.requireWriteAccess(located.ticket);
    } catch (error) {
      if (!(error instanceof HeldElsewhere)) throw error;
      tick.wait(located, { code: 'not-on-frontier', message: error.message });
      return giveUp();
    }
    await tick.move(binding, 'claiming');
    let hasWon: boolean;
    try {
      hasWon = await writer.claimForDispatch(located.ticket, claimOf(binding, tick.dispatcher.now()));
    } catch (error) {
      if (error instanceof LedgerNotSaved || located.rules.claimsBy === 'token') throw error;
      const diagnostic = `It is not known whether the ticket was assigned. ${messageOf(error)}`;
      return tick.needsRecovery(binding, 'claim', diagnostic);
    }
    if (hasWon) return tick.move(binding, phaseAfterClaim(binding));
    const diagnostic = 'Someone else claimed it at the same moment, so the dispatcher yielded.';
    const lost = await readAgain(seen, writer);
    if (lost && isHeldUnderOurLogin(binding, lost)) {
      tick.wait(lost, { code: 'not-on-frontier', message: diagnostic });
      return giveUp();
    }
    return tick.needsRecovery(binding, 'claim-lost', diagnostic);
  });
}

/** The ticket as it is now, if it is still ours and may be worked. Otherwise the binding says why not. */
async function recheck(
  tick: TickContext,
  binding: Binding,
  located: LocatedTicket,
): Promise<LocatedTicket | undefined> {
  const fresh = await readAgain(located);
  if (!fresh) await tick.needsRecovery(binding, 'ticket', 'Its ticket is gone.');
  else if (isFinished(fresh.ticket) || fresh.ticket.status === 'BLOCKED' || fresh.ticket.status === 'DEFERRED')
    await tick.move(binding, 'closed');
  else if (fresh.route.heldBecause(fresh.ticket) === undefined && !holdsClaim(binding, fresh)) {
    await tick.needsRecovery(binding, 'claim-lost', 'The ticket is no longer claimed by the dispatcher alone.');
  } else {
    const isReady = fresh.route.isFree(fresh.ticket) && isKnownType(fresh.ticket.type);
    const unapproved = whyAwaitsApproval(fresh, tick);
    if (unapproved) tick.wait(fresh, unapproved);
    const diagnostic =
      whyMapIsNotDispatched(fresh) ??
      unapproved?.message ??
      (isReady ? undefined : 'It waits for a blocker or a type.');
    if (diagnostic === undefined) return fresh;
    await tick.ledger.save(binding, { diagnostic });
  }
  return undefined;
}

async function createWorkspace(
  tick: TickContext,
  binding: Binding,
  located: LocatedTicket,
): Promise<Binding | undefined> {
  const { runner } = tick;
  const slug = binding.branch;
  if (!(await recheck(tick, binding, located))) return undefined;
  const taken = (await runner.workspaces()).find((workspace) => workspace.slug === slug || workspace.branch === slug);
  // An earlier attempt with no reply did create the worktree.
  if (taken?.slug === slug && binding.writtenAt !== 0) return recoverWorkspace(tick, binding);
  // If the name is taken, a runner may create the worktree under another name, so check first.
  if (taken || (await runner.hasLeftover(slug))) {
    return tick.needsRecovery(
      binding,
      'leftover',
      `A worktree or branch called ${slug} already exists, and may hold earlier work.`,
    );
  }
  if (tick.isUnsettled(binding)) return tick.ledger.save(binding, { diagnostic: UNSETTLED });
  await tick.requireAuthority();
  await tick.move(binding, 'creating-workspace', { writtenAt: tick.dispatcher.now() });
  return writeOrRecover(tick, binding, 'workspace', async () => {
    const made = await runner.createWorkspace({
      key: `${binding.dispatchId}:${binding.attempt}`,
      slug,
      title: located.rules.namesOf(located, tick.config.prefix).sessionTitle,
    });
    const ids = { workspaceId: made.id, directory: made.directory, writtenAt: 0 };
    if (made.slug === slug && made.branch === slug) return tick.move(binding, 'workspace-ready', ids);
    const diagnostic = `The worktree came back as ${made.slug} on ${made.branch}, so ${slug} was taken meanwhile.`;
    return tick.ledger.save(binding, { ...ids, phase: 'needs-recovery', trouble: 'leftover', diagnostic });
  });
}

async function startWorker(tick: TickContext, binding: Binding, stale: LocatedTicket): Promise<unknown> {
  const { runner, config, dispatcher } = tick;
  const workspace = (await runner.workspaces()).find(({ id }) => id === binding.workspaceId);
  if (!workspace) return tick.needsRecovery(binding, 'workspace', `Its worktree ${binding.branch} is gone.`);
  await tick.refreshSessions();
  const earlier = sessionsOf(tick, binding);
  if (earlier.some(({ state }) => state !== 'archived')) return recoverLaunch(tick, binding, stale);
  const other = tick.sessions.find(
    ({ state, labels, workspaceId }) =>
      state !== 'archived' && (labels[TICKET_LABEL] === keyText(binding) || workspaceId === workspace.id),
  );
  if (other)
    return tick.needsRecovery(binding, 'session', `The session ${other.id} is already working on it. Adopt that one.`);
  if (tick.isUnsettled(binding)) return tick.ledger.save(binding, { diagnostic: UNSETTLED });
  // An archived session is passed over only if the user could see it when they asked for another try.
  if (earlier.length > (binding.writtenAt === 0 ? binding.attempt : 0)) return recoverLaunch(tick, binding, stale);
  if (!tick.hasRoom) return tick.ledger.save(binding, { diagnostic: 'It waits for capacity.' });
  const launcher = await dispatcher.launcher();
  const located = await recheck(tick, binding, stale);
  if (!located || !isKnownType(located.ticket.type)) return undefined;

  const { dispatchId } = binding;
  const session = {
    key: `${dispatchId}:${binding.attempt}`,
    workspace,
    title: located.rules.namesOf(located, tick.config.prefix).sessionTitle,
    labels: { [TICKET_LABEL]: keyText(binding), [DISPATCH_LABEL]: dispatchId },
    prompt: firstPrompt({ located, binding, config, launcher }),
    dispatchId,
    type: located.ticket.type,
  };
  await tick.requireAuthority();
  await tick.move(binding, 'starting', { ...revisionOf(located, binding), writtenAt: dispatcher.now() });
  tick.takeSlot(binding);
  return writeOrRecover(tick, binding, 'launch', async () => {
    const started = await runner.startSession({ ...session, effort: located.route.effort });
    const { id, state } = started;
    tick.sessions.push(started);
    tick.started.push(located.ticket.handle);
    return tick.move(binding, 'active', { agentId: id, sessionState: state });
  });
}

/** Runs a write to the runner. If it fails, the binding is marked as needing recovery. */
async function writeOrRecover(
  tick: TickContext,
  binding: Binding,
  trouble: 'workspace' | 'launch',
  write: () => Promise<Binding>,
): Promise<Binding> {
  try {
    return await write();
  } catch (error) {
    if (error instanceof LedgerNotSaved || error instanceof Halted) throw error;
    const what = trouble === 'workspace' ? 'worktree' : 'session';
    const isRefused = error instanceof Refused;
    const lead = isRefused ? `The ${what} was refused.` : `It is not known whether the ${what} was created.`;
    const diagnostic = `${lead} ${messageOf(error)}`;
    return tick.move(binding, 'needs-recovery', { trouble, diagnostic, ...(isRefused ? { writtenAt: 0 } : {}) });
  }
}
