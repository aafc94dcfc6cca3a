import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Worktrees } from '../../../src/runners/builtin/worktrees';
import { isInside } from '../../../src/system/paths';
import { git, newSession, newWorkspace } from '../paseo/daemon';
import { hostTest } from './host';

/** A session with uncommitted work, in a worktree where version 0.1 made it. */
async function startInStateFolder(host) {
  const runner = await host.connect();
  const home = dirname((await runner.createWorkspace(newWorkspace('other'))).directory);
  const former = join(new Worktrees(host.state, host.checkout).formerHome, 'work-1');
  git(host.checkout, 'worktree', 'add', '-b', 'work-1', former);
  writeFileSync(join(former, 'notes.md'), 'Rye.');
  const listed = async () => (await runner.workspaces()).find(({ slug }) => slug === 'work-1');
  const workspace = await listed();
  const { id } = await runner.startSession(newSession(workspace));
  const session = host.stored(id);
  const target = join(home, 'work-1');
  return {
    ...{ runner, id, former, target },
    /** As if an agent that keeps its conversations in one place had run the turn. */
    async finishAsMovable() {
      await host.finishTurn(id);
      await session.write({ ...session.read(), settings: { ...host.settings, agent: 'codex' } });
    },
    async assertMoved() {
      assert.deepEqual(await runner.maintain(), []);
      assert.deepEqual(await listed(), { ...workspace, directory: target });
      const { state, directory, workspaceId } = await session.observe();
      assert.deepEqual([state, directory, workspaceId], ['idle', target, workspace.id]);
      assert.equal(readFileSync(join(former, 'notes.md'), 'utf8'), 'Rye.');
      rmSync(host.state, { recursive: true });
      assert.equal(git(target, 'status', '--porcelain'), '?? notes.md');
    },
  };
}

describe('where worktrees are', () => {
  hostTest('is the data folder, and a process with another one still finds them', async (host) => {
    const runner = await host.connect();
    const workspace = await runner.createWorkspace(newWorkspace('work-1'));
    assert.ok(isInside(join(host.root, 'data'), workspace.directory), workspace.directory);
    assert.deepEqual(await (await host.connect({ stateFolder: join(host.root, 'other') })).workspaces(), []);
    process.env.XDG_DATA_HOME = join(host.root, 'elsewhere');
    assert.deepEqual(await runner.workspaces(), [workspace]);
  });

  hostTest('changes for one in the state folder, once nothing is in the way', async (host) => {
    const old = await startInStateFolder(host);
    await old.finishAsMovable();
    mkdirSync(old.target);
    assert.match((await old.runner.maintain()).join(), /work-1 could not be moved.*is in the way/);
    rmSync(old.target, { recursive: true });
    await old.assertMoved();
  });

  const crashes = {
    'the rename': (_, { former, target }) => renameSync(former, target),
    'git’s own record': ({ checkout }, { former, target }) => git(checkout, 'worktree', 'move', former, target),
  };
  for (const [step, crash] of Object.entries(crashes)) {
    hostTest(`is put right after a crash that followed ${step}`, async (host) => {
      const old = await startInStateFolder(host);
      await old.finishAsMovable();
      crash(host, old);
      await old.assertMoved();
    });
  }

  hostTest('stays, by name, during a turn and for a conversation that might not resume', async (host) => {
    host.setHabits({ isSilent: true });
    const { runner, id, former, target } = await startInStateFolder(host);
    assert.match((await runner.maintain()).join(), /work-1 could not be moved.*still running/);
    await host.finishTurn(id);
    const [note] = await runner.maintain();
    assert.match(note, /might not resume in another folder/);
    assert.deepEqual([note.includes(former), existsSync(target)], [true, false]);
    await runner.send(id, 'Go on.', 'm1');
    assert.equal((await host.callOf(id)).cwd, former);
  });
});
