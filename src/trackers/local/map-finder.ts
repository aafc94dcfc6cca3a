import { watch, type FSWatcher } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { coalesce } from '../../system/coalesce';
import { isInside } from '../../system/paths';
import { findMapFiles, findSpecAround, isInSkippedFolder, mayBeMap } from './discover';
import { isMapName } from './layout';

const SETTLE_MS = 100;
/** The editor does not say when its watcher has started, and never reports what happened before that. */
const LATE_SEARCHES_MS = [3000, 20_000];
const MOST_WATCHED = 500;

/** Searches folders for map files, and again wherever it hears of a change. */
export class MapFinder {
  private readonly toSearch = new Set<string>();
  private readonly mayBeFolders = new Set<string>();
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly searchSoon = coalesce(() => this.search());
  private timer: NodeJS.Timeout | undefined;
  private lateTimers: NodeJS.Timeout[] = [];
  private isDisposed = false;

  constructor(
    private readonly roots: () => string[],
    private readonly onFound: (mapPaths: string[]) => Promise<void>,
  ) {}

  /** The innermost, since one root can lie inside another. */
  rootOf(path: string): string | undefined {
    return this.roots()
      .filter((root) => isInside(root, path))
      .sort((a, b) => b.length - a.length)[0];
  }

  covers(path: string): boolean {
    const root = this.rootOf(path);
    return root !== undefined && !isInSkippedFolder(root, path);
  }

  searchAll(): Promise<void> {
    for (const root of this.roots()) this.toSearch.add(root);
    return this.searchSoon();
  }

  /** For when a root is new. */
  searchAllLater(): void {
    for (const timer of this.lateTimers) clearTimeout(timer);
    this.lateTimers = LATE_SEARCHES_MS.map((delay) => setTimeout(() => void this.searchAll(), delay));
  }

  /** Call it when a path was made or changed. A new folder comes as one event, so it is searched. */
  notice(path: string): void {
    if (isMapName(basename(path))) this.toSearch.add(dirname(path));
    else this.mayBeFolders.add(path);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.searchSoon();
    }, SETTLE_MS);
  }

  dispose(): void {
    this.isDisposed = true;
    for (const timer of [this.timer, ...this.lateTimers]) clearTimeout(timer);
    for (const watcher of this.watchers.values()) watcher.close();
  }

  private async search(): Promise<void> {
    const [starts, changed] = [[...this.toSearch], [...this.mayBeFolders]];
    this.toSearch.clear();
    this.mayBeFolders.clear();
    const found: string[] = [];
    const searchFrom = async (start: string, beforeReading?: (folder: string) => void) => {
      const root = this.rootOf(start);
      if (root !== undefined) found.push(...(await findMapFiles(root, start, beforeReading)));
    };
    for (const start of starts) await searchFrom(start);
    for (const path of changed) {
      const stats = await lstat(path).catch(() => undefined);
      const root = this.rootOf(path);
      if (root !== undefined) found.push(...(await findSpecAround(root, path)));
      if (stats?.isDirectory()) await searchFrom(path, this.watchFolder);
      else if (stats?.isFile() && root !== undefined && mayBeMap(root, path)) await searchFrom(dirname(path));
    }
    if (!this.isDisposed) await this.onFound([...new Set(found)]);
  }

  /** On Linux the editor watches only the topmost of folders that appear together, as they do with `mkdir -p`. */
  private readonly watchFolder = (folder: string): void => {
    if (process.platform !== 'linux' || this.isDisposed) return;
    // A folder that was made again needs a new watcher.
    this.unwatch(folder);
    const [oldest] = this.watchers.keys();
    if (oldest !== undefined && this.watchers.size >= MOST_WATCHED) this.unwatch(oldest);
    try {
      const watcher = watch(folder, (event, name) => {
        if (event === 'rename' && name) this.notice(join(folder, name));
      });
      watcher.on('error', () => {
        this.unwatch(folder);
      });
      this.watchers.set(folder, watcher);
    } catch {
      // The folder is gone, or the system has no watchers left. Refresh still finds its maps.
    }
  };

  private unwatch(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
