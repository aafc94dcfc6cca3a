import type { Effort } from '../../model/effort';
import { Blocked } from '../../model/errors';
import type { Tracker, TrackerWriter } from '../../app/tracker';
import { EffortReader } from './effort-reader';
import { checkoutOf } from '../../system/checkout';
import { handleFor, locateMap } from './layout';
import type { WriteGuard } from './write-file';

/** A map kept as Markdown files. */
export class LocalTracker implements Tracker {
  readonly location: string;
  readonly reader: EffortReader;

  constructor(
    mapOrFolder: string,
    private readonly guard?: WriteGuard,
  ) {
    this.location = locateMap(mapOrFolder);
    this.reader = new EffortReader(this.location);
  }

  get mapHandle(): string {
    return handleFor(checkoutOf(this.reader.folder), this.location);
  }

  get roots(): string[] {
    return [this.reader.folder, checkoutOf(this.reader.folder)];
  }

  async read(): Promise<Effort> {
    return (await this.reader.read()).effort;
  }

  async change<T>(work: (writer: TrackerWriter) => Promise<T>): Promise<T> {
    // Most runs only read, and are spared loading the writer and the sockets that the lock needs.
    const [{ LocalWriter }, { lockOf }, { withLock, LockBusyError, LockDeniedError }] = await Promise.all([
      import('./local-writer'),
      import('./worktrees'),
      import('../../system/lock'),
    ]);
    const { name, folder } = lockOf(this.reader.folder);
    try {
      return await withLock(name, () => work(new LocalWriter(this.reader, this.guard)), { folder });
    } catch (error) {
      if (error instanceof LockDeniedError) throw new Blocked(error.message);
      if (error instanceof LockBusyError)
        throw new Blocked('Another process is writing to this map and has not finished. Try again.');
      throw error;
    }
  }
}
