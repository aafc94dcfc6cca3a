import assert from 'node:assert/strict';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { Refused } from '../../../src/dispatch/runner';
import { listProjects, listProviders } from '../../../src/runners/paseo/catalogue';
import { sessionLink } from '../../../src/runners/paseo/paseo-runner';
import { DEADLINES, PaseoSocket } from '../../../src/runners/paseo/socket';
import { daemonTest, FORMS, git, newSession, newWorkspace, openDaemon } from './daemon';
import { describeRunnerContract } from './runner-contract';

const isUncertain = (error) => error instanceof Error && !(error instanceof Refused);

for (const form of FORMS) {
  describeRunnerContract(`Paseo, ${form.name}`, async () => {
    const daemon = await openDaemon(form);
    const { agents, finishTurn, failTurn } = daemon.fake;
    return { ...daemon, finishTurn, failTurn, promptsOf: (id) => agents.find((agent) => agent.id === id).prompts };
  });

  describe(`the Paseo runner with ${form.name}`, () => {
    const test = (title, work) => daemonTest(title, work, form);

    test('creates in the form that is offered, with no parent and no archiving', async ({ fake, connect }) => {
      const runner = await connect();
      await runner.startSession(newSession(await runner.createWorkspace(newWorkspace('work-1'))));
      const [workspace, agent] = fake.requests;
      assert.deepEqual([agent.type, agent.autoArchive, agent.parent], [form.createsAgents, false, undefined]);
      assert.equal(agent.config.title, 'bakery/shop#42');
      for (const request of [workspace, agent]) assert.equal('idempotencyKey' in request, form.creationLifecycle);
      if (!form.creationLifecycle) return;
      assert.match(workspace.workspaceId, /^wks_[0-9a-f]{16}$/);
      assert.match(agent.agentId, /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}$/);
    });

    test('never repeats a write whose reply was lost, nor calls it refused', async ({ fake, connect }) => {
      const lose = async (write) => {
        const [runner, before] = [await connect(), fake.requests.length];
        fake.loseReply(1);
        await assert.rejects(write(runner), isUncertain);
        // On a connection that is known to be gone, nothing is sent.
        await assert.rejects(write(runner), Refused);
        assert.equal(fake.requests.length, before + 1);
      };
      await lose((runner) => runner.createWorkspace(newWorkspace('work-1')));
      const [workspace] = await (await connect()).workspaces();
      await lose((runner) => runner.startSession(newSession(workspace)));
      await lose((runner) => runner.send(fake.agents[0].id, 'Go on.', 'm1'));
      assert.deepEqual([fake.workspaces.length, fake.agents.length], [1, 1]);
      assert.deepEqual(fake.agents[0].prompts, ['Begin.', 'Go on.']);
    });

    test('has a repeat under one key done once, where the daemon can', async ({ fake, connect }) => {
      const runner = await connect();
      for (let count = 0; count < 2; count++) {
        await runner.startSession(newSession(await runner.createWorkspace(newWorkspace('work-1'))));
        await runner.send(fake.agents[0].id, 'Go on.', 'm1');
      }
      const counts = [fake.workspaces.length, fake.agents.length, fake.agents[0].prompts.length];
      assert.deepEqual(counts, form.creationLifecycle ? [1, 1, 2] : [2, 2, 3]);
    });

    test('fails a start that made an agent and lost its prompt', async ({ fake, connect }) => {
      const runner = await connect();
      const workspace = await runner.createWorkspace(newWorkspace('work-1'));
      fake.editReply(1, (payload) => ({ ...payload, error: 'The prompt did not start' }));
      await assert.rejects(runner.startSession(newSession(workspace)), isUncertain);
    });

    test('signs in, and keeps passwords out of its errors', async ({ fake, connect }) => {
      fake.settings.password = 'right-secret';
      await (await connect({ password: 'right-secret' })).validate();
      for (const password of [undefined, 'wrong-secret', 'wrong secret@/']) {
        await assert.rejects(connect({ password }), (error) => {
          assert.equal(error.needsPassword, true);
          assert.doesNotMatch(inspect(error), /(?:right|wrong).secret/);
          return true;
        });
      }
      fake.settings.password = 'any @/ märks';
      const attempt = connect({ password: fake.settings.password });
      await (form.creationLifecycle ? attempt : assert.rejects(attempt, /password/));
    });
  });
}

describe('the Paseo runner', () => {
  daemonTest('reads every page', async ({ fake, connect, checkout }) => {
    const ids = Array.from({ length: 450 }, () => fake.addAgent().id);
    const runner = await connect();
    const sessions = await runner.sessions();
    assert.deepEqual([sessions.map(({ id }) => id), fake.requests.length], [ids, 3]);
    fake.settings.pageSize = 2;
    for (const worktreeSlug of ['a', 'b', 'c']) fake.addWorkspace({ cwd: checkout, worktreeSlug });
    assert.equal((await runner.workspaces()).map(({ slug }) => slug).join(), 'a,b,c');
  });

  daemonTest('never takes part of a list for all of it', async ({ fake, connect }) => {
    const [first] = Array.from({ length: 4 }, () => fake.addAgent());
    fake.settings.pageSize = 1;
    const runner = await connect();
    fake.failRequest(2, 'The disk is full');
    await assert.rejects(runner.sessions(), /disk is full/);
    for (const nextCursor of [null, `after:${first.id}`]) {
      fake.editReply(3, (page) => ({ ...page, pageInfo: { hasMore: true, nextCursor } }));
      await assert.rejects(runner.sessions(), /did not come whole/);
    }
    fake.editReply(1, (page) => ({ ...page, entries: [{ agent: { id: 7 } }] }));
    await assert.rejects(runner.sessions(), /not as expected/);
  });

  daemonTest('lists only the live worktrees of its checkout', async ({ fake, connect, checkout }) => {
    const other = join(fake.home, 'other');
    git(checkout, 'clone', '.', other);
    fake.addWorkspace({ cwd: other, worktreeSlug: 'theirs' });
    fake.addWorkspace({ cwd: checkout, worktreeSlug: 'going' }).archivingAt = '2026-01-01T00:00:00Z';
    fake.addWorkspace({ cwd: checkout, worktreeSlug: 'ours', branchName: 'renamed' }).isUnscanned = true;
    const namesIn = async (runner) => (await runner.workspaces()).map(({ slug, branch }) => [slug, branch]);
    assert.deepEqual(await namesIn(await connect()), [['ours', 'renamed']]);
    const remote = await connect({ remoteCheckout: other });
    assert.deepEqual(await namesIn(remote), [['theirs', 'theirs']]);
    assert.deepEqual([await remote.missingSkills(['sourdough-lore']), await remote.hasLeftover('going')], [[], false]);
  });

  daemonTest('gives up on a silent daemon, by the deadline of that kind of request', async ({ fake, connect }) => {
    const agent = fake.addAgent({ status: 'idle' });
    const reader = await connect({ deadlines: { ...DEADLINES, readMs: 20 } });
    fake.withholdReply('fetch_agents_request');
    await assert.rejects(reader.sessions(), /did not answer in 0\.02 s/);
    const writer = await connect({ deadlines: { ...DEADLINES, writeMs: 30 } });
    fake.withholdReply('send_agent_message_request');
    const isLate = (error) => isUncertain(error) && /0\.03 s/.test(error.message);
    await assert.rejects(writer.send(agent.id, 'Go on.', 'm1'), isLate);
  });

  daemonTest('calls refused only what is sure to have done nothing', async ({ fake, connect }) => {
    const runner = await connect();
    const workspace = await runner.createWorkspace(newWorkspace('work-1'));
    const { id } = await runner.startSession(newSession(workspace));
    const send = () => runner.send(id, 'Go on.', 'm1');
    fake.failRequest(1, 'Unknown request', 'unknown_schema');
    await assert.rejects(send(), Refused);
    fake.failRequest(1);
    await assert.rejects(send(), isUncertain);
    fake.editReply(1, () => ({ accepted: false, error: 'agent_request_outcome_unknown' }));
    await assert.rejects(send(), isUncertain);
    fake.archiveWorkspace(workspace.id);
    await assert.rejects(send(), Refused);
  });

  daemonTest('says when nothing is listening, and tells one daemon from another', async ({ fake, connect }) => {
    const { identity } = await connect();
    assert.equal(sessionLink(identity, 'a b'), `paseo://h/${fake.serverId}/agent/a%20b`);
    await assert.rejects(connect({ url: fake.url.replace('/ws', '/') }), /cannot be reached: .*400/);
    await fake.stop();
    await assert.rejects(connect(), /nothing is listening there/);
    fake.serverId = 'srv_another';
    await fake.start();
    assert.notEqual((await connect()).identity, identity);
  });

  daemonTest('offers the available providers and the daemon’s projects', async ({ fake, checkout }) => {
    fake.addWorkspace({ cwd: checkout });
    const socket = await PaseoSocket.open(fake.url, undefined);
    assert.deepEqual([await listProviders(socket), await listProjects(socket)], [['mock', 'claude'], [checkout]]);
  });
});
