/** Whether a session still has its ticket. Nothing that a person wrote to it may start work after that. */
import type { Tracker } from '../../app/tracker';
import { CLOSING, type Binding } from '../../dispatch/binding';
import { Ledger } from '../../dispatch/ledger';
import { ledgerFile } from '../../dispatch/ledger-file';
import type { Ticket } from '../../model/ticket';
import { conversationOf } from './conversation-store';
import type { SessionRecord, StoredSession } from './session-store';

export type OpenMap = (map: string) => Promise<Tracker>;

export function bindingOf(bindings: readonly Binding[], { id, dispatchId }: SessionRecord): Binding | undefined {
  return bindings.find((binding) => binding.agentId === id || binding.dispatchId === dispatchId);
}

export function isClaimedBy({ talk }: SessionRecord, binding: Binding | undefined, ticket: Ticket): boolean {
  const { status, claim, assignees } = ticket;
  if (status !== 'CLAIMED') return false;
  if (talk) return talk.kind === 'ticket' && claim?.token === talk.token;
  if (binding?.handle !== ticket.handle) return false;
  if (claim?.token !== undefined) return claim.token === binding.dispatchId;
  return assignees.length > 0 && assignees.join() === binding.owner;
}

export function isBindingOver({ phase, revision, trouble }: Binding): boolean {
  return phase === 'closed' || phase === 'resting' || revision === CLOSING || trouble === 'claim-lost';
}

/** A supervisor has no token, so where the map cannot be read, the stored records decide alone. */
export async function isWorkOver(session: StoredSession, openMap?: OpenMap): Promise<boolean> {
  const record = session.read();
  const { talk } = record;
  if ((await conversationOf(session).read()).isEnded) return true;
  const binding = talk ? undefined : bindingOf(await new Ledger(ledgerFile(session.stateFolder)).bindings(), record);
  if (binding && isBindingOver(binding)) return true;
  const map = talk?.kind === 'ticket' ? talk.map : binding?.map;
  if (map === undefined || !openMap) return false;
  const effort = await openMap(map)
    .then((tracker) => tracker.read())
    .catch(() => undefined);
  return effort !== undefined && !effort.tickets.some((ticket) => isClaimedBy(record, binding, ticket));
}
