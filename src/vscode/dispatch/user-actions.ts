/** Tells the ledger what the user has done to a dispatched ticket. For any other ticket these do nothing. */
import type { Binding } from '../../dispatch/binding';
import { messageOf } from '../../model/errors';
import type { Ticket } from '../../model/ticket';
import type { App } from '../app';
import { offer } from '../notices';
import { bindingAt, isWatched, type DispatchState } from './state';

async function tellLedger(
  app: App,
  map: string,
  ticket: Ticket,
  action: 'restBinding' | 'notePersonActed',
): Promise<void> {
  const binding = app.dispatch.bindingOf(map, ticket);
  if (!binding) return;
  const [actions, { dispatcher }] = await Promise.all([import('../../dispatch/actions'), app.dispatch.service()]);
  await actions[action](dispatcher, binding);
}

export const beforeEndingClaim = (app: App, map: string, ticket: Ticket) => tellLedger(app, map, ticket, 'restBinding');
export const afterPersonActed = (app: App, map: string, ticket: Ticket) =>
  tellLedger(app, map, ticket, 'notePersonActed');

function whyNothingIsSent(state: DispatchState, binding: Binding): string | undefined {
  if (!isWatched(state, binding)) return 'Dispatch is off. It is sent once you turn dispatch on.';
  const result = state.setups.find(({ checkout }) => checkout === binding.checkout)?.result;
  if (result && 'error' in result) return messageOf(result.error);
  return result?.report.state === 'paused' ? result.report.notes.at(-1) : (binding.diagnostic ?? undefined);
}

/** Tries to send a rejection, and says so if it has to wait. `before` is the binding from before the rejection. */
export async function afterRejecting(app: App, before: Binding | undefined): Promise<void> {
  if (!before?.agentId) return;
  await (await app.dispatch.service()).tickNow();
  const { state } = app.dispatch;
  const binding = bindingAt(state, before);
  const why = binding?.rejection === before.rejection && whyNothingIsSent(state, binding);
  if (why)
    offer('info', `Your rejection of “${before.title}” is recorded, but its worker has not been told yet. ${why}`);
}
