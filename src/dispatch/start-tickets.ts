/** Starts the tickets that have no binding yet, or says why each must wait. */
import { setImmediate } from 'node:timers/promises';
import { isKnownType, isFinished } from '../model/ticket';
import { whyNotEligible, type Reason } from './admission';
import { catchFailure } from './catch-failure';
import { keyText } from './binding';
import type { LocatedTicket } from './source';
import { launch } from './launch';
import { newBinding } from './new-binding';
import { TICKET_LABEL } from './runner';
import type { TickContext } from './tick-context';

export interface StartOptions {
  /** The login to assign, where the dispatcher claims by assigning. */
  owner: string;
  isDryRun: boolean;
  only: string | undefined;
}

const TICKETS_AT_A_TIME = 20;

export async function startTickets(
  tick: TickContext,
  tickets: Map<string, LocatedTicket[]>,
  { owner, isDryRun, only }: StartOptions,
): Promise<void> {
  const admission = new Admission(tick, await tick.runner.whyPaused?.());
  for (const [at, located] of unbound(tick, tickets, only).entries()) {
    // Most tickets are judged with no I/O, so a long run of them would block the editor.
    if (at % TICKETS_AT_A_TIME === TICKETS_AT_A_TIME - 1) await setImmediate();
    const failure = await catchFailure(async () => {
      const reason = await admission.whyNot(located, tickets, only !== undefined);
      if (reason) tick.wait(located, reason);
      else if (isDryRun) admission.noteWouldStart(located);
      else await start(tick, located, owner, only !== undefined);
    });
    if (failure === undefined) continue;
    tick.wait(located, { code: 'failed', message: failure });
    const binding = tick.ledger.get(located.key);
    // Nothing was written for a bare reservation, and keeping it would let it past admission next time.
    if (binding?.phase === 'reserved') await tick.ledger.remove(binding);
    else if (binding) await tick.ledger.save(binding, { diagnostic: failure });
  }
  if (!isDryRun) await forgetMetRequests(tick);
}

/** In frontier order, after those that the user has asked for. */
function unbound(
  { ledger, config, waiting }: TickContext,
  tickets: Map<string, LocatedTicket[]>,
  only: string | undefined,
): LocatedTicket[] {
  const seen = new Set(waiting.map(({ handle }) => handle));
  const isNew = ({ ticket: { handle } }: LocatedTicket) => !seen.has(handle) && seen.add(handle);
  const requested: LocatedTicket[] = [];
  const rest: LocatedTicket[] = [];
  for (const key of only === undefined ? tickets.keys() : [only]) {
    for (const located of tickets.get(key) ?? []) {
      if (!isNew(located) || isFinished(located.ticket) || ledger.get(located.key)) continue;
      (config.requested.includes(key) ? requested : rest).push(located);
    }
  }
  return [...requested, ...rest];
}

async function start(tick: TickContext, located: LocatedTicket, owner: string, isExplicit: boolean): Promise<void> {
  await tick.requireAuthority();
  const isRequested = isExplicit || tick.config.requested.includes(keyText(located.key)) ? 1 : 0;
  await launch(tick, await tick.ledger.save(newBinding(tick, located, owner), { isRequested }), located);
}

/** A request is for one session. If it were kept, it would start another once the binding was forgotten. */
async function forgetMetRequests({ ledger, config, dispatcher }: TickContext): Promise<void> {
  const met = new Set(ledger.all.filter(({ phase }) => phase !== 'reserved').map(keyText));
  if (!config.requested.some((key) => met.has(key))) return;
  await dispatcher.configs.change(config.checkout, (stored) => {
    stored.requested = stored.requested.filter((key) => !met.has(key));
  });
}

/** The checks that need the runner or the ledger, after those that need only the map. */
class Admission {
  private readonly missing = new Map<string, Promise<string[]>>();
  private readonly wouldStart: LocatedTicket[] = [];

  constructor(
    private readonly tick: TickContext,
    private readonly paused: string | undefined,
  ) {}

  noteWouldStart(located: LocatedTicket): void {
    this.wouldStart.push(located);
    this.tick.started.push(located.ticket.handle);
  }

  async whyNot(
    located: LocatedTicket,
    tickets: Map<string, LocatedTicket[]>,
    isExplicit: boolean,
  ): Promise<Reason | undefined> {
    const { config, ledger, runner, sessions } = this.tick;
    const { type, mode } = located.ticket;
    const ineligible = whyNotEligible(located, this.tick);
    if (ineligible || !isKnownType(type)) return ineligible;
    const isRequested = isExplicit || config.requested.includes(keyText(located.key));
    if (mode === 'HITL' && config.types === 'unattended' && !isRequested) {
      return { code: 'attended', message: 'It needs a person, and only unattended tickets start by themselves.' };
    }
    const earlier = sessions.find(
      ({ labels, state }) => labels[TICKET_LABEL] === keyText(located.key) && state !== 'archived',
    );
    if (earlier)
      return {
        code: 'has-session',
        message: `The session ${earlier.id} was started for it earlier. Adopt that one.`,
        sessionId: earlier.id,
      };
    if (!this.missing.has(type)) this.missing.set(type, runner.missingSkills(config.skills[type]));
    const missing = (await this.missing.get(type)) ?? [];
    if (missing.length > 0)
      return { code: 'missing-skills', message: `A worker would not find the skill ${missing.join(' or ')}.` };
    if (this.paused !== undefined && !isRequested) return { code: 'capacity', message: this.paused };
    if (this.tick.busy + this.wouldStart.length >= config.capacity)
      return { code: 'capacity', message: 'It waits for capacity.' };

    const underWay = ledger.all.flatMap((binding) =>
      binding.phase === 'closed' || binding.phase === 'resting' ? [] : (tickets.get(keyText(binding)) ?? []),
    );
    const withUser = [...underWay, ...this.wouldStart].filter(
      ({ ticket }) => ticket.mode === 'HITL' && !isFinished(ticket),
    );
    if (mode === 'HITL' && !isRequested && withUser.length >= config.capacity)
      return { code: 'capacity', message: 'Enough sessions are already waiting for you.' };
    return undefined;
  }
}
