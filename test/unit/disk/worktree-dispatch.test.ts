import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { EFFORT, evidence, filesUnder, siteTest, TICKETS } from '../worker/site';

describe('dispatch beside a linked worktree', () => {
  siteTest('starts a ticket only once its claim there is released', { tickets: [TICKETS.research] }, async (site) => {
    const cwd = join(site.root, 'linked');
    execFileSync('git', ['worktree', 'add', '-qb', 'linked', cwd], { cwd: site.checkout });
    const { token } = await site.run(['claim', EFFORT, '--owner', 'Bob', '--json'], { cwd });
    site.configure();
    const { waiting } = await site.tick();
    assert.match(waiting[0].message, /claimed by Bob in the worktree .*linked/);
    assert.equal(waiting[0].code, 'not-on-frontier');
    assert.equal(site.paseo.agents.length, 0);

    await site.run(['release', EFFORT, '--token', token], { cwd });
    assert.deepEqual((await site.tick()).started, ['issues/01.md']);
  });

  const tickets = [TICKETS.research, TICKETS.decision];
  siteTest('refuses a worker’s claim or result in its own copy, and says what works', { tickets }, async (site) => {
    const [{ cwd }] = await site.start({ types: 'unattended', researchClosesItself: true });
    const id = /^Claim: .* (\S+)$/m.exec(site.read('issues/01.md'))[1];
    const input = JSON.stringify(evidence('issues/01.md'));
    const copy = filesUnder(join(cwd, EFFORT));
    for (const args of [
      ['claim', EFFORT, '--owner', 'Worker'],
      ['claim', EFFORT, '01', '--owner', 'Worker'],
      ['resolve', EFFORT, '--token', id],
    ]) {
      const { code, out, err } = await site.run(args, { cwd, input });
      assert.notEqual(code, 0);
      assert.match(out + err, new RegExp(`only a copy.*wayfinder resolve --dispatch ${id}`));
    }
    assert.deepEqual(filesUnder(join(cwd, EFFORT)), copy);

    assert.equal((await site.run(['resolve', '--dispatch', id], { cwd, input })).code, 0);
    assert.match(site.read('issues/01.md'), /Status: resolved/);
  });
});
