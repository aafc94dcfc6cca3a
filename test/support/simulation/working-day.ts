/** One seeded run on real files and git: workers report or give up, while the user stashes, resets and switches branch. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  initRepository,
  makeScratchFolder,
  removeFolder,
  writeFileWithFolders,
} from '../../../scripts/lib/scratch.mjs';
import { howToResume, restBinding, resumeBinding } from '../../../src/dispatch/actions';
import { discardResult, restoreResult } from '../../../src/dispatch/lost-results';
import { handInReport } from '../../../src/dispatch/report';
import { DISPATCH_LABEL } from '../../../src/dispatch/runner';
import { runTick } from '../../../src/dispatch/tick';
import { Blocked } from '../../../src/model/errors';
import { outcomeSchema } from '../../../src/model/outcome';
import { localSources } from '../../../src/trackers/local/dispatch-source';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { releaseClaim } from '../operations';
import { unseenWaits } from './invariants';
import { FAULTS, startProcess } from './process';
import { seeded } from './random';
import { CHECKOUT, createSetting, MINUTE } from './setting';

const ROUNDS = 14;
const TICKETS = ['01', '02', '03'];
const FAULTY_STEPS = ['changeTicket', 'editMap', 'report', 'remember', 'save'];
const INJECTED = /crash|failure|lost reply|is dead/;

const tolerating = (expected) => (error) => {
  if (!expected(error)) throw error;
};
const unlessInjected = tolerating(({ message }) => INJECTED.test(message));
const unlessRefused = tolerating((error) => error instanceof Blocked || /is checked out/.test(error.message));

function openDay(seed, folder) {
  const map = join(folder, 'shop/map.md');
  writeFileWithFolders(
    map,
    '# Shop\n\n## Destination\n\nA shop.\n\n## Decisions so far\n\n## Not yet specified\n\n- Staff\n',
  );
  for (const id of TICKETS) {
    const text = `# Job ${id}\n\nType: task\nMode: AFK\nStatus: open\n\n## Question\n\nDo it.\n`;
    writeFileWithFolders(join(folder, `shop/issues/${id}.md`), text);
  }
  initRepository(folder);
  const identity = ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.com'];
  return {
    ...createSetting(localSources().open({ kind: 'local', map, branch: 'main' }, folder)),
    ...{ folder, map, random: seeded(seed), trace: [], violations: [] },
    git: (...args) => execFileSync('git', [...identity, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }),
    /** The marks of the results that workers were told are stored, and that the user has not given up. */
    handedIn: new Map(),
  };
}

function faultyProcess(day) {
  const before = (step) => {
    if (!FAULTY_STEPS.includes(step) || !day.random.chance(0.04)) return undefined;
    const fault = day.random.pick(FAULTS);
    day.trace.push(`  ${fault} at ${step}`);
    return fault;
  };
  return startProcess(day, { before });
}

function onRunningAgent(act) {
  return async (day) => {
    const agent = day.random.pick(day.daemon.agents.filter(({ state }) => state === 'running'));
    if (!agent) return;
    await act(day, agent);
    agent.state = 'idle';
  };
}

const isDirty = ({ git }) => git('status', '--porcelain') !== '';

const EVENTS = {
  reports: onRunningAgent(async (day, { labels }) => {
    const [dispatchId, mark] = [labels[DISPATCH_LABEL], `R${day.newId().slice(-4)}X`];
    const outcome = outcomeSchema.parse({ kind: 'prerequisite', done: `Done ${mark}.`, evidence: 'Seen.' });
    const { handle } = (await day.ledger.bindings()).find((binding) => binding.dispatchId === dispatchId) ?? {};
    if (!handle) return;
    const reply = await handInReport(faultyProcess(day), dispatchId, outcome).catch(unlessInjected);
    if (reply) day.handedIn.set(mark, handle);
  }),
  givesUp: onRunningAgent(() => {}),
  commits: (day) => !day.isAway && isDirty(day) && day.git('commit', '-qam', 'Work'),
  stashes: (day) => !day.isAway && day.git('stash', '-q'),
  pops: (day) => !day.isAway && !isDirty(day) && day.git('stash', 'list') !== '' && popOrUndo(day),
  resets: (day) => !day.isAway && day.git('reset', '-q', '--hard'),
  switches(day) {
    day.isAway = !day.isAway;
    day.git('switch', '-qC', day.isAway ? 'feature' : 'main');
  },
  async releases(day) {
    const tracker = new LocalTracker(day.map);
    const ticket = day.random.pick((await tracker.read()).tickets.filter(({ status }) => status === 'CLAIMED'));
    if (!ticket) return;
    await restBinding(day, { repositoryId: tracker.location, issueId: ticket.id });
    await releaseClaim(tracker, ticket);
  },
};

function popOrUndo({ git }) {
  try {
    git('stash', 'pop', '-q');
  } catch {
    git('reset', '-q', '--hard');
  }
}

async function checkNothingIsLost(day) {
  const kept = JSON.stringify([await day.reports.read(), await day.outcomes.read()]);
  for (const [mark, handle] of day.handedIn) {
    const text = readFileSync(join(day.folder, 'shop', handle), 'utf8');
    // Once a result is history in its ticket, it is git's to keep.
    if (
      text.includes(mark) &&
      !(await new LocalTracker(day.map).read()).tickets.some(({ answer, proposal }) =>
        (answer + proposal).includes(mark),
      )
    )
      day.handedIn.delete(mark);
    else if (!text.includes(mark) && !kept.includes(mark))
      day.violations.push(`the result ${mark} of ${handle} is lost`);
  }
}

async function helpOut(day, { waiting }, bindings, reports) {
  const dispatcher = startProcess(day);
  const lost = [...waiting.filter(({ code }) => code === 'rewound'), ...reports.filter(({ needsUser }) => needsUser)];
  for (const { map, handle } of lost.filter(() => day.random.chance(0.5))) {
    const restores = day.random.chance(0.7);
    day.trace.push(`user ${restores ? 'restores' : 'discards'} ${handle}`);
    await (restores ? restoreResult : discardResult)(dispatcher, { checkout: CHECKOUT, map, handle }).catch(
      unlessRefused,
    );
    if (!restores) for (const [mark, its] of day.handedIn) if (its === handle) day.handedIn.delete(mark);
  }
  for (const binding of bindings.filter((one) => howToResume(one) && day.random.chance(0.5))) {
    day.trace.push(`user resumes ${binding.handle}`);
    await resumeBinding(dispatcher, CHECKOUT, binding).catch(unlessRefused);
  }
}

async function round(day) {
  const { random, daemon, trace, violations } = day;
  for (let count = 1 + random.below(3); count > 0; count--) {
    const name = random.pick([...Object.keys(EVENTS), 'reports', 'reports', ...(day.isAway ? ['switches'] : [])]);
    trace.push(name);
    await EVENTS[name](day);
    await checkNothingIsLost(day);
  }
  day.pass(5 * MINUTE);
  await runTick(faultyProcess(day), CHECKOUT).catch(unlessInjected);
  const promptsBefore = new Map(daemon.agents.map((agent) => [agent, agent.prompts.length]));
  const report = await runTick(startProcess(day), CHECKOUT);
  const [bindings, { waiting: reports }] = [await day.ledger.bindings(), await day.reports.read()];
  trace.push(
    `${report.state}: ${bindings.map(({ number, phase, trouble, need }) => `${number} ${need ?? trouble ?? phase}`)}`,
  );
  violations.push(...unseenWaits(bindings, report, day, reports));
  for (const { handle, agentId } of bindings) {
    const agent = daemon.agents.find(({ id }) => id === agentId);
    const isWoken = agent && agent.prompts.length > (promptsBefore.get(agent) ?? 0);
    if (isWoken && report.waiting.some((one) => one.code === 'rewound'))
      violations.push(`${handle} ran during a rewind`);
  }
  if (daemon.agents.length > TICKETS.length) violations.push('a ticket has two sessions');
  await checkNothingIsLost(day);
  await helpOut(day, report, bindings, reports);
}

export async function simulateWorkingDay(seed) {
  const folder = makeScratchFolder();
  try {
    const day = openDay(seed, folder);
    await runTick(startProcess(day), CHECKOUT);
    for (let count = 0; count < ROUNDS && day.violations.length === 0; count++) await round(day);
    return day;
  } finally {
    removeFolder(folder);
  }
}
