/** All that a citation can name, and which of it a link or an id means. */
import type { CitedName } from '../../format/read/cited-names';
import { wordsOf } from '../../format/read/constraints';
import { isUrl, linkPath } from '../../markdown/inline';
import { joinPath } from '../../markdown/quote';
import {
  currentDecisions,
  decisionDigest,
  decisionOf,
  MAP_DECISION_FRAGMENT,
  type Decision,
} from '../../model/decisions';
import { digestOf } from '../../model/digest';
import type { Route } from '../../model/route';
import { isFinished } from '../../model/ticket';
import { idKey, leadingId } from '../../model/ticket-id';
import { addTo } from '../../model/words';

/** A planning ticket of any type and status, or a line of the map, struck or not. */
export interface Citable extends Decision {
  /** It is one of `currentDecisions`. */
  isCurrent: boolean;
}

/** Fewer words than this may stand in a spec by chance. */
const FEWEST_WORDS = 3;

/** How a link records what it cites: the decision's digest, or why there is none. */
export function stateOf(cited: Decision): string {
  const { ticket, entry } = cited;
  if (!ticket) return entry?.isMapDecision ? decisionDigest(cited) : 'superseded';
  if (ticket.status === 'RESOLVED') return decisionDigest(cited);
  return isFinished(ticket) ? ticket.status.toLowerCase() : 'open';
}

export function keyOf({ ticket, handle }: Decision): string {
  return ticket ? encodeURIComponent(idKey(ticket.id)) : `map-${digestOf(handle).slice(0, 6)}`;
}

const fileOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
const addressKey = (url: string) => url.replace(/\/?(?:[#?].*)?$/s, '').toLowerCase();

/** What may stay the same when a file is renamed in its folder. */
function likenessesOf(path: string, title: string) {
  const [folder, stem] = [folderOf(path), fileOf(path).replace(/\.md$/i, '')];
  const id = leadingId(stem)?.id ?? '';
  const slug = stem.slice(stem.indexOf(id) + id.length);
  return {
    slug: slug && `${folder} slug ${slug}`,
    title: `${folder} title ${title}`,
    id: id && `${folder} id ${idKey(id)}`,
  };
}

export class Citables {
  readonly current: Citable[];
  /** The lines of the map, which quoting their words is enough to cite. */
  readonly quotable: { words: string; cited: Citable }[] = [];
  private readonly byHandle = new Map<string, Citable>();
  private readonly byAddress = new Map<string, Citable>();
  private byLikeness?: Map<string, Citable[]>;
  private lookups?: { byFile: Map<string, Citable[]>; byId: Map<string, Citable[]>; buildIds: Set<string> };

  constructor(private readonly route: Route) {
    const { tickets, index, handle: map } = route.effort;
    this.current = currentDecisions(route).map((decision) => Object.assign(decision, { isCurrent: true }));
    for (const cited of this.current) this.add(cited);
    for (const ticket of tickets)
      if (!this.byHandle.has(ticket.handle) && !ticket.isReadinessGate)
        this.add({ ...decisionOf(ticket), isCurrent: false });
    for (const entry of index) {
      if (!entry.struck || entry.ticket !== undefined) continue;
      const answer = /~~(.*?)~~/s.exec(entry.text)?.[1] ?? entry.text;
      const record = /^\[[^\]]*\]\(([^)\s]+)/.exec(answer)?.[1] ?? entry.record;
      const handle = record ?? `${map}${MAP_DECISION_FRAGMENT}${digestOf(wordsOf(answer)).slice(0, 6)}`;
      if (!this.byHandle.has(handle)) this.add({ ...lost(handle, entry.title), answer, entry });
    }
  }

  private add(cited: Citable): void {
    const { handle, entry, answer } = cited;
    this.byHandle.set(handle, cited);
    if (!handle.includes(MAP_DECISION_FRAGMENT) && (entry || isUrl(handle)))
      this.byAddress.set(isUrl(handle) ? addressKey(handle) : joinPath('', linkPath(handle)), cited);
    const words = entry ? wordsOf(answer) : '';
    if (words !== '' && words.split(' ').length >= FEWEST_WORDS) this.quotable.push({ words, cited });
  }

  get(handle: string): Citable | undefined {
    return this.byHandle.get(handle);
  }

  /** `from` is the handle of the document that holds the name. */
  find(name: CitedName, from: string): Citable | undefined {
    if (name.form !== 'link' && name.form !== 'address') return this.withId(name);
    return this.inMap(name) ?? this.atAddress(name.name, from) ?? this.renamed(name, from);
  }

  /** The ticket that a stamped link meant before its file was renamed. Its decision must not be taken to have gone. */
  private renamed({ name: target, label = '', stamp }: CitedName, from: string): Citable | undefined {
    if (stamp === undefined || isUrl(target) || isUrl(from)) return undefined;
    const path = joinPath(folderOf(from), linkPath(target));
    if (!/\.md$/i.test(path) || this.route.ticket(path)) return undefined;
    const byLikeness = (this.byLikeness ??= groupByLikeness(this.byHandle.values()));
    const { slug, title, id } = likenessesOf(path, label);
    const alike = (likeness: string) => byLikeness.get(likeness) ?? [];
    return only(alike(slug)) ?? only(alike(title).filter((cited) => stateOf(cited) === stamp)) ?? only(alike(id));
  }

  private inMap({ name: target, label }: CitedName): Citable | undefined {
    const map = this.route.effort.handle;
    const fragment = target.indexOf(MAP_DECISION_FRAGMENT);
    if (fragment >= 0) return this.byHandle.get(map + target.slice(fragment));
    if (!label || this.quotable.length === 0 || fileOf(linkPath(target)) !== fileOf(map)) return undefined;
    const lead = `${wordsOf(label)} `;
    return only(this.quotable.filter(({ words }) => `${words} `.startsWith(lead)))?.cited;
  }

  private atAddress(target: string, from: string): Citable | undefined {
    if (target === '' || target.startsWith('#')) return undefined;
    if (isUrl(target) || isUrl(from)) {
      const issue =
        URL.canParse(target, isUrl(from) ? from : undefined) && new URL(target, isUrl(from) ? from : undefined);
      const found = issue ? this.byAddress.get(addressKey(issue.href)) : undefined;
      if (found) return found;
    }
    const written = linkPath(target);
    const paths = [joinPath(isUrl(from) ? '' : folderOf(from), written), joinPath('', written)];
    for (const path of paths) {
      const found = this.byHandle.get(path) ?? this.byAddress.get(path);
      if (found ?? this.route.ticket(path)) return found;
    }
    // From the root of the repository, or by its name alone. `../other/issues/01.md` is another effort's.
    const candidates = this.lookup().byFile.get(fileOf(written)) ?? [];
    return only(
      candidates.filter(({ handle }) => {
        const own = handle.replace(/^(?:\.\.?\/)+/, '');
        const isNeighbours = paths[0]?.replace(/^\.\.\/[^./][^/]*\//, '') === handle;
        return !written.includes('/') || (`/${written}`.endsWith(`/${own}`) && !isNeighbours);
      }),
    );
  }

  private withId({ form, name, isLeading }: CitedName): Citable | undefined {
    const { byId, buildIds } = this.lookup();
    const key = idKey(name);
    const found = only(byId.get(key) ?? []);
    if (form !== 'decision') return buildIds.has(key) ? undefined : found;
    // "Decision 1: …" at the head of a line is the document's own numbering, unless the map writes its id that way.
    if (isLeading && /^[1-9]\d*$/.test(name) && found?.ticket?.id !== name) return undefined;
    return found ?? (/^#?\d/.test(name) ? only(byId.get(`number ${key}`) ?? []) : undefined);
  }

  private lookup() {
    if (this.lookups) return this.lookups;
    const [byFile, byId] = [new Map<string, Citable[]>(), new Map<string, Citable[]>()];
    for (const cited of this.byHandle.values()) {
      if (!isUrl(cited.handle)) addTo(byFile, fileOf(cited.handle), cited);
      const { id, aliases = [] } = cited.ticket ?? {};
      if (id === undefined) continue;
      for (const key of new Set([id, ...aliases].map(idKey))) addTo(byId, key, cited);
      // "Decision 3" for the ticket T03.
      if (/^[a-z]+-?\d+$/i.test(id)) addTo(byId, `number ${idKey(id).replace(/^\D+/, '')}`, cited);
    }
    return (this.lookups = { byFile, byId, buildIds: new Set(this.route.effort.builds.map(({ id }) => idKey(id))) });
  }
}

function groupByLikeness(citables: Iterable<Citable>): Map<string, Citable[]> {
  const groups = new Map<string, Citable[]>();
  for (const cited of citables) {
    const likenesses = cited.ticket ? Object.values(likenessesOf(cited.handle, cited.title)) : [];
    for (const likeness of likenesses.filter(Boolean)) addTo(groups, likeness, cited);
  }
  return groups;
}

export function lost(handle: string, title: string): Citable {
  return { handle, title, question: '', answer: '', constraints: '', isCurrent: false };
}

function only<Item>(items: Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}
