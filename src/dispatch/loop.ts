import { digestOf } from '../model/digest';
import type { Effort } from '../model/effort';
import { coalesce } from '../system/coalesce';
import { describeBusy } from './runner';
import { runTick, type TickReport } from './tick';
import type { Dispatcher } from './tick-context';

export type TickResult = { report: TickReport } | { error: unknown };

export interface Pace {
  tickMs: number;
  /** How often the runner alone is asked whether a worker has finished, while any is running. */
  glanceMs: number;
}

const PACE: Pace = { tickMs: 5 * 60_000, glanceMs: 5000 };

/** Ticks one checkout: now, every five minutes, and when its map changes or a worker finishes. */
export class DispatchLoop {
  /** Resolves once a tick that began after the call has ended. */
  readonly tick = coalesce(() => this.run());
  private readonly glance = coalesce(() => this.lookAtWorkers());
  private readonly timers: NodeJS.Timeout[];
  private readonly maps = new Map<string, string>();
  /** The busy sessions as the last tick left them; empty when there is none to wait for. */
  private busy = '';
  private stopped = false;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly checkout: string,
    private readonly onTick: (result: TickResult) => unknown,
    { tickMs, glanceMs } = PACE,
  ) {
    this.timers = [setInterval(() => void this.tick(), tickMs), setInterval(() => void this.glance(), glanceMs)];
  }

  /** A map is read far more often than it changes. */
  noticeMap(location: string, effort: Effort): void {
    const { tickets, foreign, destination, notes, outOfScope, status, chartPlan, problems, issue } = effort;
    const digest = digestOf([tickets, foreign, destination, notes, outOfScope, status, chartPlan, problems, issue]);
    if (digest === this.maps.get(location)) return;
    this.maps.set(location, digest);
    void this.tick();
  }

  stop(): void {
    this.stopped = true;
    this.timers.forEach(clearInterval);
  }

  private async run(): Promise<void> {
    if (this.stopped) return;
    const result = await runTick(this.dispatcher, this.checkout).then(
      (report) => ({ report }),
      (error: unknown) => ({ error }),
    );
    this.busy =
      'report' in result && (result.report.busy > 0 || result.report.sessionStates !== '')
        ? `busy ${result.report.sessionStates}`
        : '';
    await this.onTick(result);
  }

  private async lookAtWorkers(): Promise<void> {
    if (this.busy === '' || this.stopped) return;
    try {
      const config = await this.dispatcher.configs.get(this.checkout);
      const runner = config?.enabled ? await (await this.dispatcher.runnerFor(config)).connect() : undefined;
      const sessions = await runner?.sessions().finally(() => {
        runner.close();
      });
      if (sessions && `busy ${describeBusy(sessions)}` === this.busy) return;
    } catch {
      // The tick will meet the same fault, and report it.
    }
    await this.tick();
  }
}
