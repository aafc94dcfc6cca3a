import type { Effort } from '../model/effort';
import type { KnownType } from '../model/ticket';

/** Where workers run. The tick knows nothing else about it. */
export interface Runner {
  /** How often it may be asked whether a worker has finished, while a ticket waits for its slot. */
  readonly pollMs: number;
  /** One connection serves one tick. */
  connect(): Promise<RunnerConnection>;
}

export interface Workspace {
  id: string;
  /** The worktree's folder name and branch. A runner may have given other names than were asked for. */
  slug: string;
  branch: string;
  directory: string;
}

export type SessionState =
  /** Generating, or starting up. An unknown state counts as this. */
  | 'running'
  /** In a turn, and waiting for a person's permission or answer. */
  | 'waiting'
  /** Said to be in a turn, with no sign of one. */
  | 'stalled'
  | 'idle'
  | 'failed'
  | 'archived';

export interface Session {
  id: string;
  workspaceId: string | undefined;
  labels: Record<string, string>;
  state: SessionState;
  detail?: string;
  /** Where its worktree is now, for a runner that may move it. */
  directory?: string;
  /** Its present or latest turn, where the runner can tell. Times are in milliseconds. */
  turn?: { startedAt: number; lastOutputAt: number; isAttended: boolean };
  /** It has put a question to the person, and no turn has yet taken their answer. */
  hasQuestion?: boolean;
  /** The answer is stored, but whoever should have sent it did not. */
  hasUnsentReply?: boolean;
  /** The end of what the agent said in a turn that is over. */
  lastWords?: string;
}

export interface NewWorkspace {
  /** The same for a repeat of one attempt, and new for an attempt that the user has asked for. */
  key: string;
  slug: string;
  title: string;
}

export interface NewSession {
  key: string;
  workspace: Workspace;
  title: string;
  labels: Record<string, string>;
  prompt: string;
  dispatchId: string;
  type: KnownType;
  /** The map that the prompt was made from, for a runner that keeps a copy. */
  effort?: Effort;
}

/** The runner said no, and did nothing. After any other error, the write may have happened. */
export class Refused extends Error {}

export interface RunnerConnection {
  /** Tells this daemon from another at the same address. */
  readonly identity: string;
  /** Throws if the configured provider or model is not to be had. */
  validate(): Promise<void>;
  /** Every session of the host, other people's and archived ones included. */
  sessions(): Promise<Session[]>;
  /** The live worktrees of the configured checkout. */
  workspaces(): Promise<Workspace[]>;
  /** Whether a branch or folder of that name is left over, with no live worktree to show for it. */
  hasLeftover(slug: string): Promise<boolean>;
  /** Those of `skills` that a new worker would not find. */
  missingSkills(skills: readonly string[]): Promise<string[]>;
  createWorkspace(workspace: NewWorkspace): Promise<Workspace>;
  startSession(session: NewSession): Promise<Session>;
  /** Starts a turn. It would interrupt a busy session, so the caller looks first. */
  send(sessionId: string, text: string, messageId: string): Promise<void>;
  /** Renews a session's copy of the map, before an update. */
  copyMap?(sessionId: string, effort: Effort): Promise<void>;
  /** Starts a turn with the person's stored replies, once. The person is waiting, so it needs no free slot. */
  sendReplies?(sessionId: string): Promise<void>;
  /** Tidies the runner's own files at the start of a tick, under the ledger's lock. Returns what the user should know. */
  maintain?(): Promise<string[]>;
  /** Brings back the worktree of an archived session, so that it can take a turn. Throws `Refused` if it cannot. */
  revive?(sessionId: string): Promise<void>;
  /** Why no new work should start now, such as a usage limit. */
  whyPaused?(): Promise<string | undefined>;
  close(): void;
}

export const TICKET_LABEL = 'wayfinder.issue';
export const DISPATCH_LABEL = 'wayfinder.dispatch';

export function holdsSlot({ state }: Session): boolean {
  return state === 'running' || state === 'waiting' || state === 'stalled';
}

const SILENCE_MS = 10 * 60_000;

export function isSilent({ state, turn }: Session, now: number): boolean {
  return state === 'running' && turn !== undefined && !turn.isAttended && now - turn.lastOutputAt >= SILENCE_MS;
}

/** Changes whenever a turn begins, ends, falls silent or stops for a person. */
export function describeBusy(sessions: readonly Session[], now: number): string {
  return sessions
    .filter(holdsSlot)
    .map((session) => `${session.id} ${isSilent(session, now) ? 'silent' : session.state}`)
    .sort()
    .join();
}
