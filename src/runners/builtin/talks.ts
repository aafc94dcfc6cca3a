/** A talk is a session that a person starts, with no dispatch. It runs in the checkout, and may only read unless allowed. */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { executeLocked } from '../../app/operation';
import { conclude } from '../../app/operations/conclude';
import type { Completion } from '../../app/completion';
import type { AgentSettings } from '../../dispatch/config';
import { holdsResult, isInvalidResult, keptCompletion } from '../../dispatch/report';
import { holdsSlot, Refused } from '../../dispatch/runner';
import { requireStorable } from '../../format/write/protect';
import { missingFields, whyWrongHandler } from '../../model/closing-gate';
import { digestOf } from '../../model/digest';
import type { Effort } from '../../model/effort';
import { Blocked, messageOf, refusalOf } from '../../model/errors';
import type { Outcome } from '../../model/outcome';
import { Route } from '../../model/route';
import type { KnownType } from '../../model/ticket';
import { findTicket } from '../../app/find-ticket';
import { requireAgent } from './agent-process';
import { conversationOf } from './conversation-store';
import { keepMapCopy, writeMapCopy } from './map-copy';
import type { OpenMap } from './session-claim';
import { StoredSession, type SessionRecord, type Talk } from './session-store';
import { startTurn, stopTurn } from './turns';

export interface NewTalk {
  talk: Talk;
  checkout: string;
  settings: AgentSettings;
  type: KnownType;
  prompt(dispatchId: string): string;
  /** The ticket's map. If it takes a sign-in to read, the agent's `show` falls back on a copy. A draft is always judged by one. */
  effort?: Effort;
}

/** One claim has one talk, however many windows start it. */
export async function startTalk(stateFolder: string, cli: string, wanted: NewTalk): Promise<StoredSession> {
  const { talk, checkout, settings, type } = wanted;
  const dispatchId = randomUUID();
  const session = new StoredSession(stateFolder, digestOf(talk.kind === 'ticket' ? talk : dispatchId).slice(0, 16));
  requireAgent(settings);
  if (wanted.effort) await (talk.kind === 'draft' ? writeMapCopy : keepMapCopy)(session, wanted.effort);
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

export async function endTalk(session: StoredSession): Promise<void> {
  await conversationOf(session).update((conversation) => (conversation.isEnded = true));
  const seen = await session.observe();
  // It may end by itself first.
  if (holdsSlot(seen) && !seen.turn?.isAttended) await stopTurn(session).catch(() => undefined);
}

/** For a ticket that the person has claimed again, so that the talk goes on with all that was said in it. */
export async function passClaimTo(session: StoredSession, talk: Talk): Promise<void> {
  const busy = new Blocked('Its agent is still in a turn. Try again once that has ended.');
  await session.betweenTurns(busy, () => session.write({ ...session.read(), talk }));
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

/** The result itself is at fault, and its agent can mend it. */
class FaultyResult extends Blocked {}

/** The agent gets no token, so where it cannot reach the tracker, its result waits for `applyKeptResult`. */
export async function handInFromTalk(session: StoredSession, outcome: Outcome, openMap: OpenMap): Promise<Completion> {
  requireStorable(outcome);
  if (session.read().talk?.kind !== 'ticket') throw new Blocked('This conversation has no ticket.');
  const store = conversationOf(session);
  const { kept: earlier, isEnded } = await store.read();
  if (isEnded) throw new Blocked('The person has ended this conversation, so it takes no result.');
  await store.update((conversation) => (conversation.kept = { outcome }));
  try {
    return await applyKeptResult(session, openMap);
  } catch (error) {
    const missing = missingFields(outcome);
    const fault = error instanceof FaultyResult ? error : Object.keys(missing).length > 0 && refusalOf(missing);
    if (!fault) return keptCompletion(error, 'Wayfinder will record it for the user, or show it to them');
    await store.update((conversation) => (conversation.kept = earlier));
    throw fault;
  }
}

/** A person is present, so a result that would finish the ticket is always a proposal. */
export async function applyKeptResult(session: StoredSession, openMap: OpenMap): Promise<Completion> {
  const [store, { talk }] = [conversationOf(session), session.read()];
  try {
    if (talk?.kind !== 'ticket') throw refusalOf({ result: 'This conversation is about no ticket.' });
    const tracker = await openMap(talk.map);
    return await tracker.change(async (writer) => {
      const { outcome } = (await store.read()).kept ?? {};
      let completion: Completion = { outcome: 'MAP_READY', message: 'The result has been recorded already.' };
      if (!outcome) return completion;
      const effort = await writer.read();
      const ticket = effort.tickets.find(({ claim }) => claim?.token === talk.token) ?? findTicket(effort, talk.handle);
      const wrongKind = whyWrongHandler(ticket, outcome);
      if (wrongKind) throw new FaultyResult(`kind: ${wrongKind}`, { kind: wrongKind });
      const actor = { kind: 'agent', name: `the agent of ${ticket.claim?.owner ?? 'the user'}` } as const;
      const input = { ticket: ticket.handle, by: { token: talk.token }, outcome, onlyProposes: true };
      if (!holdsResult({ route: new Route(effort), ticket }, outcome))
        completion = await executeLocked({ tracker, writer, actor }, conclude, input).catch((error: unknown) => {
          if (!isInvalidResult(error)) throw error;
          throw new FaultyResult(error.message, error instanceof Blocked ? error.fields : {});
        });
      await store.update((conversation) => {
        conversation.handedIn++;
        // The agent may have handed in another meanwhile.
        if (isDeepStrictEqual(conversation.kept?.outcome, outcome)) conversation.kept = undefined;
      });
      return completion;
    });
  } catch (error) {
    // A window watches this file, and would try again at each write.
    const why = messageOf(error);
    if ((await store.read()).kept?.why !== why) await store.update(({ kept }) => kept && (kept.why = why));
    throw error;
  }
}
