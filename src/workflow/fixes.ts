import { readMapText } from '../format/map-reader';
import { removeFog } from '../format/list-edits';
import type { EditableText } from '../markdown/editable-text';
import { findLinks, formatLink } from '../markdown/inline';
import { assess } from '../model/assessment';
import type { TicketChange } from '../model/changes';
import type { Effort } from '../model/effort';
import { Blocked } from '../model/errors';
import type { Finding } from '../model/problem';
import type { Ticket } from '../model/ticket';
import { findTicket } from './find-ticket';
import { editMap, updateLists } from './map-index';
import { settle } from './settle';
import type { Tracker } from './tracker';

/** A repair that needs no further input, and neither gives nor removes an answer. */
export type Fix = { title: string } & ({ changes: TicketChange[] } | { editMap: (text: EditableText) => void });

export function fixFor(effort: Effort, finding: Finding): Fix | undefined {
  const ticket = effort.tickets.find(({ handle }) => handle === finding.handle);
  const related = [...effort.tickets, ...effort.foreign].find(({ handle }) => handle === finding.related);
  const fog = effort.fog.find(({ line }) => line === finding.line);
  const indexing = (title: string, listed: Ticket): Fix => ({
    title,
    editMap: (text) => {
      updateLists(text, effort, [listed]);
    },
  });
  switch (finding.code) {
    case 'resolved-not-indexed':
      return ticket && indexing('List it under Decisions so far', ticket);
    case 'indexed-not-resolved':
      return related && indexing('Strike this line through', related);
    case 'blocked-but-free':
      return { title: 'Mark it open', changes: [{ kind: 'archive' }, { kind: 'status', status: 'OPEN' }] };
    case 'type-mode-mismatch':
      return ticket?.type === 'DECISION' || ticket?.type === 'PROTOTYPE'
        ? { title: 'Mark it HITL', changes: [{ kind: 'type', type: ticket.type, mode: 'HITL' }] }
        : undefined;
    case 'rests-on-superseded':
      return (
        related && { title: 'Record that the answer still holds', changes: [{ kind: 'still-holds', blocker: related }] }
      );
    case 'duplicate-fog':
    case 'fog-already-ticketed':
      return (
        fog && {
          title: 'Remove this fog entry',
          editMap: (text) => {
            removeFog(text, fog);
          },
        }
      );
    case 'broken-link':
      return (
        related && {
          title: `Link to ${related.handle}`,
          editMap: (text) => {
            repointLink(text, finding, related.handle);
          },
        }
      );
    default:
      return undefined;
  }
}

function repointLink(text: EditableText, finding: Finding, handle: string): void {
  const line = readMapText(text.text).document.lines.find(({ number }) => number === finding.line);
  const link = findLinks(line?.text ?? '').find(({ target }) => finding.message.includes(` ${target} `));
  if (!line || !link) return;
  const start = line.start + link.start + link.text.length + '[]'.length;
  text.replace({ start, end: line.start + link.end }, formatLink('', handle).slice('[]'.length));
}

/** The finding is looked for again under the lock, so a fix never acts on a file that has moved on. */
export function applyFix(tracker: Tracker, seen: Finding): Promise<void> {
  return tracker.change(async (writer) => {
    const effort = await writer.read();
    const finding = assess(effort, Date.now()).findings.find(
      ({ code, handle, line, message }) =>
        code === seen.code && handle === seen.handle && line === seen.line && message === seen.message,
    );
    const fix = finding && fixFor(effort, finding);
    if (!fix) throw new Blocked('That problem is no longer there.');
    if ('editMap' in fix) await editMap(writer, fix.editMap);
    else await writer.changeTicket(findTicket(effort, seen.handle), ...fix.changes);
    await settle(writer, [], 'changes' in fix);
  });
}
