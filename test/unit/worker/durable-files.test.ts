import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { initRepository, makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { bringIntoCheckout, findStrandedFiles } from '../../../src/dispatch/durable-files';
import { git } from '../paseo/daemon';
import { writeFiles } from './site';

describe('files stranded in a worktree', () => {
  let root, checkout, worktree;

  beforeEach(() => {
    root = makeScratchFolder();
    [checkout, worktree] = [join(root, 'shop'), join(root, 'work')];
    writeFiles(checkout, { 'CONTEXT.md': 'Old.', 'README.md': 'Old.', 'gone.md': 'Old.', '.gitignore': 'private/' });
    git(initRepository(checkout), 'worktree', 'add', worktree);
  });

  afterEach(() => removeFolder(root));

  const find = (...named) => findStrandedFiles(worktree, checkout, named);
  const paths = async (...named) => (await find(...named)).map(({ path }) => path).sort();

  it('are what the worker added or changed, committed or not, until they are brought in', async () => {
    writeFiles(worktree, { 'docs/adr/0001 four à gaz.md': 'Gas.' });
    git(worktree, 'add', '.');
    git(worktree, 'commit', '-m', 'Decide');
    writeFiles(worktree, { 'CONTEXT.md': 'New.', 'notes.md': 'Asked.', 'private/key.md': 'Ignored.' });
    rmSync(join(worktree, 'gone.md'));
    assert.deepEqual(await paths(), ['CONTEXT.md', 'docs/adr/0001 four à gaz.md', 'notes.md']);
    for (const file of await find()) await bringIntoCheckout(file, checkout);
    assert.deepEqual([await paths(), readFileSync(join(checkout, 'CONTEXT.md'), 'utf8')], [[], 'New.']);
  });

  it('include an ignored file by any name that the worker gave it', async () => {
    writeFiles(worktree, { 'private/plan.md': 'Plan.' });
    for (const name of ['./private/plan.md', 'private/plan.md#ovens', join(worktree, 'private/plan.md')])
      assert.deepEqual(await paths(name, 'private/plan.md'), ['private/plan.md']);
    assert.deepEqual(await paths(join(worktree, 'private/plan.md:3')), ['private/plan.md']);
  });

  it('never include an older version, git’s own files, or anything outside', async () => {
    writeFiles(root, { 'shop/README.md': 'Newer.', 'outside.md': 'Not ours.' });
    assert.deepEqual(await paths('README.md', '.git', '../outside.md', 'https://example.com/a.md'), []);
  });

  it('are not taken to be none when git cannot say', async () => {
    // Windows hides this file, and will not write over a hidden one.
    rmSync(join(worktree, '.git'));
    writeFiles(worktree, { '.git': 'gitdir: nowhere', 'notes.md': 'Asked.' });
    await assert.rejects(find(), /cannot list the changes/);
  });

  it('are not brought in once either side has changed', async () => {
    writeFiles(worktree, { 'CONTEXT.md': 'New.', 'a.md': 'Seen.', 'b.md': 'Seen.' });
    const [context, a, b] = await find();
    writeFiles(root, { 'shop/CONTEXT.md': 'Mine.', 'shop/a.md': 'Mine.', 'work/b.md': 'Unseen.' });
    for (const file of [context, a, b]) await assert.rejects(bringIntoCheckout(file, checkout), /again/);
    assert.deepEqual([readFileSync(context.to, 'utf8'), readFileSync(a.to, 'utf8')], ['Mine.', 'Mine.']);
    assert.ok(!existsSync(b.to));
  });

  it('stay executable, and go neither through a link nor over a folder', async function () {
    if (process.platform === 'win32') this.skip();
    writeFiles(root, {
      'work/docs/a.md': 'A.',
      'work/plans': 'A file.',
      'work/run.sh': 'true',
      'shop/plans/b.md': 'B.',
    });
    chmodSync(join(worktree, 'run.sh'), 0o755);
    mkdirSync(join(root, 'elsewhere'));
    symlinkSync(join(root, 'elsewhere'), join(checkout, 'docs'));
    symlinkSync(join(checkout, 'README.md'), join(worktree, 'link.md'));
    const [linked, folder, script, ...others] = await find();
    await assert.rejects(bringIntoCheckout(linked, checkout), /outside the checkout/);
    await assert.rejects(bringIntoCheckout(folder, checkout), /Something else is at plans/);
    await bringIntoCheckout(script, checkout);
    assert.deepEqual([statSync(script.to).mode & 0o777, others], [0o755, []]);
  });
});
