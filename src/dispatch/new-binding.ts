import type { Binding } from './binding';
import type { LocatedTicket } from './source';
import type { TickContext } from './tick-context';

export function newBinding(
  { config, source, runner, dispatcher }: Pick<TickContext, 'config' | 'source' | 'runner' | 'dispatcher'>,
  located: LocatedTicket,
  owner: string,
): Binding {
  const { rules, ticket, key, tracker } = located;
  const { number, slug } = rules.namesOf(located, config.prefix);
  return {
    ...key,
    number,
    handle: ticket.handle,
    title: ticket.title,
    map: tracker.location,
    dispatchId: dispatcher.newId(),
    checkout: config.checkout,
    scope: source.scopeName,
    runner: runner.identity,
    owner,
    branch: slug,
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
    need: null,
    remindedOf: null,
    isRequested: 0,
  };
}
