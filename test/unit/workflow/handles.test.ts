import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { locateHandle } from '../../../src/system/handles';
import { checkArtifacts } from '../../../src/app/artifacts';

describe('Handles', () => {
  let checkout, worktree;
  before(() => {
    checkout = realpathSync(mkdtempSync(join(tmpdir(), 'wayfinder-handles-')));
    worktree = join(checkout, 'trees', 'worker');
    const settings = ['user.name=Ann', 'user.email=ann@example.com', 'commit.gpgsign=false'].flatMap((one) => [
      '-c',
      one,
    ]);
    const git = (...args) => execFileSync('git', [...settings, ...args], { cwd: checkout, stdio: 'ignore' });
    writeFileSync(join(checkout, 'lease.md'), 'Lease');
    git('init');
    git('add', '.');
    git('commit', '-m', 'Start');
    git('worktree', 'add', '-b', 'mock/counter', worktree);
    writeFileSync(join(worktree, 'terms.md'), 'Terms');
  });
  after(() => rmSync(checkout, { recursive: true, force: true }));

  for (const [kind, handles] of Object.entries({
    file: ['lease.md', '`lease.md`', 'lease.md#L3', 'lease.md:3-5'],
    git: ['mock/counter', 'git:mock/counter', 'mock/counter:lease.md'],
    external: ['https://example.com/a', 'ann/bakery#12', 'RFC 9110'],
    missing: ['gone.md', 'docs/gone.md#L3', 'mock/gone', 'abcdef1', 'file:///a%2Fb', 'a\0b.md'],
  })) {
    it(`knows one that is ${kind}`, async () => {
      for (const handle of handles) assert.equal((await locateHandle(handle, [checkout])).kind, kind, handle);
    });
  }

  it('lets only a proposal keep durable context in a worktree', async () => {
    const check = async (handle, tree, isProposal) =>
      (await checkArtifacts({ kind: 'evidence', durable_context_handles: [handle] }, [checkout], tree, isProposal))
        .durable_context_handles;
    assert.equal(await check('lease.md', worktree, false), undefined);
    assert.equal(await check('terms.md', worktree, true), undefined);
    assert.match(await check('terms.md', worktree, false), /brought into the checkout/);
    assert.match(await check('trees/worker/terms.md', undefined, false), /brought into the checkout/);
    assert.match(await check('mock/counter', undefined, false), /brought into the checkout/);
  });
});
