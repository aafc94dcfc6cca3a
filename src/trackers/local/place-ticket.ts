import { posix } from 'node:path';
import type { Layout } from '../../format/write/habits';
import type { Ticket } from '../../model/ticket';
import type { Snapshot } from './effort-reader';
import { splitId, stemOf } from './file-names';
import { slugOf } from './portable-names';

/** The id and file of ticket `number`, named like the effort's latest. */
export function placeTicket(
  number: number,
  title: string,
  { effort: { tickets }, listing }: Snapshot,
  layout: Layout,
): Pick<Ticket, 'id' | 'handle'> {
  const example = tickets.findLast((ticket) => splitId(ticket.id) && stemOf(ticket.handle).includes(ticket.id));
  const fallback = layout === 'contract' ? { prefix: 'T', digits: '1' } : { prefix: '', digits: '01' };
  const { prefix, digits } = (example && splitId(example.id)) ?? fallback;
  const padded = tickets.some((ticket) => splitId(ticket.id)?.digits.startsWith('0')) || !example;
  const id = prefix + String(number).padStart(padded ? digits.length : 1, '0');
  const stem = example ? stemOf(example.handle) : '';
  const hasSlug = example ? !stem.endsWith(example.id) : layout === 'upstream';
  // A slug that began with two digits could be read as the rest of the id.
  const slug = hasSlug ? `-${slugOf(title).replace(/^(?=\d)/, 'q') || 'ticket'}` : '';
  const folder = listing.folders[0] ?? (tickets.length > 0 ? '.' : layout === 'contract' ? 'tickets' : 'issues');
  const home = example ? posix.dirname(example.handle) : folder;
  const lead = home === '.' && (!example || /^ticket-/i.test(stem)) ? 'ticket-' : '';
  return { id, handle: posix.join(home, `${lead}${id}${slug}.md`) };
}
