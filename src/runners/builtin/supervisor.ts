/** The two kinds of process that run a session's turns. Each holds the session's lock for as long as its agent runs. */
import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, existsSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentSettings } from '../../dispatch/config';
import { Blocked, messageOf } from '../../model/errors';
import { endFamily, FAMILY_VARIABLE } from '../../system/descendants';
import { launcherPath } from '../../system/paths';
import { markOf, signalGroup } from '../../system/processes';
import { terminalStreams } from '../../system/terminal';
import { exitOf, requireAgent, presetOf, startAgent, versionOf } from './agent-process';
import { settleInterrupted } from './interrupted';
import type { Context, Invocation } from '../../agents/agent';
import {
  START_WITHIN_MS,
  failureOf,
  lastWordsOf,
  recentResultsOf,
  type SessionRecord,
  type StoredSession,
  type TurnRecord,
} from './session-store';
import { trimLog, judgeTurn, lastWordsIn, readLog } from './turn-log';

const WATCH_MS = 500;

function contextFor(session: StoredSession, { settings, type, dispatchId, directory }: SessionRecord): Context {
  const server = { command: launcherPath(session.stateFolder), args: ['mcp', '--dispatch', dispatchId] };
  return {
    permissions: settings.permissions,
    model: settings.models[type],
    server,
    worktree: directory,
    folder: session.folder,
    version: () => versionOf(settings),
  };
}

/** A supervisor that died early may not have recorded the id, but the log has it. */
export function agentSessionIdOf(session: StoredSession, record: SessionRecord): string | undefined {
  return record.agentSessionId ?? presetOf(record.settings).sessionId.exec(readLog(session.log))?.[1];
}

export function stopMarkPath(session: StoredSession, turn: TurnRecord): string {
  return join(session.folder, `stop-${turn.id}`);
}

/** Runs the turn that was requested under `turnId`, once. Run again, it does nothing. */
export async function superviseTurn(session: StoredSession, turnId: string): Promise<void> {
  const isDue = ({ turn }: SessionRecord) =>
    turn.id === turnId && turn.state === 'requested' && Date.now() - turn.at < START_WITHIN_MS;
  if (!isDue(session.read())) return;
  await session.exclusively(async () => {
    const record = session.read();
    if (!isDue(record)) return;
    const save = (changes: Partial<TurnRecord>) => {
      Object.assign(record.turn, changes);
      return session.write(record);
    };
    await save({ state: 'starting' });
    try {
      await runHeadless(session, record, save);
    } catch (error) {
      if (record.turn.state !== 'starting') throw error;
      await save({ state: 'failed', detail: `Its turn could not start. ${messageOf(error)}` });
    }
  }, START_WITHIN_MS);
}

async function runHeadless(
  session: StoredSession,
  record: SessionRecord,
  save: (changes: Partial<TurnRecord>) => Promise<void>,
): Promise<void> {
  const preset = presetOf(record.settings);
  const newId = randomUUID();
  const invocation = preset.headless({
    ...contextFor(session, record),
    prompt: record.prompt,
    resumes: record.agentSessionId,
    newId,
  });
  if (existsSync(session.log)) renameSync(session.log, join(session.folder, 'previous-turn.log'));
  // Files, not pipes, so that the agent neither loses its prompt nor breaks if this process dies first.
  const inputPath = join(session.folder, 'input.txt');
  writeFileSync(inputPath, invocation.input ?? '');
  const [input, output] = [openSync(inputPath, 'r'), openSync(session.log, 'a')];
  const env = { ...invocation.env, [FAMILY_VARIABLE]: record.turn.id };
  const child = startAgent(
    record.settings,
    { ...invocation, env },
    {
      cwd: record.directory,
      stdio: [input, output, output],
      // Windows needs no group to end a tree, and gives a detached `.cmd` shim a window in place of our log.
      detached: process.platform !== 'win32',
    },
  );
  const exited = exitOf(child);
  [input, output].forEach(closeSync);
  await save({ state: 'running', agent: child.pid === undefined ? undefined : markOf(child.pid) });

  let wasRefused = false;
  let lastLength = 0;
  // What matters in the log is noted before any of it is cut.
  const look = (hasExited = false) => {
    const log = readLog(session.log);
    wasRefused ||= preset.refusal.test(log);
    record.agentSessionId ??= preset.sessionId.exec(log)?.[1];
    trimLog(session.log, hasExited || log.length === lastLength);
    lastLength = log.length;
    return log;
  };
  const watch = setInterval(look, WATCH_MS);
  const exit = await exited;
  clearInterval(watch);
  const log = look(true);
  const notEnded = await endLeftovers(child.pid, record.turn);
  if (exit.code === 0 && !preset.choosesOwnId) record.agentSessionId ??= newId;
  const stopped = existsSync(stopMarkPath(session, record.turn));
  const verdict = stopped ? STOPPED : judgeTurn(preset, exit, log, wasRefused);
  await save({ ...verdict, lastWords: lastWordsIn(preset, log), at: Date.now() });
  if (notEnded) appendFileSync(session.log, `\n${notEnded}\n`);
}

/** Returns what went wrong, which must not keep the turn's own result from being saved. */
async function endLeftovers(pid: number | undefined, turn: TurnRecord): Promise<string | undefined> {
  try {
    await endFamily({ name: turn.id, first: turn.agent, seenAt: Date.now() });
    return undefined;
  } catch (error) {
    return `Wayfinder could not end the agent’s child processes: ${messageOf(error)}`;
  } finally {
    // For a child that was started with an empty environment.
    if (pid !== undefined && process.platform !== 'win32') signalGroup(pid, 'SIGKILL');
  }
}

export const STOPPED = { state: 'failed', cause: 'stopped', detail: 'You stopped its turn.' } as const;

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
