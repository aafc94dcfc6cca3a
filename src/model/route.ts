import { doubtAbout, QUESTIONED, recordedStates, stateOf, type Doubt } from './basis';
import { findCycles } from './cycles';
import { allTickets, type Effort } from './effort';
import type { Problem } from './problem';
import { isFinished, type Ticket } from './ticket';
import { idKey } from './ticket-id';
import { addTo, quoteTitles } from './words';

const NONE: readonly Ticket[] = [];

/** Where a run of superseded tickets, each replaced by the next, stops or comes round again. */
interface ChainEnd {
  last: Ticket;
  loop?: Ticket[];
}

/** An effort's tickets as a graph: what waits for what, what is held, and what can be worked now. */
export class Route {
  /** Of the planning tickets. */
  readonly frontier: Ticket[];
  readonly buildFrontier: Ticket[];
  private readonly onFrontier: Set<Ticket>;
  private readonly byHandle = new Map<string, Ticket>();
  private readonly blockers = new Map<Ticket, Ticket[]>();
  private readonly graphProblems = new Map<Ticket, Problem[]>();
  private readonly chainEnds = new Map<Ticket, ChainEnd>();
  private dependents?: Map<Ticket, Ticket[]>;

  constructor(readonly effort: Effort) {
    const [{ foreign }, tickets] = [effort, allTickets(effort)];
    for (const ticket of [...foreign, ...tickets]) this.byHandle.set(ticket.handle, ticket);
    const blocked = tickets.filter(({ blockedBy }) => blockedBy.length > 0);
    for (const ticket of blocked) this.blockers.set(ticket, this.followBlockers(ticket));
    for (const cycle of findCycles(blocked, (ticket) => this.blockersOf(ticket))) {
      const message = cycle.length === 1 ? 'It is blocked by itself.' : `${quoteTitles(cycle)} wait for each other.`;
      for (const ticket of cycle) this.hold(ticket, 'blocker-cycle', message);
    }
    const canBeWorked = (ticket: Ticket) => ticket.status === 'OPEN' && this.isFree(ticket);
    this.frontier = effort.tickets.filter(canBeWorked);
    this.buildFrontier = effort.builds.filter(canBeWorked);
    this.onFrontier = new Set([...this.frontier, ...this.buildFrontier]);
  }

  ticket(handle: string): Ticket | undefined {
    return this.byHandle.get(handle);
  }

  /** A superseded blocker gives way to its successor, unless this ticket was finished before that. */
  blockersOf(ticket: Ticket): readonly Ticket[] {
    return this.blockers.get(ticket) ?? NONE;
  }

  waitsFor(ticket: Ticket): Ticket[] {
    return this.blockersOf(ticket).filter((blocker) => !isFinished(blocker));
  }

  /** The blockers of a resolved ticket that no longer say what its answer was built on, and the answers that question it. */
  doubtsAbout(ticket: Ticket): Doubt[] {
    if (ticket.status !== 'RESOLVED' || ticket.type === 'BUILD') return [];
    const doubts = this.blockersOf(ticket).flatMap(
      (blocker) => doubtAbout(ticket, blocker, this.recordOf(blocker, ticket)) ?? [],
    );
    if (!ticket.builtOn.some((entry) => entry.endsWith(`=${QUESTIONED}`))) return doubts;
    const questioners = this.effort.tickets.filter(
      (other) =>
        other.status === 'RESOLVED' &&
        this.recordOf(other, ticket).includes(QUESTIONED) &&
        !doubts.some(({ blocker }) => blocker === other),
    );
    return [...doubts, ...questioners.map((blocker): Doubt => ({ blocker, why: 'questioned' }))];
  }

  isInDoubt(ticket: Ticket): boolean {
    return this.doubtsAbout(ticket).length > 0;
  }

  /** While a blocker is open again, there is nothing yet to check the answer against. */
  canStillHold(ticket: Ticket): boolean {
    return this.doubtsAbout(ticket).some(({ why }) => why !== 'reopened');
  }

  /** The states in which `ticket` records that it built on `blocker`. */
  recordOf(blocker: Ticket, ticket: Ticket): string[] {
    return ticket.builtOn.length === 0 ? [] : recordedStates(ticket, this.basisKey(blocker));
  }

  /** By id, which outlasts the renaming of a file. A ticket of another effort may share its id with one of these. */
  basisKey(blocker: Ticket): string {
    const isApart = this.effort.foreign.includes(blocker) || this.hasPlanningId(blocker);
    return encodeURIComponent(isApart ? blocker.handle : idKey(blocker.id));
  }

  private hasPlanningId({ type, id }: Ticket): boolean {
    return type === 'BUILD' && this.effort.tickets.some((other) => idKey(other.id) === idKey(id));
  }

  /** Both frontiers, with the planning tickets first. */
  get wholeFrontier(): Ticket[] {
    return [...this.onFrontier];
  }

  basisEntry(blocker: Ticket, state = stateOf(blocker)): string {
    return `${this.basisKey(blocker)}=${state}`;
  }

  /** Nothing stands in its way but, perhaps, its own status. */
  isFree(ticket: Ticket): boolean {
    return this.blockersOf(ticket).every(isFinished) && this.heldBecause(ticket) === undefined;
  }

  isOnFrontier(ticket: Ticket): boolean {
    return this.onFrontier.has(ticket);
  }

  /** For a picture that has no room for every ticket. */
  unfinishedFreeFirst(): Ticket[] {
    const unfinished = allTickets(this.effort).filter((ticket) => !isFinished(ticket));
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

  private followBlockers(ticket: Ticket): Ticket[] {
    const blockers: Ticket[] = [];
    const finished = isFinished(ticket);
    for (const handle of ticket.blockedBy) {
      const declared = this.byHandle.get(handle);
      if (!declared) {
        this.hold(ticket, 'dangling-blocker', `Its blocker ${handle} could not be read.`);
        continue;
      }
      let blocker = declared;
      if (declared.status === 'SUPERSEDED')
        blocker = finished ? this.successorBuiltOn(declared, ticket) : this.successorOf(declared, ticket);
      if (blocker === declared || !(blockers.includes(blocker) || ticket.blockedBy.includes(blocker.handle))) {
        blockers.push(blocker);
      }
    }
    return blockers;
  }

  private successorBuiltOn(blocker: Ticket, dependent: Ticket): Ticket {
    const chain = new Set(dependent.builtOn.length > 0 ? [blocker] : []);
    for (const link of chain) {
      if (this.recordOf(link, dependent).length > 0) return link;
      const next = link.status === 'SUPERSEDED' ? this.byHandle.get(link.successor ?? '') : undefined;
      if (next) chain.add(next);
    }
    return blocker;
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
