import type { Effort } from '../../model/effort';
import { Blocked } from '../../model/errors';
import { checkExitGate } from '../../model/exit-gate';
import { isHandedOff } from '../../model/next-step';
import type { Route } from '../../model/route';
import { hasMap, type BuildTicket } from '../../model/spec';
import type { Draft } from '../../model/spec-draft';
import type { Stage } from '../../model/stages';
import { plural, quoteTitles, titleKey } from '../../model/words';
import type { Completion } from '../completion';
import { refusedIf, type Operation } from '../operation';
import type { Progress } from '../plans';
import type { PlannedWrite } from '../tracker';

const ONLY_A_PERSON = { needsPerson: 'Only a person can write a draft, in the editor or with wayfinder review.' };

export function whyNotDrafted({ spec, title }: Effort, stage: Stage): string | undefined {
  if (stage === 'tickets') return spec ? undefined : `“${title}” has no spec to cut. Write the spec first.`;
  return spec && `There is a spec already, ${spec.handle}, and Wayfinder never overwrites one.`;
}

/** Nothing, once the map is handed off or its owner has closed it. */
export function whatIsUnsettled(route: Route): string[] {
  const { effort } = route;
  if (!hasMap(effort) || effort.isClosed || isHandedOff(effort)) return [];
  const unmet = Object.values(checkExitGate(route)).filter(({ met }) => !met);
  return unmet.length > 0 ? unmet.map(({ reason }) => reason) : ['The map has not been handed off.'];
}

interface Writing<Of extends Stage> {
  draft: Extract<Draft, { stage: Of }>;
  /** For a write that was interrupted: the handles of the spec and build tickets that were there before it began. */
  before?: readonly string[];
}

/** It leaves the map and its tickets alone, so the approval and the handoff stand. */
export const writeSpec: Operation<Writing<'spec'> & { knowsUnsettled?: boolean }> = {
  check(route, _actor, { draft, before, knowsUnsettled }) {
    const { effort } = route;
    const mayBeOurs = effort.spec !== undefined && before?.includes(effort.spec.handle) === false;
    const unsettled = draft && !knowsUnsettled ? whatIsUnsettled(route) : [];
    return (
      refusedIf(!mayBeOurs && whyNotDrafted(effort, 'spec')) ??
      refusedIf(unsettled.length > 0 && `The map is not settled. ${unsettled.join(' ')}`) ??
      ONLY_A_PERSON
    );
  },
  async run({ writer }, { draft }) {
    const { handle } = await writer.createSpec(draft.spec);
    return { outcome: 'MAP_READY', message: `The spec is written: ${handle}` };
  },
};

export function buildsByTitle({ builds }: Effort): Map<string, BuildTicket> {
  return new Map(builds.map((ticket) => [titleKey(ticket.title), ticket]));
}

/** A draft's titles are unique, so a title shows that its ticket was written. */
export const cutIntoTickets: Operation<Writing<'tickets'> & { progress?: Progress }> = {
  check: ({ effort }) => refusedIf(whyNotDrafted(effort, 'tickets')) ?? ONLY_A_PERSON,
  async run({ writer, route }, { draft: { tickets }, before, progress = {} }) {
    const known = buildsByTitle(route.effort);
    const planned = new Set(tickets.map(({ title }) => titleKey(title)));
    const blockerNamed = (name: string) => known.get(titleKey(name)) ?? route.ticket(name);
    const gone = tickets
      .flatMap(({ blockers }) => blockers)
      .find((to) => !planned.has(titleKey(to)) && !blockerNamed(to));
    if (gone !== undefined) throw new Blocked(`The draft waits for ${gone}, which is no longer a ticket.`);
    const [created, passedOver]: [BuildTicket[], BuildTicket[]] = [[], []];
    for (const [at, drafted] of tickets.entries()) {
      if (progress.signal?.aborted)
        throw new Blocked(`It stopped after ${at} of ${tickets.length} tickets. Write the draft again to finish.`);
      progress.report?.(at, tickets.length, drafted.title);
      const started = known.get(titleKey(drafted.title));
      if (started && before?.includes(started.handle) !== false) {
        passedOver.push(started);
        continue;
      }
      const blockers = drafted.blockers.flatMap((name) => blockerNamed(name) ?? []);
      const ticket = await writer.createBuildTicket({ ...drafted, blockers }, started);
      if (!blockers.every(({ handle }) => ticket.blockedBy.includes(handle)))
        throw new Blocked(`“${drafted.title}” does not read back as it was written.`);
      known.set(titleKey(drafted.title), ticket);
      created.push(ticket);
    }
    const left = passedOver.length > 0 ? ` Already there, and left unchanged: ${quoteTitles(passedOver)}.` : '';
    return { outcome: 'MAP_READY', message: `Wrote ${plural(created.length, 'build ticket')}.${left}`, created };
  },
};

/** It writes nothing, and is an operation only because a writer knows where things go. */
export const previewDraft: Operation<{ draft: Draft }, Completion & { writes: PlannedWrite[] }> = {
  async run({ writer, route }, { draft }) {
    const known = buildsByTitle(route.effort);
    const tickets = (draft.stage === 'tickets' ? draft.tickets : [])
      .filter(({ title }) => !known.has(titleKey(title)))
      .map((ticket) => ({ ...ticket, blockers: ticket.blockers.map((name) => route.ticket(name)?.title ?? name) }));
    const writes = await writer.previewBuild(draft.stage === 'spec' ? draft.spec : undefined, tickets);
    return { outcome: 'MAP_READY', message: 'Nothing is written yet.', writes };
  },
};
