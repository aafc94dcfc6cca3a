import { catchFailure } from './catch-failure';
import { isFollowedBinding, keyText } from './binding';
import { standingOf, type TicketStanding } from './needs';
import { haltForRewinds, readAndApplyReports } from './read-scope';
import { reportsFor } from './report';
import { locateTickets, type Reading } from './source';
import type { Config } from './config';
import { stepBinding } from './step-binding';
import { startTickets } from './start-tickets';
import { ownBindings } from './setup-changed';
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
  /** How the ticket of each binding stood, by dispatch id. */
  tickets: Record<string, TicketStanding>;
}

/** Checks one checkout's map and sessions, and does whatever is due. The ledger's lock keeps ticks from overlapping, in any process. */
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
    tickets: {},
  };
  const readConfig = async () => {
    const config = typeof dryRun === 'object' ? dryRun : await dispatcher.configs.get(checkout);
    const isDue =
      config && (config.enabled || dryRun || only !== undefined || (await isFollowed(dispatcher, checkout)));
    return isDue ? config : undefined;
  };
  if (!(await readConfig())) return report;

  return dispatcher.ledger.open(async (ledger) => {
    // The wait for the lock may have been long.
    const config = await readConfig();
    if (!config) return report;
    const onlyFollows = !config.enabled && !dryRun && only === undefined;
    const source = await dispatcher.sourceFor(config);
    const writtenAt = new Map(ledger.all.map((binding) => [binding.dispatchId, binding.writtenAt]));
    let tick: TickContext | undefined;
    let firstSeen: Session[] = [];
    try {
      await source.check();
      const runner = await (await dispatcher.runnerFor(config)).connect();
      tick = new TickContext(dispatcher, config, ledger, source, runner, only !== undefined || onlyFollows);
      await runner.validate();
      const maintained = dryRun ? [] : ((await runner.maintain?.()) ?? []);
      const { reading, tickets, rewound } = await readAndApplyReports(tick, Boolean(dryRun));
      for (const binding of ledger.all) {
        const ticket = tickets.get(keyText(binding))?.[0]?.ticket;
        if (ticket) report.tickets[binding.dispatchId] = standingOf(ticket);
      }
      report.notes = [...reading.unread.map(({ map, message }) => `${map}: ${message}`), ...maintained];
      await tick.refreshSessions();
      firstSeen = [...tick.sessions];
      if (rewound.length > 0) await haltForRewinds(tick, rewound, Boolean(dryRun));
      await stepAll(tick, reading, options, onlyFollows);
      report.state = onlyFollows ? 'off' : 'ran';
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
      sessionStates: tick ? describeBusy(busyDuringTick(tick, firstSeen, writtenAt), dispatcher.now()) : '',
      started: tick?.started ?? [],
      waiting: tick?.waiting ?? [],
    };
  });
}

/** With dispatch off, a tick still looks after the sessions that the user started, and results that were handed in. */
async function isFollowed(dispatcher: Dispatcher, checkout: string): Promise<boolean> {
  if ((await reportsFor(dispatcher, checkout)).length > 0) return true;
  // A ledger that cannot be read is reported by whatever shows the bindings.
  const bindings = await dispatcher.ledger.bindings().catch(() => []);
  return bindings.some((binding) => binding.checkout === checkout && isFollowedBinding(binding));
}

async function stepAll(tick: TickContext, reading: Reading, { dryRun, only }: TickOptions, onlyFollows: boolean) {
  const tickets = locateTickets(reading.maps);
  for (const binding of ownBindings(tick, reading.maps, tickets)) {
    const key = keyText(binding);
    const isUnread = reading.unread.some(({ map }) => map === binding.map);
    if (dryRun || isUnread || (only ?? key) !== key || (onlyFollows && !isFollowedBinding(binding))) continue;
    const failure = await catchFailure(() => stepBinding(tick, binding, tickets.get(key) ?? []));
    if (failure !== undefined && tick.ledger.get(binding)) await tick.ledger.save(binding, { diagnostic: failure });
  }
  if (!onlyFollows) await startTickets(tick, tickets, { owner: reading.owner, isDryRun: Boolean(dryRun), only });
}

/** Includes turns that began or ended during the tick, so that the loop later sees their end as a change. */
function busyDuringTick(
  { ledger, sessions }: TickContext,
  firstSeen: Session[],
  writtenAt: Map<string, number>,
): Session[] {
  const woken = ledger.all.filter((binding) => binding.writtenAt !== writtenAt.get(binding.dispatchId));
  const begun = sessions
    .filter(({ id }) => woken.some(({ agentId }) => agentId === id))
    .map((session): Session => ({ ...session, state: 'running', turn: undefined }));
  const busy = [...begun, ...sessions, ...firstSeen].filter(holdsSlot);
  return [...new Map(busy.map((session) => [session.id, session])).values()];
}
