import { existsSync, readFileSync, statSync } from 'node:fs';
import { mkdir, readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { agentSchema } from '../../dispatch/config';
import { holdsSlot, type Session } from '../../dispatch/runner';
import { Blocked, InputError } from '../../model/errors';
import { STAGE_KEYS } from '../../model/stages';
import { TICKET_TYPES } from '../../model/ticket';
import { replaceFile } from '../../system/atomic-write';
import { LockBusyError, withLock } from '../../system/lock';
import { isRunning } from '../../system/processes';
import { withoutSecrets } from '../../system/secrets';
import { presetOf } from './agent-process';
import { lastMessageOf } from './event-log';
import { openPermission } from './permissions';
import { lastLinesIn, readLogEnd, shortLastWords } from './turn-log';

/** A supervisor that has not begun its turn by then gives it up, so that it cannot start beside a retry. */
export const START_WITHIN_MS = 30_000;
export const FAILURES_THAT_PAUSE = 3;
const LOCK_WAIT_MS = 100;

export const INTERRUPTED = {
  state: 'failed',
  cause: 'interrupted',
  detail:
    'Its turn was interrupted: its supervisor died, as it does in a restart or an update of the editor. Use Retry Turn.',
} as const;

const turnSchema = z.object({
  id: z.string(),
  kind: z.enum(['headless', 'terminal']),
  /** `starting` is saved just before the agent is spawned, and `running` just after. */
  state: z.enum(['requested', 'starting', 'running', 'done', 'failed']),
  /** When it began, and once it is over, when it ended. */
  at: z.number(),
  startedAt: z.number().optional(),
  agent: z.object({ pid: z.number(), started: z.string() }).optional(),
  /** A turn in a terminal carries these three over from a failed turn before it. */
  detail: z.string().optional(),
  cause: z.enum(['refused', 'limit', 'stopped', 'interrupted']).optional(),
  lastWords: z.string().optional(),
});

/** What a session that a person started is about. A ticket's talk holds the claim with this token. */
const talkSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ticket'), map: z.string(), handle: z.string(), token: z.string() }),
  z.object({ kind: z.literal('chart'), sentence: z.string() }),
  z.object({ kind: z.literal('draft'), map: z.string(), stage: z.enum(STAGE_KEYS) }),
]);
export type Talk = z.infer<typeof talkSchema>;

const recordSchema = z.object({
  id: z.string(),
  checkout: z.string(),
  workspaceId: z.string(),
  directory: z.string(),
  /** What its worktree was on when Clean Up removed it. */
  branch: z.string().optional(),
  labels: z.record(z.string(), z.string()),
  dispatchId: z.string(),
  type: z.enum(TICKET_TYPES),
  settings: agentSchema,
  /** The agent's own id for the conversation, once it has shown one. */
  agentSessionId: z.string().optional(),
  /** What a new conversation was told, until its agent first answers. An agent may not keep one that got no further. */
  unanswered: z.string().optional(),
  /** Of the whole conversation, as its agent last gave it. */
  costUsd: z.number().optional(),
  /** Of the last headless turn, for Retry Turn. */
  prompt: z.string(),
  /** The prompt carries replies of the person's. */
  promptHasReplies: z.boolean().optional(),
  talk: talkSchema.optional(),
  /** The ids of the person's replies that a turn has been requested for. */
  sentReplies: z.array(z.string()).optional(),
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
    return (await StoredSession.folders(stateFolder)).filter(({ exists }) => exists);
  }

  /** Those whose first record has not been written yet, too. */
  static async folders(stateFolder: string): Promise<StoredSession[]> {
    const ids = await readdir(join(stateFolder, 'sessions')).catch(() => []);
    return ids.filter((id) => /^[\w-]+$/.test(id)).map((id) => new StoredSession(stateFolder, id));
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

  /** For a change to its worktree. Open Session and Retry Turn take only the session's lock. */
  async whileAtRest(work: () => Promise<void>): Promise<void> {
    const busy = new Blocked('Its session is still running.');
    if (holdsSlot(await this.observe())) throw busy;
    await this.betweenTurns(busy, work);
  }

  /** Judged from the lock and the process, since the record may be out of date. */
  async observe(): Promise<Session> {
    let record = this.read();
    if (isOver(record.turn)) return describe(this, record, false);
    try {
      record = await this.exclusively(() => Promise.resolve(this.read()), 0);
      return describe(this, record, false);
    } catch (error) {
      if (!(error instanceof LockBusyError)) throw error;
      return describe(this, record, true);
    }
  }
}

export function isOver({ state }: TurnRecord): boolean {
  return state === 'done' || state === 'failed';
}

/** The latest finished headless turns, oldest first. One that a person ran, or that was cut short, causes no pause. */
export function recentResultsOf({ earlier = [], turn }: SessionRecord): TurnRecord[] {
  const counts = turn.kind === 'headless' && isOver(turn) && turn.cause !== 'stopped' && turn.cause !== 'interrupted';
  return (counts ? [...earlier, turn] : earlier).slice(-FAILURES_THAT_PAUSE);
}

/** Whether the turn may still be going, though nobody holds the session's lock. */
function mayStillRun(turn: TurnRecord): boolean {
  if (turn.state === 'requested') return Date.now() - turn.at < START_WITHIN_MS;
  return turn.state === 'starting' || (turn.state === 'running' && isRunning(turn.agent));
}

export function timesOf({ log }: StoredSession, turn: TurnRecord): NonNullable<Session['turn']> {
  const { startedAt = turn.at, kind } = turn;
  const isAttended = kind === 'terminal';
  const wroteAt = isAttended ? turn.at : (statSync(log, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return { startedAt, lastOutputAt: Math.max(startedAt, Math.ceil(wroteAt)), isAttended };
}

/** Why a turn that is no longer going did not succeed. */
export function failureOf(turn: TurnRecord): string | undefined {
  if (turn.kind === 'terminal') return turn.detail;
  if (turn.state === 'done') return undefined;
  return turn.detail ?? (turn.state === 'requested' ? 'Its turn never started.' : INTERRUPTED.detail);
}

/** Only a live supervisor records them. The log is an earlier turn's unless this one started an agent. */
export function lastWordsOf(session: StoredSession, { turn, settings }: SessionRecord): string | undefined {
  if (turn.lastWords !== undefined) return withoutSecrets(turn.lastWords) || undefined;
  if (turn.kind !== 'headless' || turn.agent === undefined) return undefined;
  const words = presetOf(settings).drive ? lastMessageOf(session, turn.id) : lastLinesIn(readLogEnd(session.log));
  return shortLastWords(words) || undefined;
}

function describe(stored: StoredSession, record: SessionRecord, isLocked: boolean): Session {
  const { id, workspaceId, labels, directory, turn } = record;
  const facts = { id, workspaceId, labels, directory, turn: timesOf(stored, turn) };
  const session = (state: Session['state'], detail?: string): Session => ({ ...facts, state, detail });
  if (!isLocked && turn.state === 'starting') {
    return session(
      'stalled',
      'Its supervisor died while starting the agent, which may be running. Check, then use Stop Turn.',
    );
  }
  const asked = isLocked && openPermission(stored, turn.id);
  if (asked) return session('waiting', `It asks for permission: ${asked.title}`);
  if (isLocked || mayStillRun(turn))
    return session('running', turn.kind === 'terminal' ? 'It is open in a terminal, so updates wait.' : undefined);
  if (!existsSync(directory)) return session('archived', 'Its worktree has been removed.');
  const failure = failureOf(turn);
  return { ...session(failure === undefined ? 'idle' : 'failed', failure), lastWords: lastWordsOf(stored, record) };
}
