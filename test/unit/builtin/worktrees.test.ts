import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refused } from '../../../src/dispatch/runner';
import { Worktrees } from '../../../src/runners/builtin/worktrees';
import { git } from '../paseo/daemon';
import { hostTest } from './host';

describe('the built-in runner’s worktrees', () => {
  hostTest('do not take over a folder that is left over', async ({ state, checkout }) => {
    const worktrees = new Worktrees(state, checkout);
    const leftover = join(dirname((await worktrees.create('work-1')).directory), 'work-2');
    mkdirSync(leftover);
    writeFileSync(join(leftover, 'notes.md'), 'Rye.');
    await assert.rejects(worktrees.create('work-2'), Refused);
    assert.deepEqual([readdirSync(leftover), git(checkout, 'branch', '--list', 'work-2')], [['notes.md'], '']);
  });

  hostTest('do not include the user’s own', async ({ root, state, checkout }) => {
    git(checkout, 'worktree', 'add', join(root, 'mine'));
    assert.deepEqual(await new Worktrees(state, checkout).list(), []);
  });

  hostTest('are not removed with commits that no branch holds', async ({ state, checkout }) => {
    const worktrees = new Worktrees(state, checkout);
    const workspace = await worktrees.create('work-1');
    git(workspace.directory, 'switch', '--detach');
    git(workspace.directory, 'commit', '--allow-empty', '-m', 'Knead');
    await assert.rejects(worktrees.remove(workspace), /on no branch/);
    assert.ok(existsSync(workspace.directory));
  });

  hostTest('never go inside the checkout', async ({ state, checkout }) => {
    process.env.XDG_DATA_HOME = join(checkout, 'data');
    await assert.rejects(new Worktrees(state, checkout).check(), /inside the checkout/);
  });
});
