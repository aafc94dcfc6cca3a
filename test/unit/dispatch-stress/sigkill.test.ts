import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { resumeBinding } from '../../../src/dispatch/actions';
import { TICKET_LABEL } from '../../../src/dispatch/runner';
import { runTick } from '../../../src/dispatch/tick';
import { LocalTracker } from '../../../src/trackers/local/local-tracker';
import { realDispatcher } from '../../support/dispatcher';
import { startFakePaseo } from '../../support/paseo/fake-paseo';
import { dataOf, isReminder } from '../../support/simulation/invariants';
import { seeded } from '../../support/simulation/random';
import { changeTicket, temporaryFolder, writeLocalMap } from '../../support/simulation/real-maps';
import { MINUTE } from '../../support/simulation/setting';

const TITLES = ['Oven', 'Flour', 'Yeast', 'Salt', 'Sign', 'Till'];
const ROUNDS = 4;
const MOST_STEPS = 24;
const TICKING = 'test/support/simulation/ticking-process.ts';

describe('real processes that share one ledger', () => {
  let checkout, stateFolder, map, paseo, dispatcher;

  beforeEach(async () => {
    [checkout, stateFolder] = [temporaryFolder(), temporaryFolder()];
    map = writeLocalMap(checkout, TITLES);
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.com', ...args], { cwd: checkout });
    git('init', '--quiet', '--initial-branch=main');
    git('commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message=Begin');
    // The older daemon has no idempotency keys, so only the ledger stands in the way of a second creation.
    paseo = await startFakePaseo();
    dispatcher = {
      ...realDispatcher({ stateFolder }),
      launcher: async () => 'wayfinder',
      // Long enough after every kill for an unconfirmed write to be tried again.
      now: () => Date.now() + 10 * MINUTE,
    };
    await dispatcher.configs.put({
      enabled: true,
      checkout,
      scope: { kind: 'local', map, branch: 'main' },
      runner: { kind: 'paseo', url: paseo.url, provider: 'mock', model: 'echo' },
      capacity: TITLES.length,
      skills: { EVIDENCE: [] },
    });
  });

  afterEach(async () => {
    await paseo.close();
    for (const folder of [checkout, stateFolder]) rmSync(folder, { recursive: true });
  });

  /** The signal races the step that follows, so it lands inside saves and requests as well as between them. */
  async function killAfter(steps) {
    const child = spawn(process.execPath, ['--import=tsx', TICKING, stateFolder, checkout], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    createInterface(child.stdout).on('line', () => --steps === 0 && child.kill('SIGKILL'));
    const [, signal] = await once(child, 'close');
    assert.equal(signal, 'SIGKILL');
  }

  function assertNothingDoubled() {
    const assertUnique = (values) => assert.deepEqual(values, [...new Set(values)]);
    assertUnique(paseo.agents.map(({ labels }) => labels[TICKET_LABEL]));
    for (const { slug } of paseo.workspaces) assert.match(slug, /^wayfinder-bakery-\d\d$/);
    for (const { prompts, interruptions } of paseo.agents) {
      assertUnique(prompts.map((prompt) => `${isReminder(prompt)} ${/Which one[^?]*/.exec(dataOf(prompt))[0]}`));
      assert.equal(interruptions, 0);
    }
  }

  async function resumeStuck() {
    for (const binding of await dispatcher.ledger.bindings())
      if (binding.phase === 'needs-recovery' || binding.phase === 'paused')
        await resumeBinding(dispatcher, checkout, binding);
  }

  it('leave it whole, with nothing doubled, when killed at random', async function () {
    this.timeout(120_000);
    const random = seeded(1);
    const tracker = new LocalTracker(map);
    for (let round = 0; round < ROUNDS; round++) {
      await Promise.all([killAfter(1 + random.below(MOST_STEPS)), killAfter(1 + random.below(MOST_STEPS))]);
      await resumeStuck();
      assertNothingDoubled();
      for (const agent of paseo.agents) paseo.finishTurn(agent);
      for (const title of TITLES.filter(() => random.chance(0.5)))
        await changeTicket(tracker, title, { kind: 'question', question: `Which one, in round ${round}?` });
    }
    assert.notEqual(paseo.agents.length, 0);

    for (let round = 0; round < 3; round++) {
      await runTick(dispatcher, checkout);
      await resumeStuck();
    }
    assertNothingDoubled();
    const bindings = await dispatcher.ledger.bindings();
    assert.deepEqual(
      bindings.map(({ phase }) => phase),
      TITLES.map(() => 'active'),
    );
    assert.deepEqual(bindings.map(({ agentId }) => agentId).sort(), paseo.agents.map(({ id }) => id).sort());
    assert.equal(paseo.workspaces.length, TITLES.length);
  });
});
