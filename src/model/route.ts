import { findCycles } from './cycles';
import type { Effort } from './effort';
import type { Problem } from './problem';
import { atOnce, inBatches, type Steps } from './steps';
import { isFinished, type Ticket } from './ticket';
import { addTo, fitted, quoteTitles } from './words';

const BATCH = 500;
const NONE: readonly Ticket[] = [];

/** Where a run of superseded tickets, each replaced by the next, stops or comes round again. */
interface ChainEnd {
  last: Ticket;
  loop?: Ticket[];
}

/** An effort's tickets as a graph: what waits for what, what is held, and what can be worked now. */
export class Route {
  readonly frontier: Ticket[] = [];
  private readonly byHandle = new Map<string, Ticket>();
  private readonly blockers = new Map<Ticket, Ticket[]>();
  private readonly graphProblems = new Map<Ticket, Problem[]>();
  private readonly chainEnds = new Map<Ticket, ChainEnd>();
  private onFrontier?: Set<Ticket>;
  private dependents?: Map<Ticket, Ticket[]>;

  constructor(
    readonly effort: Effort,
    isLinkedLater = false,
  ) {
    if (!isLinkedLater) atOnce(this.link());
  }

  static *inSteps(effort: Effort): Steps<Route> {
    const route = new Route(effort, true);
    yield* route.link();
    return route;
  }

  ticket(handle: string): Ticket | undefined {
    return this.byHandle.get(handle);
  }

  /** For an unfinished ticket, each superseded blocker is replaced by its successor. */
  blockersOf(ticket: Ticket): readonly Ticket[] {
    return this.blockers.get(ticket) ?? NONE;
  }

  waitsFor(ticket: Ticket): Ticket[] {
    return this.blockersOf(ticket).filter((blocker) => !isFinished(blocker));
  }

  /** The superseded tickets that a resolved one was built on, until someone records that its answer still holds. */
  supersededUnder(ticket: Ticket): readonly Ticket[] {
    if (ticket.status !== 'RESOLVED' || ticket.blockedBy.length === 0) return NONE;
    return this.blockersOf(ticket).filter(
      ({ status, successor, handle }) =>
        status === 'SUPERSEDED' && successor !== ticket.handle && !ticket.stillHolds.includes(handle),
    );
  }

  isInDoubt(ticket: Ticket): boolean {
    return this.supersededUnder(ticket).length > 0;
  }

  /** Nothing stands in its way but, perhaps, its own status. */
  isFree(ticket: Ticket): boolean {
    return this.blockersOf(ticket).every(isFinished) && this.heldBecause(ticket) === undefined;
  }

  isOnFrontier(ticket: Ticket): boolean {
    return (this.onFrontier ??= new Set(this.frontier)).has(ticket);
  }

  /** For a picture that has no room for every ticket. */
  unfinishedFreeFirst(): Ticket[] {
    const unfinished = this.effort.tickets.filter((ticket) => !isFinished(ticket));
    return unfinished.sort((a, b) => Number(this.isFree(b)) - Number(this.isFree(a)));
  }

  dependentsOf(ticket: Ticket): readonly Ticket[] {
    if (!this.dependents) {
      this.dependents = new Map();
      for (const [dependent, blockers] of this.blockers) {
        for (const blocker of blockers) addTo(this.dependents, blocker, dependent);
      }
    }
    return this.dependents.get(ticket) ?? NONE;
  }

  /** Every ticket that rests on this one, directly or not, nearest first. */
  downstreamOf(ticket: Ticket): Ticket[] {
    const found = new Set(this.dependentsOf(ticket));
    for (const dependent of found) for (const next of this.dependentsOf(dependent)) found.add(next);
    return [...found].filter((dependent) => dependent !== ticket);
  }

  problemsOf(ticket: Ticket): readonly Problem[] {
    const more = this.graphProblems.get(ticket);
    return more ? [...ticket.problems, ...more] : ticket.problems;
  }

  heldBecause(ticket: Ticket): string | undefined {
    const problems = this.problemsOf(ticket);
    if (problems.length === 0 || isFinished(ticket)) return undefined;
    return problems.find((problem) => problem.holds)?.message;
  }

  private *link(): Steps {
    const { foreign, tickets } = this.effort;
    for (const ticket of foreign) this.byHandle.set(ticket.handle, ticket);
    yield* inBatches(tickets, BATCH, (ticket) => this.byHandle.set(ticket.handle, ticket));
    yield* inBatches(tickets, BATCH, (ticket) => {
      if (ticket.blockedBy.length > 0) this.blockers.set(ticket, fitted(this.followBlockers(ticket)));
    });
    for (const cycle of findCycles(yield* this.waitingOnLaterTickets(), (ticket) => this.blockersOf(ticket))) {
      const message = cycle.length === 1 ? 'It is blocked by itself.' : `${quoteTitles(cycle)} wait for each other.`;
      for (const ticket of cycle) this.hold(ticket, 'blocker-cycle', message);
    }
    yield;
    yield* inBatches(tickets, BATCH, (ticket) => {
      if (ticket.status === 'OPEN' && this.isFree(ticket)) this.frontier.push(ticket);
    });
  }

  /** Every cycle passes through one of these, and most maps have few or none. */
  private *waitingOnLaterTickets(): Steps<Ticket[]> {
    const earlier = new Set<Ticket>();
    const isEarlier = (blocker: Ticket) => earlier.has(blocker);
    const waiting: Ticket[] = [];
    yield* inBatches(this.effort.tickets, BATCH, (ticket) => {
      if (!this.blockersOf(ticket).every(isEarlier)) waiting.push(ticket);
      earlier.add(ticket);
    });
    return waiting;
  }

  private followBlockers(ticket: Ticket): Ticket[] {
    const blockers: Ticket[] = [];
    const finished = isFinished(ticket);
    for (const handle of ticket.blockedBy) {
      const declared = this.byHandle.get(handle);
      if (!declared) {
        this.hold(ticket, 'dangling-blocker', `Its blocker ${handle} could not be read.`);
        continue;
      }
      const blocker = finished || declared.status !== 'SUPERSEDED' ? declared : this.successorOf(declared, ticket);
      if (blocker === declared || !(blockers.includes(blocker) || ticket.blockedBy.includes(blocker.handle))) {
        blockers.push(blocker);
      }
    }
    return blockers;
  }

  private successorOf(blocker: Ticket, dependent: Ticket): Ticket {
    const { last, loop } = this.endOfChain(blocker);
    if (loop) this.hold(dependent, 'blocker-cycle', `Its blockers ${quoteTitles(loop)} supersede each other.`);
    if (loop || last.successor === undefined) return last;
    const next = this.byHandle.get(last.successor);
    if (next) return next === dependent ? last : next;
    const message = `Its blocker “${last.title}” is superseded by ${last.successor}, which names no single ticket.`;
    this.hold(dependent, 'dangling-blocker', message);
    return last;
  }

  /** Each link is walked once, however many tickets wait on the chain. */
  private endOfChain(start: Ticket): ChainEnd {
    const passed = new Set<Ticket>();
    let last = start;
    let end = this.chainEnds.get(start);
    while (!end) {
      passed.add(last);
      const next = last.successor === undefined ? undefined : this.byHandle.get(last.successor);
      if (next?.status !== 'SUPERSEDED') end = { last };
      else if (passed.has(next)) end = { last, loop: [...passed].slice([...passed].indexOf(next)) };
      else end = this.chainEnds.get((last = next));
    }
    for (const ticket of passed) this.chainEnds.set(ticket, end);
    return end;
  }

  private hold(ticket: Ticket, code: Problem['code'], message: string): void {
    addTo(this.graphProblems, ticket, { code, message, line: ticket.lines.blockers, holds: true });
  }
}
