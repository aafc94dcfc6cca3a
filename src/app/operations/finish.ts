import type { Actor } from '../../model/closing-gate';
import { routeDigest } from '../../model/digest';
import type { Effort, HandoffOutcome } from '../../model/effort';
import { Blocked } from '../../model/errors';
import { isAcceptor } from '../../model/acceptor';
import { checkExitGate, readinessTicket } from '../../model/exit-gate';
import { missingStatements, shownRoute, whyNotApprovable } from '../../model/finishing';
import { outcomeSchema } from '../../model/outcome';
import { Route } from '../../model/route';
import { changesSince, STATEMENT_NAMES, STATEMENTS, stateOfEntries } from '../../model/shown-route';
import type { ShownRoute, Statements } from '../../model/shown-route';
import type { Completion } from '../completion';
import { checkEntries } from '../map-entries';
import { executeLocked, refusedIf, type Objection, type Operation, type Work } from '../operation';
import { settle } from '../settle';
import { claim } from './claim';
import { conclude, type Conclusion } from './conclude';
import { editMap, setBoundaries } from './edit-map';
import { handOff } from './hand-off';
import { reopen } from './restate';

export interface Finish {
  /** The route as the person read it. */
  seen: ShownRoute;
  /** What they typed for whatever the map did not state. */
  typed: Statements;
  outcome: Exclude<HandoffOutcome, 'BLOCKED'>;
}

const isGiven = (entries: string[] = []) => entries.some((entry) => entry.trim() !== '');

/** The same words again are allowed, since an interrupted run may have written them. */
function checkNotStated(route: Route, typed: Statements): Objection | undefined {
  const shown = shownRoute(route);
  const name = STATEMENT_NAMES.find(
    (one) => isGiven(typed[one]) && shown[one] && shown[one].state !== stateOfEntries(typed[one] ?? []),
  );
  return refusedIf(name && `${STATEMENTS[name].label} has been stated meanwhile. Look at it first.`, name);
}

/** Writes the statements that the map lacks, and leaves those that it has. */
export const stateMissing: Operation<{ typed: Statements }> = {
  check: (route, _, { typed = {} }) => checkNotStated(route, typed),
  async run(work, { typed }) {
    const wanted = missingStatements(work.route.effort).filter((name) => isGiven(typed[name]));
    const { destination, acceptor, ...lists }: Statements = Object.fromEntries(wanted.map((one) => [one, typed[one]]));
    checkEntries(lists);
    if (destination) await executeLocked(work, editMap, { destination: destination.join('\n') });
    if (acceptor ?? Object.keys(lists).length > 0)
      await executeLocked(work, setBoundaries, { ...lists, acceptor: acceptor?.join(' ').trim() });
    return { outcome: 'MAP_READY', message: 'The map states them.' };
  },
};

function whyUnseen(route: Route, { seen, typed }: Pick<Finish, 'seen' | 'typed'>): string | undefined {
  const changes = changesSince(seen, shownRoute(route), typed);
  if (changes.length === 0) return undefined;
  return `The route has changed since it was shown. ${changes.slice(0, 5).join(' ')} Look at it again.`;
}

function whyNotTheirs(effort: Effort, actor: Actor, typed: Statements): string | undefined {
  const acceptor = effort.acceptor ?? typed.acceptor?.join(' ').trim() ?? '';
  if (!isAcceptor({ acceptor }, actor.name)) return `Only the product acceptor, ${acceptor}, may approve the route.`;
  const ticket = readinessTicket(effort);
  const owner = ticket?.status === 'CLAIMED' && !ticket.proposal ? ticket.claim?.owner : undefined;
  return owner === undefined || owner === actor.name
    ? undefined
    : `“${ticket?.title ?? ''}” is claimed by ${owner}. Release the claim first.`;
}

/** States what is missing, approves the route and hands it off. Run again, it does whichever of those are left. */
export const finish: Operation<Finish> = {
  check(route, actor, { seen, typed = {} }) {
    if (actor.kind !== 'person')
      return { needsPerson: 'Only a person can approve the route, in the editor or with `wayfinder review`.' };
    if (!seen) return refusedIf(whyNotApprovable(route));
    const lacking = missingStatements(route.effort).find((name) => !isGiven(typed[name]));
    return (
      refusedIf(whyUnseen(route, { seen, typed }) ?? whyNotApprovable(route)) ??
      refusedIf(lacking && `${STATEMENTS[lacking].label} is not stated. ${STATEMENTS[lacking].question}`, lacking) ??
      checkNotStated(route, typed) ??
      refusedIf(!checkExitGate(route).readiness.met && whyNotTheirs(route.effort, actor, typed))
    );
  },

  async run(work, input) {
    await executeLocked(work, stateMissing, input);
    // This creates the readiness ticket, or reopens one whose approval is void.
    const readiness = readinessTicket(work.route.effort);
    await settle(work.writer, readiness ? [readiness.handle] : [], false);
    const route = new Route(await work.writer.read());
    // The lock keeps out neither an editor nor a teammate on another machine.
    const unseen = whyUnseen(route, input);
    if (unseen) throw new Blocked(unseen);
    const approval = await approve({ ...work, route });
    if (approval?.outcome === 'RECONCILE_REQUIRED') return approval;
    return executeLocked(work, handOff, { outcome: input.outcome });
  },
};

async function approve(work: Work): Promise<Completion | undefined> {
  const { writer, route, actor } = work;
  const { readiness } = checkExitGate(route);
  const seen = readinessTicket(route.effort);
  if (!seen) throw new Blocked(readiness.reason);
  if (readiness.met) {
    if (seen.claim) await writer.changeTicket(seen, { kind: 'release' });
    return undefined;
  }
  const [ticket, owner] = [seen.handle, actor.name];
  if (seen.status === 'BLOCKED' || seen.status === 'DEFERRED') await executeLocked(work, reopen, { ticket });
  const replaces = seen.claim?.owner === owner ? seen.claim : undefined;
  const by: Conclusion['by'] =
    seen.status === 'CLAIMED' && seen.proposal
      ? { proposal: seen.proposal, isPassedOver: true }
      : { token: (await executeLocked(work, claim, { ticket, owner, replaces })).token };
  const outcome = outcomeSchema.parse({ kind: 'readiness', owner, route: routeDigest(route.effort) });
  return executeLocked(work, conclude, { ticket, by, seen, outcome });
}
