import type { Binding } from './binding';
import type { Placed } from './board';
import { describeScope } from './config';
import { slugFor } from './names';
import type { TickContext } from './tick-context';

export function newBinding(
  { config, runner, dispatcher }: Pick<TickContext, 'config' | 'runner' | 'dispatcher'>,
  placed: Placed,
  owner: string,
): Binding {
  const { ticket, key, tracker } = placed;
  return {
    ...key,
    number: ticket.issue ? String(ticket.issue.number) : ticket.id,
    handle: ticket.handle,
    title: ticket.title,
    map: tracker.location,
    dispatchId: dispatcher.newId(),
    checkout: config.checkout,
    scope: describeScope(config.scope),
    runner: runner.identity,
    owner,
    branch: slugFor(config.prefix, placed),
    workspaceId: null,
    directory: null,
    agentId: null,
    phase: 'reserved',
    trouble: null,
    diagnostic: null,
    revision: null,
    pendingRevision: null,
    rejection: null,
    deliveries: 0,
    reopenings: 0,
    attempt: 0,
    writtenAt: 0,
    sessionState: null,
  };
}
