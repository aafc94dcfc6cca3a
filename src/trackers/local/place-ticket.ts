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
  snapshot: Snapshot,
  layout: Layout,
): Pick<Ticket, 'id' | 'handle'> {
  const [{ tickets, builds }, { listing }] = [snapshot.effort, snapshot];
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
  const handle = posix.join(home, `${lead}${id}${slug}.md`);
  return { id, handle: builds.length > 0 ? unusedHandle(handle, snapshot) : handle };
}

/** A planning ticket and a build ticket may have the same number and title, and share a folder. */
export function unusedHandle(handle: string, { files }: Snapshot): string {
  const taken = new Set([...files.keys()].map((other) => other.normalize('NFC').toLowerCase()));
  let unused = handle;
  while (taken.has(unused.toLowerCase())) unused = unused.replace(/\.md$/, '-ticket.md');
  return unused;
}
