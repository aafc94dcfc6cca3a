/** Settles writes whose result is unknown. Only evidence moves a binding on; its absence is never leave to try again. */
import { holdsClaim, keyText, type Binding } from './binding';
import type { Placed } from './board';
import { DISPATCH_LABEL, ISSUE_LABEL, type Session } from './runner';
import { revisionOf } from './snapshot';
import type { TickContext } from './tick-context';

/** Where a binding that holds its claim goes on from, so that it makes nothing that it already has. */
export function onwardPhase({ agentId, workspaceId }: Binding): Binding['phase'] {
  return agentId ? 'active' : workspaceId ? 'workspace-ready' : 'claimed';
}

export function recover(tick: TickContext, binding: Binding, placed: Placed): Promise<Binding> {
  const { phase, trouble } = binding;
  if (phase === 'claiming') return recoverClaim(tick, binding, placed);
  if (phase === 'creating-workspace' || trouble === 'workspace') return recoverWorkspace(tick, binding);
  if (phase === 'starting' || trouble === 'launch') return recoverLaunch(tick, binding, placed);
  if (binding.pendingRevision !== null && phase !== 'needs-recovery' && phase !== 'resting')
    return doubtDelivery(tick, binding);
  return Promise.resolve(binding);
}

export function doubtDelivery(tick: TickContext, binding: Binding): Promise<Binding> {
  return tick.needsRecovery(
    binding,
    'send',
    'An update may or may not have reached the session. Look at the conversation, and pass on anything that is missing.',
  );
}

/** A local claim carries our token, so the file says whether it was ours. An assignee could be anyone with this login. */
function recoverClaim(tick: TickContext, binding: Binding, { ticket }: Placed): Promise<Binding> {
  if (ticket.issue)
    return tick.needsRecovery(
      binding,
      'claim',
      'It is not known whether the dispatcher assigned this issue. Check that nobody else is working on it.',
    );
  if (holdsClaim(binding, ticket)) return tick.move(binding, onwardPhase(binding));
  return tick.move(binding, binding.agentId ? 'closed' : 'reserved');
}

export async function recoverWorkspace(tick: TickContext, binding: Binding): Promise<Binding> {
  const named = (await tick.runner.workspaces()).filter(({ slug }) => slug === binding.branch);
  const [found] = named;
  if (found && named.length === 1 && found.branch === binding.branch) {
    return tick.move(binding, 'workspace-ready', { workspaceId: found.id, directory: found.directory, writtenAt: 0 });
  }
  const why = found
    ? `The worktree ${binding.branch} is not plainly ours.`
    : `The worktree ${binding.branch} may not have been created.`;
  return tick.needsRecovery(binding, 'workspace', found ? why : (binding.diagnostic ?? why));
}

export function sessionsOf({ sessions }: TickContext, binding: Binding): Session[] {
  return sessions.filter(
    ({ labels }) => labels[ISSUE_LABEL] === keyText(binding) && labels[DISPATCH_LABEL] === binding.dispatchId,
  );
}

export function recoverLaunch(tick: TickContext, binding: Binding, placed: Placed): Promise<Binding> {
  const labelled = sessionsOf(tick, binding);
  const live = labelled.filter(({ state }) => state !== 'archived');
  // To try again, the user archives what an earlier attempt left.
  const found = binding.attempt > 0 && live.length > 0 ? live : labelled;
  const [session] = found;
  if (!session)
    return tick.needsRecovery(binding, 'launch', binding.diagnostic ?? 'The session may not have been created.');
  let fault: string | undefined;
  if (found.length > 1) fault = `${found.length} sessions carry its labels: ${found.map(({ id }) => id).join(', ')}.`;
  else if (session.state === 'archived' || session.state === 'failed')
    fault = `Its session ${session.id} is ${session.state}. ${session.detail ?? ''}`;
  else if (session.workspaceId !== binding.workspaceId) fault = `Its session ${session.id} is in another worktree.`;
  if (fault) return tick.needsRecovery(binding, 'launch', fault.trim());
  // A restored ledger may have no record of what the session was told.
  const unknown = binding.revision === null ? revisionOf(placed, binding) : undefined;
  const doubt = unknown && { pendingRevision: unknown.revision, rejection: unknown.rejection };
  return tick.move(binding, 'active', { agentId: session.id, sessionState: session.state, ...doubt });
}
