import assert from 'node:assert/strict';
import { adoptSession, resumeBinding } from '../../../src/dispatch/actions';
import { runTick } from '../../../src/dispatch/tick';
import { dataOf } from '../../support/simulation/invariants';
import { FAULTS, OUTSIDE_WRITES, startProcess, WRITES } from '../../support/simulation/process';
import { openGitHubMap, openLocalMap } from '../../support/simulation/real-maps';
import { CHECKOUT, createSetting, MINUTE } from '../../support/simulation/setting';

const MOST_TICKS = 8;

/** One ticket's whole life, with `fault` at its `position`th write. */
class Life {
  writes = [];
  troubles = new Set();
  /** How many stages ended with the user vouching for an update that had not arrived. */
  passedOnByHand = 0;

  constructor(map, plan) {
    Object.assign(this, { map, plan, setting: createSetting(map.source) });
    this.daemon = this.setting.daemon;
  }

  hooks = {
    before: (step) => {
      if (!WRITES.includes(step)) return undefined;
      return this.writes.push(step) === this.plan.position ? this.plan.fault : undefined;
    },
    effect: (step, [id]) => {
      if (step === 'send') assert.equal(this.daemon.agents.find((agent) => agent.id === id).state, 'idle');
    },
    after: (step, fault) => {
      if (fault && (step === 'createWorkspace' || step === 'startSession')) this.daemon.hideNewest(MINUTE);
    },
  };

  async live() {
    await this.settle('active', 1);
    await this.map.edit('Oven', 'Gas or wood?');
    await this.settle('active', 2);
    await this.map.resolve('Oven');
    await this.settle('closed', 2);
    await this.map.reopen('Oven');
    await this.settle('active', 3);
    await this.map.resolve('Oven');
    await this.settle('closed', 3);
    // With nothing new, a further tick must say nothing.
    await this.settle('closed', 3);
  }

  /** Ticks, each time in a new process, until the binding has that phase and the worker has been told that much. */
  async settle(phase, told) {
    for (let tick = 0; tick < MOST_TICKS; tick++) {
      // A worker that has heard it all is still at work. If it stopped, it would be reminded.
      if (phase === 'closed' || this.heard < told) for (const agent of this.daemon.agents) agent.state = 'idle';
      await runTick(startProcess(this.setting, this.hooks), CHECKOUT).catch((error) =>
        assert.match(error.message, /crash|failure|lost reply|is dead/),
      );
      const [binding] = await this.setting.ledger.bindings();
      const { heard } = this;
      assert.ok(heard <= told, 'one revision was delivered twice');
      if (binding?.phase === phase && binding.pendingRevision === null && heard === told) return;
      if (binding?.phase === 'needs-recovery') await this.takeWayOut(binding, heard < told);
      // The first tick after a fault comes at once, before the daemon shows what it made.
      if (tick > 1) this.setting.pass(5 * MINUTE);
    }
    assert.fail(`It never became ${phase}: ${JSON.stringify(await this.setting.ledger.bindings())}`);
  }

  get heard() {
    return (this.daemon.agents[0]?.prompts.length ?? 0) + this.passedOnByHand;
  }

  async takeWayOut(binding, isBehind) {
    this.troubles.add(binding.trouble);
    const [agent] = this.daemon.visibleAgents;
    if (binding.trouble === 'send' && isBehind) {
      this.passedOnByHand++;
      agent.state = 'running';
    }
    const user = startProcess(this.setting);
    if (agent && this.plan.adopts && binding.trouble === 'send') await adoptSession(user, CHECKOUT, binding, agent.id);
    else await resumeBinding(user, CHECKOUT, binding);
  }
}

async function live(openMap, plan = {}) {
  const map = await openMap(['Oven']);
  try {
    const life = new Life(map, plan);
    await life.live();
    return life;
  } catch (error) {
    error.message = `${JSON.stringify(plan)}: ${error.message}`;
    throw error;
  } finally {
    await map.close();
  }
}

/** A claim that was made carries its token, and a file shows that none was. Every other doubt is put to the user. */
function troubleAfter({ step, fault }, isGitHub) {
  const claim = isGitHub && fault !== 'crash after' ? 'claim' : undefined;
  return { claim, createWorkspace: 'workspace', startSession: 'launch', send: 'send' }[step];
}

for (const [name, openMap] of [
  ['a local map', openLocalMap],
  ['GitHub', openGitHubMap],
]) {
  describe(`the dispatcher on ${name}, through a ticket’s whole life`, () => {
    let clean;
    before(async () => {
      clean = await live(openMap);
    });

    it('saves the ledger before each outside write, and needs no help when nothing fails', () => {
      const outside = clean.writes.filter((step) => step !== 'save');
      assert.deepEqual(outside, ['claim', 'createWorkspace', 'startSession', 'send', 'claim', 'send']);
      for (const [at, step] of clean.writes.entries()) if (step !== 'save') assert.equal(clean.writes[at - 1], 'save');
      assert.deepEqual([...clean.troubles], []);
    });

    for (const fault of FAULTS) {
      it(`doubles nothing and finishes, with a ${fault} at any one write`, async () => {
        for (const [at, step] of clean.writes.entries()) {
          const plan = { position: at + 1, step, fault, adopts: fault.startsWith('crash') };
          const { daemon, troubles, writes } = await live(openMap, plan);
          const where = JSON.stringify(plan);
          assert.equal(writes[at], step, where);
          assert.deepEqual([daemon.worktrees.length, daemon.agents.length], [1, 1], where);
          assert.equal(daemon.agents[0].prompts.filter((text) => dataOf(text).includes('Which one?')).length, 1, where);
          if (OUTSIDE_WRITES.includes(step))
            assert.deepEqual([...troubles], [troubleAfter(plan, name === 'GitHub') ?? []].flat(), where);
        }
      });
    }
  });
}
