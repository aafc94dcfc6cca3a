import { isDeepStrictEqual } from 'node:util';
import type { Effort } from '../model/effort';
import { coalesce } from '../system/coalesce';
import type { Config } from './config';
import { describeBusy, type Runner } from './runner';
import { runTick, type TickOptions, type TickReport } from './tick';
import type { Dispatcher } from './tick-context';

export type TickResult = { report: TickReport } | { error: unknown };

export function tryTick(dispatcher: Dispatcher, checkout: string, options?: TickOptions): Promise<TickResult> {
  return runTick(dispatcher, checkout, options).then(
    (report) => ({ report }),
    (error: unknown) => ({ error }),
  );
}

export interface Pace {
  tickMs?: number;
  /** Overrides the runner's own interval between polls. */
  pollMs?: number;
}

const TICK_MS = 5 * 60_000;
const SLOW_POLL_MS = 5000;
const RETURN_POLL_MS = 3000;

const READ_BY_A_TICK = [
  'tickets',
  'foreign',
  'destination',
  'notes',
  'outOfScope',
  'status',
  'chartPlan',
  'problems',
  'isClosed',
  'isTrusted',
  'labels',
  'permanentKey',
] as const;

/** Ticks one checkout: now, every five minutes, and when its map changes or a worker finishes. */
export class DispatchLoop {
  /** Resolves once a tick that began after the call has ended. */
  readonly tick = coalesce(() => this.run());
  private readonly tickTimer: NodeJS.Timeout;
  private pollTimer: NodeJS.Timeout | undefined;
  private readonly maps = new Map<string, Effort>();
  /** The busy sessions as the last tick left them; nothing when there is none to wait for. */
  private busy: string | undefined;
  private isSlotWanted = false;
  private stopped = false;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly checkout: string,
    private readonly onTick: (result: TickResult) => unknown,
    private readonly pace: Pace = {},
  ) {
    this.tickTimer = setInterval(() => void this.tick(), pace.tickMs ?? TICK_MS);
  }

  /** Ticks only if a part of the map that a tick reads has changed. */
  noticeMap(location: string, effort: Effort): void {
    const before = this.maps.get(location);
    this.maps.set(location, effort);
    if (!before || READ_BY_A_TICK.some((key) => !isDeepStrictEqual(before[key], effort[key]))) void this.tick();
  }

  stop(): void {
    this.stopped = true;
    clearInterval(this.tickTimer);
    clearTimeout(this.pollTimer);
  }

  private async run(): Promise<void> {
    if (this.stopped) return;
    const result = await tryTick(this.dispatcher, this.checkout);
    const report = 'report' in result ? result.report : undefined;
    this.busy = report && (report.busy > 0 || report.sessionStates !== '') ? report.sessionStates : undefined;
    this.isSlotWanted = report?.waiting.some(({ code }) => code === 'capacity') ?? false;
    const isStopped = report === undefined || report.state === 'paused';
    if (isStopped && !(await this.isReachable())) this.awaitReturn();
    else await this.pollLater();
    await this.onTick(result);
  }

  private config(): Promise<Config | undefined> {
    return this.dispatcher.configs.get(this.checkout).catch(() => undefined);
  }

  private async runner(): Promise<Runner | undefined> {
    const config = await this.config();
    return config && this.dispatcher.runnerFor(config);
  }

  /** False while another branch is checked out, or the daemon is away. It costs no request to a tracker. */
  private async isReachable(): Promise<boolean> {
    try {
      const config = await this.config();
      if (!config) return true;
      await (await this.dispatcher.sourceFor(config)).check();
      (await (await this.dispatcher.runnerFor(config)).connect()).close();
      return true;
    } catch {
      return false;
    }
  }

  private awaitReturn(): void {
    clearTimeout(this.pollTimer);
    if (this.stopped) return;
    const look = async () => {
      if (await this.isReachable()) await this.tick();
      else this.awaitReturn();
    };
    this.pollTimer = setTimeout(() => void look(), this.pace.pollMs ?? RETURN_POLL_MS);
  }

  private async pollLater(): Promise<void> {
    const runner = this.busy === undefined ? undefined : await this.runner();
    clearTimeout(this.pollTimer);
    if (!runner || this.stopped) return;
    const waitMs = this.pace.pollMs ?? (this.isSlotWanted ? runner.pollMs : SLOW_POLL_MS);
    this.pollTimer = setTimeout(() => void this.poll(), waitMs);
  }

  /** Asks the runner alone whether a worker has finished. */
  private async poll(): Promise<void> {
    try {
      const runner = await (await this.runner())?.connect();
      const sessions = await runner?.sessions().finally(runner.close.bind(runner));
      if (sessions && describeBusy(sessions, this.dispatcher.now()) === this.busy) {
        await this.pollLater();
        return;
      }
    } catch {
      // The tick will meet the same fault, and report it.
    }
    await this.tick();
  }
}
