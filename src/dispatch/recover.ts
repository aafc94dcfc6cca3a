/** Settles writes whose result is unknown. If the result cannot be found, the user is asked, and nothing is retried. */
import { keyText, type Binding } from './binding';
import { holdsClaim, isHeldUnderOurLogin, type LocatedTicket } from './source';
import { DISPATCH_LABEL, TICKET_LABEL, type Session } from './runner';
import { revisionOf } from './snapshot';
import type { TickContext } from './tick-context';

/** The phase of a binding that holds its claim. It skips a worktree or session that it already has. */
export function phaseAfterClaim({ agentId, workspaceId }: Binding): Binding['phase'] {
  return agentId ? 'active' : workspaceId ? 'workspace-ready' : 'claimed';
}

export function recover(tick: TickContext, binding: Binding, located: LocatedTicket): Promise<Binding> {
  const { phase, trouble } = binding;
  if (phase === 'claiming' || trouble === 'claim') return recoverClaim(tick, binding, located);
  if (phase === 'creating-workspace' || trouble === 'workspace') return recoverWorkspace(tick, binding);
  if (phase === 'starting' || trouble === 'launch') return recoverLaunch(tick, binding, located);
  if (binding.pendingRevision !== null && phase !== 'needs-recovery' && phase !== 'resting')
    return markDeliveryUncertain(tick, binding);
  return Promise.resolve(binding);
}

export function markDeliveryUncertain(tick: TickContext, binding: Binding): Promise<Binding> {
  return tick.needsRecovery(
    binding,
    'send',
    'An update may or may not have reached the session. Look at the conversation, and pass on anything that is missing.',
  );
}

function recoverClaim(tick: TickContext, binding: Binding, located: LocatedTicket): Promise<Binding> {
  const hasOurToken = located.ticket.claim?.token === binding.dispatchId;
  if (hasOurToken && holdsClaim(binding, located)) return tick.move(binding, phaseAfterClaim(binding));
  if (located.rules.claimsBy === 'token' || isHeldUnderOurLogin(binding, located))
    return tick.move(binding, binding.agentId ? 'closed' : 'reserved');
  const unknown =
    'It is not known whether the dispatcher assigned this ticket. Check that nobody else is working on it.';
  return tick.needsRecovery(binding, 'claim', (binding.trouble === 'claim' && binding.diagnostic) || unknown);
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
    ({ labels }) => labels[TICKET_LABEL] === keyText(binding) && labels[DISPATCH_LABEL] === binding.dispatchId,
  );
}

export function recoverLaunch(tick: TickContext, binding: Binding, located: LocatedTicket): Promise<Binding> {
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
  const unknown = binding.revision === null ? revisionOf(located, binding) : undefined;
  const doubt = unknown && { pendingRevision: unknown.revision, rejection: unknown.rejection };
  return tick.move(binding, 'active', { agentId: session.id, sessionState: session.state, ...doubt });
}
