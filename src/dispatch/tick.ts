import { Blocked, messageOf } from '../model/errors';
import { isFinished } from '../model/ticket';
import { whyNotEligible, type Reason } from './admission';
import { keyText, type Binding } from './binding';
import { placeTickets, type Placed, type Reading } from './board';
import { describeScope, type Config } from './config';
import { launch } from './launch';
import { LedgerNotSaved } from './ledger';
import { slugFor } from './names';
import { recover } from './recover';
import { describeBusy, ISSUE_LABEL } from './runner';
import { tend } from './tend';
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
  /** The busy sessions as they were last seen, to tell later whether any has changed. */
  sessionStates: string;
  /** The handles of the tickets that started, or that would. */
  started: string[];
  /** Every unfinished ticket that is not being worked, with the reason. */
  waiting: Waiting[];
}

/** Bindings were made under another daemon, checkout or map, and the user must adopt or forget them first. */
export class Moved extends Blocked {
  constructor(readonly bindings: Binding[]) {
    const titles = bindings
      .slice(0, 3)
      .map(({ title }) => `“${title}”`)
      .join(', ');
    super(
      `The daemon, checkout or map has changed since ${titles} began. Change it back, or adopt or forget those bindings.`,
    );
  }
}

const LAUNCHING: readonly Binding['phase'][] = ['reserved', 'claimed', 'workspace-ready'];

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
    let tick: TickContext | undefined;
    try {
      await source.check();
      const runner = await (await dispatcher.runnerFor(config)).connect();
      tick = new TickContext(dispatcher, config, book, source, runner, only !== undefined);
      await runner.validate();
      const reading = await source.read(book.all.filter((binding) => binding.checkout === checkout));
      report.notes = reading.unread.map(({ map, message }) => `${map}: ${message}`);
      await tick.lookAtSessions();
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
      sessionStates: describeBusy(tick?.sessions ?? []),
      started: tick?.started ?? [],
      waiting: tick?.waiting ?? [],
    };
  });
}

async function reconcile(tick: TickContext, reading: Reading, { dryRun, only }: TickOptions): Promise<void> {
  const tickets = placeTickets(reading.boards);
  const isWanted = (key: string) => only === undefined || key === only;
  for (const binding of validate(tick, tickets)) {
    const isUnread = reading.unread.some(({ map }) => map === binding.map);
    if (dryRun || isUnread || !isWanted(keyText(binding))) continue;
    const failure = await alone(() => follow(tick, binding, tickets.get(keyText(binding)) ?? []));
    if (failure !== undefined && tick.book.get(binding)) await tick.book.save(binding, { diagnostic: failure });
  }

  const admission = new Admission(tick, await tick.runner.whyPaused?.());
  for (const [key, [placed]] of tickets) {
    if (!placed || isFinished(placed.ticket) || tick.book.get(placed.key) || !isWanted(key)) continue;
    if (tick.waiting.some(({ handle, map }) => handle === placed.ticket.handle && map === placed.tracker.location))
      continue;
    const failure = await alone(async () => {
      const reason = await admission.whyNot(placed, tickets, only !== undefined);
      if (reason) tick.wait(placed, reason);
      else if (dryRun) admission.pretend(placed);
      else await launch(tick, await reserve(tick, placed, reading.owner), placed);
    });
    if (failure !== undefined) tick.wait(placed, { code: 'failed', message: failure });
  }
}

/** One ticket's failure never stops the others. Returns what went wrong. */
async function alone(step: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await step();
    return undefined;
  } catch (error) {
    if (error instanceof Halted || error instanceof LedgerNotSaved) throw error;
    return messageOf(error);
  }
}

export function wasMadeUnder(binding: Binding, config: Config, runnerIdentity: string): boolean {
  return (
    binding.checkout === config.checkout &&
    binding.scope === describeScope(config.scope) &&
    binding.runner === runnerIdentity
  );
}

/** The bindings of this configuration. Those of finished tickets do not stand in the way of a change. */
function validate({ book, config, runner }: TickContext, tickets: Map<string, Placed[]>): Binding[] {
  const repositories = new Set([...tickets.values()].flatMap(([placed]) => placed?.key.repositoryId ?? []));
  const related = book.all.filter(
    (binding) => binding.checkout === config.checkout || repositories.has(binding.repositoryId),
  );
  const isOver = (binding: Binding) =>
    binding.phase === 'closed' &&
    (tickets.get(keyText(binding)) ?? []).every(
      ({ ticket }) => ticket.status !== 'OPEN' && ticket.status !== 'CLAIMED',
    );
  const moved = related.filter((binding) => !wasMadeUnder(binding, config, runner.identity) && !isOver(binding));
  if (moved.length > 0) throw new Moved(moved);
  return related.filter((binding) => wasMadeUnder(binding, config, runner.identity));
}

async function follow(tick: TickContext, bound: Binding, candidates: Placed[]): Promise<unknown> {
  const placed = candidates.find(({ ticket }) => ticket.issue ?? ticket.handle === bound.handle);
  if (!placed) {
    if (bound.phase === 'reserved') return tick.book.remove(bound);
    if (bound.phase === 'closed' && candidates.length === 0) return undefined;
    const [renamed] = candidates;
    const diagnostic = renamed
      ? `Its file was renamed to ${renamed.ticket.handle}.`
      : 'Its ticket is gone: deleted, transferred, or taken out of the map.';
    // The phase is kept where it tells of a write whose result is unknown.
    const keepsPhase = bound.phase.endsWith('ing') || bound.phase === 'needs-recovery';
    return keepsPhase && bound.trouble !== 'ticket'
      ? tick.book.save(bound, { diagnostic })
      : tick.needsRecovery(bound, 'ticket', diagnostic);
  }
  let binding = await recover(tick, bound, placed);
  if (binding.trouble === 'ticket')
    binding = await tick.move(
      binding,
      binding.agentId ? 'active' : binding.workspaceId ? 'workspace-ready' : 'claimed',
    );
  if (!LAUNCHING.includes(binding.phase)) return tend(tick, binding, placed);
  if (tick.hasRoom) return launch(tick, binding, placed);
  return tick.book.save(binding, { diagnostic: 'It waits for capacity.' });
}

/** The checks that need the runner or the ledger, after those that need only the map. */
class Admission {
  private readonly missing = new Map<string, Promise<string[]>>();
  private readonly pretended: Placed[] = [];

  constructor(
    private readonly tick: TickContext,
    private readonly paused: string | undefined,
  ) {}

  pretend(placed: Placed): void {
    this.pretended.push(placed);
    this.tick.started.push(placed.ticket.handle);
  }

  async whyNot(placed: Placed, tickets: Map<string, Placed[]>, isExplicit: boolean): Promise<Reason | undefined> {
    const { config, book, runner, sessions, busy } = this.tick;
    const { type, mode } = placed.ticket;
    const ineligible = whyNotEligible(placed, config, (key) => book.get(key));
    if (ineligible || type === 'OTHER') return ineligible;
    const isRequested = isExplicit || config.requested.includes(keyText(placed.key));
    if (mode === 'HITL' && config.types === 'unattended' && !isRequested) {
      return { code: 'attended', message: 'It needs a person, and only unattended tickets start by themselves.' };
    }
    const earlier = sessions.find(
      ({ labels, state }) => labels[ISSUE_LABEL] === keyText(placed.key) && state !== 'archived',
    );
    if (earlier)
      return {
        code: 'has-session',
        message: `The session ${earlier.id} was started for it earlier. Adopt or archive that one.`,
        sessionId: earlier.id,
      };
    if (!this.missing.has(type)) this.missing.set(type, runner.missingSkills(config.skills[type]));
    const missing = (await this.missing.get(type)) ?? [];
    if (missing.length > 0)
      return { code: 'missing-skills', message: `A worker would not find the skill ${missing.join(' or ')}.` };
    if (this.paused !== undefined && !isRequested) return { code: 'capacity', message: this.paused };
    if (busy + this.pretended.length >= config.capacity) return { code: 'capacity', message: 'It waits for capacity.' };

    const underWay = book.all.flatMap((binding) =>
      binding.phase === 'closed' || binding.phase === 'resting' ? [] : (tickets.get(keyText(binding)) ?? []),
    );
    const withUser = [...underWay, ...this.pretended].filter(
      ({ ticket }) => ticket.mode === 'HITL' && !isFinished(ticket),
    );
    if (mode === 'HITL' && !isRequested && withUser.length >= config.capacity)
      return { code: 'capacity', message: 'Enough sessions are already waiting for you.' };
    return undefined;
  }
}

export function newBinding(
  { config, runner, dispatcher }: Pick<TickContext, 'config' | 'runner' | 'dispatcher'>,
  placed: Placed,
  owner: string,
): Binding {
  const { ticket, key, tracker } = placed;
  return {
    ...key,
    number: ticket.issue ? String(ticket.issue.number) : ticket.id,
    handle: ticket.handle,
    title: ticket.title,
    map: tracker.location,
    dispatchId: dispatcher.newId(),
    checkout: config.checkout,
    scope: describeScope(config.scope),
    runner: runner.identity,
    owner,
    branch: slugFor(config.prefix, placed),
    workspaceId: null,
    directory: null,
    agentId: null,
    phase: 'reserved',
    trouble: null,
    diagnostic: null,
    revision: null,
    pendingRevision: null,
    rejection: null,
    deliveries: 0,
    reopenings: 0,
    attempt: 0,
    writtenAt: 0,
    sessionState: null,
  };
}

function reserve(tick: TickContext, placed: Placed, owner: string): Promise<Binding> {
  return tick.book.save(newBinding(tick, placed, owner));
}
