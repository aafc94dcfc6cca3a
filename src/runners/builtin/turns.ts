import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import type { AgentSettings } from '../../dispatch/config';
import { holdsSlot, Refused } from '../../dispatch/runner';
import { Blocked } from '../../model/errors';
import { withGitOnPath } from '../../system/find-git';
import { LockBusyError } from '../../system/lock';
import { endGroup, waitUntil } from '../../system/processes';
import { workerEnvironment } from '../../system/secrets';
import { appendEvent } from './event-log';
import { stopMarkPath } from './headless-turn';
import { endChildren, settleInterrupted } from './interrupted';
import {
  failureOf,
  isOver,
  START_WITHIN_MS,
  recentResultsOf,
  type SessionRecord,
  type StoredSession,
} from './session-store';
import { agentSessionIdOf } from './supervisor';
import { STOPPED } from './turn-verdict';

/** Records the turn under the session's lock, then hands it to a detached supervisor, which outlives this process. */
export async function startTurn(
  session: StoredSession,
  cli: string,
  next: (present: SessionRecord | undefined) => Omit<SessionRecord, 'turn'>,
): Promise<void> {
  const id = randomUUID();
  await session.betweenTurns(new Refused('That session is in a turn, or open in a terminal.'), async () => {
    const stored = session.exists ? await settleInterrupted(session) : undefined;
    // Read now, while the settings are still those of the agent that wrote the log.
    const record = next(stored && { ...stored, agentSessionId: agentSessionIdOf(session, stored) });
    if (!existsSync(record.directory)) throw new Refused('That session’s worktree has been removed.');
    await session.write({
      ...record,
      earlier: stored && recentResultsOf(stored),
      turn: { id, kind: 'headless', state: 'requested', at: Date.now(), startedAt: Date.now() },
    });
  });
  const args = [cli, 'turn', session.id, id, '--state', session.stateFolder];
  const env = { ...withGitOnPath(workerEnvironment()), ELECTRON_RUN_AS_NODE: '1' };
  const options = { cwd: session.folder, env, detached: true, windowsHide: true };
  const supervisor = spawn(process.execPath, args, { ...options, stdio: 'ignore' }).on('error', () => undefined);
  supervisor.unref();
  const isGone = () => supervisor.pid === undefined || supervisor.exitCode !== null || supervisor.signalCode !== null;
  const hasBegun = () => {
    const { turn } = session.read();
    return turn.id !== id || (turn.state !== 'requested' && turn.state !== 'starting');
  };
  await waitUntil(() => hasBegun() || isGone(), START_WITHIN_MS);
  if (hasBegun()) return;
  await session.exclusively(async () => {
    const record = session.read();
    if (record.turn.id !== id || record.turn.state !== 'requested') return;
    const detail = 'Its supervisor did not start.';
    await session.write({ ...record, turn: { ...record.turn, state: 'failed', detail, at: Date.now() } });
  }, START_WITHIN_MS);
}

/** The next prompt. It begins with the last one if the agent never began the conversation, or never took that turn. */
export function withUnreadPrompt(record: SessionRecord, texts: string[]) {
  const { agentSessionId, turn, prompt, promptHasReplies } = record;
  const neverStarted = turn.kind === 'headless' && failureOf(turn) !== undefined && !turn.agent;
  const isUnread = agentSessionId === undefined || neverStarted;
  return {
    prompt: [...(isUnread ? [prompt] : []), ...texts].join('\n\n'),
    promptHasReplies: isUnread ? promptHasReplies : undefined,
  };
}

/**
 * A conversation belongs to the agent that began it; its permissions and models follow the configuration. A talk runs
 * in the user's own checkout, so dispatch's permissions are never its own.
 */
export function settingsFor(record: SessionRecord, configured: AgentSettings | undefined): AgentSettings {
  if (!configured || record.talk) return record.settings;
  return configured.agent === record.settings.agent || !record.agentSessionId
    ? configured
    : { ...record.settings, permissions: configured.permissions };
}

export async function retryTurn(
  session: StoredSession,
  cli: string,
  configured: AgentSettings | undefined,
): Promise<void> {
  const seen = await session.observe();
  if (holdsSlot(seen)) throw new Blocked('Its turn has not ended. Wait for it, or use Stop Turn.');
  if (seen.state === 'archived') throw new Blocked('Its worktree has been removed.');
  await startTurn(session, cli, (present = session.read()) => ({
    ...present,
    settings: settingsFor(present, configured),
  }));
}

export async function stopTurn(session: StoredSession): Promise<void> {
  const { turn } = session.read();
  if (!holdsSlot(await session.observe())) throw new Blocked('No turn is running in that session.');
  if (turn.kind === 'terminal') throw new Blocked('It is open in a terminal. Leave the agent there to end the turn.');
  const mark = stopMarkPath(session, turn);
  await writeFile(mark, '');
  const recordStop = async () => {
    const record = session.read();
    if (record.turn.id !== turn.id || isOver(record.turn)) return;
    if (record.turn.agent) await endGroup(record.turn.agent);
    await endChildren(session, record);
    appendEvent(session, { type: 'turn-end', turn: turn.id, at: Date.now(), failure: STOPPED.detail });
    await session.write({ ...record, turn: { ...record.turn, ...STOPPED, at: Date.now() } });
  };
  // A supervisor that is still starting has no agent to end yet, so the record is read anew each time round.
  for (const end = Date.now() + START_WITHIN_MS; ;) {
    const present = session.read().turn;
    if (present.id !== turn.id) break;
    if (present.agent) await endGroup(present.agent);
    try {
      await session.exclusively(recordStop);
      break;
    } catch (error) {
      if (!(error instanceof LockBusyError) || Date.now() > end) throw error;
    }
  }
  await rm(mark, { force: true });
}
