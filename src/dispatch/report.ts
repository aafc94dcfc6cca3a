/** A worker's result is stored before anything else, and leaves the store only once its ticket holds it. */
import type { Completion } from '../app/completion';
import { executeLocked, objectionTo } from '../app/operation';
import { conclude } from '../app/operations/conclude';
import { requireStorable, tidy } from '../format/write/protect';
import { answerIn } from '../model/acceptance';
import { missingFields, whyWrongHandler } from '../model/closing-gate';
import { digestOf } from '../model/digest';
import { Blocked, messageOf, refusalOf } from '../model/errors';
import type { Outcome } from '../model/outcome';
import { findAssignment, findBinding, revisionsTold, workerRequest, type Assignment } from './assignment';
import { ownTicket, readAgain, type LocatedTicket } from './source';
import { keyText } from './binding';
import { rememberWrite } from './rewinds';
import type { Report, Stores } from './stores';
import type { Dispatcher, TickContext } from './tick-context';

/** The ticket, as it now stands, takes no such result. */
class NotTaken extends Blocked {}

/** The result itself is at fault, and its worker can mend it. A map or folder that cannot be read is no such fault. */
export function isInvalidResult(error: unknown): error is Error {
  return error instanceof Blocked && Object.keys(error.fields).length > 0;
}

export async function handInReport(
  dispatcher: Dispatcher,
  dispatchId: string,
  outcome: Outcome,
  onlyProposes = false,
): Promise<{ completion: Completion; assignment?: Assignment }> {
  requireStorable(outcome);
  const { binding } = await findBinding(dispatcher, dispatchId);
  const { checkout, map, handle, title } = binding;
  const id = digestOf([dispatchId, outcome]).slice(0, 16);
  const about = { id, dispatchId, checkout, map, handle, title };
  const report = { ...about, outcome, onlyProposes, revisions: revisionsTold(binding), needsUser: false };
  await dispatcher.reports.update((stored) => {
    stored.waiting = [...stored.waiting.filter((other) => other.id !== id), report];
  });
  let assignment: Assignment | undefined;
  try {
    assignment = await findAssignment(dispatcher, dispatchId);
    return { completion: await apply(dispatcher, assignment, report), assignment };
  } catch (error) {
    const missing = missingFields(outcome);
    const fault = assignment && isInvalidResult(error) ? error : Object.keys(missing).length > 0 && refusalOf(missing);
    if (fault) {
      await forgetReport(dispatcher, id);
      throw fault;
    }
    await noteFailure(dispatcher, report, error);
    const next = error instanceof NotTaken ? 'The user will be shown it' : 'The dispatcher will record it when it can';
    return { completion: keptCompletion(error, next) };
  }
}

export function keptCompletion(cause: unknown, next: string): Completion {
  const message = `Stored successfully, but not yet in the ticket. ${messageOf(cause)} ${next}, so you can stop.`;
  return { outcome: 'BLOCKED', recorded: 'kept', message };
}

/** Returns whether any reached its ticket. */
export async function applyWaitingReports(tick: TickContext, tickets: Map<string, LocatedTicket[]>, unread: string[]) {
  const { dispatcher, config, ledger } = tick;
  let hasApplied = false;
  for (const report of await reportsFor(dispatcher, config.checkout)) {
    if (unread.includes(report.map)) continue;
    const binding = ledger.all.find(({ dispatchId }) => dispatchId === report.dispatchId);
    const located = binding && ownTicket(binding, tickets.get(keyText(binding)));
    await tick.source.check();
    try {
      if (!binding) throw new NotTaken('Its binding was forgotten.');
      if (!located) throw new NotTaken(`“${report.title}” is no longer in the map that is being dispatched.`);
      await apply(dispatcher, { ...located, binding, config }, report);
      hasApplied = true;
    } catch (error) {
      await noteFailure(dispatcher, report, error);
    }
  }
  return hasApplied;
}

export async function reportsFor({ reports }: Stores, checkout: string): Promise<Report[]> {
  return (await reports.read()).waiting.filter((report) => report.checkout === checkout);
}

export function forgetReport({ reports }: Stores, id: string): Promise<void> {
  return reports.update((stored) => {
    stored.waiting = stored.waiting.filter((report) => report.id !== id);
  });
}

/** The tracker's lock keeps a worker and a tick from applying one report twice. */
function apply(stores: Stores, assigned: Assignment, report: Report): Promise<Completion> {
  const { tracker } = assigned;
  const { outcome } = report;
  return tracker.change(async (writer) => {
    const located = await readAgain(assigned, writer);
    if (!located) throw new NotTaken(`“${report.title}” is no longer in the map.`);
    const isWaiting = (await stores.reports.read()).waiting.some(({ id }) => id === report.id);
    let completion: Completion = { outcome: 'MAP_READY', message: `“${report.title}” has that result already.` };
    if (isWaiting && !holdsResult(located, outcome)) {
      const { actor, ...standing } = workerRequest({ ...assigned, ...located }, report.revisions);
      const input = { ...standing, onlyProposes: standing.onlyProposes === true || report.onlyProposes, outcome };
      const wrongKind = whyWrongHandler(located.ticket, outcome);
      if (wrongKind && !standing.onlyProposes) throw refusalOf({ kind: wrongKind });
      const objection = objectionTo(conclude, located.route, actor, input);
      if (objection) throw new NotTaken('refused' in objection ? objection.refused : objection.needsPerson);
      completion = await executeLocked({ tracker, writer, actor }, conclude, input);
    }
    await rememberWrite(stores, located, writer);
    await forgetReport(stores, report.id);
    return completion;
  });
}

/** After a crash between the ticket's write and the store's, or when a worker says the same again. */
export function holdsResult({ ticket, route }: Pick<LocatedTicket, 'ticket' | 'route'>, outcome: Outcome): boolean {
  // While the claim is there, concluding again finishes whatever was interrupted.
  if (ticket.claim) return false;
  if (outcome.kind === 'prototype-required')
    return route.waitsFor(ticket).some(({ question }) => question.startsWith(tidy(outcome.question)));
  if ('reason' in outcome)
    return ticket.status === outcome.kind.toUpperCase() && ticket.reason === tidy(outcome.reason);
  return ticket.status === 'RESOLVED' && ticket.answer === tidy(answerIn(outcome) ?? '');
}

async function noteFailure({ reports }: Stores, report: Report, error: unknown): Promise<void> {
  const failure = { why: messageOf(error), needsUser: error instanceof NotTaken || isInvalidResult(error) };
  if (failure.why === report.why) return;
  await reports.update(({ waiting }) => {
    for (const stored of waiting) if (stored.id === report.id) Object.assign(stored, failure);
  });
}
