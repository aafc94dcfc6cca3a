import { allTickets, type Effort } from '../../model/effort';
import { leadingId } from '../../model/ticket-id';
import { readDocument } from '../../format/read/document';
import type { EditableText } from '../../markdown/editable-text';
import type { Snapshot } from './effort-reader';
import { splitId, stemOf } from './file-names';

/** The map remembers the highest number given out, so that deleting that ticket does not free it. */
const LAST_ID = /(?<=<!-- wayfinder:last-id )\d+(?= -->)/;

export function lastIdComment(number: number): string {
  return `<!-- wayfinder:last-id ${number} -->`;
}

export function numberOf(id: string): number {
  return Number(splitId(id)?.digits ?? 0);
}

export function rememberedNumber(mapText: string): number {
  return Number(LAST_ID.exec(mapText)?.[0] ?? 0);
}

/** The mark goes above the first section, where no edit of a section can take it along. */
export function rememberNumber(map: EditableText, number: number): void {
  const mark = LAST_ID.exec(map.text);
  if (mark) {
    const highest = Math.max(number, Number(mark[0]));
    map.replace({ start: mark.index, end: mark.index + mark[0].length }, String(highest));
    return;
  }
  const { lines, headerEnd, frontMatter } = readDocument(map.text);
  const above = lines.slice(0, headerEnd).findLast(({ kind }) => kind !== 'blank');
  map.insertBlock(above?.end ?? frontMatter?.span.end ?? 0, lastIdComment(number));
}

/** Build tickets that go on from the planning tickets' numbers, where the skill would have begun again at 1. */
function sharesNumbers({ tickets, builds }: Effort): boolean {
  const planning = new Set(tickets.map(({ id }) => numberOf(id)));
  return builds.length > 0 && builds.every(({ id }) => numberOf(id) > 1 && !planning.has(numberOf(id)));
}

export function highestBuildNumber(snapshot: Snapshot): number {
  const { effort } = snapshot;
  if (sharesNumbers(effort)) return highestNumber(snapshot);
  return effort.builds.reduce((highest, { id }) => Math.max(highest, numberOf(id)), 0);
}

/** A number that a link or a blocker still names is taken too, though its file is gone. */
export function highestNumber({ effort, map, files, isShared }: Snapshot): number {
  const linked = map.read.links.filter(({ target }) => /^(?:\.\/)?(?:tickets\/|issues\/|ticket-)/.test(target));
  const apart = new Set(sharesNumbers(effort) ? [] : effort.builds.map(({ handle }) => handle));
  const named = [...files.values()]
    .filter(({ handle }) => !apart.has(handle))
    .flatMap(({ read }) =>
      read.blockers.flatMap(({ text }) => text.match(/(?<=^|, )[A-Z]{0,4}-?\d{1,5}(?=$|, )/g) ?? []),
    );
  const ids = [
    ...allTickets(effort).flatMap(({ id, handle }) => (apart.has(handle) ? [] : id)),
    ...linked.map(({ target }) => leadingId(stemOf(target))?.id ?? ''),
    ...named,
    ...(isShared ? [...files.keys()] : []).map((handle) => leadingId(stemOf(handle))?.id ?? ''),
  ];
  return ids.reduce((highest, id) => Math.max(highest, numberOf(id)), rememberedNumber(map.text));
}
