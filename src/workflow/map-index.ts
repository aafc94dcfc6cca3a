import { addEntry, removeEntry, setMapStatus, setUpdated, strikeEntry, ticketEntry } from '../format/map-edits';
import type { EditableText } from '../markdown/editable-text';
import { findLinks, formatLink, linkPath, type Link } from '../markdown/inline';
import type { Effort } from '../model/effort';
import { needsIndexing } from '../model/findings';
import { titleKey } from '../model/plan';
import { describeStatus, isFinished, type Ticket } from '../model/ticket';
import { timestamp } from './timestamp';
import type { TrackerWriter } from './tracker';

const NOT_RESOLVED = 'not resolved';

/** Makes the map's lines about one ticket agree with the ticket, which is the authority. */
export function indexTicket(text: EditableText, effort: Effort, ticket: Ticket): void {
  const entries = effort.index.filter((entry) => entry.ticket === ticket.handle);
  if (needsIndexing(effort, ticket)) {
    for (const entry of entries) if (entry.text.endsWith(`(${NOT_RESOLVED})`)) removeEntry(text, 'decisions', entry);
    addEntry(text, 'decisions', ticketEntry(text, ticket, ticket.answer));
  } else if (ticket.status === 'SUPERSEDED') {
    const successor = effort.tickets.find(({ handle }) => handle === ticket.successor);
    const note = successor ? `superseded by ${formatLink(successor.title, successor.handle)}` : describeStatus(ticket);
    for (const entry of entries) strikeEntry(text, 'decisions', entry, note);
  } else if (!isFinished(ticket) && ticket.status !== 'UNKNOWN') {
    for (const entry of entries) strikeEntry(text, 'decisions', entry, NOT_RESOLVED);
  }
  listIfRuledOut(text, effort, ticket);
}

function listIfRuledOut(text: EditableText, effort: Effort, ticket: Ticket): void {
  const isLinkTo = ({ target }: Link) => `/${linkPath(target)}`.endsWith(`/${ticket.handle}`);
  const mentions = effort.outOfScope.filter(
    ({ text, title }) =>
      findLinks(text).some(isLinkTo) ||
      text.includes(`\`${ticket.handle}\``) ||
      titleKey(title.split(/\s[—–-]\s|: /, 1)[0] ?? '') === titleKey(ticket.title),
  );
  if (ticket.status === 'OUT_OF_SCOPE' && ticket.reason && mentions.length === 0) {
    addEntry(text, 'outOfScope', ticketEntry(text, ticket, ticket.reason));
  } else if (!isFinished(ticket) && ticket.status !== 'UNKNOWN') {
    // Left there, the line would rule the ticket out again as soon as it was resolved.
    const about = mentions.filter((entry) => findLinks(entry.text).some((link) => link.start === 0 && isLinkTo(link)));
    for (const entry of about) removeEntry(text, 'outOfScope', entry);
  }
}

/** An edit that changes the map also dates it. */
export function editMap(
  writer: TrackerWriter,
  edit: (text: EditableText) => void,
  ticketsChanged = true,
): Promise<void> {
  return writer.editMap((text) => {
    const before = text.text;
    edit(text);
    if (ticketsChanged || text.text !== before) setUpdated(text, timestamp());
  });
}

/** The map may be the very thing that cannot be written. The claim left on the ticket then tells the same story. */
export async function markReconcileRequired(writer: TrackerWriter): Promise<void> {
  await writer
    .editMap((text) => {
      setMapStatus(text, 'RECONCILE_REQUIRED');
    })
    .catch(() => undefined);
}
