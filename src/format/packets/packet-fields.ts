import { InputError } from '../../model/errors';
import { shorten } from '../../model/words';
import { originOf } from './strict-yaml';

export type PacketData = Record<string, unknown>;

export function isMapping(value: unknown): value is PacketData {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Text that YAML takes for a list or a mapping, such as `[0, 100]` or `Note: x`, is given back as it was written. */
export function asText(value: unknown, what: string): string {
  if (typeof value === 'string') return value.trim();
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'object' || value === null || (Array.isArray(value) && value.length === 0)) return '';
  const origin = originOf(value);
  if (!origin) throw new InputError(`${what} must be text, and is ${Array.isArray(value) ? 'a list' : 'an object'}.`);
  return origin.source();
}

const plainKey = (key: string) => key.toLowerCase().replace(/[ _-]/g, '');

export function keyAmong(known: readonly string[], written: string): string | undefined {
  return known.find((name) => plainKey(name) === plainKey(written));
}

/** One mapping of a packet. An unknown key is refused, since its value would otherwise be lost. */
export class PacketFields {
  private readonly values = new Map<string, unknown>();

  /** `what` names the mapping at the start of a sentence. */
  constructor(
    data: PacketData,
    known: readonly string[],
    private readonly what: string,
  ) {
    for (const [written, value] of Object.entries(data)) {
      const key = keyAmong(known, written);
      const line = originOf(data)?.keyLines.get(written);
      const where = line === undefined ? '' : ` on line ${line}`;
      if (key === undefined)
        throw new InputError(
          `${what} has the key “${shorten(written, 60)}”${where}, which is none of ${known.join(', ')}.`,
        );
      if (this.values.has(key)) throw new InputError(`${what} gives ${key} twice${where}.`);
      this.values.set(key, value);
    }
  }

  text(key: string): string {
    return asText(this.values.get(key), `${this.what}’s ${key}`);
  }

  /** A lone value is a list of one, and a lone "none" is a list of none unless `keepsNone`. */
  items(key: string, keepsNone = false): unknown[] {
    const items = [this.values.get(key)]
      .flat()
      .filter((item) => (typeof item === 'string' ? item.trim() : (item ?? '')) !== '');
    const [first] = items;
    const isNone = items.length === 1 && typeof first === 'string' && /^(?:none|n\/a)\.?$/i.test(first.trim());
    return isNone && !keepsNone ? [] : items;
  }

  list(key: string, keepsNone = false): string[] {
    return this.items(key, keepsNone)
      .map((item) => asText(item, `${this.what}’s item in ${key}`))
      .filter(Boolean);
  }
}
