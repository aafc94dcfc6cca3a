/** The operations that make and reshape a map. */
import { findPacket } from '../format/packets';
import { assess } from '../model/assessment';
import { HANDOFF_OUTCOMES } from '../model/effort';
import { Blocked, InputError, required } from '../model/errors';
import { Route } from '../model/route';
import { isFinished, modeOf, type Ticket } from '../model/ticket';
import { quoteTitles } from '../model/words';
import { chart as writeChart, prepareChart } from '../workflow/chart';
import { findBlocker, findTicket } from '../workflow/find-ticket';
import { handOff as writeHandoff } from '../workflow/hand-off';
import { reconcile as reconcileMap } from '../workflow/reconcile';
import * as reshape from '../workflow/reshape';
import { editTicket, reopenTicket, supersedeTicket } from '../workflow/revise';
import { readRoutePacket } from '../workflow/route-packet';
import { completionReply } from './completion-reply';
import type { Call, Reply } from './operation';
import { oneOf, readDraft, readDrafts, readPlan } from './plan-input';

const ready = (message: string, created?: Ticket[]) => completionReply({ outcome: 'MAP_READY', message, created });

export async function chart(
  input: { plan: string; home?: string; preview?: boolean },
  { services }: Call,
): Promise<Reply> {
  const data = findPacket(
    input.plan,
    'chart plan or grill-route-v1',
    (candidate) => 'destination' in candidate || 'name' in candidate || 'route' in candidate,
  );
  const reading = 'route' in data ? readRoutePacket(input.plan) : { input: readPlan(data) };
  if ('outcome' in reading) return completionReply(reading);
  const home = await services.openHome(input.home);
  const map = await prepareChart(home, reading.input);
  if (input.preview) {
    const writes = await home.preview(map);
    const lines = writes.flatMap(({ where, warning, text }) => [`── ${where}`, ...(warning ? [warning] : []), text]);
    return { json: { writes }, text: () => lines.join('\n') };
  }
  const { tracker, ...completion } = await writeChart(home, map);
  const { route } = assess(await tracker.read(), Date.now());
  const research = route.frontier
    .filter(({ type, mode }) => type === 'EVIDENCE' && mode === 'AFK')
    .map(({ handle }) => handle);
  return completionReply(completion, {
    map: tracker.location,
    ...(research.length > 0 && { couldBeDispatched: research }),
  });
}

export async function addTicket(
  { map, blocker, ...draft }: { map: string; title: string; blocker?: string[] },
  { services }: Call,
): Promise<Reply> {
  const ticket = readDraft({ ...draft, blockers: blocker }, 'The ticket');
  return ready(`“${ticket.title}” is added.`, await reshape.addTicket(await services.openMap(map), ticket));
}

async function requireAgreement({ askPerson }: Call, wish: string, otherwise: string): Promise<void> {
  const reply = await askPerson?.(`Wayfinder: the agent wants to ${wish}`, undefined);
  if (!reply?.accepts) throw new Blocked(otherwise);
}

/** A deferral blocks until the acceptor says that it does not, so an agent cannot just take the edge away. */
export async function setBlockers(
  { map, ticket: name, blocker = [] }: { map: string; ticket: string; blocker?: string[] },
  call: Call,
): Promise<Reply> {
  const tracker = await call.services.openMap(map);
  const route = new Route(await tracker.read());
  const ticket = findTicket(route.effort, name);
  const wanted = blocker.map((other) => findBlocker(route.effort, other));
  const isKept = (deferred: Ticket) => wanted.some((kept) => kept === deferred || kept.successor === deferred.handle);
  const dropped = route.waitsFor(ticket).filter((other) => other.status === 'DEFERRED' && !isKept(other));
  if (dropped.length > 0) {
    await requireAgreement(
      call,
      `let “${ticket.title}” go on without what was deferred: ${quoteTitles(dropped)}.`,
      `“${ticket.title}” waits for what was deferred: ${quoteTitles(dropped)}. Only a person can let it go on without that.`,
    );
  }
  await editTicket(tracker, ticket, { blockers: wanted.map(({ handle }) => handle) });
  return ready(`“${ticket.title}” is blocked by ${quoteTitles(wanted) || 'nothing'}.`);
}

/** A finished ticket is a record, which is superseded and never undone. */
export async function reopen(
  { map, ticket: name }: { map: string; ticket: string },
  { services }: Call,
): Promise<Reply> {
  const tracker = await services.openMap(map);
  return completionReply(await reopenTicket(tracker, name, { onlyUnfinished: true }));
}

export async function setBoundaries(
  input: { map: string; scope?: string[]; acceptance?: string[]; 'out-of-scope'?: string[]; acceptor?: string },
  { services }: Call,
): Promise<Reply> {
  const [scope, acceptance, outOfScope] = [input.scope, input.acceptance, input['out-of-scope']].map((entries) =>
    entries?.length ? entries.map((entry) => required('entry', entry, 'A boundary cannot be empty.')) : undefined,
  );
  const acceptor = input.acceptor?.trim();
  if (!scope && !acceptance && !outOfScope && !acceptor)
    throw new InputError('Give a scope, an acceptance, what is out of scope, or the acceptor.');
  const tracker = await services.openMap(input.map);
  const named = (await tracker.read()).acceptor;
  if (acceptor && named !== null && named !== acceptor)
    throw new Blocked(`The product acceptor is ${named}. A person changes that in the map itself.`);
  await reshape.stateBoundaries(tracker, { scope, acceptance, outOfScope, acceptor });
  return ready('The map states them.');
}

/** Superseding finishes a ticket, so an agent may only pass a person's question on to another ticket for a person. */
export async function supersede(
  input: { map: string; ticket: string; reason: string; successor?: string; title?: string; question?: string },
  call: Call,
): Promise<Reply> {
  const tracker = await call.services.openMap(input.map);
  const effort = await tracker.read();
  const { handle, title, type, mode } = findTicket(effort, input.ticket);
  if (input.successor !== undefined && input.title !== undefined)
    throw new InputError('Give a successor that exists, or the title of a new one, but not both.');
  if (input.question !== undefined && input.title === undefined)
    throw new InputError('A question is for a new ticket, which needs a title.');
  const draft =
    input.title === undefined
      ? undefined
      : {
          title: input.title,
          question: input.question ?? '',
          type: type === 'OTHER' ? ('DECISION' as const) : type,
          mode,
          blockers: [],
        };
  const existing = input.successor === undefined ? undefined : findTicket(effort, input.successor);
  const staysWithPerson = draft
    ? modeOf(draft.type, draft.mode) === 'HITL'
    : existing?.mode === 'HITL' && !isFinished(existing);
  if (mode === 'HITL' && !staysWithPerson) {
    await requireAgreement(
      call,
      `supersede “${title}”${existing ? ` by “${existing.title}”` : ', with nothing in its place'}.\n\n${input.reason}`,
      `“${title}” is a person’s to settle. Give the title of a new ticket for them, or ask them to supersede it in the editor.`,
    );
  }
  return completionReply(await supersedeTicket(tracker, handle, input.reason, draft ?? existing?.handle));
}

export async function addFog({ map, fog }: { map: string; fog: string }, { services }: Call): Promise<Reply> {
  await reshape.addFog(await services.openMap(map), fog);
  return ready('The fog is added.');
}

export async function graduateFog(
  { map, fog, tickets }: { map: string; fog: string; tickets: string },
  { services }: Call,
): Promise<Reply> {
  const drafts = readDrafts(findPacket(tickets, '`tickets:`', (data) => 'tickets' in data).tickets);
  return ready('The fog is now tickets.', await reshape.graduateFog(await services.openMap(map), fog, drafts));
}

export async function ruleOutFog(
  { map, fog, reason }: { map: string; fog: string; reason: string },
  { services }: Call,
): Promise<Reply> {
  await reshape.ruleOutFog(await services.openMap(map), fog, reason);
  return ready('The fog is out of scope.');
}

export async function reconcile({ map }: { map: string }, { services }: Call): Promise<Reply> {
  await reconcileMap(await services.openMap(map));
  return ready('The map agrees with its tickets.');
}

export async function handOff(
  { map, outcome = 'READY_FOR_SPEC' }: { map: string; outcome?: string },
  { services }: Call,
): Promise<Reply> {
  const { packet, handle, ...completion } = await writeHandoff(
    await services.openMap(map),
    oneOf(HANDOFF_OUTCOMES, outcome, 'The outcome'),
  );
  return {
    json: completionReply(completion, { handle, packet }).json,
    text: () => `${completionReply(completion, { handle }).text()}\n\n${packet.trimEnd()}`,
    failed: completion.outcome === 'RECONCILE_REQUIRED',
  };
}
