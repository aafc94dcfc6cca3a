import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { EFFORT, siteTest, TICKETS } from '../worker/site';

describe('dispatch beside a linked worktree', () => {
  siteTest('starts a ticket only once its claim there is released', { tickets: [TICKETS.research] }, async (site) => {
    const cwd = join(site.root, 'linked');
    execFileSync('git', ['worktree', 'add', '-qb', 'linked', cwd], { cwd: site.checkout });
    const { token } = await site.run(['claim', EFFORT, '--owner', 'Bob', '--json'], { cwd });
    site.configure();
    const { waiting } = await site.tick();
    assert.match(waiting[0].message, /claimed by Bob in the worktree .*linked/);
    assert.equal(site.paseo.agents.length, 0);

    await site.run(['release', EFFORT, '--token', token], { cwd });
    assert.deepEqual((await site.tick()).started, ['issues/01.md']);
  });
});
