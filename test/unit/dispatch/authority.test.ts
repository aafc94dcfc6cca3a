import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { githubTest, gitIn, handles, localTest, put } from './rig';

const WRITES = ['workspace.create.request', 'create_agent_request', 'send_agent_message_request'];
const countWrites = (r) => r.writes().length + r.paseo.requests.filter(({ type }) => WRITES.includes(type)).length;

describe('dispatch: authority', () => {
  githubTest('makes no traffic at all while off, and cancels no worker', async (r) => {
    const keys = r.add('Keys');
    await r.tick();
    await r.dispatcher.configs.turnOff();
    r.add('Door');
    const traffic = () => [r.github.requests.length, r.paseo.hellos.length, r.paseo.requests.length];
    const before = traffic();
    assert.equal((await r.tick()).state, 'off');
    assert.deepEqual([traffic(), (await r.agent(keys)).status], [before, 'running']);
  });

  const switches = {
    'turning dispatch off': {
      off: (r) => r.newDispatcher().configs.turnOff(),
      on: (r) => r.configure({ enabled: true }),
    },
    'revoking the grant': { off: (r) => r.revoke(), on: (r) => r.grant() },
  };
  for (const [what, { off, on }] of Object.entries(switches)) {
    githubTest(`stops before each kind of write on ${what} mid-tick, and carries on later`, async (r) => {
      const keys = r.add('Keys');
      const steps = [
        { write: 'claim', during: 'fetch_agents_request', made: 0 },
        // A claim is an assignee and a comment.
        { write: 'worktree', during: 'fetch_workspaces_request', made: 2 },
        { write: 'session', during: 'workspace.create.request', made: 3 },
      ];
      for (const { write, during, made } of steps) {
        r.paseo.beforeRequest(during, () => off(r));
        assert.deepEqual([(await r.tick()).state, countWrites(r)], ['paused', made], write);
        await on(r);
      }
      assert.deepEqual((await r.tick()).started, handles(keys));
      r.edit(keys, 'Which one', 'Which two');
      r.paseo.beforeRequest('fetch_agents_request', () => off(r));
      assert.deepEqual(await r.deliveries(), []);
      await on(r);
      assert.deepEqual([await r.deliveries(), countWrites(r)], [['Keys'], 5]);
    });
  }

  githubTest('sees dispatch turned off while it waits out the gap between writes to GitHub', async (r) => {
    r.add('Keys');
    const { access } = await r.dispatcher.sourceFor(r.config);
    access.client.readyToWrite = () => r.dispatcher.configs.turnOff();
    assert.deepEqual([(await r.tick()).state, r.writes()], ['paused', []]);
  });

  githubTest('previews without the grant, and reserves nothing until it is given', async (r) => {
    const keys = r.add('Keys');
    await r.revoke();
    assert.match((await r.tick()).notes[0], /has not been granted/);
    assert.deepEqual([(await r.tick({ dryRun: true })).started, await r.binding(keys)], [handles(keys), undefined]);
  });

  localTest('pauses while another branch is checked out, even from mid-tick', async (r) => {
    const keys = r.add('Keys');
    gitIn(r.checkout, 'switch', '-c', 'other');
    const { state, notes } = await r.tick();
    assert.deepEqual([state, (await r.read(keys)).status], ['paused', 'OPEN']);
    assert.match(notes[0], /for the branch main, and other is checked out/);
    gitIn(r.checkout, 'switch', 'main');
    r.paseo.beforeRequest('workspace.create.request', () => gitIn(r.checkout, 'switch', 'other'));
    assert.deepEqual([(await r.tick()).state, r.paseo.agents], ['paused', []]);
    gitIn(r.checkout, 'switch', 'main');
    assert.deepEqual((await r.tick()).started, handles(keys));
  });

  localTest('shows a bad configuration, and never guesses around it', async (r) => {
    const keys = r.add('Keys');
    const { path } = r.dispatcher.configs;
    const good = JSON.parse(readFileSync(path, 'utf8'))[r.checkout];
    const faults = [
      [{ capacity: 0 }, /capacity/],
      [{ prefix: 'My Prefix' }, /prefix/],
      [{ scope: { kind: 'github', host: r.paseo.url, owner: 'bakery', name: 'shop', mpa: 1 } }, /scope\.mpa/],
      [{ checkout: r.root }, /checkout: it differs/],
      [{ runner: { ...good.runner, remoteCheckout: '/srv/shop' } }, /only work GitHub maps/],
      [{ runner: { ...good.runner, model: 'none' } }, /no model none/],
    ];
    for (const [fault, message] of faults) {
      put(path, JSON.stringify({ [r.checkout]: { ...good, ...fault } }));
      await assert.rejects(r.tick(), message);
    }
    assert.equal((await r.read(keys)).status, 'OPEN');
  });

  githubTest('leaves the skill check and the posting to a worker on another machine', async (r) => {
    const runner = { ...r.config.runner, remoteCheckout: r.checkout };
    await r.configure({ runner, skills: { EVIDENCE: ['find-flour'] } });
    const rents = r.add('Rents', { type: 'research' });
    await r.tick();
    assert.match((await r.agent(rents)).prompts[0], /find-flour[^]*gh issue comment[^]*## Proposed resolution/);
  });
});
