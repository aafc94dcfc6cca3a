/** The operations that work one ticket. */
import { DISPATCH_OWNER } from '../dispatch/binding';
import { findAssignment, reportResult } from '../dispatch/report';
import { readOutcome } from '../format/outcome-packets';
import { Blocked, InputError } from '../model/errors';
import { concludeTicket } from '../workflow/advance';
import { claimTicket } from '../workflow/claim';
import type { Completion } from '../workflow/completion';
import { findTicket } from '../workflow/find-ticket';
import type { Call, Reply } from './operation';

export function completionReply({ outcome, message, recorded, created, unblocked, restedOn }: Completion): Reply {
  const lists = Object.entries({ created, unblocked, restedOn }).flatMap(([name, tickets]) =>
    tickets?.length ? [[name, tickets.map(({ handle }) => handle)] as const] : [],
  );
  return {
    json: { outcome, message, recorded, ...Object.fromEntries(lists) },
    // A proposal, a deferral or a blocker that was kept is the caller's work done, whatever its state is called.
    text: () =>
      [
        `${recorded ? 'Recorded' : outcome}: ${message}`,
        ...lists.map(([name, handles]) => `${name}: ${handles.join(', ')}`),
      ].join('\n'),
    failed: outcome === 'RECONCILE_REQUIRED',
  };
}

export async function claim(
  input: { map: string; ticket?: string; owner: string },
  { services }: Call,
): Promise<Reply> {
  const { ticket, token } = await claimTicket(await services.openMap(input.map), input.owner, input.ticket);
  return {
    json: { handle: ticket.handle, token },
    text: () => `Claimed “${ticket.title}” (${ticket.handle}). Token: ${token}`,
  };
}

export async function resolve(
  input: { map?: string; ticket?: string; token?: string; dispatch?: string; result: string },
  { services }: Call,
): Promise<Reply> {
  const { map, token, dispatch } = input;
  const outcome = readOutcome(input.result);
  if (dispatch !== undefined) {
    if (map !== undefined || token !== undefined)
      throw new InputError('With --dispatch, the ledger names the map, the ticket and the claim.');
    return completionReply(await reportResult(await findAssignment(await services.dispatcher(), dispatch), outcome));
  }
  if (map === undefined || token === undefined)
    throw new InputError('Give the map and the claim’s --token, or --dispatch.');
  const tracker = await services.openMap(map);
  const effort = await tracker.read();
  const ticket =
    input.ticket === undefined
      ? effort.tickets.find(({ claim: held }) => held?.token === token)
      : findTicket(effort, input.ticket);
  if (!ticket) throw new InputError('No ticket of that map is claimed with that token.');
  if (ticket.claim?.owner === DISPATCH_OWNER)
    throw new Blocked('That claim is the dispatcher’s. Its worker reports with --dispatch.');
  const actor = { kind: 'agent', name: ticket.claim?.owner ?? 'an agent' } as const;
  return completionReply(await concludeTicket(tracker, { handle: ticket.handle, actor, by: { token } }, outcome));
}
