import type { Completion } from '../../app/completion';
import { execute, NeedsPerson, type Operation } from '../../app/operation';
import type { Tracker } from '../../app/tracker';
import type { Actor } from '../../model/closing-gate';
import { Blocked, messageOf } from '../../model/errors';
import type { Call, Reply } from './command';

const AGENT: Actor = { kind: 'agent', name: 'an agent' };

export async function callerOf({ isAtTerminal, services }: Call, tracker: Tracker): Promise<Actor> {
  if (!isAtTerminal) return AGENT;
  // A tracker with accounts learns who is signed in by reading.
  await tracker.read();
  return { kind: 'person', name: await services.personAt(tracker) };
}

/** Executes it as whoever is calling. Where an agent needs the person's agreement, its client is asked for that. */
export async function executeAsCaller<Input, Output extends Completion>(
  call: Call,
  tracker: Tracker,
  operation: Operation<Input, Output>,
  input: Input,
): Promise<Output> {
  try {
    return await execute(tracker, await callerOf(call, tracker), operation, input);
  } catch (error) {
    const wish = error instanceof NeedsPerson ? error.wish : undefined;
    const reply =
      wish === undefined ? undefined : await call.askPerson?.(`Wayfinder: the agent wants to ${wish}`, undefined);
    if (!reply) throw error;
    if (!reply.accepts) throw new Blocked(`The person was asked, and did not agree. ${messageOf(error)}`);
    return execute(tracker, { ...AGENT, agreedTo: wish }, operation, input);
  }
}

export async function perform<Input>(
  call: Call,
  map: string,
  operation: Operation<Input>,
  input: Input,
): Promise<Reply> {
  return completionReply(await executeAsCaller(call, await call.services.openMap(map), operation, input));
}

export function completionReply(
  { outcome, message, recorded, created, unblocked, restedOn, changes }: Completion,
  more: object = {},
): Reply {
  const lists = Object.entries({ created, unblocked, restedOn }).flatMap(([name, tickets]) =>
    tickets?.length ? [[name, tickets.map(({ handle }) => handle)] as const] : [],
  );
  return {
    // The message leads, since a proposal's outcome is called BLOCKED although the caller has succeeded.
    json: { message, outcome, recorded, ...Object.fromEntries(lists), changes, ...more },
    text: () =>
      [
        `${recorded ? 'Recorded' : outcome}: ${message}`,
        ...(changes ?? []).map((change) => `  ${change}`),
        ...[...lists, ...Object.entries(more)].map(([name, value]) => `${name}: ${[value].flat().join(', ')}`),
      ].join('\n'),
    failed: outcome === 'RECONCILE_REQUIRED' || (outcome === 'BLOCKED' && !recorded),
  };
}
