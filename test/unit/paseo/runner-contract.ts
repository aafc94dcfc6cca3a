import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { Refused } from '../../../src/dispatch/runner';
import { git, newSession, newWorkspace } from './daemon';

/**
 * What the tick relies on in any runner. `open` gives a host with a git `checkout`, `connect()`, `close()`, and what a
 * test needs of a session, by its id: `promptsOf`, `finishTurn` and `failTurn`. Either of the first two may be async.
 */
export function describeRunnerContract(name, open) {
  describe(`the runner contract (${name})`, () => {
    let host, runner;

    beforeEach(async () => {
      host = await open();
      runner = await host.connect();
    });

    afterEach(async () => {
      runner.close();
      await host.close();
    });

    const start = async () => runner.startSession(newSession(await runner.createWorkspace(newWorkspace('work-1'))));
    const only = async () => {
      const [session, ...others] = await runner.sessions();
      assert.deepEqual(others, []);
      return session;
    };

    it('begins valid and empty', async () => {
      await runner.validate();
      assert.deepEqual([await runner.sessions(), await runner.workspaces()], [[], []]);
      assert.equal(await runner.hasLeftover('work-1'), false);
    });

    it('makes a worktree on a new branch, from the branch that is checked out', async () => {
      git(host.checkout, 'switch', '-c', 'plans');
      git(host.checkout, 'commit', '--allow-empty', '-m', 'Plan');
      const workspace = await runner.createWorkspace(newWorkspace('work-1'));
      assert.deepEqual([workspace.slug, workspace.branch], ['work-1', 'work-1']);
      assert.equal(git(workspace.directory, 'branch', '--show-current'), 'work-1');
      assert.equal(git(workspace.directory, 'rev-parse', 'HEAD'), git(host.checkout, 'rev-parse', 'plans'));
      assert.deepEqual(await runner.workspaces(), [workspace]);
    });

    it('sees a branch that is left over', async () => {
      git(host.checkout, 'branch', 'work-1');
      assert.deepEqual([await runner.hasLeftover('work-1'), await runner.hasLeftover('work-10')], [true, false]);
    });

    it('starts one session, with its labels and its prompt', async () => {
      const session = await start();
      const [workspace] = await runner.workspaces();
      const { labels, prompt } = newSession(workspace);
      assert.deepEqual([session.workspaceId, session.labels, session.state], [workspace.id, labels, 'running']);
      const listed = await only();
      assert.deepEqual({ ...listed, turn: undefined }, { ...session, turn: undefined });
      const { startedAt, lastOutputAt, isAttended } = listed.turn;
      assert.ok(startedAt > 0 && lastOutputAt >= startedAt && !isAttended, JSON.stringify(listed.turn));
      assert.deepEqual(await host.promptsOf(session.id), [prompt]);
    });

    it('keeps its identity, worktrees and sessions when a connection closes', async () => {
      const { id } = await start();
      const { identity } = runner;
      runner.close();
      runner = await host.connect();
      assert.deepEqual([runner.identity, (await only()).id, (await only()).state], [identity, id, 'running']);
      assert.ok(existsSync((await runner.workspaces())[0].directory));
    });

    it('delivers to an idle session, which then runs', async () => {
      const { id } = await start();
      await host.finishTurn(id);
      assert.equal((await only()).state, 'idle');
      await runner.send(id, 'Go on.', 'm1');
      assert.equal((await only()).state, 'running');
      assert.deepEqual(await host.promptsOf(id), ['Begin.', 'Go on.']);
    });

    it('says why a turn failed, and can still deliver', async () => {
      const { id } = await start();
      await host.failTurn(id, 'Out of credit');
      assert.equal((await only()).state, 'failed');
      assert.match((await only()).detail, /Out of credit/);
      await runner.send(id, 'Again.', 'm1');
      assert.equal((await only()).state, 'running');
    });

    it('refuses a message to a session that does not exist', () =>
      assert.rejects(runner.send('00000000-0000-4000-8000-000000000000', 'Hello?', 'm1'), Refused));

    it('names the skills that a worker would not find', async () => {
      assert.deepEqual(await runner.missingSkills(['sourdough-lore']), ['sourdough-lore']);
    });
  });
}
