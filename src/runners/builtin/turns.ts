import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentSettings } from '../../dispatch/config';
import { Refused } from '../../dispatch/runner';
import { Blocked } from '../../model/errors';
import { LockBusyError } from '../../system/lock';
import { endGroup, isRunning } from '../../system/processes';
import { workerEnvironment } from './agent-process';
import { outlivesItsLock, START_WITHIN_MS, type SessionRecord, type StoredSession } from './session-store';
import { STOPPED, stopMarkPath } from './supervisor';

const POLL_MS = 25;
const GRACE_MS = 5000;

async function until(isDone: () => boolean, deadlineMs: number): Promise<boolean> {
  for (const end = Date.now() + deadlineMs; !isDone(); await sleep(POLL_MS)) if (Date.now() > end) return false;
  return true;
}

/** Records the turn under the session's lock, then hands it to a detached supervisor, which outlives this process. */
export async function startTurn(
  session: StoredSession,
  cli: string,
  next: (present: SessionRecord | undefined) => Omit<SessionRecord, 'turn'>,
): Promise<void> {
  const id = randomUUID();
  const request = async () => {
    const present = session.exists ? session.read() : undefined;
    if (present && outlivesItsLock(present.turn)) throw new Refused('A turn is already running in that session.');
    await session.write({ ...next(present), turn: { id, kind: 'headless', state: 'requested', at: Date.now() } });
  };
  await session.exclusively(request, 500).catch((error: unknown) => {
    throw error instanceof LockBusyError ? new Refused('That session is in a turn, or open in a terminal.') : error;
  });
  const args = [cli, 'turn', session.id, id, '--state', session.stateFolder];
  const env = { ...workerEnvironment(), ELECTRON_RUN_AS_NODE: '1' };
  spawn(process.execPath, args, { cwd: session.folder, env, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => undefined)
    .unref();
  const hasBegun = () => {
    const { turn } = session.read();
    return turn.id !== id || (turn.state !== 'requested' && turn.state !== 'starting');
  };
  if (!(await until(hasBegun, START_WITHIN_MS))) throw new Error('Its supervisor did not start.');
}

/** A conversation belongs to the agent that began it; its permissions and models follow the configuration. */
export function settingsFor(record: SessionRecord, configured: AgentSettings | undefined): AgentSettings {
  if (!configured) return record.settings;
  return configured.agent === record.settings.agent || !record.agentSessionId
    ? configured
    : { ...record.settings, permissions: configured.permissions };
}

export async function retryTurn(
  session: StoredSession,
  cli: string,
  configured: AgentSettings | undefined,
): Promise<void> {
  if ((await session.observe()).state !== 'failed') throw new Blocked('Only a turn that failed is tried again.');
  await startTurn(session, cli, (present = session.read()) => ({
    ...present,
    settings: settingsFor(present, configured),
  }));
}

export async function stopTurn(session: StoredSession): Promise<void> {
  const { turn } = session.read();
  const { state } = await session.observe();
  if (state !== 'running' && state !== 'stalled') throw new Blocked('No turn is running in that session.');
  if (turn.kind === 'terminal') throw new Blocked('It is open in a terminal. Leave the agent there to end the turn.');
  await writeFile(stopMarkPath(session, turn), '');
  const { agent } = turn;
  if (agent) {
    endGroup(agent);
    if (!(await until(() => !isRunning(agent), GRACE_MS))) endGroup(agent, true);
  }
  await session.exclusively(async () => {
    const record = session.read();
    if (record.turn.id === turn.id) await session.write({ ...record, turn: { ...record.turn, ...STOPPED } });
  }, GRACE_MS);
}
