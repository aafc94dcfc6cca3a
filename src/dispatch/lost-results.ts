/** The user's ways out for a result that its ticket does not hold: one that git took away, or one that was not taken. */
import { orReconcileRequired, type Completion } from '../app/completion';
import { HeldElsewhere } from '../app/held-elsewhere';
import { execute, type Operation } from '../app/operation';
import { comment } from '../app/operations/discuss';
import { propose } from '../app/proposals';
import { settle } from '../app/settle';
import type { TrackerWriter } from '../app/tracker';
import { keepWorkerFiles } from '../app/worker-files';
import { yamlBlock } from '../format/packets/packets';
import type { Actor } from '../model/closing-gate';
import { Blocked } from '../model/errors';
import { isFinished } from '../model/ticket';
import { claimOf, keyText, type Binding } from './binding';
import { forgetReport, reportsFor } from './report';
import { changesToRestore, lostOutcome, rememberWrite } from './rewinds';
import { locateTickets, readAgain, type LocatedTicket } from './source';
import type { Report } from './stores';
import type { Dispatcher } from './tick-context';

export interface TicketInCheckout {
  checkout: string;
  map: string;
  handle: string;
}

const NOTHING_LOST = 'That ticket has no result that waits to be restored.';

async function locate(dispatcher: Dispatcher, { checkout, map, handle }: TicketInCheckout) {
  const config = await dispatcher.configs.get(checkout);
  if (!config) throw new Blocked('Dispatch has not been set up for this checkout.');
  const source = await dispatcher.sourceFor(config);
  await source.check();
  const bound = (await dispatcher.ledger.bindings()).filter((binding) => binding.checkout === checkout);
  const { maps } = await source.read(bound.map((binding) => ({ ...binding, phase: 'active' })));
  const tickets = [...locateTickets(maps).values()].flat();
  return tickets.find(({ tracker, ticket }) => tracker.location === map && ticket.handle === handle);
}

async function reportOn(dispatcher: Dispatcher, { checkout, map, handle }: TicketInCheckout) {
  return (await reportsFor(dispatcher, checkout)).find((report) => report.map === map && report.handle === handle);
}

/** The whole of a result, as Markdown. */
export function describeResult({ outcome }: Pick<Report, 'outcome'>): string {
  const isFilled = ([, value]: [string, unknown]) => value !== '' && !(Array.isArray(value) && value.length === 0);
  return yamlBlock(Object.fromEntries(Object.entries(outcome).filter(isFilled)));
}

/** A rewound outcome is written back. A report becomes a proposal, or a comment if the ticket is finished. */
export async function restoreResult(dispatcher: Dispatcher, where: TicketInCheckout): Promise<Completion> {
  const [located, report] = [await locate(dispatcher, where), await reportOn(dispatcher, where)];
  if (!located) throw new Blocked('Its ticket is no longer in the map. Copy the result, and then discard it.');
  const lost = lostOutcome(located, (await dispatcher.outcomes.read()).tickets);
  if (lost) return execute(located.tracker, { kind: 'person', name: '' }, writeBack(dispatcher, located), {});
  if (!report) throw new Blocked(NOTHING_LOST);
  const binding = (await dispatcher.ledger.bindings()).find(({ dispatchId }) => dispatchId === report.dispatchId);
  const worker: Actor = { kind: 'worker', name: binding ? `the worker on ${binding.branch}` : 'a worker' };
  const completion = await execute(located.tracker, worker, offer(dispatcher, located, report, binding?.directory), {});
  await forgetReport(dispatcher, report.id);
  return completion;
}

/** Its worker is still on the ticket, and git has taken the claim away. */
function lacksClaim({ agentId, phase, trouble }: Binding, { rules, route, ticket }: LocatedTicket): boolean {
  const isAtWork = agentId !== null && (phase === 'active' || phase === 'paused' || trouble === 'claim-lost');
  return isAtWork && rules.canBeRewound && ticket.status === 'OPEN' && route.isFree(ticket);
}

/** A proposal stays with its worker, who must hear of a rejection. */
async function restoreClaim(dispatcher: Dispatcher, stale: LocatedTicket, writer: TrackerWriter): Promise<void> {
  const located = await readAgain(stale, writer);
  const binding = (await dispatcher.ledger.bindings()).find((bound) => keyText(bound) === keyText(stale.key));
  if (!located || !binding || !lacksClaim(binding, located)) return;
  await writer.claimForDispatch(located.ticket, claimOf(binding, dispatcher.now())).catch((error: unknown) => {
    // The proposal is safe, and the binding shows that its claim is gone.
    if (!(error instanceof HeldElsewhere)) throw error;
  });
}

function writeBack(dispatcher: Dispatcher, stale: LocatedTicket): Operation<object> {
  return {
    async run({ writer }) {
      const located = await readAgain(stale, writer);
      const lost = located && lostOutcome(located, (await dispatcher.outcomes.read()).tickets);
      if (!lost) throw new Blocked(NOTHING_LOST);
      const { route, ticket } = located;
      const release = lost.status === 'OPEN' ? [] : [{ kind: 'release' } as const];
      await writer.changeTicket(ticket, ...changesToRestore(route, lost), ...release);
      await restoreClaim(dispatcher, located, writer);
      return orReconcileRequired(writer, `“${ticket.title}” is restored`, async () => {
        await settle(writer, [ticket.handle]);
        return { outcome: 'MAP_READY' };
      });
    },
  };
}

function offer(
  dispatcher: Dispatcher,
  stale: LocatedTicket,
  report: Report,
  worktree: string | null | undefined,
): Operation<object> {
  return {
    async run(work) {
      const { writer, tracker, route, actor } = work;
      const ticket = route.ticket(stale.ticket.handle);
      if (!ticket) throw new Blocked(`“${report.title}” is no longer in the map.`);
      const outcome = worktree
        ? await keepWorkerFiles(writer, ticket, report.outcome, { roots: tracker.roots, worktree })
        : report.outcome;
      if (!isFinished(ticket)) {
        const completion = await propose(writer, ticket, outcome, actor, false);
        await restoreClaim(dispatcher, stale, writer);
        await rememberWrite(dispatcher, stale, writer);
        return completion;
      }
      const text = `This result was handed in after the ticket was finished. It is not its answer.\n\n${describeResult({ outcome })}`;
      return comment.run(work, { ticket: ticket.handle, text });
    },
  };
}

/** A rewound ticket may then be run again. */
export async function discardResult(dispatcher: Dispatcher, where: TicketInCheckout): Promise<void> {
  const located = await locate(dispatcher, where).catch(() => undefined);
  if (located && lostOutcome(located, (await dispatcher.outcomes.read()).tickets)) {
    await dispatcher.ledger.open(async (ledger) => {
      const binding = ledger.get(located.key);
      // A closed binding claims its ticket again, for the same session.
      if (binding && lacksClaim(binding, located))
        await ledger.save(binding, { phase: 'closed', trouble: null, diagnostic: null });
      await dispatcher.outcomes.update(({ tickets }) => Reflect.deleteProperty(tickets, keyText(located.key)));
    });
    return;
  }
  const report = await reportOn(dispatcher, where);
  if (!report) throw new Blocked(NOTHING_LOST);
  await forgetReport(dispatcher, report.id);
}
