import { watch, type FSWatcher } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Effort } from '../../model/effort';
import { coalesce } from '../../system/coalesce';
import { EffortReader, type Snapshot } from './effort-reader';
import { isInside } from '../../system/paths';
import { handleFor } from './layout';

const SETTLE_MS = 25;
/** A branch switch reports thousands of files at once, and past this many they are all read. */
const MOST_NOTED = 200;

function foldersOf({ listing, effort }: Snapshot): Set<string> {
  return new Set(['.', ...listing.searched, ...effort.foreign.map(({ handle }) => dirname(handle))]);
}

/** Keeps one effort read as its files change, re-reading only those that did. */
export class WatchedEffort {
  private readonly reader: EffortReader;
  private readonly watchers = new Map<string, FSWatcher>();
  /** Absent when anything may have changed. */
  private changed: Set<string> | undefined;
  private timer: NodeJS.Timeout | undefined;
  isDisposed = false;
  private readonly readSoon = coalesce(() => this.read());

  constructor(
    mapPath: string,
    private readonly onRead: (result: { effort: Effort } | { error: unknown }) => unknown,
  ) {
    this.reader = new EffortReader(mapPath);
  }

  refresh(): Promise<void> {
    this.changed = undefined;
    return this.readSoon();
  }

  /** Call it for any changed path. Paths that cannot affect this effort are ignored. */
  notice(path: string): void {
    if (this.timer && !this.changed) return;
    const { folder, last } = this.reader;
    const inside = isInside(folder, path);
    if (!inside && !isInside(path, folder) && ![...(last?.foreignFolders ?? [])].some((other) => isInside(other, path)))
      return;
    if (inside && /\.tmp$/.test(path)) return;
    if (inside && /\.(?:md|markdown|yaml)$/i.test(path)) this.changed?.add(handleFor(folder, path));
    else if (!inside || !/\.\w+$/.test(path) || path === folder || this.watchers.has(path)) this.changed = undefined;
    else return;
    if (this.changed && this.changed.size > MOST_NOTED) this.changed = undefined;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.readSoon();
    }, SETTLE_MS);
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
    this.unwatch();
  }

  private async read(): Promise<void> {
    const { changed } = this;
    this.changed = new Set();
    // A folder that was deleted and made again, as in a branch switch, needs a new watcher.
    if (!changed) this.unwatch();
    try {
      this.watchFolders(this.reader.last ? foldersOf(this.reader.last) : ['.', 'tickets', 'issues']);
      const snapshot = await this.reader.read(changed);
      // Whatever changed before a new watcher began has to be looked for.
      if (this.watchFolders(foldersOf(snapshot))) this.watchFolders(foldersOf(await this.reader.read()));
      // The listener assesses and redraws, which should not add to the time that linking the tickets blocked for.
      await new Promise(setImmediate);
      if (!this.isDisposed) await this.onRead({ effort: (this.reader.last ?? snapshot).effort });
    } catch (error) {
      this.changed = undefined;
      if (!this.isDisposed) await this.onRead({ error });
    }
  }

  /** The editor's own watcher is slower, and can be told to ignore these folders. Returns whether any was new. */
  private watchFolders(folders: Iterable<string>): boolean {
    const before = this.watchers.size;
    for (const below of this.isDisposed ? [] : folders) {
      const folder = resolve(this.reader.folder, below);
      if (this.watchers.has(folder)) continue;
      try {
        const watcher = watch(folder, (_, name) => {
          this.notice(join(folder, name ?? ''));
        });
        this.watchers.set(
          folder,
          watcher.on('error', () => {
            this.notice(folder);
          }),
        );
      } catch {
        // The folder is gone, or the system has no watchers left. The editor's events and its focus still refresh.
      }
    }
    return this.watchers.size > before;
  }

  private unwatch(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }
}
