import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { leaveBrief } from '../../../src/runners/builtin/attended';
import { retryTurn, stopTurn } from '../../../src/runners/builtin/turns';
import { markOf } from '../../../src/system/processes';
import { findProgram } from '../../../src/system/programs';
import { eventually } from '../../support/eventually';
import { newSession, newWorkspace } from '../paseo/daemon';
import { CLI, hostTest } from './host';

const ends = (pid) => eventually(() => assert.equal(markOf(pid), undefined));

async function killBoth({ pid, ppid }) {
  process.kill(ppid, 'SIGKILL');
  await ends(ppid);
  // On Windows it has gone with its supervisor.
  if (markOf(pid)) process.kill(pid, 'SIGKILL');
  await ends(pid);
}

describe('the end of a turn', () => {
  const endings = {
    succeeds: (host, id) => host.finishTurn(id),
    fails: (host, id) => host.failTurn(id, 'The oven broke'),
    'is stopped': (host, id) => stopTurn(host.stored(id)),
    async 'loses its supervisor'(host, id) {
      const call = await host.callOf(id);
      host.order(call, { say: 'Kneading.\n' });
      await eventually(async () => assert.match(readFileSync(host.stored(id).log, 'utf8'), /Kneading/));
      await killBoth(call);
      await host.becomes(id, 'failed');
      assert.deepEqual(await (await host.connect()).maintain(), []);
      const { state, detail, lastWords } = await host.stored(id).observe();
      assert.deepEqual([state, lastWords], ['failed', 'Kneading.']);
      assert.match(detail, /was interrupted/);
    },
  };
  for (const [how, end] of Object.entries(endings)) {
    hostTest(`ends a child in a group of its own, and no other turn’s, when it ${how}`, async (host) => {
      host.setHabits({ hasStubbornChild: true, detaches: true });
      const { id, runner } = await host.start();
      const other = await runner.startSession(
        newSession(await runner.createWorkspace(newWorkspace('work-2')), { key: 'k2' }),
      );
      const [own, others] = [await host.callOf(id), await host.callOf(other.id)];
      await end(host, id);
      await ends(own.child);
      assert.ok(markOf(others.child) && markOf(others.pid));
    });
  }

  hostTest('pauses nothing when supervisors keep being killed', async (host) => {
    const { id, runner } = await host.start();
    for (let count = 0; count < 3; count++) {
      await killBoth(await host.callOf(id));
      await host.becomes(id, 'failed');
      await retryTurn(host.stored(id), CLI, undefined);
    }
    assert.equal(await runner.whyPaused(), undefined);
  });

  hostTest('leaves its times and last words, and can be retried though it did not fail', async (host) => {
    const before = Date.now();
    const { id } = await host.start();
    const call = await host.callOf(id);
    const running = await host.stored(id).observe();
    assert.deepEqual([running.turn.startedAt >= before, running.lastWords], [true, undefined]);
    const say = 'I could not reach https://ann:hunter2@mill.example/.\n';
    const { turn, lastWords } = await host.endTurn(id, { say, exit: 0 }, 'idle');
    assert.equal(lastWords, 'I could not reach https://…@mill.example/.');
    assert.deepEqual([turn.startedAt, turn.lastOutputAt > turn.startedAt], [running.turn.startedAt, true]);
    await retryTurn(host.stored(id), CLI, undefined);
    const { mode, session } = await host.callOf(id);
    assert.deepEqual([mode, session], ['resume', call.session]);
  });

  async function openAndLeave(host, id) {
    const terminal = host.run(['session', id]);
    assert.equal((await host.becomes(id, 'running')).turn.isAttended, true);
    host.order(await host.callOf(id), { exit: 0 });
    await terminal;
    return host.stored(id).observe();
  }

  hostTest('is still a crash after Open Session, which does settle a refusal', async (host) => {
    const { id } = await host.start();
    const crash = await host.failTurn(id, 'The oven broke');
    for (let count = 0; count < 2; count++) {
      const { state, detail, lastWords } = await openAndLeave(host, id);
      assert.deepEqual([state, detail, lastWords], ['failed', crash.detail, 'The oven broke']);
    }
    await retryTurn(host.stored(id), CLI, undefined);
    await host.endTurn(id, { say: 'wayfinder-refused\n', exit: 0 }, 'failed');
    assert.equal((await openAndLeave(host, id)).state, 'idle');
  });

  hostTest(
    'stays on a terminal until a key is pressed, if it is an error',
    async (host) => {
      const settings = {
        ...host.settings,
        command: [process.execPath, '-e', 'console.log("Sign in"); process.exit(3)'],
      };
      const brief = await leaveBrief(host.state, { settings, prompt: 'Knead.', cwd: host.checkout });
      const env = { ...process.env, NODE: process.execPath, CLI, STATE: host.state };
      const terminal = spawn('script', ['-qec', `"$NODE" "$CLI" agent ${brief} --state "$STATE"`, '/dev/null'], {
        env,
      });
      const closed = once(terminal, 'close');
      let screen = '';
      terminal.stdout.on('data', (data) => (screen += data));
      try {
        await eventually(() => assert.match(screen, /Sign in[^]*exited with 3[^]*Press any key/));
        assert.doesNotMatch(screen, /BLOCKED/);
      } finally {
        terminal.stdin.write('x');
      }
      assert.deepEqual(await closed, [1, null]);
    },
    { isSkipped: process.platform !== 'linux' || !findProgram('script') },
  );
});
