import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { agentSchema } from '../../dispatch/config';
import type { Session } from '../../dispatch/runner';
import { InputError } from '../../model/errors';
import { TICKET_TYPES } from '../../model/ticket';
import { replaceFile } from '../../system/atomic-write';
import { LockBusyError, withLock } from '../../system/lock';
import { isRunning } from '../../system/processes';

/** A supervisor that has not begun its turn by then gives it up, so that it cannot start beside a retry. */
export const START_WITHIN_MS = 30_000;
export const FAILURES_THAT_PAUSE = 3;
const LOCK_WAIT_MS = 100;

const turnSchema = z.object({
  id: z.string(),
  kind: z.enum(['headless', 'terminal']),
  /** `starting` is saved just before the agent is spawned, and `running` just after. */
  state: z.enum(['requested', 'starting', 'running', 'done', 'failed']),
  at: z.number(),
  agent: z.object({ pid: z.number(), started: z.string() }).optional(),
  detail: z.string().optional(),
  cause: z.enum(['refused', 'limit', 'stopped']).optional(),
});

const recordSchema = z.object({
  id: z.string(),
  checkout: z.string(),
  workspaceId: z.string(),
  directory: z.string(),
  labels: z.record(z.string(), z.string()),
  dispatchId: z.string(),
  type: z.enum(TICKET_TYPES),
  settings: agentSchema,
  /** The agent's own id for the conversation, once it has shown one. */
  agentSessionId: z.string().optional(),
  /** Of the last headless turn, for Retry Turn. */
  prompt: z.string(),
  turn: turnSchema,
  /** The last few finished turns before this one. They are kept so that beginning a new turn does not lift a pause. */
  earlier: z.array(turnSchema).optional(),
});
export type SessionRecord = z.infer<typeof recordSchema>;
export type TurnRecord = SessionRecord['turn'];

/** One session's folder. Its record is only changed under its lock, which a supervisor or terminal holds all turn. */
export class StoredSession {
  readonly folder: string;
  readonly log: string;
  private readonly path: string;

  constructor(
    readonly stateFolder: string,
    readonly id: string,
  ) {
    if (!/^[\w-]+$/.test(id)) throw new InputError(`“${id}” is not a session’s id.`);
    this.folder = join(stateFolder, 'sessions', id);
    this.log = join(this.folder, 'turn.log');
    this.path = join(this.folder, 'session.json');
  }

  static async all(stateFolder: string): Promise<StoredSession[]> {
    const ids = await readdir(join(stateFolder, 'sessions')).catch(() => []);
    return ids
      .filter((id) => /^[\w-]+$/.test(id))
      .map((id) => new StoredSession(stateFolder, id))
      .filter(({ exists }) => exists);
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  read(): SessionRecord {
    if (!this.exists) throw new InputError(`There is no session ${this.id}.`);
    return recordSchema.parse(JSON.parse(readFileSync(this.path, 'utf8')));
  }

  write(record: SessionRecord): Promise<void> {
    return replaceFile(this.path, Buffer.from(JSON.stringify(record, null, 1)));
  }

  async exclusively<T>(work: () => Promise<T>, waitMs = LOCK_WAIT_MS): Promise<T> {
    await mkdir(this.folder, { recursive: true });
    return withLock(`session ${await realpath(this.folder)}`, work, { waitMs });
  }

  /**
   * As `exclusively`, to begin a turn. It waits out an observer, or a turn that has recorded its end, and throws `busy`
   * rather than queue behind one that is still going.
   */
  async betweenTurns<T>(busy: Error, work: () => Promise<T>): Promise<T> {
    const checked = () => {
      if (this.exists && mayStillRun(this.read().turn)) throw busy;
    };
    for (const end = Date.now() + START_WITHIN_MS; Date.now() < end;) {
      checked();
      try {
        return await this.exclusively(() => {
          checked();
          return work();
        });
      } catch (error) {
        if (!(error instanceof LockBusyError)) throw error;
      }
    }
    throw busy;
  }

  /** Judged from the lock and the process, since the record may be out of date. */
  async observe(): Promise<Session> {
    let record = this.read();
    if (isOver(record.turn)) return describe(record, false);
    try {
      record = await this.exclusively(() => Promise.resolve(this.read()), 0);
      return describe(record, false);
    } catch (error) {
      if (!(error instanceof LockBusyError)) throw error;
      return describe(record, true);
    }
  }
}

export function isOver({ state }: TurnRecord): boolean {
  return state === 'done' || state === 'failed';
}

/** The latest finished headless turns, oldest first. Turns that a person ran or stopped do not count toward a pause. */
export function recentResultsOf({ earlier = [], turn }: SessionRecord): TurnRecord[] {
  const counts = turn.kind === 'headless' && isOver(turn) && turn.cause !== 'stopped';
  return (counts ? [...earlier, turn] : earlier).slice(-FAILURES_THAT_PAUSE);
}

/** Whether the turn may still be going, though nobody holds the session's lock. */
function mayStillRun(turn: TurnRecord): boolean {
  if (turn.state === 'requested') return Date.now() - turn.at < START_WITHIN_MS;
  return turn.state === 'starting' || (turn.state === 'running' && isRunning(turn.agent));
}

function describe({ id, workspaceId, labels, directory, turn }: SessionRecord, isLocked: boolean): Session {
  const session = (state: Session['state'], detail?: string): Session => ({ id, workspaceId, labels, state, detail });
  if (!isLocked && turn.state === 'starting') {
    return session(
      'stalled',
      'Its supervisor died while starting the agent, which may be running. Check, then use Stop Turn.',
    );
  }
  if (isLocked || mayStillRun(turn))
    return session('running', turn.kind === 'terminal' ? 'It is open in a terminal, so updates wait.' : undefined);
  if (!existsSync(directory)) return session('archived', 'Its worktree has been removed.');
  if (turn.state === 'done' || turn.kind === 'terminal') return session('idle');
  const unseen =
    turn.state === 'requested'
      ? 'Its turn never started.'
      : 'Its supervisor died, so it is not known how the turn ended.';
  return session('failed', turn.detail ?? unseen);
}
