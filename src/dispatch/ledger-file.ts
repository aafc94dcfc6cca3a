import { mkdir, readFile, realpath, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../system/atomic-write';
import { unlessMissing } from '../system/error-code';
import { withLock } from '../system/lock';

export type Copy = 'current' | 'previous';

/** Where the ledger's bytes are kept. sql.js is only memory, so locking and durability are here. */
export interface LedgerStorage {
  readonly name: string;
  exclusively<T>(work: () => Promise<T>): Promise<T>;
  read(copy: Copy): Promise<Uint8Array | undefined>;
  write(copy: Copy, bytes: Uint8Array): Promise<void>;
  /** Moves the current copy out of the way, and keeps it. */
  setAside(): Promise<void>;
}

/** A tick holds the lock while a worker starts, which a daemon may take two minutes over. */
const LOCK_WAIT_MS = 5 * 60_000;

export function ledgerFile(stateFolder: string): LedgerStorage {
  const pathOf = (copy: Copy) => join(stateFolder, copy === 'current' ? 'bindings.sqlite' : 'bindings.previous.sqlite');
  return {
    name: pathOf('current'),
    async exclusively(work) {
      await mkdir(stateFolder, { recursive: true });
      return withLock(`ledger in ${await realpath(stateFolder)}`, work, { waitMs: LOCK_WAIT_MS });
    },
    read: (copy) => unlessMissing(readFile(pathOf(copy))),
    write: (copy, bytes) => replaceFile(pathOf(copy), bytes),
    setAside: () => unlessMissing(rename(pathOf('current'), `${pathOf('current')}.${Date.now()}.replaced`)),
  };
}
