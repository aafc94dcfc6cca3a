import { posix } from 'node:path';
import type { TicketNames } from '../../format/read/references';
import { isUrl, linkPath } from '../../markdown/inline';
import { addTo, titleKey } from '../../model/words';
import { idKey, leadingId } from '../../model/ticket-id';
import { pathBelow, splitId, stemOf } from './file-names';

interface Named {
  handle: string;
  id: string;
  title: string;
  statedId?: string | undefined;
}

const NONE: readonly string[] = [];
const CHECK_MARKS = /[✓✔✅☑⏳❌]\ufe0f?/gu;
const BY_ID = ['id', 'stated', 'long', 'number'];
const LONGEST_NAME = 2000;
const LONGEST_RANGE = 20_000;

/** Finds an effort's tickets by any name that people use for them. The rarer indexes are built on first use. */
export class LocalNames implements TicketNames {
  /** The ticket or map whose text is being read; relative paths start from its folder. */
  from = '';
  readonly byId = new Map<string, string[]>();
  /** The build tickets beside planning tickets, or the reverse. A name means one of them only if it means no other. */
  private otherSeries: readonly Named[] = [];
  /** Both series have some id, so an id never means the other. */
  private overlaps = false;
  private knownHandles: Set<string> | undefined;
  private readonly indexes = new Map<string, Map<string, string[]>>();

  constructor(
    private tickets: readonly Named[],
    /** The map's folder, with forward slashes. */
    private readonly folder: string,
    /** The handle of a ticket in another effort, given a path from the map's folder. */
    private readonly findForeign: (path: string) => string | undefined,
  ) {
    for (const { handle, id } of tickets) addTo(this.byId, idKey(id), handle);
  }

  /** Tickets of other maps in the same folder. An id that this map also has means this map's ticket. */
  addNeighbours(neighbours: readonly Named[]): void {
    const added = neighbours.filter(({ id }) => !this.byId.has(idKey(id)));
    for (const { handle, id } of added) addTo(this.byId, idKey(id), handle);
    this.tickets = [...this.tickets, ...neighbours];
  }

  addOtherSeries(others: readonly Named[]): void {
    this.otherSeries = others;
    this.overlaps = others.some(({ id }) => this.byId.has(idKey(id)));
    this.indexes.clear();
    this.knownHandles = undefined;
  }

  named(name: string): readonly string[] {
    if (name.length > LONGEST_NAME) return NONE;
    const path = name.startsWith('./') ? name.slice(2) : name;
    if (this.from === '' && this.handles.has(path)) return [path];
    if (/[/\\]|\.(?:md|markdown)(?:#|$)/i.test(name))
      return isUrl(name) ? this.atUrl(name) : this.atPath(linkPath(name));
    return (
      this.byId.get(idKey(name)) ??
      this.index('id', ({ id }) => idKey(id)).get(idKey(name)) ??
      this.withStem(name) ??
      this.index('stated', ({ statedId }) => idKey(statedId ?? '')).get(idKey(name)) ??
      this.index('long', ({ handle }) => idKey(leadingId(stemOf(handle))?.long ?? '')).get(idKey(name)) ??
      this.index('slug', ({ handle, id }) =>
        stemOf(handle)
          .slice(id.length + 1)
          .toLowerCase(),
      ).get(name.toLowerCase()) ??
      NONE
    );
  }

  titled(title: string): readonly string[] {
    const byTitle = this.index('title', (ticket) => titleKey(ticket.title));
    return byTitle.get(titleKey(title)) ?? byTitle.get(titleKey(title.replace(CHECK_MARKS, ''))) ?? NONE;
  }

  between(from: string, to: string): readonly string[] | undefined {
    const first = splitId(idKey(from));
    const last = splitId(idKey(to));
    if (!first || !last || (last.prefix !== '' && last.prefix !== first.prefix)) return undefined;
    const [low, high] = [Number(first.digits), Number(last.digits)];
    const exists = (number: number) => this.index('id', ({ id }) => idKey(id)).has(`${first.prefix}${number}`);
    if (low >= high || high - low > LONGEST_RANGE || !exists(low) || !exists(high)) return undefined;
    const byNumber = this.index('number', ({ id }) => {
      const parts = splitId(idKey(id));
      return parts ? `${parts.prefix}${Number(parts.digits)}` : '';
    });
    return Array.from({ length: high - low + 1 }, (_, at) => byNumber.get(`${first.prefix}${low + at}`) ?? NONE).flat();
  }

  /** The path from the map's folder that a path written in `from` most likely means. */
  relativeToMap(path: string): string {
    const absolute = posix.resolve('/', this.folder, posix.dirname(this.from), path);
    return posix.relative(posix.resolve('/', this.folder), absolute);
  }

  private atUrl(url: string): readonly string[] {
    const handle = /^file:/i.test(url) ? pathBelow(this.folder, url) : undefined;
    return handle !== undefined && this.handles.has(handle) ? [handle] : NONE;
  }

  private atPath(written: string): readonly string[] {
    const path = written.replace(/^\.\//, '');
    if (this.from === '' && this.handles.has(path)) return [path];
    const byHandle = this.index('handle', ({ handle }) => foldPath(handle));
    const candidates = [this.relativeToMap(path), posix.normalize(path), ...this.fromAncestors(path)];
    for (const candidate of candidates) {
      const found = this.handles.has(candidate)
        ? [candidate]
        : (byHandle.get(foldPath(candidate)) ?? byHandle.get(foldPath(`${candidate}.md`)));
      if (found) return found;
    }
    if (!path.includes('/')) return this.withStem(stemOf(path)) ?? NONE;
    for (const candidate of candidates) {
      const foreign = this.findForeign(candidate);
      if (foreign !== undefined) return [foreign];
    }
    return NONE;
  }

  /** Agents often write a path from the repository's root, which is one of the map's ancestors. */
  private fromAncestors(path: string): string[] {
    const parts = this.folder.split('/');
    const [top] = path.replace(/^\//, '').split('/', 1);
    const depths = path.startsWith('../')
      ? []
      : [...parts.keys()].filter((at) => parts[at] === top || at === parts.length - 1);
    return depths
      .reverse()
      .map((at) => posix.relative(`/${this.folder}`, posix.join('/', ...parts.slice(0, at), path)));
  }

  private withStem(stem: string): readonly string[] | undefined {
    return this.index('stem', ({ handle }) => stemOf(handle).toLowerCase()).get(stem.toLowerCase());
  }

  private get handles(): Set<string> {
    return (this.knownHandles ??= new Set([...this.tickets, ...this.otherSeries].map(({ handle }) => handle)));
  }

  private index(name: string, keyOf: (ticket: Named) => string): Map<string, string[]> {
    let index = this.indexes.get(name);
    if (!index) {
      index = new Map();
      for (const ticket of this.tickets) addTo(index, keyOf(ticket), ticket.handle);
      const own = new Set(this.otherSeries.length > 0 ? index.keys() : []);
      for (const ticket of this.overlaps && BY_ID.includes(name) ? [] : this.otherSeries)
        if (!own.has(keyOf(ticket))) addTo(index, keyOf(ticket), ticket.handle);
      index.delete('');
      this.indexes.set(name, index);
    }
    return index;
  }
}

/** A link typed on a Mac or on Windows works there whatever its case or accents' form. */
function foldPath(path: string): string {
  return path.normalize('NFC').toLowerCase();
}
