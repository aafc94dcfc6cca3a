/** The two kinds of process that run a session's turns. Each holds the session's lock for as long as its agent runs. */
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Context, Invocation } from '../../agents/agent';
import type { AgentSettings } from '../../dispatch/config';
import { Blocked } from '../../model/errors';
import { launcherPath } from '../../system/paths';
import { markOf } from '../../system/processes';
import { terminalStreams } from '../../system/terminal';
import { exitOf, requireAgent, presetOf, queryAgent, startAgent } from './agent-process';
import { HeadlessTurn } from './headless-turn';
import { settleInterrupted } from './interrupted';
import {
  START_WITHIN_MS,
  failureOf,
  lastWordsOf,
  recentResultsOf,
  type SessionRecord,
  type StoredSession,
  type TurnRecord,
} from './session-store';
import { readLog, sessionIdIn } from './turn-log';

function contextFor(session: StoredSession, { settings, type, dispatchId, directory, talk }: SessionRecord): Context {
  const server = { command: launcherPath(session.stateFolder), args: ['mcp', '--dispatch', dispatchId] };
  return {
    permissions: settings.permissions,
    model: settings.models[type],
    server,
    worktree: talk ? undefined : directory,
    folder: session.folder,
    query: (args) => queryAgent(settings, args, directory),
  };
}

/** A supervisor that died early may not have recorded the id, but the log has it. */
export function agentSessionIdOf(session: StoredSession, record: SessionRecord): string | undefined {
  return record.agentSessionId ?? sessionIdIn(readLog(session.log), !presetOf(record.settings).drive);
}

/** Runs the turn that was requested under `turnId`, once. Run again, it does nothing. */
export async function superviseTurn(session: StoredSession, turnId: string): Promise<void> {
  const isDue = ({ turn }: SessionRecord) =>
    turn.id === turnId && turn.state === 'requested' && Date.now() - turn.at < START_WITHIN_MS;
  if (!isDue(session.read())) return;
  await session.exclusively(async () => {
    const record = session.read();
    if (isDue(record)) await new HeadlessTurn(session, record, contextFor(session, record)).run();
  }, START_WITHIN_MS);
}

/** Only the agent handles the terminal's Ctrl+C. A closed terminal ends both. */
export async function runInTerminal(
  settings: AgentSettings,
  invocation: Invocation,
  cwd: string,
  onStart?: (pid: number) => Promise<void>,
): Promise<void> {
  const child = startAgent(settings, invocation, { cwd, stdio: terminalStreams(), windowsHide: false });
  const exited = exitOf(child);
  process.on('SIGINT', () => undefined);
  if (child.pid !== undefined) await onStart?.(child.pid);
  const { code, fault } = await exited;
  if (code !== 0) throw new Blocked(fault ?? `${presetOf(settings).title} exited with ${code ?? 0}.`);
}

/** Resumes the conversation for a person. It sends no prompt, so a terminal that the editor restores cannot repeat one. */
export async function openInTerminal(session: StoredSession): Promise<void> {
  const busy = new Blocked('A turn is running in this session. Wait for it, or use Stop Turn.');
  const work = async () => {
    const record = await settleInterrupted(session);
    const id = agentSessionIdOf(session, record);
    if (!existsSync(record.directory)) throw new Blocked('Its worktree has been removed.');
    if (id === undefined)
      throw new Blocked('The agent never began this conversation, so there is nothing to open. Use Retry Turn.');
    const [at, detail, { cause }] = [Date.now(), failureOf(record.turn), record.turn];
    const failure = detail === undefined ? {} : { detail, cause, lastWords: lastWordsOf(session, record) };
    const turn: TurnRecord = { id: randomUUID(), kind: 'terminal', state: 'running', at, startedAt: at, ...failure };
    const save = (changes: Partial<TurnRecord>) =>
      session.write({
        ...record,
        agentSessionId: id,
        earlier: recentResultsOf(record),
        turn: Object.assign(turn, changes),
      });
    const invocation = presetOf(record.settings).resume(id, contextFor(session, record));
    // An agent that is missing must not erase the record of how the last turn ended.
    requireAgent(record.settings);
    await save({});
    try {
      await runInTerminal(record.settings, invocation, record.directory, (pid) => save({ agent: markOf(pid) }));
      // A person can answer these two in the conversation. Any other failure stands until a turn succeeds.
      if (cause === 'refused' || cause === 'stopped') turn.detail = turn.cause = turn.lastWords = undefined;
    } finally {
      await save({ state: 'done', at: Date.now() });
    }
  };
  await session.betweenTurns(busy, work);
}
