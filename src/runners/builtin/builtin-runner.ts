import type { AgentSettings } from '../../dispatch/config';
import {
  Refused,
  type NewSession,
  type NewWorkspace,
  type Runner,
  type RunnerConnection,
  type Session,
} from '../../dispatch/runner';
import { digestOf } from '../../model/digest';
import type { Effort } from '../../model/effort';
import { messageOf } from '../../model/errors';
import { findMissingSkills } from '../../agents/skills';
import { LockBusyError } from '../../system/lock';
import { isSamePath } from '../../system/same-path';
import { defaultStateFolder } from '../../system/state-folder';
import { requireAgent } from './agent-process';
import { needsSupervisor, settleInterrupted } from './interrupted';
import { keepMapCopy } from './map-copy';
import { moveWorktrees } from './move-worktrees';
import { deliverReplies, observeConversation } from './replies';
import { FAILURES_THAT_PAUSE, StoredSession, recentResultsOf } from './session-store';
import { settingsFor, startTurn, withUnreadPrompt } from './turns';
import { Worktrees } from './worktrees';

export const BUILT_IN = 'builtin';
const PAUSE_MS = 30 * 60_000;

export interface BuiltinOptions {
  settings: AgentSettings;
  checkout: string;
  stateFolder: string;
  /** The command line's script, in a copy that an update of the extension does not remove. */
  cli(): Promise<string>;
}

/** Runs the user's own agent command in git worktrees, with no daemon. */
export function builtinRunner(options: BuiltinOptions): Runner {
  return { pollMs: 500, connect: () => Promise.resolve(new BuiltinConnection(options)) };
}

class BuiltinConnection implements RunnerConnection {
  readonly identity = BUILT_IN;
  private readonly worktrees: Worktrees;

  constructor(private readonly options: BuiltinOptions) {
    this.worktrees = new Worktrees(options.stateFolder, options.checkout);
  }

  async validate(): Promise<void> {
    requireAgent(this.options.settings);
    await this.worktrees.check();
  }

  /** A talk is the person's own, so it takes no slot. */
  async sessions(): Promise<Session[]> {
    const observe = async (session: StoredSession): Promise<Session[]> => {
      try {
        return session.read().talk ? [] : [await observeConversation(session)];
      } catch (error) {
        const detail = `Its record in ${session.folder} cannot be read: ${messageOf(error)}`;
        return [{ id: session.id, workspaceId: undefined, labels: {}, state: 'stalled', detail }];
      }
    };
    return (await Promise.all((await StoredSession.all(this.options.stateFolder)).map(observe))).flat();
  }

  workspaces() {
    return this.worktrees.list();
  }

  hasLeftover(slug: string): Promise<boolean> {
    return this.worktrees.hasLeftover(slug);
  }

  missingSkills(skills: readonly string[]): Promise<string[]> {
    return findMissingSkills(skills, this.options.settings.agent, this.options.checkout);
  }

  createWorkspace({ slug }: NewWorkspace) {
    return this.worktrees.create(slug);
  }

  async startSession({ key, workspace, labels, prompt, dispatchId, type, effort }: NewSession): Promise<Session> {
    const { stateFolder, checkout, settings } = this.options;
    const session = new StoredSession(stateFolder, digestOf(key).slice(0, 16));
    if (!(await this.workspaces()).some(({ id }) => id === workspace.id))
      throw new Refused(`The worktree ${workspace.slug} is not there.`);
    if (session.exists) return session.observe();
    if (effort) await keepMapCopy(session, effort);
    await startTurn(session, await this.options.cli(), (present) => {
      if (present) throw new Refused('That session has just been started by someone else.');
      return {
        id: session.id,
        checkout,
        workspaceId: workspace.id,
        directory: workspace.directory,
        labels,
        dispatchId,
        type,
        settings,
        prompt,
      };
    });
    return session.observe();
  }

  async send(sessionId: string, prompt: string): Promise<void> {
    await startTurn(new StoredSession(this.options.stateFolder, sessionId), await this.options.cli(), (present) => {
      if (!present) throw new Refused(`There is no session ${sessionId}.`);
      const settings = settingsFor(present, this.options.settings);
      return { ...present, ...withUnreadPrompt(present, [prompt]), settings };
    });
  }

  copyMap(sessionId: string, effort: Effort): Promise<void> {
    return keepMapCopy(new StoredSession(this.options.stateFolder, sessionId), effort);
  }

  async sendReplies(sessionId: string): Promise<void> {
    await deliverReplies(new StoredSession(this.options.stateFolder, sessionId), () => this.options.cli());
  }

  async maintain(): Promise<string[]> {
    const own = await this.ownSessions();
    const notes: string[] = [];
    for (const { session } of own.filter(({ record }) => needsSupervisor(record))) {
      try {
        await session.exclusively(() => settleInterrupted(session), 0);
      } catch (error) {
        if (!(error instanceof LockBusyError))
          notes.push(`The interrupted session ${session.id} could not be tidied up: ${messageOf(error)}`);
      }
    }
    // The command line's own state folder does not go with the extension.
    if (isSamePath(this.options.stateFolder, defaultStateFolder())) return notes;
    const sessions = own.map(({ session }) => session);
    return [...notes, ...(await moveWorktrees(this.worktrees, sessions))];
  }

  async revive(sessionId: string): Promise<void> {
    const session = new StoredSession(this.options.stateFolder, sessionId);
    try {
      await this.worktrees.restore(session.read());
    } catch (error) {
      throw new Refused(`Its worktree could not be brought back. ${messageOf(error)}`);
    }
  }

  /** The dispatched ones of this checkout. `sessions` reports any that cannot be read. */
  private async ownSessions() {
    return (await StoredSession.all(this.options.stateFolder)).flatMap((session) => {
      try {
        const record = session.read();
        return record.checkout === this.options.checkout && !record.talk ? { session, record } : [];
      } catch {
        return [];
      }
    });
  }

  /** More sessions would only fail the same way. A turn that succeeds, or time, lifts the pause. */
  async whyPaused(): Promise<string | undefined> {
    const ended = (await this.ownSessions())
      .flatMap(({ record }) => recentResultsOf(record))
      .sort((a, b) => b.at - a.at);
    const [last] = ended;
    if (!last || Date.now() - last.at > PAUSE_MS) return undefined;
    const failures = ended.slice(0, FAILURES_THAT_PAUSE).filter(({ state }) => state === 'failed');
    const until = `New sessions wait until ${new Date(last.at + PAUSE_MS).toLocaleTimeString()}, or until Retry Turn succeeds.`;
    if (last.cause === 'limit') return `${last.detail ?? ''} ${until}`;
    return failures.length === FAILURES_THAT_PAUSE
      ? `The last ${FAILURES_THAT_PAUSE} turns failed. ${last.detail ?? ''} ${until}`
      : undefined;
  }

  close(): void {
    // Nothing is held open.
  }
}
