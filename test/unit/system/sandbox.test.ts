import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LockBusyError, withLock } from '../../../src/system/lock';
import { map, open } from '../reader/samples';
import { BUILD, execute, writeFiles } from '../worker/site';

const HOLDER = [process.execPath, '--require', 'tsx/cjs', join(__dirname, 'lock-holder.ts')];

/** Each gives the words that come before a command, or nothing where this system has no such sandbox. */
const SANDBOXES = {
  'denies the lock by name': (folder) => {
    if (process.platform === 'darwin')
      return [
        'sandbox-exec',
        '-p',
        '(version 1)(allow default)(deny file-write* (regex #"^/private/tmp/wayfinder-.*lock$"))',
      ];
    if (process.platform !== 'linux') return undefined;
    const program = join(folder, 'no-sockets');
    return spawnSync('cc', ['-o', program, join(__dirname, 'no-sockets.c')]).status === 0 ? [program] : undefined;
  },
  'has a network of its own': () => {
    const words = ['unshare', '--map-root-user', '--net'];
    return spawnSync(words[0], [...words.slice(1), 'true']).status === 0 ? words : undefined;
  },
};

for (const [kind, makeSandbox] of Object.entries(SANDBOXES)) {
  describe(`in a sandbox that ${kind}`, () => {
    let folder;
    let sandbox;
    let holder;

    const run = ([program, ...args]) => execute(program, args, {});

    before(function () {
      folder = mkdtempSync(join(tmpdir(), 'wayfinder-sandbox-'));
      sandbox = makeSandbox(folder);
      if (sandbox) return;
      console.log('    Skipped, since this system cannot make one.');
      this.skip();
    });
    after(() => {
      holder?.kill('SIGKILL');
      rmSync(folder, { recursive: true });
    });

    it('a holder of a folder’s lock excludes callers outside, until it is killed', async () => {
      const [program, ...args] = [...sandbox, ...HOLDER, 'hold-folder', folder];
      holder = spawn(program, args, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
      await once(holder, 'message');
      const enter = () => withLock(folder, async () => 'entered', { folder, waitMs: 0 });
      await assert.rejects(enter(), LockBusyError);
      holder.kill('SIGKILL');
      await once(holder, 'exit');
      assert.equal(await enter(), 'entered');
    });

    it('a claim works, and has one winner among claimants inside and outside', async () => {
      const effort = join(folder, 'shop');
      writeFiles(effort, {
        'map.md': map(),
        'issues/01.md': open('none', 'Oven'),
        'issues/02.md': open('none', 'Van'),
      });
      const command = [process.execPath, join(BUILD, 'cli.js'), 'claim', effort, '--json', '--state', folder];
      assert.equal((await run([...sandbox, ...command, '01', '--owner', 'Ann'])).handle, 'issues/01.md');
      const replies = await Promise.all(
        [sandbox, [], sandbox, []].map((words, at) => run([...words, ...command, '02', '--owner', `Agent ${at}`])),
      );
      const winners = replies.filter(({ code }) => code === 0);
      assert.equal(winners.length, 1);
      assert.ok(readFileSync(join(effort, 'issues/02.md'), 'utf8').includes(winners[0].token));
      assert.equal(replies.filter(({ out, err }) => /claimed by Agent/.test(out + err)).length, 3);
    });

    if (kind === 'denies the lock by name')
      it('a lock with no folder is refused, with the cause and the way round', async () => {
        const { code, err } = await run([...sandbox, ...HOLDER, 'hold', join(folder, 'ledger')]);
        assert.equal(code, 1);
        assert.match(err, /as an agent’s sandbox does. Use the wayfinder MCP tools/);
      });
  });
}
