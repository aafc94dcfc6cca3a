import assert from 'node:assert/strict';
import { restBinding, resumeBinding } from '../../../src/dispatch/actions';
import { runTick } from '../../../src/dispatch/tick';
import { MemoryMap } from '../../support/simulation/memory-map';
import { startProcess } from '../../support/simulation/process';
import { CHECKOUT, createSetting, MINUTE } from '../../support/simulation/setting';

describe('a binding that comes back from trouble', () => {
  let map, ticket, setting, daemon;
  const state = async () => (await setting.ledger.bindings()).map(({ phase, trouble }) => trouble ?? phase).join();
  const resume = () => resumeBinding(startProcess(setting), CHECKOUT, map.keyOf(ticket));
  const tick = (faults = {}) => runTick(startProcess(setting, { before: (step) => faults[step] }), CHECKOUT);
  const endTurn = () => (daemon.agents[0].state = 'idle');

  beforeEach(() => {
    map = new MemoryMap(true, [[]]);
    [ticket] = map.tickets;
    setting = createSetting(map.source);
    daemon = setting.daemon;
  });

  it('waits before trying again, while the first session may still appear', async () => {
    await tick({ startSession: 'lost reply' });
    daemon.hideNewest(MINUTE);
    await resume();
    await tick();
    setting.pass(MINUTE);
    await tick();
    assert.deepEqual([await state(), daemon.agents.length], ['active', 1]);
  });

  it('tries again at once when the user has archived the first session', async () => {
    await tick({ startSession: 'lost reply' });
    daemon.agents[0].state = 'archived';
    await tick();
    await resume();
    await tick({ startSession: 'lost reply' });
    await tick();
    assert.deepEqual([await state(), daemon.agents.length], ['active', 2]);
  });

  it('is claimed again and told, when its ticket is reopened before the closing turn has ended', async () => {
    await tick();
    Object.assign(ticket, { isResolved: true, claims: [] });
    await tick();
    ticket.isResolved = false;
    endTurn();
    await tick();
    assert.deepEqual([await state(), map.isOurs(ticket), daemon.agents[0].prompts.length], ['active', true, 2]);
  });

  it('is told nothing while its second assignment is uncertain', async () => {
    await tick();
    endTurn();
    Object.assign(ticket, { isResolved: true, claims: [] });
    await tick();
    ticket.isResolved = false;
    await tick({ claim: 'lost reply' });
    assert.deepEqual([await state(), daemon.agents[0].prompts.length], ['claim', 1]);
  });

  it('keeps resting after a release, and still asks about an uncertain update once resumed', async () => {
    await tick();
    endTurn();
    ticket.question = 'Gas or wood?';
    await tick({ send: 'failure' });
    await restBinding(setting, map.keyOf(ticket));
    await tick();
    assert.equal(await state(), 'resting');
    await resume();
    await tick();
    assert.equal(await state(), 'send');
  });

  it('takes up its own assignment once a rival who raced it has left', async () => {
    const race = (step) => void (step === 'claim' && ticket.claims.push({ owner: 'rival' }));
    await runTick(startProcess(setting, { before: race }), CHECKOUT);
    assert.equal(await state(), 'claim-lost');
    await resume();
    await tick();
    assert.equal(daemon.agents.length, 0);
    ticket.claims.shift();
    await tick();
    assert.deepEqual([await state(), daemon.agents.length], ['active', 1]);
  });

  it('hears each rejection, and is not woken by its own proposal', async () => {
    await tick();
    for (const told of [1, 2]) {
      endTurn();
      Object.assign(ticket, { proposal: 'Gas.', rejection: '' });
      await tick();
      assert.equal(daemon.agents[0].prompts.length, told);
      Object.assign(ticket, { proposal: '', rejection: `Too thin. This is rejection ${told}.` });
      await tick();
      assert.equal(daemon.agents[0].prompts.length, told + 1);
    }
  });

  it('is not told of a blocker that finished with no answer until the user approves', async () => {
    await tick();
    endTurn();
    map.tickets.push({ ...ticket, id: '2', claims: [], isResolved: true, isRuledOut: true });
    ticket.blockedBy = ['2'];
    const { waiting } = await tick();
    assert.equal(daemon.agents[0].prompts.length, 1);
    setting.config.approved = waiting.map(({ approval }) => approval);
    await tick();
    assert.equal(daemon.agents[0].prompts.length, 2);
  });
});
