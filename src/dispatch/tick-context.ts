import type { Reason } from './admission';
import type { Binding, Trouble } from './binding';
import type { LocatedTicket, Source } from './source';
import type { Config, Configs } from './config';
import type { LockedLedger, Ledger } from './ledger';
import { DISPATCH_LABEL, holdsSlot, type Runner, type RunnerConnection, type Session } from './runner';
import type { Stores } from './stores';

/** Everything outside that the dispatcher touches. */
export interface Dispatcher extends Stores {
  ledger: Ledger;
  configs: Pick<Configs, 'get' | 'change' | 'turnOff'>;
  sourceFor(config: Config): Promise<Source>;
  runnerFor(config: Config): Promise<Runner>;
  /** The path of the command that workers report through. */
  launcher(): Promise<string>;
  now(): number;
  newId(): string;
}

/** Dispatch was turned off or changed, here or in another window, or cannot go on for now. */
export class Halted extends Error {}

export interface Waiting extends Reason {
  map: string;
  handle: string;
  title: string;
}

/** A write that was never confirmed may yet take effect, for this long. */
const UNCERTAIN_FOR_MS = 4 * 60_000;

/** What the steps of one tick share. */
export class TickContext {
  readonly waiting: Waiting[] = [];
  readonly started: string[] = [];
  sessions: Session[] = [];
  /** Bindings that took a slot in this tick, whether or not the runner shows it yet. */
  private readonly reserved = new Set<string>();

  constructor(
    readonly dispatcher: Dispatcher,
    readonly config: Config,
    readonly ledger: LockedLedger,
    readonly source: Source,
    readonly runner: RunnerConnection,
    /** The user asked for this one run, so the toggle does not apply. */
    private readonly isExplicit: boolean,
  ) {}

  get busy(): number {
    const running = this.sessions.filter(holdsSlot);
    const mayStart = (binding: Binding) => binding.workspaceId !== null && this.isUnsettled(binding);
    const unseen = this.ledger.all.filter(
      (binding) =>
        this.reserved.has(binding.dispatchId) || (binding.runner === this.runner.identity && mayStart(binding)),
    );
    // A session that has appeared, but is not yet bound, is one slot and not two.
    const slotOf = ({ agentId, dispatchId }: Binding) =>
      agentId ?? running.find(({ labels }) => labels[DISPATCH_LABEL] === dispatchId)?.id ?? dispatchId;
    return new Set([...running.map(({ id }) => id), ...unseen.map(slotOf)]).size;
  }

  get hasRoom(): boolean {
    return this.busy < this.config.capacity;
  }

  /** Its last write to the runner is unconfirmed, and recent enough that it may still take effect. */
  isUnsettled({ agentId, pendingRevision, writtenAt }: Binding): boolean {
    if (agentId !== null && pendingRevision === null) return false;
    return writtenAt !== 0 && Math.abs(this.dispatcher.now() - writtenAt) < UNCERTAIN_FOR_MS;
  }

  takeSlot({ dispatchId }: Binding): void {
    this.reserved.add(dispatchId);
  }

  async refreshSessions(): Promise<void> {
    this.sessions = await this.runner.sessions();
  }

  /** Asked before each outside write, so that turning dispatch off anywhere stops this process too. */
  async requireAuthority(): Promise<void> {
    const present = await this.dispatcher.configs.get(this.config.checkout);
    const settingsOf = (config: Config | undefined) => JSON.stringify({ ...config, requested: [], approved: [] });
    if (settingsOf(present) !== settingsOf(this.config) || !(this.config.enabled || this.isExplicit))
      throw new Halted('Dispatch was turned off or changed.');
    await this.source.check();
    await this.source.requireGrant?.();
  }

  wait({ tracker, ticket }: LocatedTicket, reason: Reason): void {
    this.waiting.push({ ...reason, map: tracker.location, handle: ticket.handle, title: ticket.title });
  }

  move(binding: Binding, phase: Binding['phase'], changes: Partial<Binding> = {}): Promise<Binding> {
    return this.ledger.save(binding, { phase, trouble: null, diagnostic: null, need: null, ...changes });
  }

  needsRecovery(binding: Binding, trouble: Trouble, diagnostic: string): Promise<Binding> {
    return this.ledger.save(binding, { phase: 'needs-recovery', trouble, diagnostic, need: null });
  }
}
