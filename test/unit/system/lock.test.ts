import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { LockBusyError, withLock } from '../../../src/system/lock';

describe('withLock', () => {
  let folder;
  let children;

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'wayfinder-lock-'));
    children = [];
  });

  afterEach(() => {
    for (const child of children) child.kill('SIGKILL');
    rmSync(folder, { recursive: true });
  });

  async function startChild(action, ...args) {
    const child = fork(join(__dirname, 'lock-holder.ts'), [action, folder, ...args], {
      execArgv: ['--require', 'tsx/cjs'],
    });
    children.push(child);
    await once(child, 'message');
    return child;
  }

  async function finish(child) {
    child.send('go');
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  }

  const enter = (waitMs, name = folder) => withLock(name, async () => 'entered', { waitMs });

  it('loses no update among competing processes', async () => {
    const counter = join(folder, 'counter');
    writeFileSync(counter, '0');
    const counters = await Promise.all(Array.from({ length: 6 }, () => startChild('count', counter, '25')));
    await Promise.all(counters.map(finish));
    assert.equal(readFileSync(counter, 'utf8'), '150');
  });

  it('excludes callers in the same process', async () => {
    let count = 0;
    async function increment() {
      const seen = count;
      await yieldTurn();
      count = seen + 1;
    }
    await Promise.all(Array.from({ length: 20 }, () => withLock(folder, increment)));
    assert.equal(count, 20);
  });

  it('is free as soon as its holder is killed', async () => {
    const holder = await startChild('hold');
    await assert.rejects(enter(0), LockBusyError);
    holder.kill('SIGKILL');
    await once(holder, 'exit');
    assert.equal(await enter(0), 'entered');
  });

  // Windows has no signal that pauses a process.
  (process.platform === 'win32' ? it.skip : it)('is not taken from a paused holder', async () => {
    const holder = await startChild('hold');
    holder.kill('SIGSTOP');
    await assert.rejects(enter(500), LockBusyError);
    holder.kill('SIGCONT');
    await finish(holder);
    assert.equal(await enter(0), 'entered');
  });

  it('is released when the work fails', async () => {
    await assert.rejects(
      withLock(folder, () => Promise.reject(new Error('no luck'))),
      /no luck/,
    );
    assert.equal(await enter(0), 'entered');
  });

  it('takes names that differ only by case or normalisation for one', async () => {
    await withLock(`c:${folder}/caf\u00e9`, () => assert.rejects(enter(0, `C:${folder}/CAFE\u0301`), LockBusyError));
  });

  it('tells apart long names that differ only at the end', async () => {
    const stem = join(folder, 'é'.repeat(300));
    assert.equal(await withLock(`${stem}a`, () => enter(0, `${stem}b`)), 'entered');
  });
});
