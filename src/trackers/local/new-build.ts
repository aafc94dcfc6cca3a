/** The files of a new spec and of new build tickets. */
import { posix } from 'node:path';
import { renderBuildTicket } from '../../format/write/build-ticket';
import { tidy } from '../../format/write/protect';
import { paragraphs } from '../../format/write/records';
import { escapeInline, findLinks, formatLink, isUrl } from '../../markdown/inline';
import { outline } from '../../markdown/outline';
import { allTickets } from '../../model/effort';
import type { NewBuildTicket, NewSpec } from '../../model/spec';
import type { Ticket } from '../../model/ticket';
import { oneLine } from '../../model/words';
import type { Snapshot } from './effort-reader';
import { splitId, stemOf } from './file-names';
import { unusedHandle } from './place-ticket';
import { slugOf } from './portable-names';
import { highestBuildNumber } from './ticket-numbers';

export const SPEC_FILE = 'spec.md';
const LINK_DEFINITION = /^( {0,3}\[(?!\^)[^\]]{1,200}\]:\s*<?)([^\s>]+)/;

export type Place = Pick<Ticket, 'id' | 'handle' | 'title'>;

/** Where maps share a folder, a file names the one that it belongs to. */
function mapNamedIn({ isShared, effort }: Snapshot): string | undefined {
  return isShared ? effort.handle : undefined;
}

export function renderSpec({ title, body }: NewSpec, snapshot: Snapshot): string {
  const map = mapNamedIn(snapshot);
  return `${paragraphs(`# ${escapeInline(oneLine(tidy(title)))}`, map && `Map: ${map}`, tidy(body))}\n`;
}

/** `ahead` counts the tickets that will be made before this one. */
export function placeBuildTicket(title: string, snapshot: Snapshot, ahead = 0): Place {
  const example = snapshot.effort.builds.findLast(({ id, handle }) => splitId(id) && stemOf(handle).startsWith(id));
  const { prefix, digits } = (example && splitId(example.id)) ?? { prefix: '', digits: '01' };
  const id = prefix + String(highestBuildNumber(snapshot) + 1 + ahead).padStart(digits.length, '0');
  const folder = example
    ? posix.dirname(example.handle)
    : (snapshot.listing.folders.find((name) => /^issues$/i.test(name)) ?? 'issues');
  // A slug that began with two digits could be read as the rest of the id.
  const slug = slugOf(title).replace(/^(?=\d)/, 'build-') || 'ticket';
  return { id, title, handle: unusedHandle(posix.join(folder, `${id}-${slug}.md`), snapshot) };
}

export function renderBuildFile(
  ticket: Omit<NewBuildTicket, 'blockers'> & { blockers: Place[] },
  { id, handle }: Place,
  snapshot: Snapshot,
): string {
  const up = posix.relative(`/${posix.dirname(handle)}`, '/');
  const { builds } = snapshot.effort;
  const blockers = ticket.blockers.map((blocker) => {
    const isKnown = [...allTickets(snapshot.effort), ...snapshot.effort.foreign].some(
      (other) => other.handle === blocker.handle,
    );
    const twins = builds.filter((other) => other.id === blocker.id);
    const isNamedById = !isKnown || (twins.length === 1 && twins[0]?.handle === blocker.handle);
    return isNamedById ? blocker.id : formatLink(blocker.title, posix.join(up, blocker.handle));
  });
  return renderBuildTicket(
    { ...ticket, whatToBuild: rebaseLinks(ticket.whatToBuild, up), decisions: rebaseLinks(ticket.decisions, up) },
    { id, blockers: blockers.join(', '), map: mapNamedIn(snapshot) },
  );
}

/** Makes links that start from the map's folder start from one that lies `up` below it. Code stays as it is. */
function rebaseLinks(markdown: string, up: string): string {
  let text = tidy(markdown);
  const isRelative = (target: string) => up !== '' && /^[^#/]/.test(target) && !isUrl(target);
  const targets = outline(text).lines.flatMap(({ kind, text: line, start }) => {
    if (kind !== 'prose' && kind !== 'heading') return [];
    const [, lead, defined = ''] = LINK_DEFINITION.exec(line) ?? [];
    if (lead !== undefined) return isRelative(defined) ? start + lead.length : [];
    return findLinks(line).flatMap((link) =>
      isRelative(link.target) ? start + line.indexOf(link.target, link.start + link.text.length + '[]('.length) : [],
    );
  });
  for (const at of targets.reverse()) text = `${text.slice(0, at)}${up}/${text.slice(at).replace(/^\.\//, '')}`;
  return text;
}
