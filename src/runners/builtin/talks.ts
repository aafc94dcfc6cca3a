/** A talk is a session that a person starts, with no dispatch. It runs in the checkout, and may only read unless allowed. */
import { randomUUID } from 'node:crypto';
import { executeLocked } from '../../app/operation';
import { conclude } from '../../app/operations/conclude';
import type { Completion } from '../../app/completion';
import type { Tracker } from '../../app/tracker';
import type { AgentSettings } from '../../dispatch/config';
import { isInvalidResult, keptCompletion } from '../../dispatch/report';
import { Refused } from '../../dispatch/runner';
import { requireStorable } from '../../format/write/protect';
import { missingFields, whyWrongHandler } from '../../model/closing-gate';
import { digestOf } from '../../model/digest';
import { messageOf, refusalOf } from '../../model/errors';
import type { Outcome } from '../../model/outcome';
import type { KnownType } from '../../model/ticket';
import { findTicket } from '../../app/find-ticket';
import { requireAgent } from './agent-process';
import { conversationOf } from './conversation-store';
import { StoredSession, type SessionRecord, type Talk } from './session-store';
import { startTurn } from './turns';

export interface NewTalk {
  talk: Talk;
  checkout: string;
  settings: AgentSettings;
  type: KnownType;
  prompt(dispatchId: string): string;
}

/** One claim has one talk, however many windows start it. */
export async function startTalk(stateFolder: string, cli: string, wanted: NewTalk): Promise<StoredSession> {
  const { talk, checkout, settings, type } = wanted;
  const dispatchId = randomUUID();
  const session = new StoredSession(stateFolder, digestOf(talk.kind === 'ticket' ? talk : dispatchId).slice(0, 16));
  requireAgent(settings);
  try {
    await startTurn(session, cli, (present) => {
      if (present) throw new Refused('That conversation has begun already.');
      const place = { checkout, workspaceId: '', directory: checkout, labels: {} };
      const limited = { ...settings, permissions: 'read' as const };
      return { id: session.id, ...place, dispatchId, type, settings: limited, talk, prompt: wanted.prompt(dispatchId) };
    });
  } catch (error) {
    if (!(error instanceof Refused && session.exists)) throw error;
  }
  return session;
}

export interface FoundSession {
  session: StoredSession;
  record: SessionRecord;
}

/** Oldest turn first. A record that cannot be read is left out. */
export async function readSessions(stateFolder: string): Promise<FoundSession[]> {
  const found = (await StoredSession.all(stateFolder)).flatMap((session) => {
    try {
      return { session, record: session.read() };
    } catch {
      return [];
    }
  });
  return found.sort((a, b) => a.record.turn.at - b.record.turn.at);
}

export async function sessionOfDispatch(stateFolder: string, dispatchId: string): Promise<FoundSession | undefined> {
  return (await readSessions(stateFolder)).findLast(({ record }) => record.dispatchId === dispatchId);
}

/** The agent gets no token, so where it cannot reach the tracker, its result waits for `applyKeptResult`. */
export async function handInFromTalk(
  session: StoredSession,
  outcome: Outcome,
  openMap: (map: string) => Promise<Tracker>,
): Promise<Completion> {
  requireStorable(outcome);
  const store = conversationOf(session);
  await store.update((conversation) => (conversation.kept = { outcome }));
  try {
    return await applyKeptResult(session, openMap);
  } catch (error) {
    const missing = missingFields(outcome);
    const fault = isInvalidResult(error) ? error : Object.keys(missing).length > 0 && refusalOf(missing);
    if (!fault) return keptCompletion(error, 'The user’s editor will record it');
    await store.update((conversation) => (conversation.kept = undefined));
    throw fault;
  }
}

/** A person is present, so a result that would finish the ticket is always a proposal. */
export async function applyKeptResult(
  session: StoredSession,
  openMap: (map: string) => Promise<Tracker>,
): Promise<Completion> {
  const [store, { talk }] = [conversationOf(session), session.read()];
  try {
    if (talk?.kind !== 'ticket') throw refusalOf({ result: 'This conversation is about no ticket.' });
    const tracker = await openMap(talk.map);
    return await tracker.change(async (writer) => {
      const { outcome } = (await store.read()).kept ?? {};
      if (!outcome) return { outcome: 'MAP_READY', message: 'The result has been recorded already.' };
      const effort = await writer.read();
      const ticket = effort.tickets.find(({ claim }) => claim?.token === talk.token) ?? findTicket(effort, talk.handle);
      const wrongKind = whyWrongHandler(ticket, outcome);
      if (wrongKind) throw refusalOf({ kind: wrongKind });
      const actor = { kind: 'agent', name: `the agent of ${ticket.claim?.owner ?? 'the user'}` } as const;
      const input = { ticket: ticket.handle, by: { token: talk.token }, outcome, onlyProposes: true };
      const completion = await executeLocked({ tracker, writer, actor }, conclude, input);
      await store.update((conversation) => (conversation.kept = undefined));
      return completion;
    });
  } catch (error) {
    await store.update(({ kept }) => kept && (kept.why = messageOf(error)));
    throw error;
  }
}
