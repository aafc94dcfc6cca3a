/** Starts the tickets that have no binding yet, or says why each must wait. */
import { inBatches, type Steps } from '../model/steps';
import { isFinished } from '../model/ticket';
import { inSlices, letOthersIn } from '../system/slices';
import { whyNotEligible, type Reason } from './admission';
import { alone } from './alone';
import { keyText } from './binding';
import type { Placed } from './board';
import { launch } from './launch';
import { newBinding } from './new-binding';
import { ISSUE_LABEL } from './runner';
import type { TickContext } from './tick-context';

export interface Intake {
  /** The login that claims on GitHub. */
  owner: string;
  isDryRun: boolean;
  only: string | undefined;
}

const KEYS_AT_A_TIME = 500;
const TICKETS_AT_A_TIME = 20;

export async function takeIn(
  tick: TickContext,
  tickets: Map<string, Placed[]>,
  { owner, isDryRun, only }: Intake,
): Promise<void> {
  const admission = new Admission(tick, await tick.runner.whyPaused?.());
  for (const [at, placed] of (await inSlices(unbound(tick, tickets, only))).entries()) {
    // Most tickets wait for no outside answer, and thousands in a row would hold up the editor.
    if (at % TICKETS_AT_A_TIME === TICKETS_AT_A_TIME - 1) await letOthersIn();
    const failure = await alone(async () => {
      const reason = await admission.whyNot(placed, tickets, only !== undefined);
      if (reason) tick.wait(placed, reason);
      else if (isDryRun) admission.pretend(placed);
      else await start(tick, placed, owner);
    });
    if (failure === undefined) continue;
    tick.wait(placed, { code: 'failed', message: failure });
    const binding = tick.book.get(placed.key);
    // Nothing was written for a bare reservation, and keeping it would let it past admission next time.
    if (binding?.phase === 'reserved') await tick.book.remove(binding);
    else if (binding) await tick.book.save(binding, { diagnostic: failure });
  }
  if (!isDryRun) await forgetMetRequests(tick);
}

/** In frontier order, after those that the user has asked for. */
function* unbound(
  { book, config, waiting }: TickContext,
  tickets: Map<string, Placed[]>,
  only: string | undefined,
): Steps<Placed[]> {
  const seen = new Set(waiting.map(({ handle }) => handle));
  const isNew = ({ ticket: { handle } }: Placed) => !seen.has(handle) && seen.add(handle);
  const requested: Placed[] = [];
  const rest: Placed[] = [];
  yield* inBatches(only === undefined ? [...tickets.keys()] : [only], KEYS_AT_A_TIME, (key) => {
    for (const placed of tickets.get(key) ?? []) {
      if (!isNew(placed) || isFinished(placed.ticket) || book.get(placed.key)) continue;
      (config.requested.includes(key) ? requested : rest).push(placed);
    }
  });
  return [...requested, ...rest];
}

async function start(tick: TickContext, placed: Placed, owner: string): Promise<void> {
  await tick.requireAuthority();
  await launch(tick, await tick.book.save(newBinding(tick, placed, owner)), placed);
}

/** A request is for one session. Left standing, it would start another once the binding was forgotten. */
async function forgetMetRequests({ book, config, dispatcher }: TickContext): Promise<void> {
  const met = new Set(book.all.filter(({ phase }) => phase !== 'reserved').map(keyText));
  if (!config.requested.some((key) => met.has(key))) return;
  await dispatcher.configs.change(config.checkout, (stored) => {
    stored.requested = stored.requested.filter((key) => !met.has(key));
  });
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
    const { config, book, runner, sessions } = this.tick;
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
    if (this.tick.busy + this.pretended.length >= config.capacity)
      return { code: 'capacity', message: 'It waits for capacity.' };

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
