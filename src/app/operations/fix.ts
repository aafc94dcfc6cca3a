import { readMapText } from '../../format/read/map-reader';
import { stampFor } from '../../format/read/index-line';
import { removeFog, rewriteEntries } from '../../format/write/list-edits';
import type { EditableText } from '../../markdown/editable-text';
import { findLinks, formatLink } from '../../markdown/inline';
import { assess } from '../../model/assessment';
import type { TicketChange } from '../../model/changes';
import type { Actor } from '../../model/closing-gate';
import type { Effort } from '../../model/effort';
import { Blocked } from '../../model/errors';
import type { Finding } from '../../model/problem';
import { Route } from '../../model/route';
import { isFinished, type Ticket } from '../../model/ticket';
import { holdingDespite } from '../basis';
import { objectionTo, type Operation } from '../operation';
import { stillHolds } from './restate';
import { findTicket } from '../find-ticket';
import { editMapText, followTickets, saysItIsUnfinished, updateLists } from '../map-index';
import { settle } from '../settle';
import { mergeOwnConflicts } from '../../format/write/map-conflicts';
import { hasMap } from '../../model/spec';
import { type Completion, settleAfter } from '../completion';
import type { TrackerWriter } from '../tracker';

/** A repair that needs no further input, and neither gives nor removes an answer. */
export type Fix = { title: string; removes?: string } & (
  | { changes: TicketChange[] }
  | { editMap: (text: EditableText) => void }
  | { converts: true }
  | { merges: true }
  | { renumbers: Ticket }
);

export function fixFor(route: Route, finding: Finding): Fix | undefined {
  const { effort } = route;
  const [ticket, related] = [route.ticket(finding.handle), route.ticket(finding.related ?? '')];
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
      return related && saysItIsUnfinished(related) ? indexing('Strike this line through', related) : undefined;
    case 'index-outdated': {
      const entry = effort.index.find(({ line }) => line === finding.line);
      if (!entry || !related) return undefined;
      const isOurs = entry.outdated === 'ours';
      return {
        title: isOurs ? 'Update this line' : 'Record that this line is still right',
        editMap: (text) => {
          if (isOurs) followTickets(text, effort, { restamps: false });
          else rewriteEntries(text, 'decisions', [{ text: entry.text, stamp: stampFor(related) }]);
        },
      };
    }
    case 'not-utf8':
      return { title: 'Convert it from Windows-1252 to UTF-8', converts: true };
    case 'duplicate-id':
      // The finding on a dependent names no ticket to move, and a claim is tied to its ticket's id.
      return ticket && related && !ticket.claim && ticket.type !== 'BUILD' && hasMap(effort)
        ? { title: 'Renumber this ticket', renumbers: ticket }
        : undefined;
    case 'unreadable-file':
      return finding.handle === effort.handle && hasMap(effort) && mergeOwnConflicts(effort.text)
        ? { title: 'Merge it, keeping both sides’ decisions', merges: true }
        : undefined;
    case 'blocked-but-free':
      return { title: 'Mark it open', changes: [{ kind: 'archive' }, { kind: 'status', status: 'OPEN' }] };
    case 'type-mode-mismatch':
      return ticket?.type === 'DECISION' || ticket?.type === 'PROTOTYPE'
        ? { title: 'Mark it HITL', changes: [{ kind: 'type', type: ticket.type, mode: 'HITL' }] }
        : undefined;
    case 'rests-on-superseded':
      return ticket && related && isFinished(related)
        ? { title: 'Record that the answer still holds', changes: holdingDespite(route, ticket, [related]) }
        : undefined;
    case 'duplicate-fog':
    case 'fog-already-ticketed':
      return (
        fog && {
          title: 'Remove this fog entry',
          removes: fog.plain,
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

/** `meant` answers each `UnclearReference` that a renumbering has raised. */
export const fix: Operation<{ finding: Finding; meant?: Record<string, string> }> = {
  // An interrupted change cannot be reconciled until its files are converted.
  worksOnClosedMap: ({ status }) => status !== 'SUPERSEDED',

  check(route, actor, { finding }) {
    if (finding?.code === 'rests-on-superseded')
      return stillHolds.check?.(route, actor, { ticket: finding.handle, blocker: finding.related });
    const entry = finding?.code === 'index-outdated' && route.effort.index.find(({ line }) => line === finding.line);
    if (!entry || entry.outdated !== 'theirs') return undefined;
    const wish = `record that this line of the map is still right:\n\n${entry.text}`;
    return {
      needsPerson: `Only a person can say that their own wording, on line ${entry.line}, is still right.`,
      wish,
    };
  },

  /** The finding is looked for again under the lock, so a fix never acts on a file that has moved on. */
  async run({ writer, route: { effort } }, { finding: seen, meant = {} }) {
    const { route, findings } = assess(effort, Date.now());
    const finding = findings.find(
      ({ code, handle, line, message }) =>
        code === seen.code && handle === seen.handle && line === seen.line && message === seen.message,
    );
    const repair = finding && fixFor(route, finding);
    if (!repair) throw new Blocked('That problem is no longer there.');
    if ('renumbers' in repair) return renumber(writer, effort, repair.renumbers, meant);
    if ('converts' in repair) await writer.convertToUtf8?.(seen.handle);
    else if ('merges' in repair) await writer.mergeConflicts?.();
    else if ('editMap' in repair) await editMapText(writer, repair.editMap);
    else await writer.changeTicket(findTicket(effort, seen.handle), ...repair.changes);
    // After a conversion the map may be the next file to convert, so it is not written.
    if (!('converts' in repair))
      await settle(writer, route.ticket(seen.handle)?.type === 'BUILD' ? [seen.handle] : [], 'changes' in repair);
    const said = repair.removes ? ` It said: ${repair.removes}` : '';
    return { outcome: 'MAP_READY', message: `${seen.handle}: ${repair.title}.${said}` };
  },
};

async function renumber(
  writer: TrackerWriter,
  before: Effort,
  ticket: Ticket,
  meant: Record<string, string>,
): Promise<Completion> {
  const handle = await writer.renumber?.(ticket, meant);
  if (handle === undefined) throw new Blocked('This tracker gives out its own ids.');
  // A range of ids, such as 02–04, took the ticket in and no longer does.
  const after = new Route(await writer.read());
  for (const { handle: name, blockedBy } of before.tickets) {
    const dependent = after.ticket(name);
    if (!dependent || !blockedBy.includes(ticket.handle) || dependent.blockedBy.includes(handle)) continue;
    const blockers = [...dependent.blockedBy, handle].flatMap((blocker) => after.ticket(blocker) ?? []);
    await writer.changeTicket(dependent, { kind: 'blockers', blockers });
  }
  return settleAfter(writer, `${ticket.handle} is now ${handle}`);
}

/** The findings with this code that have a quick fix. Those that the actor may apply alone come first. */
export function fixable(effort: Effort, actor: Actor, code: string, ticket?: string): Finding[] {
  const { route, findings } = assess(effort, Date.now());
  const only = ticket === undefined ? undefined : findTicket(effort, ticket).handle;
  const isBarred = (finding: Finding) => Number(objectionTo(fix, route, actor, { finding }) !== undefined);
  return findings
    .filter((found) => found.code === code && [undefined, found.handle, found.related].includes(only))
    .filter((found) => fixFor(route, found))
    .sort((a, b) => isBarred(a) - isBarred(b) || Number(b.handle === only) - Number(a.handle === only));
}
