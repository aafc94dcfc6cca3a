import { EditableText } from '../../markdown/editable-text';
import { assess } from '../../model/assessment';
import { allTickets, type Effort } from '../../model/effort';
import { Blocked } from '../../model/errors';
import { hasLeftoverClaim } from '../../model/next-step';
import { describeLineChanges } from '../line-changes';
import { hasAcceptedFollowUps } from '../../model/waiting-follow-ups';
import { plural } from '../../model/words';
import type { Completion } from '../completion';
import { applyFollowUps } from '../follow-ups';
import type { Operation } from '../operation';
import { pendingPlan } from '../pending-plan';
import { finishPlan, type Progress } from '../plans';
import { strandedByRenames } from '../renames';
import { READINESS, readinessUpkeep, settle, settleMapText } from '../settle';
import type { TrackerWriter } from '../tracker';

const AGREES = 'The map agrees with its tickets. Nothing needs changing.';

/** Finishes whatever was interrupted, and brings the map into line with its tickets. It never writes an answer anew. */
export const reconcile: Operation<{ progress?: Progress }> = {
  worksOnClosedMap: () => true,
  async run({ writer, route: { effort: before } }, { progress }) {
    const plan = pendingPlan(before);
    if (plan) await finishPlan(writer, plan, progress);
    for (const { handle } of withKeptFollowUps(before)) await applyFollowUps(writer, handle);
    const planned = await writer.read();
    await repair(writer, planned);
    const changes = describeChanges(before, planned, (await writer.read()).text);
    const message = `The map agrees with its tickets, after ${plural(changes.length, 'change')}.`;
    return { outcome: 'MAP_READY', message: changes.length > 0 ? message : AGREES, changes };
  },
};

function describeChanges(before: Effort, planned: Effort, text: string): string[] {
  return [...describePlan(before), ...describeTicketRepairs(planned), ...describeLineChanges(before.text, text)];
}

async function repair(writer: TrackerWriter, { tickets }: Effort): Promise<void> {
  for (const ticket of tickets.filter(hasLeftoverClaim))
    if (ticket.status === 'RESOLVED') await writer.changeTicket(ticket, { kind: 'confirm' });
  await settle(
    writer,
    tickets.map(({ handle }) => handle),
    false,
  );
  for (const ticket of allTickets(await writer.read()).filter(hasLeftoverClaim))
    await writer.changeTicket(ticket, { kind: 'release' });
}

/** The same sentences, with nothing written. It cannot show the lines about tickets that do not exist yet. */
export function previewReconcile(effort: Effort): Completion {
  const unwritable = effort.problems.find(({ code }) => code === 'not-utf8');
  if (unwritable) throw new Blocked(`${effort.handle} cannot be reconciled. ${unwritable.message}`);
  const upkeep = readinessUpkeep(effort);
  const tickets = effort.tickets.map((ticket) =>
    typeof upkeep === 'object' && ticket === upkeep.reopen ? { ...ticket, status: 'OPEN' as const } : ticket,
  );
  const text = new EditableText(effort.text);
  settleMapText(text, assess({ ...effort, tickets }, Date.now()), tickets, { restamps: false });
  const changes = describeChanges(effort, effort, text.text);
  const message = `Nothing is written. It would make ${plural(changes.length, 'change')}.`;
  return { outcome: 'MAP_READY', message: changes.length > 0 ? message : AGREES, changes };
}

function withKeptFollowUps({ status, tickets }: Effort): Effort['tickets'] {
  return status === 'SUPERSEDED' ? [] : tickets.filter(hasAcceptedFollowUps);
}

function describePlan(effort: Effort): string[] {
  const titles = pendingPlan(effort)?.tickets.map(({ title }) => `“${title}”`);
  return [
    ...(titles ? [`Finish the interrupted change${titles.length > 0 ? `, with ${titles.join(', ')}` : ''}.`] : []),
    ...withKeptFollowUps(effort).map(({ title }) => `Finish applying the follow-ups of “${title}”.`),
  ];
}

function describeTicketRepairs(effort: Effort): string[] {
  const upkeep = readinessUpkeep(effort);
  return [
    ...(upkeep === 'create' ? [`Add the ticket “${READINESS.title}”`] : []),
    ...(typeof upkeep === 'object' ? [`Reopen “${upkeep.reopen.title}”, since its approval is void.`] : []),
    ...strandedByRenames(effort).map(({ ticket }) => `Name the renamed blocker of “${ticket.title}” by its id.`),
    ...allTickets(effort)
      .filter(hasLeftoverClaim)
      .map(({ title }) => `Release the claim that was left on “${title}”.`),
  ];
}
