import { isCurrentLine, isOurLine, NOT_RESOLVED, stampFor } from '../format/read/index-line';
import {
  addEntries,
  rewriteEntries,
  type Rewrite,
  removeEntries,
  strikeDecisions,
  ticketLinesFor,
  type Struck,
  type TicketLine,
} from '../format/write/list-edits';
import { setMapStatus, setUpdated } from '../format/write/map-edits';
import type { EditableText } from '../markdown/editable-text';
import { findLinks, formatLink, linkPath, type Link } from '../markdown/inline';
import type { Effort, IndexEntry, MapEntry } from '../model/effort';
import { needsIndexing } from '../model/findings';
import { describeStatus, isFinished, type Ticket } from '../model/ticket';
import { addTo, oneLine, titleKey } from '../model/words';
import { timestamp } from './timestamp';
import type { TrackerWriter } from './tracker';

/** A ticket that states no status may well be decided, as the map says, so its lines are left alone. */
export function saysItIsUnfinished(ticket: Ticket): boolean {
  return ticket.statesStatus && !isFinished(ticket) && ticket.status !== 'UNKNOWN';
}

/** Makes the map's lines about these tickets agree with the tickets, which are the authority. */
export function updateLists(text: EditableText, effort: Effort, tickets: readonly Ticket[]): void {
  const lineFor = ticketLinesFor(text);
  updateDecisions(text, effort, tickets, lineFor);
  updateOutOfScope(text, effort, tickets, lineFor);
}

export interface Following {
  /** The title that a ticket had until just now, by its handle. */
  formerTitles?: Record<string, string>;
  /** The map is being written anyway, so lines of ours that lack an up-to-date stamp get one. */
  restamps: boolean;
}

/** Rewrites each line of ours whose ticket has changed. A person's own wording stays. */
export function followTickets(text: EditableText, effort: Effort, { formerTitles = {}, restamps }: Following): void {
  const lineFor = ticketLinesFor(text);
  const byHandle = new Map(effort.tickets.map((ticket) => [ticket.handle, ticket]));
  const rewrite = (entry: MapEntry, ticket: Ticket, isOutdated: boolean): Rewrite[] => {
    const formerTitle = formerTitles[ticket.handle];
    if (isOutdated || (formerTitle !== undefined && isOurLine(entry, ticket, formerTitle)))
      return [{ text: entry.text, line: lineFor(ticket) }];
    const wasOurs = entry.stamp !== undefined || ticket.passedGate;
    const isRestamped = restamps && wasOurs && isCurrentLine(entry, ticket);
    const stamp = isRestamped ? stampFor(ticket, entry.text) : '';
    return stamp && !stamp.includes(` ${entry.stamp?.line ?? ''} ${entry.stamp?.source ?? ''} `)
      ? [{ text: entry.text, stamp }]
      : [];
  };
  const decisions = effort.index.flatMap((entry) => {
    const ticket = entry.struck ? undefined : byHandle.get(entry.ticket ?? '');
    return ticket?.status === 'RESOLVED' ? rewrite(entry, ticket, entry.outdated === 'ours') : [];
  });
  const ruledOut = effort.outOfScope.flatMap((entry) => {
    const ticket = byHandle.get(linkPath(findLinks(entry.text)[0]?.target ?? '').replace(/^\.\//, ''));
    if (ticket?.status !== 'OUT_OF_SCOPE' || ticket.problems.some(({ code }) => code === 'not-utf8')) return [];
    return rewrite(
      entry,
      ticket,
      entry.stamp !== undefined && isOurLine(entry, ticket) && !isCurrentLine(entry, ticket),
    );
  });
  rewriteEntries(text, 'decisions', decisions);
  rewriteEntries(text, 'outOfScope', ruledOut);
}

function updateDecisions(text: EditableText, effort: Effort, tickets: readonly Ticket[], lineFor: TicketLine): void {
  const listed = new Map<string | undefined, IndexEntry[]>();
  for (const entry of effort.index) addTo(listed, entry.ticket, entry);
  const entriesOf = ({ handle }: Ticket) => listed.get(handle) ?? [];
  const byHandle = new Map(effort.tickets.map((ticket) => [ticket.handle, ticket]));
  const whyStruck = (ticket: Ticket) => {
    if (ticket.status !== 'SUPERSEDED') return NOT_RESOLVED;
    const successor = byHandle.get(ticket.successor ?? '');
    return successor ? `superseded by ${formatLink(successor.title, successor.handle)}` : describeStatus(ticket);
  };
  const struck = tickets
    .filter((ticket) => ticket.status === 'SUPERSEDED' || saysItIsUnfinished(ticket))
    .flatMap((ticket) => entriesOf(ticket).map((entry): Struck => ({ text: entry.text, note: whyStruck(ticket) })));
  const unlisted = tickets.filter((ticket) => needsIndexing(effort, ticket));
  const outdated = unlisted.flatMap((ticket) =>
    entriesOf(ticket).filter((entry) => oneLine(entry.text).endsWith(`(${NOT_RESOLVED})`) && isOurLine(entry, ticket)),
  );
  const lines = unlisted.map(lineFor);

  strikeDecisions(text, struck);
  removeEntries(text, 'decisions', outdated);
  addEntries(text, 'decisions', lines);
}

function updateOutOfScope(text: EditableText, effort: Effort, tickets: readonly Ticket[], lineFor: TicketLine): void {
  const fileOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
  const linksByFile = new Map<string, { link: Link; entry: MapEntry }[]>();
  for (const entry of effort.outOfScope)
    for (const link of findLinks(entry.text)) addTo(linksByFile, fileOf(linkPath(link.target)), { link, entry });
  const linksTo = ({ handle }: Ticket) =>
    (linksByFile.get(fileOf(handle)) ?? []).filter(({ link }) => `/${linkPath(link.target)}`.endsWith(`/${handle}`));
  const inCode = new Set(effort.outOfScope.flatMap((entry) => entry.text.split('`').slice(1, -1)));
  const titles = new Set(effort.outOfScope.map(({ title }) => titleKey(title.split(/\s[—–-]\s|: /, 1)[0] ?? '')));
  const isMentioned = (ticket: Ticket) =>
    linksTo(ticket).length > 0 || inCode.has(ticket.handle) || titles.has(titleKey(ticket.title));

  // Left there, the line would rule the ticket out again as soon as it was resolved.
  const outdated = tickets
    .filter((ticket) => saysItIsUnfinished(ticket) || (ticket.status === 'SUPERSEDED' && ticket.successor))
    .flatMap(linksTo)
    .flatMap(({ link, entry }) => (link.start === 0 ? entry : []));
  const lines = tickets
    .filter((ticket) => ticket.status === 'OUT_OF_SCOPE' && ticket.reason && !isMentioned(ticket))
    .map(lineFor);

  removeEntries(text, 'outOfScope', outdated);
  addEntries(text, 'outOfScope', lines);
}

/** An edit that changes the map also dates it. */
export function editMapText(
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
