import type { Layout, Point } from './layout';
import type { MapPicture } from './messages';

export const fogKey = (line: number) => `fog:${line}`;

/** The keys of the tickets, fog and spec that hold the text, folded or not. Nothing if there is no text. */
export function searchFor({ cards, fog, spec }: MapPicture, text: string): Set<string> | undefined {
  const wanted = text.trim().toLowerCase();
  if (wanted === '') return undefined;
  const texts = [
    // A waiting ticket's standing holds the titles of other tickets.
    ...cards.map(({ handle, id, title, standing, group }) => ({
      key: handle,
      words: `${id} ${title} ${group === 'waiting' ? '' : standing}`,
    })),
    ...fog.map(({ line, title, text: whole }) => ({ key: fogKey(line), words: `${title} ${whole}` })),
    ...(spec ? [{ key: spec.handle, words: spec.title }] : []),
  ];
  return new Set(texts.filter(({ words }) => words.toLowerCase().includes(wanted)).map(({ key }) => key));
}

/** From left to right. */
export function placesOf(found: Set<string>, { fog, spec }: MapPicture, layout: Layout): Point[] {
  const places = new Map<string | undefined, Point | undefined>(layout.placed);
  for (const [at, { line }] of fog.entries()) places.set(fogKey(line), layout.fog[at]);
  places.set(spec?.handle, layout.spec);
  return [...found].flatMap((key) => places.get(key) ?? []).sort((a, b) => a.x - b.x || a.y - b.y);
}
