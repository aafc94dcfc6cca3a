import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { DispatchLoop } from '../../../src/dispatch/loop';
import { eventually } from '../../support/eventually';
import { handles, localTest } from './rig';

const NEVER = 2 ** 30;

async function withLoop(r, pace, work, dispatcher = r.dispatcher) {
  const results = [];
  const events = new EventEmitter();
  const onTick = (result) => events.emit('tick', results.push(result));
  const loop = new DispatchLoop(dispatcher, r.checkout, onTick, { tickMs: NEVER, pollMs: NEVER, ...pace });
  try {
    await work({ loop, results, nextTick: () => once(events, 'tick') });
  } finally {
    loop.stop();
    await loop.tick();
  }
}

const untilBound = (r, ticket) => eventually(async () => assert.equal(await r.standing(ticket), 'active'));

describe('dispatch: the loop', () => {
  localTest('runs one more tick for any number of calls during one, and never two at once', async (r) => {
    r.add('Keys');
    const log = [];
    const open = (work) => {
      log.push('begin');
      return r.dispatcher.ledger.open(work).finally(() => log.push('end'));
    };
    const watched = { ...r.dispatcher, ledger: { open } };
    await withLoop(r, {}, ({ loop }) => Promise.all([1, 2, 3, 4].map(() => loop.tick())), watched);
    assert.deepEqual([log, r.paseo.agents.length], [['begin', 'end', 'begin', 'end'], 1]);
  });

  localTest('ticks on its timer, and outlives a failure', async (r) => {
    const keys = r.add('Keys');
    r.paseo.failRequest('list_provider_models_request');
    await withLoop(r, { tickMs: 20 }, async ({ results }) => {
      await untilBound(r, keys);
      assert.ok('error' in results[0]);
    });
  });

  localTest('wakes when the map changes, and not when it is only read again', async (r) => {
    await withLoop(r, {}, async ({ loop, results, nextTick }) => {
      const notice = async () => loop.noticeMap(r.scope.map, await r.tracker.read());
      await Promise.all([nextTick(), notice()]);
      const keys = r.add('Keys');
      await Promise.all([nextTick(), notice()]);
      assert.deepEqual(results[1].report.started, handles(keys));
      await Promise.all([nextTick(), notice()]);
      await notice();
      await loop.tick();
      assert.equal(results.length, 4);
    });
  });

  localTest('wakes when a worker finishes, and only polls the daemon until then', async (r) => {
    await r.configure({ capacity: 1 });
    const [, door] = [r.add('Keys'), r.add('Door')];
    await withLoop(r, { pollMs: 10 }, async ({ loop, results }) => {
      await loop.tick();
      const connections = r.paseo.hellos.length;
      await eventually(() => assert.ok(r.paseo.hellos.length >= connections + 3));
      assert.equal(results.length, 1);
      await r.skipReminders();
      r.endTurns();
      await untilBound(r, door);
    });
  });

  localTest('polls the runner’s own pace only while a ticket waits for a slot', async (r) => {
    await r.configure({ capacity: 1 });
    r.add('Keys');
    let asked = 0;
    const runnerFor = async (config) => ({
      ...(await r.dispatcher.runnerFor(config)),
      get pollMs() {
        asked++;
        return 10;
      },
    });
    const work = async ({ loop }) => {
      await loop.tick();
      assert.equal(asked, 0);
      const door = r.add('Door');
      await loop.tick();
      assert.notEqual(asked, 0);
      await r.skipReminders();
      r.endTurns();
      await untilBound(r, door);
    };
    await withLoop(r, { pollMs: undefined }, work, { ...r.dispatcher, runnerFor });
  });

  localTest('wakes when a turn that it began is over before its first poll', async (r) => {
    await r.configure({ capacity: 1 });
    await r.configure({ types: 'all' });
    const [keys, door] = [r.add('Keys', { type: 'grilling' }), r.add('Door')];
    await r.tick();
    r.endTurns();
    r.edit(keys, 'Which one', 'Which two');
    r.paseo.editReply('send_agent_message_request', (payload) => {
      r.endTurns();
      return payload;
    });
    await withLoop(r, { pollMs: 10 }, async ({ loop, results }) => {
      await loop.tick();
      assert.deepEqual(results[0].report.started, []);
      await untilBound(r, door);
    });
  });
});
