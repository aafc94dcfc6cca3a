import assert from 'node:assert/strict';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { makeScratchFolder, removeFolder } from '../../../scripts/lib/scratch.mjs';
import { isWithinLevel } from '../../../src/agents/drivers/within-level';
import { storeQuestion } from '../../../src/runners/builtin/conversation-store';
import { EVENTS_FILE } from '../../../src/runners/builtin/event-log';
import { answerPermission, openPermission } from '../../../src/runners/builtin/permissions';
import { TurnEvents } from '../../../src/runners/builtin/turn-events';
import { TurnPermissions } from '../../../src/runners/builtin/turn-permissions';
import { stopTurn } from '../../../src/runners/builtin/turns';
import { markOf } from '../../../src/system/processes';
import { settledLength, withoutSecrets } from '../../../src/system/secrets';
import { eventually } from '../../support/eventually';
import { hostTest } from './host';

const linesOf = ({ folder }) => readFileSync(join(folder, EVENTS_FILE), 'utf8').split('\n').filter(Boolean);
const eventsOf = (session) => linesOf(session).map((line) => JSON.parse(line));
const typesOf = (session) => eventsOf(session).map(({ type }) => type);
const textOf = (session) =>
  eventsOf(session)
    .map(({ text }) => text ?? '')
    .join('');

describe('the events of a plain command', () => {
  hostTest('are its text as it comes, without markers, colours or secrets', async (host) => {
    const { id } = await host.start();
    const [session, call] = [host.stored(id), await host.callOf(id)];
    host.order(call, { say: '\u001b[1mKneading\u001b[0m at https://ann:hun' });
    await eventually(() => assert.equal(textOf(session), 'Kneading at https'));
    await host.endTurn(id, { say: 'ter2@mill.example/\nThe oven broke\n', exit: 1 }, 'failed');
    assert.equal(textOf(session), 'Kneading at https://…@mill.example/\nThe oven broke\n');
    assert.deepEqual([...new Set(typesOf(session))], ['turn-start', 'text', 'turn-end']);
    assert.equal(eventsOf(session).at(-1).failure, 'Its turn failed. It exited with 1. The oven broke');
  });

  hostTest('end with the reason when it cannot start', async (host) => {
    const { id } = await host.start({}, { settings: { ...host.settings, command: ['no-such-baker'] } });
    await host.becomes(id, 'failed');
    assert.match(eventsOf(host.stored(id)).at(-1).failure, /no-such-baker was not found/);
  });

  hostTest('end as done if it asks and then stays, whatever was refused before', async (host) => {
    host.setHabits({ isSilent: true });
    const { id } = await host.start();
    const [session, call] = [host.stored(id), await host.callOf(id)];
    host.order(call, { say: 'wayfinder-refused\n' });
    await storeQuestion(session, { question: 'Gas?', options: [] });
    await eventually(async () => assert.equal(await host.stateOf(id), 'idle'), 30_000);
    assert.deepEqual([markOf(call.pid), session.read().agentSessionId], [undefined, call.session]);
    assert.equal(eventsOf(session).at(-1).failure, undefined);
  });
});

describe('a command that speaks the Agent Client Protocol', () => {
  const run = { kind: 'execute', title: 'rm flour', rawInput: { command: 'rm flour' } };
  async function start(host, steps) {
    const command = [process.execPath, join(__dirname, 'acp-agent.mjs'), host.root];
    const settings = { ...host.settings, command, protocol: 'acp' };
    const { id, runner } = await host.start({ prompt: JSON.stringify(steps) }, { settings });
    const session = host.stored(id);
    const history = () => join(host.root, `history-${session.read().agentSessionId}`);
    return { id, session, history, send: (more) => runner.send(id, JSON.stringify(more), 'm1') };
  }

  hostTest('gets a permission once or not at all, and a refusal fails nothing', async (host) => {
    const free = [{ ask: { kind: 'fetch', title: 'Fetch' } }, { ask: { title: 'mcp__wayfinder__ask' } }];
    const { id, session } = await start(host, [...free, { ask: run }, { ask: run }]);
    for (const isAllowed of [true, false]) {
      assert.equal((await host.becomes(id, 'waiting')).detail, 'It asks for permission: Run: rm flour');
      await answerPermission(session, openPermission(session, session.read().turn.id).id, isAllowed);
    }
    assert.equal((await host.becomes(id, 'idle')).lastWords, 'reject_once');
    assert.equal(textOf(session), 'allow_once allow_once allow_once reject_once ');
    assert.equal(eventsOf(session).find(({ type }) => type === 'permission').detail, 'command: rm flour');
    assert.match((await host.run(['session', id])).said, /speaks only the Agent Client Protocol/);
  });

  hostTest('can be stopped while it waits for one', async (host) => {
    const { id, session } = await start(host, [{ ask: run }]);
    await host.becomes(id, 'waiting');
    await stopTurn(session);
    assert.equal((await session.observe()).detail, 'You stopped its turn.');
    assert.deepEqual(typesOf(session), ['turn-start', 'permission', 'permission-answer', 'turn-end']);
  });

  hostTest(
    'resumes after its supervisor died, with no prompt or history repeated',
    async (host) => {
      const first = [{ say: 'Kneading.' }, { hang: true }];
      const { id, session, history, send } = await start(host, first);
      await eventually(() => assert.equal(textOf(session), 'Kneading.'));
      const { pid } = session.read().turn.agent;
      process.kill(
        Number(
          readFileSync(`/proc/${pid}/stat`, 'utf8')
            .replace(/^.*\) \S+ /s, '')
            .split(' ')[0],
        ),
        'SIGKILL',
      );
      assert.equal((await host.becomes(id, 'failed')).lastWords, 'Kneading.');
      await send([{ say: 'Baked.' }]);
      await host.becomes(id, 'idle');
      assert.equal(readFileSync(history(), 'utf8'), `${JSON.stringify(first)}\n[{"say":"Baked."}]\n`);
      assert.deepEqual(
        eventsOf(session).map(({ type, text, failure }) => text ?? /interrupted/.exec(failure)?.[0] ?? type),
        ['turn-start', 'Kneading.', 'interrupted', 'turn-start', 'Baked.', 'turn-end'],
      );
      assert.doesNotMatch(readFileSync(session.log, 'utf8'), /Kneading/);
    },
    { isSkipped: process.platform !== 'linux' },
  );

  hostTest('begins anew if it never answered, and otherwise says that its conversation is lost', async (host) => {
    const { id, history, send } = await start(host, [{ fail: 'Usage limit reached' }]);
    assert.match((await host.becomes(id, 'failed')).detail, /^A usage limit stopped/);
    await send([{ say: 'Baked.' }]);
    await host.becomes(id, 'idle');
    assert.equal(readFileSync(history(), 'utf8'), '[{"fail":"Usage limit reached"}]\n\n[{"say":"Baked."}]\n');
    rmSync(history());
    await send([]);
    assert.equal((await host.becomes(id, 'failed')).detail, 'Its turn failed. No such session');
  });

  hostTest('fails with what it printed as it crashed', async (host) => {
    const { id } = await start(host, [{ crash: 'The oven broke' }]);
    assert.equal((await host.becomes(id, 'failed')).detail, 'Its turn failed. It exited with 3. The oven broke');
  });
});

describe('a turn’s events and requests', () => {
  const SECRET = 'sk-rye:sk-rye s';
  let session;
  beforeEach(() => {
    session = { folder: makeScratchFolder() };
    process.env.BAKERY_TOKEN = SECRET;
  });
  afterEach(() => {
    removeFolder(session.folder);
    delete process.env.BAKERY_TOKEN;
  });

  it('lose a secret wherever the text is cut into pieces', () => {
    const parts = fc.array(fc.constantFrom(SECRET, 'sk-', 's', ' ', 'https://', 'ann:pw@', 'mill/', ':'));
    const property = fc.property(parts, fc.integer({ min: 1, max: 9 }), (chosen, size) => {
      const text = chosen.join('');
      let [shown, held] = ['', ''];
      for (let at = 0; at < text.length; at += size) {
        held += text.slice(at, at + size);
        const length = settledLength(held);
        [shown, held] = [shown + withoutSecrets(held.slice(0, length)), held.slice(length)];
      }
      assert.equal(shown + withoutSecrets(held), withoutSecrets(text));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('keep every line short, long text whole, and a turn’s total bounded', () => {
    const events = new TurnEvents(session, 't1');
    const long = `a${'🍞\u0001'.repeat(100_000)}`;
    events.text('m1', long);
    events.tool('c1', { title: `${SECRET} ${long}`, input: SECRET + long, output: long });
    events.settle();
    assert.equal(textOf(session), long);
    assert.deepEqual(
      eventsOf(session).flatMap(({ state }) => state ?? []),
      ['running', 'failed'],
    );
    assert.ok(linesOf(session).every((line) => Buffer.byteLength(line) < 100_000 && !line.includes(SECRET)));
    events.text('m2', 'a'.repeat(20_000_000));
    events.end(undefined);
    assert.ok(textOf(session).length < 8_000_000);
    assert.match(linesOf(session).slice(-2).join(), /too much to show.*turn-end/);
  });

  it('are refused when nobody answers in time, one at a time', async () => {
    const permissions = new TurnPermissions(session, 't1', new TurnEvents(session, 't1'), 1);
    assert.deepEqual(await Promise.all([permissions.permit('Run'), permissions.permit('Edit')]), [false, false]);
    assert.deepEqual(typesOf(session), ['permission', 'permission-answer', 'permission', 'permission-answer']);
    assert.deepEqual([permissions.wentUnanswered, openPermission(session, 't1')], [true, undefined]);
  });

  it('are within a level only inside the worktree', () => {
    const { folder } = session;
    symlinkSync(join(folder, '..'), join(folder, 'out'), 'junction');
    const levelsOf = (kind, ...names) => {
      const call = { kind, title: 'wayfinder_ask', locations: names.map((name) => ({ path: `${folder}/${name}` })) };
      return ['read', 'edit', 'agent'].filter((level) => isWithinLevel(call, level, folder)).join();
    };
    assert.deepEqual([levelsOf('read', 'a.md'), levelsOf('edit', 'new/a.md')], ['read,edit', 'edit']);
    for (const names of [[], ['../a.md'], ['out/a.md'], ['out/../a.md'], ['.git/config'], ['a.md', '../b.md']])
      assert.equal(levelsOf('edit', ...names), '', names.join());
    assert.deepEqual([levelsOf('execute', 'a.md'), levelsOf('other')], ['', 'read,edit,agent']);
  });
});
