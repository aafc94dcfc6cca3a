import { existsSync, readdirSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Layout } from '../../format/write/habits';
import { escapeInline } from '../../markdown/inline';
import { InputError, refusal, type Blocked } from '../../model/errors';
import { chart, pendingChart } from '../../app/operations/chart';
import type { MapHome, NewMap, PlannedWrite, Tracker } from '../../app/tracker';
import { makeFolder, writing } from '../../system/atomic-write';
import { foldName } from '../../system/paths';
import { findMapFiles } from './discover';
import { handleFor, isMapName, locateFolder, reading } from './layout';
import { LocalTracker } from './local-tracker';
import { slugOf } from './portable-names';
import { lastIdComment } from './ticket-numbers';
import { requireInside, writeTextFile, type WriteGuard } from './write-file';
import { type MapPlace, readMapPlace } from '../../format/read/tracker-document';
import { trackerDocumentOf } from './tracker-document';

export const LAYOUT_FOLDERS: Record<Layout, string> = { contract: '.hermes/wayfinder', upstream: '.scratch' };

/** Where a checkout's new local maps go. */
export class LocalHome implements MapHome {
  readonly description = 'Markdown files beside this map';
  readonly checkout: string;

  constructor(
    checkout: string,
    private readonly layout: Layout,
    private readonly guard?: WriteGuard,
    /** Where the repository's tracker document puts maps, in place of the layout's own folder. */
    private readonly place?: MapPlace,
  ) {
    this.checkout = locateFolder(checkout);
  }

  linkToFile(title: string, path: string): string {
    return handleFor(this.folderFor(title), path);
  }

  async findOrCreate(map: NewMap): Promise<Tracker> {
    const folder = this.folderFor(map.title);
    const path = join(folder, 'map.md');
    if (!this.hasMap(folder)) {
      await this.guard?.(path);
      const header = [`Status: ${map.header.status}`, `Updated: ${map.header.updated}`];
      if (this.layout === 'contract') header.splice(1, 0, `Map handle: ${handleFor(this.checkout, path)}`);
      const text = [
        `# ${escapeInline(map.title)}`,
        header.join('\n'),
        lastIdComment(map.plan.tickets.length),
        map.body,
      ].join('\n\n');
      await writeTextFile(this.checkout, path, text);
      if (this.place?.ticketFolder) await makeFolder(join(folder, this.place.ticketFolder));
    }
    return new LocalTracker(folder, this.guard);
  }

  /** The chart is rehearsed in a temporary folder, so the preview cannot differ from the real thing. */
  async preview(map: NewMap): Promise<PlannedWrite[]> {
    const folder = this.folderFor(map.title);
    if (this.hasMap(folder) && !pendingChart(await new LocalTracker(folder).read(), map)) throw this.taken(folder);
    const scratch = await writing(`The preview in ${tmpdir()}`, () => mkdtemp(join(tmpdir(), 'wayfinder-preview-')));
    const rehearsal = new LocalHome(scratch, this.layout, undefined, this.place);
    try {
      const { created = [] } = await chart(rehearsal, map);
      const read = async (handle: string) => ({
        where: handleFor(this.checkout, join(folder, handle)),
        text: await readFile(join(rehearsal.folderFor(map.title), handle), 'utf8'),
      });
      return await Promise.all(['map.md', ...created.map(({ handle }) => handle)].map(read));
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  private folderFor(title: string): string {
    const parent = join(this.checkout, this.place?.folder ?? LAYOUT_FOLDERS[this.layout]);
    return this.place?.hasEffortFolders === false ? parent : join(parent, slugOf(title) || 'effort');
  }

  /** Throws if the folder holds files but no map, so that a chart is never mixed into someone's other work. */
  private hasMap(folder: string): boolean {
    requireInside(this.checkout, join(folder, 'map.md'), 'project');
    const [parent, slug] = [dirname(folder), basename(folder)];
    // Two such folders could not both be checked out on Windows or macOS.
    const alike = namesIn(parent).filter((name) => foldName(name) === foldName(slug));
    if (alike[0] !== undefined && !alike.includes(slug)) throw this.taken(join(parent, alike[0]));
    const names = namesIn(folder);
    if (names.length > 0 && !names.some(isMapName)) throw this.taken(folder);
    return names.length > 0;
  }

  private taken(folder: string): Blocked {
    return refusal('name', `${handleFor(this.checkout, folder)} already exists. Choose another name.`);
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? reading(folder, () => readdirSync(folder)).filter((name) => !name.startsWith('.')) : [];
}

/** The place that the checkout's tracker document names, since the user's skills will look there. */
export function statedHome(checkout: string, guard?: WriteGuard): { home: LocalHome; folder: string } | undefined {
  const stated = readMapPlace(trackerDocumentOf(locateFolder(checkout)));
  if (!stated) return undefined;
  // A place for one map that is already in use takes further maps in folders of their own.
  const place = {
    ...stated,
    hasEffortFolders: stated.hasEffortFolders || namesIn(join(checkout, stated.folder)).length > 0,
  };
  return { home: new LocalHome(checkout, 'upstream', guard, place), folder: place.folder };
}

/** With no `folder`, the tracker document's place; else upstream's layout where the checkout already has such maps, and else the protocol's own. */
export async function chooseLocalHome(checkout: string, folder: string | undefined): Promise<LocalHome> {
  const stated = folder === undefined ? statedHome(checkout) : undefined;
  if (stated) return stated.home;
  const hasScratchMaps = async () => (await findMapFiles(checkout, join(checkout, LAYOUT_FOLDERS.upstream))).length > 0;
  const wanted =
    folder?.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '') ??
    LAYOUT_FOLDERS[(await hasScratchMaps()) ? 'upstream' : 'contract'];
  const layout = (['contract', 'upstream'] as const).find((name) => LAYOUT_FOLDERS[name] === wanted);
  if (!layout)
    throw new InputError('A map is kept in .hermes/wayfinder, in .scratch, or at a GitHub repository’s URL.');
  return new LocalHome(checkout, layout);
}
