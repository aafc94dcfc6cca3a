import type { Database, SqlJsStatic } from 'sql.js';
import { Blocked, messageOf } from '../model/errors';
import type { TicketKey } from '../model/ticket';
import { keyText, type Binding } from './binding';
import type { LedgerStorage } from './ledger-file';

export const LEDGER_VERSION = 2;

const COLUMNS: Record<keyof Binding, string> = {
  repositoryId: 'TEXT NOT NULL',
  issueId: 'TEXT NOT NULL',
  number: 'TEXT NOT NULL',
  handle: 'TEXT NOT NULL',
  title: 'TEXT NOT NULL',
  map: 'TEXT NOT NULL',
  dispatchId: 'TEXT NOT NULL UNIQUE',
  checkout: 'TEXT NOT NULL',
  scope: 'TEXT NOT NULL',
  runner: 'TEXT NOT NULL',
  owner: 'TEXT NOT NULL',
  branch: 'TEXT NOT NULL',
  workspaceId: 'TEXT UNIQUE',
  directory: 'TEXT',
  agentId: 'TEXT UNIQUE',
  phase: 'TEXT NOT NULL',
  trouble: 'TEXT',
  diagnostic: 'TEXT',
  revision: 'TEXT',
  pendingRevision: 'TEXT',
  rejection: 'TEXT',
  deliveries: 'INTEGER NOT NULL',
  reopenings: 'INTEGER NOT NULL',
  attempt: 'INTEGER NOT NULL',
  writtenAt: 'INTEGER NOT NULL',
  sessionState: 'TEXT',
  need: 'TEXT',
  remindedOf: 'TEXT',
  isRequested: 'INTEGER NOT NULL DEFAULT 0',
};
const ADDED_IN_VERSION_2 = ['need', 'remindedOf', 'isRequested'] as const;
const NAMES = Object.keys(COLUMNS) as (keyof Binding)[];
const SCHEMA = `CREATE TABLE bindings (${NAMES.map((name) => `${name} ${COLUMNS[name]}`).join(', ')}, PRIMARY KEY (repositoryId, issueId));
  PRAGMA user_version = ${LEDGER_VERSION};`;
const UPSERT = `INSERT INTO bindings (${NAMES.join(', ')}) VALUES (${NAMES.map(() => '?').join(', ')})
  ON CONFLICT (repositoryId, issueId) DO UPDATE SET ${NAMES.map((name) => `${name} = excluded.${name}`).join(', ')}`;

/** The ledger is the only record of what was started, so nothing is dispatched without it, and it is never made anew. */
export class LedgerUnusable extends Blocked {
  constructor(
    message: string,
    readonly canRestore: boolean,
  ) {
    super(message);
  }
}

class LedgerTooNew extends LedgerUnusable {}

/** A save failed, so the tick cannot safely make any further outside write. */
export class LedgerNotSaved extends Blocked {}

let engine: Promise<SqlJsStatic> | undefined;
const loadEngine = () => (engine ??= import('sql.js').then(({ default: start }) => start()));

function rowsOf(database: Database): Binding[] {
  const rows = database.exec(`SELECT ${NAMES.join(', ')} FROM bindings ORDER BY rowid`)[0]?.values ?? [];
  return rows.map((row) => Object.fromEntries(NAMES.map((name, at) => [name, row[at]])) as unknown as Binding);
}

/** The ledger while its lock is held. A change is on disk before its promise resolves. */
export class LockedLedger {
  private readonly bindings: Map<string, Binding>;
  /** After a failed save, what is on disk is unknown until the ledger is loaded again. */
  private failure?: LedgerNotSaved;

  constructor(
    private readonly database: Database,
    private readonly storage: LedgerStorage,
    private saved: Uint8Array | undefined,
  ) {
    this.bindings = new Map(rowsOf(database).map((binding) => [keyText(binding), binding]));
  }

  get all(): Binding[] {
    return [...this.bindings.values()];
  }

  get(key: TicketKey): Binding | undefined {
    return this.bindings.get(keyText(key));
  }

  async save(binding: Binding, changes: Partial<Binding> = {}): Promise<Binding> {
    if (this.failure) throw this.failure;
    const present = this.get(binding);
    const next = { ...(present ?? binding), ...changes };
    if (present && NAMES.every((name) => present[name] === next[name])) return present;
    try {
      this.database.run(
        UPSERT,
        NAMES.map((name) => next[name]),
      );
    } catch (error) {
      throw new Blocked(`That session or worktree already belongs to another ticket (${messageOf(error)}).`);
    }
    await this.persist();
    this.bindings.set(keyText(next), next);
    return next;
  }

  async remove(key: TicketKey): Promise<void> {
    if (this.failure) throw this.failure;
    this.database.run('DELETE FROM bindings WHERE repositoryId = ? AND issueId = ?', [key.repositoryId, key.issueId]);
    await this.persist();
    this.bindings.delete(keyText(key));
  }

  private async persist(): Promise<void> {
    const bytes = this.database.export();
    try {
      if (this.saved) await this.storage.write('previous', this.saved);
      await this.storage.write('current', bytes);
    } catch (error) {
      this.failure = new LedgerNotSaved(`The ledger could not be saved, so dispatch stopped. ${messageOf(error)}`);
      throw this.failure;
    }
    this.saved = bytes;
  }
}

export class Ledger {
  constructor(private readonly storage: LedgerStorage) {}

  /** As last saved. Saves are atomic, so this needs no lock. */
  bindings(): Promise<Binding[]> {
    return this.using((database) => Promise.resolve(rowsOf(database)));
  }

  /** Takes the one lock that all windows and processes share, and loads the ledger inside it. */
  open<T>(work: (ledger: LockedLedger) => Promise<T>): Promise<T> {
    return this.storage.exclusively(() =>
      this.using((database, bytes) => work(new LockedLedger(database, this.storage, bytes))),
    );
  }

  /** The previous copy may lack the last transition, so every unfinished binding in it needs recovery. Turn dispatch off first. */
  restore(): Promise<void> {
    return this.storage.exclusively(async () => {
      await this.bindings().catch((error: unknown) => {
        if (error instanceof LedgerTooNew) throw error;
      });
      const previous = await this.storage.read('previous');
      if (!previous) throw new LedgerUnusable('There is no previous copy of the ledger.', false);
      const database = await this.load(previous, 'Its previous copy');
      try {
        const diagnostic = 'The ledger was restored, so this may be out of date. Check its session.';
        database.run(
          "UPDATE bindings SET phase = 'needs-recovery', trouble = 'restored', diagnostic = ? WHERE phase != 'closed'",
          [diagnostic],
        );
        await this.storage.setAside();
        await this.storage.write('current', database.export());
      } finally {
        database.close();
      }
    });
  }

  private async using<T>(work: (database: Database, bytes: Uint8Array | undefined) => Promise<T>): Promise<T> {
    const { storage } = this;
    const bytes = await storage.read('current');
    if (!bytes && (await storage.read('previous')) && !(await storage.read('current'))) {
      throw new LedgerUnusable(`The ledger ${storage.name} is missing. Restore its previous copy.`, true);
    }
    const database = bytes
      ? await this.load(bytes, `The ledger ${storage.name}`)
      : new (await loadEngine()).Database().run(SCHEMA);
    try {
      return await work(database, bytes);
    } finally {
      database.close();
    }
  }

  private async load(bytes: Uint8Array, what: string): Promise<Database> {
    // sql.js writes into the array that it is given.
    const database = new (await loadEngine()).Database(new Uint8Array(bytes));
    const pragma = (name: string) => database.exec(`PRAGMA ${name}`)[0]?.values[0]?.[0];
    try {
      const version = Number(pragma('user_version'));
      if (version > LEDGER_VERSION)
        throw new LedgerTooNew(`${what} was written by a newer Wayfinder. Update this one to dispatch.`, false);
      if (version < 1 || pragma('integrity_check') !== 'ok') throw new Error('it fails its integrity check');
      // Only in memory. The file is replaced at the next save, which keeps the old one as the previous copy.
      if (version === 1) {
        for (const name of ADDED_IN_VERSION_2) database.run(`ALTER TABLE bindings ADD COLUMN ${name} ${COLUMNS[name]}`);
        database.run(`PRAGMA user_version = ${LEDGER_VERSION}`);
      }
      rowsOf(database);
      return database;
    } catch (error) {
      database.close();
      if (error instanceof LedgerUnusable) throw error;
      const canRestore = (await this.storage.read('previous')) !== undefined;
      throw new LedgerUnusable(
        `${what} is damaged (${messageOf(error)}). Dispatch has stopped, and the file is left as it is.`,
        canRestore,
      );
    }
  }
}
