import { editTicket } from '../../app/operations/edit-ticket';
import { Blocked } from '../../model/errors';
import type { OnMap } from '../app';
import { perform } from '../perform';
import { chooseTicket } from '../target';

export async function makeBlockersNative({ map, target }: OnMap): Promise<void> {
  const ticket = await chooseTicket(map, target, {
    prompt: 'Turn whose blockers into native dependencies?',
    none: 'No ticket of this map names its blockers loosely.',
    fits: ({ hasLooseBlockers }) => hasLooseBlockers,
  });
  // Writing back only the blockers that could be read would drop the rest, and free the ticket.
  const held = map.assessment.route.heldBecause(ticket);
  if (held) throw new Blocked(`“${ticket.title}” is held. ${held} Choose its blockers with Edit Ticket.`);
  await perform(map, editTicket, { ticket: ticket.handle, seen: ticket, blockers: ticket.blockedBy });
}
