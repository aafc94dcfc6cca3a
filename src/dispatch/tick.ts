import { inSlices } from '../system/slices';
import { alone } from './alone';
import { keyText } from './binding';
import { placeTickets, type Reading, type Source } from './board';
import type { Config } from './config';
import { follow } from './follow';
import { takeIn } from './intake';
import { validate } from './moved';
import { describeBusy, holdsSlot, type Session } from './runner';
import { Halted, TickContext, type Dispatcher, type Waiting } from './tick-context';

export interface TickOptions {
  /** Says what would start, under this configuration or the stored one, and writes nothing. */
  dryRun?: boolean | Config;
  /** Starts this one ticket, by its key, even while dispatch is off, and touches no other. */
  only?: string;
}

export interface TickReport {
  state: 'off' | 'ran' | 'paused';
  /** Why it paused, and which maps could not be read. */
  notes: string[];
  busy: number;
  capacity: number;
  /** The sessions that the tick took to be busy, to tell later whether any has changed. */
  sessionStates: string;
  /** The handles of the tickets that started, or that would. */
  started: string[];
  /** Every unfinished ticket that is not being worked, with the reason. */
  waiting: Waiting[];
}

/** Reconciles one checkout from its present state. The ledger's lock keeps ticks from overlapping, in any process. */
export async function runTick(
  dispatcher: Dispatcher,
  checkout: string,
  options: TickOptions = {},
): Promise<TickReport> {
  const { dryRun, only } = options;
  const report: TickReport = {
    state: 'off',
    notes: [],
    busy: 0,
    capacity: 0,
    sessionStates: '',
    started: [],
    waiting: [],
  };
  const readConfig = async () => {
    const config = typeof dryRun === 'object' ? dryRun : await dispatcher.configs.get(checkout);
    return config && (config.enabled || dryRun || only !== undefined) ? config : undefined;
  };
  if (!(await readConfig())) return report;

  return dispatcher.ledger.open(async (book) => {
    // The wait for the lock may have been long.
    const config = await readConfig();
    if (!config) return report;
    const source = await dispatcher.sourceFor(config);
    const writtenAt = new Map(book.all.map((binding) => [binding.dispatchId, binding.writtenAt]));
    let tick: TickContext | undefined;
    let firstSeen: Session[] = [];
    try {
      await source.check();
      const runner = await (await dispatcher.runnerFor(config)).connect();
      tick = new TickContext(dispatcher, config, book, forWriting(source), runner, only !== undefined);
      await runner.validate();
      const reading = await source.read(book.all.filter((binding) => binding.checkout === checkout));
      report.notes = reading.unread.map(({ map, message }) => `${map}: ${message}`);
      await tick.lookAtSessions();
      firstSeen = [...tick.sessions];
      await reconcile(tick, reading, options);
      report.state = 'ran';
    } catch (error) {
      if (!(error instanceof Halted)) throw error;
      report.state = 'paused';
      report.notes.push(error.message);
    } finally {
      tick?.runner.close();
    }
    return {
      ...report,
      busy: tick?.busy ?? 0,
      capacity: config.capacity,
      sessionStates: tick ? describeBusy(takenForBusy(tick, firstSeen, writtenAt)) : '',
      started: tick?.started ?? [],
      waiting: tick?.waiting ?? [],
    };
  });
}

/** Reading and previewing need no grant, but every outside write does: a worktree and a turn as much as a claim. */
function forWriting(source: Source): Source {
  return {
    read: (bound) => source.read(bound),
    async check() {
      await source.check();
      await source.requireGrant?.();
    },
  };
}

async function reconcile(tick: TickContext, reading: Reading, { dryRun, only }: TickOptions): Promise<void> {
  const tickets = await inSlices(placeTickets(reading.boards));
  for (const binding of validate(tick, reading.boards, tickets)) {
    const key = keyText(binding);
    const isUnread = reading.unread.some(({ map }) => map === binding.map);
    if (dryRun || isUnread || (only ?? key) !== key) continue;
    const failure = await alone(() => follow(tick, binding, tickets.get(key) ?? []));
    if (failure !== undefined && tick.book.get(binding)) await tick.book.save(binding, { diagnostic: failure });
  }
  await takeIn(tick, tickets, { owner: reading.owner, isDryRun: Boolean(dryRun), only });
}

/** A turn that ended during the tick, or that the tick began, still counts: its end must show as a change later. */
function takenForBusy(
  { book, sessions }: TickContext,
  firstSeen: Session[],
  writtenAt: Map<string, number>,
): Session[] {
  const woken = book.all.filter((binding) => binding.writtenAt !== writtenAt.get(binding.dispatchId));
  const begun = sessions
    .filter(({ id }) => woken.some(({ agentId }) => agentId === id))
    .map((session): Session => ({ ...session, state: 'running' }));
  const busy = [...begun, ...sessions, ...firstSeen].filter(holdsSlot);
  return [...new Map(busy.map((session) => [session.id, session])).values()];
}
