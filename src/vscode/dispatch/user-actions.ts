/** Tells the ledger what the user has done to a dispatched ticket. For any other ticket these do nothing. */
import type { Ticket } from '../../model/ticket';
import type { App } from '../app';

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
