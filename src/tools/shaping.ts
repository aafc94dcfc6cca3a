/** The operations that make and reshape a map. */
import { z, type ZodType } from 'zod';
import { findPacket } from '../format/packets';
import { assess } from '../model/assessment';
import { chartInputSchema, type ChartInput } from '../model/chart-input';
import { HANDOFF_OUTCOMES } from '../model/effort';
import { Blocked, InputError } from '../model/errors';
import { draftTicketSchema, type DraftTicket } from '../model/plan';
import { isFinished, modeOf } from '../model/ticket';
import { chart as writeChart, prepareChart } from '../workflow/chart';
import { findTicket } from '../workflow/find-ticket';
import { handOff as writeHandoff } from '../workflow/hand-off';
import { reconcile as reconcileMap } from '../workflow/reconcile';
import * as reshape from '../workflow/reshape';
import { editTicket, supersedeTicket } from '../workflow/revise';
import { readRoutePacket } from '../workflow/route-packet';
import { completionReply } from './completion-reply';
import type { Call, Reply } from './operation';

function parse<Value>(schema: ZodType<Value>, data: unknown): Value {
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw new InputError(z.prettifyError(parsed.error));
  return parsed.data;
}

// A misspelt key would otherwise drop a blocker or a decision without a word.
const strictTicket = draftTicketSchema.strict();
const strictChart = chartInputSchema
  .extend({
    tickets: z.array(strictTicket).default([]),
    decisions: z.array(chartInputSchema.shape.decisions.unwrap().element.strict()).default([]),
  })
  .strict();
const ready = (message: string, created?: Parameters<typeof completionReply>[0]['created']) =>
  completionReply({ outcome: 'MAP_READY', message, created });

export async function chart(
  input: { plan: string; home?: string; preview?: boolean },
  { services }: Call,
): Promise<Reply> {
  const data = findPacket(
    input.plan,
    'chart plan or grill-route-v1',
    (candidate) => 'destination' in candidate || 'name' in candidate || 'route' in candidate,
  );
  const reading = 'route' in data ? readRoutePacket(input.plan) : { input: parse<ChartInput>(strictChart, data) };
  if ('outcome' in reading) return completionReply(reading);
  const home = await services.openHome(input.home);
  const map = await prepareChart(home, reading.input);
  if (input.preview) {
    const writes = await home.preview(map);
    return { json: { writes }, text: () => writes.map(({ where, text }) => `── ${where}\n${text}`).join('\n') };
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
  {
    map,
    blocker,
    type,
    mode,
    ...draft
  }: { map: string; title: string; question?: string; type?: string; mode?: string; blocker?: string[] },
  { services }: Call,
): Promise<Reply> {
  const ticket = parse<DraftTicket>(strictTicket, {
    ...draft,
    type: type?.toUpperCase(),
    mode: mode?.toUpperCase(),
    blockers: blocker,
  });
  return ready(`“${ticket.title}” is added.`, await reshape.addTicket(await services.openMap(map), ticket));
}

export async function setBlockers(
  { map, ticket, blocker = [] }: { map: string; ticket: string; blocker?: string[] },
  { services }: Call,
): Promise<Reply> {
  await editTicket(await services.openMap(map), { handle: ticket }, { blockers: blocker });
  return ready('Its blockers are set.');
}

/** Superseding finishes a ticket, so an agent may only pass a person's question on to another ticket for a person. */
export async function supersede(
  input: { map: string; ticket: string; reason: string; successor?: string; title?: string; question?: string },
  { services, askPerson }: Call,
): Promise<Reply> {
  const tracker = await services.openMap(input.map);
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
    const reply = await askPerson?.(
      `Wayfinder: the agent wants to supersede “${title}”${existing ? ` by “${existing.title}”` : ', with nothing in its place'}.\n\n${input.reason}`,
      undefined,
    );
    if (!reply?.accepts)
      throw new Blocked(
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
  const drafts = parse<DraftTicket[]>(
    z.array(strictTicket),
    findPacket(tickets, '`tickets:` list or', (data) => 'tickets' in data).tickets,
  );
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
  const { packet, ...completion } = await writeHandoff(
    await services.openMap(map),
    parse(z.enum(HANDOFF_OUTCOMES), outcome.toUpperCase()),
  );
  return { ...completionReply(completion, { packet }), failed: completion.outcome === 'RECONCILE_REQUIRED' };
}
