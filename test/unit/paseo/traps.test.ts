import assert from 'node:assert/strict';
import { configSchema } from '../../../src/dispatch/config';
import { slugFor } from '../../../src/trackers/local/dispatch-names';
import { holdsSlot, Refused } from '../../../src/dispatch/runner';
import { daemonTest, FORMS, HELLO, newSession, newWorkspace } from './daemon';

const recordOf = async (bare, agentId) => (await (await bare()).ask('fetch_agent_request', { agentId })).agent;
const sessionOf = async (connect, { id }) => (await (await connect()).sessions()).find((session) => session.id === id);

for (const form of FORMS) {
  describe(`the traps of ${form.name}`, () => {
    const test = (title, work) => daemonTest(title, work, form);

    test('a slug that is taken gets a suffix, and the runner gives the real names', async ({ fake, connect }) => {
      const runner = await connect();
      const first = await runner.createWorkspace(newWorkspace('work-42'));
      const second = await runner.createWorkspace({ ...newWorkspace('work-42'), key: 'another' });
      assert.deepEqual([second.slug, second.branch], ['work-42-1', 'work-42-1']);
      fake.archiveWorkspace(first.id);
      assert.deepEqual([await runner.workspaces(), await runner.hasLeftover('work-42')], [[second], true]);
      const third = await runner.createWorkspace({ ...newWorkspace('work-42'), key: 'a third' });
      assert.deepEqual([third.slug, third.branch], ['work-42', 'work-42-2']);
    });

    test('a message interrupts a busy agent, which the runner never calls idle', async ({ fake, connect, bare }) => {
      const agent = fake.askPermission(fake.addAgent());
      for (const busy of [agent, fake.addAgent(), fake.addAgent({ status: 'initializing' })])
        assert.ok(holdsSlot(await sessionOf(connect, busy)));
      assert.equal((await sessionOf(connect, fake.addAgent({ status: 'pondering' }))).state, 'running');
      await (await bare()).ask('send_agent_message_request', { agentId: agent.id, text: 'Stop.' });
      assert.deepEqual([agent.interruptions, agent.pendingPermissions], [1, []]);
    });

    test('a message revives an archived agent, which the runner lists as such', async ({ fake, connect, bare }) => {
      const agent = fake.archive(fake.addAgent());
      const { ask } = await bare();
      assert.deepEqual((await ask('fetch_agents_request')).entries, []);
      assert.equal((await sessionOf(connect, agent)).state, 'archived');
      await ask('send_agent_message_request', { agentId: agent.id, text: 'Wake up.' });
      assert.deepEqual([agent.archivedAt, agent.status], [null, 'running']);
    });

    test('a clean restart closes every agent, which the runner takes for idle', async ({ fake, connect, bare }) => {
      const agent = fake.askPermission(fake.addAgent());
      await fake.stop();
      await fake.start();
      const { status, archivedAt } = await recordOf(bare, agent.id);
      assert.deepEqual([status, archivedAt, (await sessionOf(connect, agent)).state], ['closed', null, 'idle']);
      await (await connect()).send(agent.id, 'Go on.', 'm1');
      assert.equal((await sessionOf(connect, agent)).state, 'running');
    });

    test('a crash leaves an agent running with no turn, which is stalled', async ({ fake, connect, bare }) => {
      const agent = fake.addAgent();
      fake.crash();
      const { status, activeTurn } = await recordOf(bare, agent.id);
      const session = await sessionOf(connect, agent);
      assert.deepEqual(
        [status, activeTurn, session.state, holdsSlot(session)],
        ['running', undefined, 'stalled', true],
      );
      assert.match(session.detail, /shows no turn/);
    });

    test('an agent that waits for a person reads as running, and is waiting', async ({ fake, connect, bare }) => {
      const agent = fake.askPermission(fake.addAgent(), 'Run the migration');
      const { status, requiresAttention } = await recordOf(bare, agent.id);
      const session = await sessionOf(connect, agent);
      assert.deepEqual([status, requiresAttention, session.state], ['running', false, 'waiting']);
      assert.match(session.detail, /Run the migration/);
    });

    test('a client that seems old has agents hidden, and the runner has none', async ({ fake, connect, bare }) => {
      const [hidden, shown] = [fake.addAgent(), fake.addAgent({ provider: 'claude' })];
      for (const appVersion of [undefined, 'next', '0.1.44']) {
        const { entries } = await (await bare({ ...HELLO, appVersion })).ask('fetch_agents_request');
        assert.deepEqual([entries.length, entries[0].agent.id], [1, shown.id]);
      }
      assert.equal((await sessionOf(connect, hidden)).id, hidden.id);
      assert.equal(fake.hellos.at(-1).capabilities.all_providers, true);
    });

    test('an agent can appear after a lost reply, so the runner does not call that a refusal', async (daemon) => {
      const runner = await daemon.connect();
      const workspace = await runner.createWorkspace(newWorkspace('work-42'));
      const appear = daemon.fake.delayCreation(form.createsAgents);
      await assert.rejects(runner.startSession(newSession(workspace)), (error) => !(error instanceof Refused));
      const later = await daemon.connect();
      assert.deepEqual(await later.sessions(), []);
      appear();
      assert.equal((await later.sessions()).length, 1);
    });

    test('a long slug loses its number, and ours are never that long', async ({ connect, checkout, fake }) => {
      const runner = await connect();
      assert.equal((await runner.createWorkspace(newWorkspace(`${'p'.repeat(50)}-42`))).slug, 'p'.repeat(50));
      const config = {
        enabled: true,
        checkout,
        scope: { kind: 'local', map: `${checkout}/map.md`, branch: 'main' },
        runner: { kind: 'paseo', url: fake.url, provider: 'mock', model: 'echo' },
      };
      const allows = (length) => configSchema.safeParse({ ...config, prefix: 'p'.repeat(length) }).success;
      assert.deepEqual([allows(20), allows(21)], [true, false]);
      const slug = slugFor('p'.repeat(20), {
        tracker: { mapHandle: `${'effort'.repeat(20)}/map.md` },
        ticket: { id: '1234567890' },
        key: { repositoryId: 'map', issueId: '1234567890' },
      });
      assert.equal((await runner.createWorkspace(newWorkspace(slug))).slug, slug);
    });

    test('a look-up matches a prefix or a title, so the runner only lists', async ({ fake, connect, bare }) => {
      const agent = fake.addAgent({ title: 'Oven' });
      assert.equal((await sessionOf(connect, agent)).id, agent.id);
      assert.ok(fake.requests.every(({ type }) => type === 'fetch_agents_request'));
      for (const name of [agent.id.slice(0, 8), 'Oven']) assert.equal((await recordOf(bare, name)).id, agent.id);
    });

    test('any model is accepted, so the runner checks the list itself', async ({ connect }) => {
      const runner = await connect({ model: 'unheard-of' });
      const session = await runner.startSession(newSession(await runner.createWorkspace(newWorkspace('work-42'))));
      assert.equal(session.state, 'running');
      await assert.rejects(runner.validate(), /no model unheard-of for mock\. It has echo, ten-second-stream/);
      await assert.rejects((await connect({ provider: 'ghost' })).validate(), /ghost is not available/);
      await (await connect({ model: 'slow' })).validate();
    });
  });
}
