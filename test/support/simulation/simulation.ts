/** One seeded run: a storm of events and faults around two dispatchers, then calm, in which the work must finish. */
import { restoreLedger } from '../../../src/dispatch/actions';
import { keyText } from '../../../src/dispatch/binding';
import { holdsSlot } from '../../../src/dispatch/runner';
import { runTick } from '../../../src/dispatch/tick';
import { ALL_EVENTS, releaseRival, resolveOwnTicket, SESSION_EVENTS, TOGGLE_EVENTS } from './events';
import { unseenWaits, watchWrites } from './invariants';
import { MemoryMap } from './memory-map';
import { FAULTS, OUTSIDE_WRITES, startProcess, WRITES } from './process';
import { seeded } from './random';
import { CHECKOUT, createSetting, MINUTE } from './setting';
import { isStuck, releaseClaim, takeWayOut } from './user';

const STORM_ROUNDS = 20;
const MOST_CALM_ROUNDS = 40;

/** No tracker or daemon can check and write in one step, so nothing changes between a last look and its write. */
const EVENTS_BEFORE = { read: ALL_EVENTS, sessions: { ...SESSION_EVENTS, ...TOGGLE_EVENTS }, config: TOGGLE_EVENTS };

/** Returns what went wrong, if anything, and the trace of all that happened. */
export async function simulate(seed) {
  const world = createWorld(seed);
  for (let round = 0; round < STORM_ROUNDS && world.violations.length === 0; round++) await stormRound(world);
  if (world.violations.length === 0) await calm(world);
  return { violations: world.violations, trace: world.trace };
}

function createWorld(seed) {
  const random = seeded(seed);
  const earlier = (count) => [...Array(count).keys()].filter(() => random.chance(0.25));
  const blockers = Array.from({ length: 2 + random.below(4) }, (_, at) => earlier(at));
  const map = new MemoryMap(random.chance(0.5), blockers);
  const world = { ...createSetting(map.source, { capacity: 1 + random.below(3) }), map, random };
  return Object.assign(world, {
    violations: [],
    trace: [`${map.isGitHub ? 'GitHub' : 'local'} map ${JSON.stringify(blockers)}, cap ${world.config.capacity}`],
    judge: watchWrites(world),
    faultOdds: random.pick([0, 0.1, 0.2, 0.4]),
    eventOdds: random.pick([0, 0.05, 0.2]),
    // Each run has its own few kinds of event, which reaches deeper states than an even mix of all of them.
    kinds: new Set(Object.keys(ALL_EVENTS).filter((name) => random.chance(0.55) || /^(edit|turnEnds)$/.test(name))),
    restores: random.chance(0.2),
  });
}

function happen(world, events) {
  const name = world.random.pick(Object.keys(events).filter((kind) => world.kinds.has(kind)));
  const what = name && events[name](world);
  if (what !== undefined) world.trace.push(`${name} ${what}`);
}

function hooksFor(world, name) {
  const { random, trace, map } = world;
  return {
    before(step, [subject]) {
      if (EVENTS_BEFORE[step] && random.chance(world.eventOdds)) happen(world, EVENTS_BEFORE[step]);
      if (step === 'claim' && random.chance(world.eventOdds))
        map.ticket(subject.id).claims.push({ owner: 'rival', isRacing: true });
      if (!random.chance(world.faultOdds / (OUTSIDE_WRITES.includes(step) ? 1 : 12))) return undefined;
      const fault = WRITES.includes(step) ? random.pick(FAULTS) : 'failure';
      trace.push(`  ${name}: ${fault} at ${step}`);
      return fault;
    },
    effect(step, args) {
      if (OUTSIDE_WRITES.includes(step)) trace.push(`  ${name}: ${step} ${args[0].id ?? args[0].title ?? args[0]}`);
      world.violations.push(...world.judge(step, args));
    },
    after(step, fault) {
      if (fault && (step === 'createWorkspace' || step === 'startSession'))
        world.daemon.hideNewest(random.below(3 * MINUTE));
      if (OUTSIDE_WRITES.includes(step) && random.chance(world.eventOdds)) happen(world, ALL_EVENTS);
    },
  };
}

async function tick(world, names) {
  world.isTicking = true;
  const run = (name) =>
    runTick(startProcess(world, hooksFor(world, name)), CHECKOUT).catch((error) => {
      if (!/crash|failure|lost reply|is dead/.test(error.message)) world.violations.push(`tick: ${error.stack}`);
    });
  const [report] = await Promise.all(names.map(run));
  world.isTicking = false;
  for (const agent of world.daemon.agents) agent.startedUnseen = false;

  const bindings = await world.ledger.bindings();
  // In a storm, the world may have moved on since the tick looked.
  if (world.isCalm && report) world.violations.push(...unseenWaits(bindings, report, world));
  world.trace.push(
    `ledger: ${bindings.map(({ number, phase, trouble }) => `${number} ${trouble ?? phase}`).join(', ')}`,
  );
  return bindings;
}

async function stormRound(world) {
  const { random, config, trace } = world;
  for (let count = random.below(5); count > 0; count--) happen(world, ALL_EVENTS);
  if (random.chance(0.5)) happen(world, { turnEnds: ALL_EVENTS.turnEnds });
  if (random.chance(0.5)) config.enabled = true;
  world.pass(random.pick([1000, 1000, MINUTE, 5 * MINUTE]));

  const bindings = await tick(world, random.chance(0.3) ? ['A', 'B'] : [random.pick(['A', 'B'])]);
  for (const binding of bindings.filter((one) => isStuck(one) && random.chance(0.4))) {
    trace.push(`user helps ticket ${binding.number}`);
    await takeWayOut(world, binding, random.chance(0.3));
  }
  if (random.chance(0.05)) {
    const ticket = random.pick(world.map.tickets);
    trace.push(`user releases ticket ${ticket.id}`);
    await releaseClaim(world, ticket);
  }
  if (world.restores && world.storage.copies.has('previous') && random.chance(0.15)) {
    trace.push('ledger is damaged and restored');
    world.storage.copies.set('current', new Uint8Array(100));
    // It takes a person a while to notice.
    world.pass(5 * MINUTE);
    await restoreLedger(world);
  }
}

/** A worker answers only the question as it now stands, so an update that never arrives leaves its ticket open. */
function work(world, bindings) {
  for (const agent of world.daemon.agents.filter(holdsSlot)) agent.state = 'idle';
  for (const binding of bindings.filter(({ phase }) => phase === 'active')) {
    const agent = world.daemon.agents.find(({ id }) => id === binding.agentId);
    const { question } = world.map.keyed(keyText(binding));
    if (agent.toldByHand === question || agent.prompts.at(-1).includes(question)) resolveOwnTicket(agent, world);
  }
}

async function calm(world) {
  const { map, trace } = world;
  Object.assign(world, { faultOdds: 0, eventOdds: 0, isCalm: true });
  world.config.enabled = true;
  trace.push('calm');
  for (const ticket of map.tickets) releaseRival(Object.assign(ticket, { isMissing: false }));

  for (let round = 0; round < MOST_CALM_ROUNDS; round++) {
    world.pass(5 * MINUTE);
    const bindings = await tick(world, ['A']);
    if (map.tickets.every(({ isResolved }) => isResolved)) return;
    work(world, bindings);
    for (const binding of bindings.filter(isStuck)) await takeWayOut(world, binding, false);
  }
  world.violations.push('the work did not finish once the faults had stopped');
}
