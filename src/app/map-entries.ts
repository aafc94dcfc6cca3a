/** Refuses text that the map would hold, but that would not count when the map is read. */
import { formatBoundary, MAP_HEADINGS } from '../format/write/map-edits';
import { readMapText } from '../format/read/map-reader';
import { bullets } from '../format/write/records';
import { isPlaceholder, saysNothing } from '../format/read/vocabulary';
import { escapeInline } from '../markdown/inline';
import { refusal } from '../model/errors';
import { oneLine, shorten } from '../model/words';

const LISTS = {
  fog: 'no fog at all. Say what is unclear',
  scope: 'no scope, or only in part. Say what is covered in plain words',
  acceptance: 'no acceptance, or only in part. Say how you will know in plain words',
  outOfScope: 'an empty space under Out of scope. Say what is left out, or “none”',
};
type ListName = keyof typeof LISTS;

function readBack(section: keyof typeof MAP_HEADINGS, body: string) {
  return readMapText(`## ${MAP_HEADINGS[section]}\n\n${body}\n`).about;
}

function firstLost(list: ListName, entries: string[]): string | undefined {
  if (list === 'outOfScope') return entries.find((entry) => !readBack(list, bullets([entry])).outOfScopeStated);
  if (list === 'fog') {
    const read = new Set(readBack(list, bullets(entries)).fog.map(({ text }) => text));
    return entries.find((entry) => !read.has(escapeInline(entry)));
  }
  const read = new Set(
    readBack('destination', formatBoundary(list === 'scope' ? 'Scope' : 'Acceptance', entries))[list],
  );
  return entries.find((entry) => !read.has(entry));
}

export function checkEntries(given: Partial<Record<ListName, readonly string[]>>): void {
  for (const list of Object.keys(LISTS) as ListName[]) {
    const lost = firstLost(list, (given[list] ?? []).map(oneLine).filter(Boolean));
    if (lost !== undefined)
      throw refusal(list, `“${shorten(lost, 80)}” would read as ${LISTS[list]}, without brackets around it.`);
  }
}

/** Notes may say that there are none. */
export function checkSection(field: 'destination' | 'notes', text = ''): void {
  if (text.trim() === '' || !isPlaceholder(text.trim()) || (field === 'notes' && saysNothing(text))) return;
  throw refusal(
    field,
    `“${shorten(text, 80)}” would read as no ${field} at all. Say it in words, without brackets around them.`,
  );
}
