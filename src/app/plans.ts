import { removeFog } from '../format/write/list-edits';
import { dropSection, setMapStatus, setSection } from '../format/write/map-edits';
import { tidy } from '../format/write/protect';
import { formatRejection } from '../format/write/records';
import { fenced } from '../markdown/inline';
import type { Effort } from '../model/effort';
import { Blocked } from '../model/errors';
import type { Plan } from '../model/plan';
import { modeOf, type Ticket } from '../model/ticket';
import { oneLine, titleKey, withoutFormatting } from '../model/words';
import { findBlocker, findTicket } from './find-ticket';
import { editMapText, updateLists } from './map-index';
import type { TrackerWriter } from './tracker';

export interface Progress {
  report?(done: number, total: number, title: string): void;
  signal?: AbortSignal;
}

export function formatPlan(plan: Plan): string {
  return `Wayfinder removes this section once everything in it is written.\n\n${fenced(JSON.stringify(plan, null, 1), 'json')}`;
}

/** Whether the interrupted change is of this kind, so that running it again may finish it. */
export function isResuming({ status, chartPlan = '' }: Effort, kind: Plan['purpose']['kind']): boolean {
  return status !== 'SUPERSEDED' && new RegExp(`"kind":\\s*"${kind}"`).test(chartPlan);
}

/** Writes the plan into the map, and then carries it out. Returns its tickets. */
export async function runPlan(writer: TrackerWriter, plan: Plan): Promise<Ticket[]> {
  // Menus load this file for its rules, and are spared the schema library.
  const { isSamePlan, pendingPlan } = await import('./pending-plan');
  const pending = pendingPlan(await writer.read());
  if (pending && !isSamePlan(pending, plan)) {
    throw new Blocked('An earlier change to this map was interrupted. Reconcile the map first.');
  }
  if (!pending)
    await editMapText(writer, (text) => {
      setSection(text, 'chartPlan', formatPlan(plan));
    });
  return finishPlan(writer, plan);
}

/** Every step looks before it writes, so a plan can be finished from wherever it stopped. */
export async function finishPlan(writer: TrackerWriter, plan: Plan, progress: Progress = {}): Promise<Ticket[]> {
  const created = await createTickets(writer, plan.tickets, plan.purpose.kind === 'chart', progress);
  const { purpose } = plan;
  const touched = created.map(({ handle }) => handle);
  if (purpose.kind === 'prototype') await waitForPrototype(writer, purpose.decision, created);
  if (purpose.kind === 'supersede') {
    const effort = await writer.read();
    const successor = purpose.successor === undefined ? created[0] : findTicket(effort, purpose.successor);
    const { reason } = purpose;
    await writer.changeTicket(
      findTicket(effort, purpose.ticket),
      { kind: 'reason', status: 'SUPERSEDED', reason },
      { kind: 'status', status: 'SUPERSEDED', successor },
    );
    touched.push(purpose.ticket);
  }

  const effort = await writer.read();
  await editMapText(writer, (text) => {
    updateLists(
      text,
      effort,
      [...new Set(touched)].map((handle) => findTicket(effort, handle)),
    );
    if (purpose.kind === 'graduate') removeFog(text, { text: purpose.fog });
    dropSection(text, 'chartPlan');
    if (effort.status === 'CHARTING') setMapStatus(text, 'ACTIVE');
  });
  return created;
}

async function waitForPrototype(writer: TrackerWriter, handle: string, prototypes: Ticket[]): Promise<void> {
  const effort = await writer.read();
  const decision = findTicket(effort, handle);
  const waitsFor = [...decision.blockedBy, ...prototypes.map((prototype) => prototype.handle)];
  const blockers = [...effort.foreign, ...effort.tickets].filter((ticket) => waitsFor.includes(ticket.handle));
  const rejection = formatRejection('The decision needs a prototype first.', 'the escalation');
  const passedOver = decision.proposal ? [{ kind: 'settle-proposal' as const, rejection }] : [];
  // A claim with no token may be a teammate's assignment, which is not ours to end.
  const ours = { ...decision, claim: decision.claim?.token === undefined ? undefined : decision.claim };
  await writer.changeTicket(ours, { kind: 'blockers', blockers }, ...passedOver, { kind: 'release' });
}

/** Titles are unique among a plan's tickets and those already there, so a title shows that one was written. */
export async function createTickets(
  writer: TrackerWriter,
  drafts: Plan['tickets'],
  isChart = false,
  progress: Progress = {},
): Promise<Ticket[]> {
  const effort = await writer.read();
  const existing = new Map(effort.tickets.map((ticket) => [titleKey(ticket.title), ticket]));
  const planned = new Set(drafts.map(({ title }) => titleKey(title)));
  // A chart's map began empty, so a ticket with another title and a planned question was renamed after it was written.
  const renamed = new Set(isChart ? effort.tickets.filter(({ title }) => !planned.has(titleKey(title))) : []);
  const created = new Map<string, Ticket>();
  for (const [at, draft] of drafts.entries()) {
    if (progress.signal?.aborted)
      throw new Blocked(`Charting stopped after ${at} of ${drafts.length} tickets. Reconcile the map to finish it.`);
    progress.report?.(at, drafts.length, draft.title);
    const wanted = {
      title: oneLine(draft.title),
      question: tidy(draft.question) || oneLine(draft.title),
      type: draft.type,
      mode: modeOf(draft.type, draft.mode),
      blockers: draft.blockers.map((name) => created.get(titleKey(name)) ?? findBlocker(effort, name)),
      resolved: draft.resolved,
      position: isChart ? at + 1 : undefined,
    };
    const asksTheSame = ({ question }: Ticket) => withoutFormatting(question) === withoutFormatting(wanted.question);
    const started = existing.get(titleKey(draft.title)) ?? [...renamed].find(asksTheSame);
    if (started) renamed.delete(started);
    const ticket = await writer.createTicket(wanted, started);
    const whole =
      wanted.blockers.every(({ handle }) => ticket.blockedBy.includes(handle)) &&
      (!draft.resolved || ticket.answer === tidy(draft.resolved.answer));
    if (!whole) throw new Blocked(`“${draft.title}” does not read back as it was written.`);
    created.set(titleKey(draft.title), ticket);
  }
  return [...created.values()];
}
