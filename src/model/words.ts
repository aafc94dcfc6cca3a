export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** What is left of a text when only its words matter. */
export function sameWordsKey(text: string): string {
  const lower = text.toLowerCase();
  // The Unicode pattern is slow to compile, and most titles do not need it.
  if (!/[^ -~]/.test(lower)) return lower.replace(/[^a-z0-9]+/g, ' ').trim();
  return lower
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ')
    .trim();
}

export function shorten(text: string, limit: number): string {
  const line = oneLine(text.slice(0, limit * 8));
  if (line.length <= limit) return line;
  const space = line.lastIndexOf(' ', limit - 1);
  return `${line.slice(0, space > limit / 2 ? space : limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** A few titles in quotes, and how many more there are. */
export function quoteTitles(items: readonly { title: string }[], most = 3): string {
  const shown = items.slice(0, most).map((item) => `“${item.title}”`);
  return items.length > most ? `${shown.join(', ')} and ${items.length - most} more` : shown.join(', ');
}

export function describeAge(time: string | number, now: number): string {
  const minutes = Math.floor((now - new Date(time).getTime()) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${plural(minutes, 'minute')} ago`;
  if (minutes < 48 * 60) return `${plural(Math.floor(minutes / 60), 'hour')} ago`;
  return `${plural(Math.floor(minutes / (24 * 60)), 'day')} ago`;
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** A list that was pushed to has room for 17 items, which adds up when one is kept for each ticket. */
export function fitted<T>(items: T[]): T[] {
  return items.length > 0 ? items.slice() : items;
}
