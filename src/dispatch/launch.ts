/** From a reservation to a running worker. The ledger is saved before each outside write, and again after it. */
import { messageOf } from '../model/errors';
import { isFinished } from '../model/ticket';
import { whyMapIsNotDispatched, whyNotEligible } from './admission';
import { DISPATCH_OWNER, holdsClaim, keyText, type Binding } from './binding';
import { findPlaced, type Placed } from './board';
import { LedgerNotSaved } from './ledger';
import { sessionTitle } from './names';
import { firstPrompt } from './prompts';
import { onwardPhase, recoverLaunch, recoverWorkspace, sessionsOf } from './recover';
import { DISPATCH_LABEL, ISSUE_LABEL, Refused } from './runner';
import { revisionOf } from './snapshot';
import { Halted, type TickContext } from './tick-context';

const UNSETTLED = 'It waits a few minutes, in case the last attempt still takes effect.';

export async function launch(tick: TickContext, reserved: Binding, placed: Placed): Promise<void> {
  let binding: Binding | undefined = reserved;
  if (binding.phase === 'reserved') binding = await claim(tick, binding, placed);
  if (binding?.phase === 'claimed') binding = await createWorkspace(tick, binding, placed);
  if (binding?.phase === 'workspace-ready') await startWorker(tick, binding, placed);
}

/** Rechecks and claims under the tracker's lock. A first reservation that comes to nothing is given up. */
export function claim(tick: TickContext, binding: Binding, seen: Placed): Promise<Binding | undefined> {
  const giveUp = async () => {
    if (binding.workspaceId || binding.reopenings > 0) await tick.move(binding, 'closed');
    else await tick.book.remove(binding);
    return undefined;
  };
  return seen.tracker.change(async (writer) => {
    const placed = await findPlaced(seen, await writer.read());
    const reason = placed && whyNotEligible(placed, tick.config, (other) => tick.book.get(other));
    if (placed && reason) tick.wait(placed, reason);
    if (!placed || reason) return giveUp();

    await tick.requireAuthority();
    await writer.requireWriteAccess(placed.ticket);
    await tick.move(binding, 'claiming');
    const time = new Date(tick.dispatcher.now()).toISOString().replace(/\.\d+/, '');
    try {
      if (
        !(await writer.claimForDispatch(placed.ticket, {
          owner: DISPATCH_OWNER,
          time,
          token: binding.dispatchId,
        }))
      ) {
        return await tick.needsRecovery(
          binding,
          'claim-lost',
          'Someone else claimed it at the same moment, so the dispatcher yielded.',
        );
      }
    } catch (error) {
      if (error instanceof LedgerNotSaved || !placed.ticket.issue) throw error;
      return tick.needsRecovery(
        binding,
        'claim',
        `It is not known whether the issue was assigned. ${messageOf(error)}`,
      );
    }
    return tick.move(binding, onwardPhase(binding));
  });
}

/** The ticket as it is now, if it is still ours and may be worked. Otherwise the binding says why not. */
async function recheck(tick: TickContext, binding: Binding, placed: Placed): Promise<Placed | undefined> {
  const fresh = await tick.reread(placed);
  if (!fresh) await tick.needsRecovery(binding, 'ticket', 'Its ticket is gone.');
  else if (isFinished(fresh.ticket) || fresh.ticket.status === 'BLOCKED' || fresh.ticket.status === 'DEFERRED')
    await tick.move(binding, 'closed');
  else if (fresh.route.heldBecause(fresh.ticket) === undefined && !holdsClaim(binding, fresh.ticket)) {
    await tick.needsRecovery(binding, 'claim-lost', 'The ticket is no longer claimed by the dispatcher alone.');
  } else {
    const isReady = fresh.route.isFree(fresh.ticket) && fresh.ticket.type !== 'OTHER';
    const unapproved = tick.whyAwaitsApproval(fresh);
    if (unapproved) tick.wait(fresh, unapproved);
    const diagnostic =
      whyMapIsNotDispatched(fresh.route.effort) ??
      unapproved?.message ??
      (isReady ? undefined : 'It waits for a blocker or a type.');
    if (diagnostic === undefined) return fresh;
    await tick.book.save(binding, { diagnostic });
  }
  return undefined;
}

async function createWorkspace(tick: TickContext, binding: Binding, placed: Placed): Promise<Binding | undefined> {
  const { runner } = tick;
  const slug = binding.branch;
  if (!(await recheck(tick, binding, placed))) return undefined;
  const taken = (await runner.workspaces()).find((workspace) => workspace.slug === slug || workspace.branch === slug);
  // An attempt that was given up for lost has taken effect after all.
  if (taken?.slug === slug && binding.writtenAt !== 0) return recoverWorkspace(tick, binding);
  // Asking for a name that is taken would succeed, under another name.
  if (taken || (await runner.hasLeftover(slug))) {
    return tick.needsRecovery(
      binding,
      'leftover',
      `A worktree or branch called ${slug} already exists, and may hold earlier work.`,
    );
  }
  if (tick.isUnsettled(binding)) return tick.book.save(binding, { diagnostic: UNSETTLED });
  await tick.requireAuthority();
  await tick.move(binding, 'creating-workspace', { writtenAt: tick.dispatcher.now() });
  return attempt(tick, binding, 'workspace', async () => {
    const made = await runner.createWorkspace({
      key: `${binding.dispatchId}:${binding.attempt}`,
      slug,
      title: sessionTitle(placed),
    });
    const ids = { workspaceId: made.id, directory: made.directory, writtenAt: 0 };
    if (made.slug === slug && made.branch === slug) return tick.move(binding, 'workspace-ready', ids);
    const diagnostic = `The worktree came back as ${made.slug} on ${made.branch}, so ${slug} was taken meanwhile.`;
    return tick.book.save(binding, { ...ids, phase: 'needs-recovery', trouble: 'leftover', diagnostic });
  });
}

async function startWorker(tick: TickContext, binding: Binding, stale: Placed): Promise<unknown> {
  const { runner, config, dispatcher } = tick;
  const workspace = (await runner.workspaces()).find(({ id }) => id === binding.workspaceId);
  if (!workspace) return tick.needsRecovery(binding, 'workspace', `Its worktree ${binding.branch} is gone.`);
  await tick.lookAtSessions();
  const earlier = sessionsOf(tick, binding);
  if (earlier.some(({ state }) => state !== 'archived')) return recoverLaunch(tick, binding, stale);
  const other = tick.sessions.find(
    ({ state, labels, workspaceId }) =>
      state !== 'archived' && (labels[ISSUE_LABEL] === keyText(binding) || workspaceId === workspace.id),
  );
  if (other)
    return tick.needsRecovery(binding, 'session', `The session ${other.id} is already working on it. Adopt that one.`);
  if (tick.isUnsettled(binding)) return tick.book.save(binding, { diagnostic: UNSETTLED });
  // An archived session is passed over only if the user could see it when they asked for another try.
  if (earlier.length > (binding.writtenAt === 0 ? binding.attempt : 0)) return recoverLaunch(tick, binding, stale);
  if (!tick.hasRoom) return tick.book.save(binding, { diagnostic: 'It waits for capacity.' });
  const launcher = await dispatcher.launcher();
  const placed = await recheck(tick, binding, stale);
  if (!placed || placed.ticket.type === 'OTHER') return undefined;

  const { dispatchId } = binding;
  const session = {
    key: `${dispatchId}:${binding.attempt}`,
    workspace,
    title: sessionTitle(placed),
    labels: { [ISSUE_LABEL]: keyText(binding), [DISPATCH_LABEL]: dispatchId },
    prompt: firstPrompt({ placed, binding, config, launcher }),
    dispatchId,
    type: placed.ticket.type,
  };
  await tick.requireAuthority();
  await tick.move(binding, 'starting', { ...revisionOf(placed, binding), writtenAt: dispatcher.now() });
  tick.takeSlot(binding);
  return attempt(tick, binding, 'launch', async () => {
    const started = await runner.startSession(session);
    const { id, state } = started;
    tick.sessions.push(started);
    tick.started.push(placed.ticket.handle);
    return tick.move(binding, 'active', { agentId: id, sessionState: state });
  });
}

async function attempt(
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
