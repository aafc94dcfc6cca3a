import { endFamily } from '../../system/descendants';
import { isRunning } from '../../system/processes';
import { appendEvent } from './event-log';
import { INTERRUPTED, timesOf, type SessionRecord, type StoredSession } from './session-store';

/** Ends whatever the agent of the session's latest turn has left running. */
export function endChildren(session: StoredSession, { turn }: SessionRecord): Promise<void> {
  return endFamily({ name: turn.id, first: turn.agent, seenAt: timesOf(session, turn).lastOutputAt });
}

export function needsSupervisor({ turn }: SessionRecord): boolean {
  return turn.kind === 'headless' && turn.state === 'running';
}

/** Does what a supervisor that died left undone. The caller holds the session's lock, so there is no live one. */
export async function settleInterrupted(session: StoredSession): Promise<SessionRecord> {
  const record = session.read();
  if (!needsSupervisor(record) || isRunning(record.turn.agent)) return record;
  await endChildren(session, record);
  const { startedAt, lastOutputAt } = timesOf(session, record.turn);
  const settled = { ...record, turn: { ...record.turn, ...INTERRUPTED, startedAt, at: lastOutputAt } };
  appendEvent(session, { type: 'turn-end', turn: record.turn.id, at: lastOutputAt, failure: INTERRUPTED.detail });
  await session.write(settled);
  return settled;
}
