const MOST_NAMED = 40;
const CUT = '… [cut]';

/** As it is written in the briefing, two levels deep. */
export function sizeOf(value: unknown): number {
  return JSON.stringify([[value]], null, 2).length - 10;
}

/** The characters that a briefing has left, and what did not fit. A `share` is a part of what is left. */
export class Room {
  private readonly omitted = new Map<string, string[]>();

  constructor(private left: number) {}

  /** How many characters each of `count` things may take. */
  each(share: number, count = 1): number {
    return Math.floor((Math.max(this.left, 0) * share) / Math.max(count, 1));
  }

  /** The start of `text`, if the whole is longer than `most`. It takes no room until it is kept. */
  cut(text: string, most: number, what: string, name: string): string {
    if (JSON.stringify(text).length <= most + 2) return text;
    this.omit(what, name);
    let start = text.slice(0, most);
    // An escape makes one character several.
    while (JSON.stringify(start).length > most + 2) start = start.slice(0, Math.floor(start.length * 0.9));
    return start.replace(/[\ud800-\udbff]$/, '') + CUT;
  }

  keep<Value>(value: Value): Value {
    this.left -= sizeOf(value);
    return value;
  }

  /** Makes sure of this much room, whatever has been kept. */
  ensure(characters: number): void {
    this.left = Math.max(this.left, characters);
  }

  /** Those of `items` that fit, each whole. The earlier ones have the first right to the room. */
  fit<Item>(items: readonly Item[], share: number, what: string, nameOf: (item: Item) => string): Item[] {
    const floor = this.left === Infinity ? -Infinity : this.left - this.each(share);
    return items.filter((item) => {
      const fits = this.left - sizeOf(item) >= floor;
      if (fits) this.keep(item);
      else this.omit(what, nameOf(item));
      return fits;
    });
  }

  omit(what: string, name: string): void {
    const names = this.omitted.get(what) ?? [];
    names.push(name);
    this.omitted.set(what, names);
  }

  leftOut(): string[] {
    return [...this.omitted].map(([what, all]) => {
      const names = [...new Set(all)].filter(Boolean);
      if (names.length === 0) return `${what}: ${all.length}`;
      const more = names.length - MOST_NAMED;
      return `${what}: ${names.slice(0, MOST_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
    });
  }
}
