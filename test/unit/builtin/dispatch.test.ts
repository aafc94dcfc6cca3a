import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runTick } from '../../../src/dispatch/tick';
import { cleanUpWorktrees } from '../../../src/runners/builtin/clean-up';
import { retryTurn, stopTurn } from '../../../src/runners/builtin/turns';
import { Worktrees } from '../../../src/runners/builtin/worktrees';
import { LockBusyError } from '../../../src/system/lock';
import { realDispatcher } from '../../support/dispatcher';
import { git } from '../paseo/daemon';
import { BUILD, CLI, hostTest } from './host';

/** A local map that the real dispatcher works with the built-in runner. Tickets go by their number. */
async function dispatchOn(host) {
  const { checkout, state } = host;
  const map = join(checkout, '.scratch/bakery/map.md');
  const pathOf = (number) => join(dirname(map), `issues/${number}-task.md`);
  mkdirSync(dirname(pathOf(1)), { recursive: true });
  writeFileSync(map, '# Bakery\n\nStatus: ACTIVE\n\n## Destination\n\nOpen a bakery.\n');
  const dispatcher = realDispatcher({ stateFolder: state, build: BUILD });
  const scope = { kind: 'local', map, branch: 'main' };
  await dispatcher.configs.put({ enabled: true, checkout, scope, runner: host.settings, capacity: 4 });
  const binding = async (number) =>
    (await dispatcher.ledger.bindings()).find(({ handle }) => handle === `issues/${number}-task.md`);
  const edit = (number, from, to) =>
    writeFileSync(pathOf(number), readFileSync(pathOf(number), 'utf8').replace(from, to));
  return {
    binding,
    edit,
    add: (number, title = 'Knead', question = 'Which flour?') =>
      writeFileSync(
        pathOf(number),
        `# ${title}\n\nType: task\nMode: AFK\nStatus: open\nBlocked by: none\n\n## Question\n\n${question}\n`,
      ),
    resolve: (number) => edit(number, /^Status: .*/m, 'Status: resolved'),
    tick: () => runTick(dispatcher, checkout),
    idOf: async (number) => (await binding(number)).agentId,
    cleanUp: async () => cleanUpWorktrees(dispatcher, await dispatcher.configs.get(checkout), state),
  };
}

const dispatchTest = (title, work) => hostTest(title, async (host) => work(host, await dispatchOn(host)));

describe('dispatch on the built-in runner', () => {
  dispatchTest('leaves a turn running when the process that ticked exits, with no secrets', async (host, map) => {
    map.add(1);
    const secrets = ['GH_TOKEN', 'GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'PASEO_WAYFINDER_PASSWORD', 'VSCODE_IPC_HOOK'];
    const env = Object.fromEntries([...secrets, 'BAKER_API_KEY'].map((name) => [name, 'made-up']));
    const { code, said } = await host.run(['dispatch', '--once'], env);
    assert.equal(code, 0, said);
    const id = await map.idOf(1);
    const variables = Object.keys((await host.callOf(id)).env);
    assert.deepEqual(
      [...secrets, 'ELECTRON_RUN_AS_NODE', 'BAKER_API_KEY'].filter((name) => variables.includes(name)),
      ['BAKER_API_KEY'],
    );
    assert.equal(await host.stateOf(id), 'running');
    await host.finishTurn(id);
  });

  dispatchTest('passes shell metacharacters on as text', async (host, map) => {
    const title = 'Knead $(touch burnt) & echo %PATH% | tee burnt';
    const question = `'; touch burnt; ' \`touch burnt\` "$HOME" > burnt`;
    map.add(1, title, question);
    await map.tick();
    const { prompt, args } = await host.callOf(await map.idOf(1));
    for (const text of [title, question]) assert.ok(prompt.includes(JSON.stringify(text)), prompt);
    assert.deepEqual(args, []);
    assert.deepEqual(
      readdirSync(host.root, { recursive: true }).filter((path) => path.endsWith('burnt')),
      [],
    );
  });

  dispatchTest('relaunches neither a failed nor an unchanged ticket, and resumes on an edit', async (host, map) => {
    [1, 2].forEach((number) => map.add(number));
    await map.tick();
    const ids = [await map.idOf(1), await map.idOf(2)];
    const first = await host.callOf(ids[0]);
    await host.failTurn(ids[0], 'The oven broke');
    await host.finishTurn(ids[1]);
    const turns = () => ids.map((id) => host.stored(id).read().turn.id);
    const before = turns();
    assert.deepEqual([(await map.tick()).started, (await map.tick()).started, turns()], [[], [], before]);
    assert.match((await map.binding(1)).diagnostic, /The oven broke/);

    map.edit(1, 'Which flour?', 'Which rye flour?');
    await map.tick();
    const { mode, session, prompt } = await host.callOf(ids[0]);
    assert.deepEqual([mode, session, turns()[1]], ['resume', first.session, before[1]]);
    assert.match(prompt, /Which rye flour\?/);
  });

  dispatchTest('holds an update while the session is open in a terminal', async (host, map) => {
    map.add(1);
    await map.tick();
    const id = await map.idOf(1);
    await host.finishTurn(id);
    const terminal = host.run(['session', id]);
    await host.becomes(id, 'running');
    map.edit(1, 'Which flour?', 'Which rye flour?');
    await map.tick();
    assert.match((await map.binding(1)).diagnostic, /open in a terminal/);
    assert.equal((await host.callOf(id)).mode, 'open');
    await host.finishTurn(id);
    await terminal;
    await map.tick();
    assert.match((await host.callOf(id)).prompt, /Which rye flour\?/);
  });

  dispatchTest('pauses admissions at a usage limit, until a retry succeeds', async (host, map) => {
    map.add(1);
    await map.tick();
    const id = await map.idOf(1);
    await host.failTurn(id, 'You have reached your usage limit.');
    map.add(2);
    const { started, waiting } = await map.tick();
    assert.deepEqual(started, []);
    assert.match(waiting.find(({ handle }) => handle === 'issues/2-task.md').message, /usage limit.*New sessions wait/);
    await retryTurn(host.stored(id), CLI, undefined);
    assert.deepEqual((await map.tick()).started, []);
    await host.finishTurn(id);
    assert.deepEqual((await map.tick()).started, ['issues/2-task.md']);
  });

  dispatchTest('pauses admissions after three failures, of which a stop is not one', async (host, map) => {
    [1, 2, 3].forEach((number) => map.add(number));
    await map.tick();
    for (const number of [1, 2]) await host.failTurn(await map.idOf(number), 'Not signed in');
    await stopTurn(host.stored(await map.idOf(3)));
    map.add(4);
    assert.deepEqual((await map.tick()).started, ['issues/4-task.md']);
    await host.failTurn(await map.idOf(4), 'Not signed in');
    map.add(5);
    const { started, waiting } = await map.tick();
    assert.deepEqual(started, []);
    assert.match(
      waiting.find(({ handle }) => handle === 'issues/5-task.md').message,
      /last 3 turns failed.*Not signed in/,
    );
  });

  dispatchTest('leaves a leftover branch as it is, and asks for recovery', async (host, map) => {
    git(host.checkout, 'branch', 'wayfinder-bakery-1');
    const earlier = git(host.checkout, 'rev-parse', 'HEAD');
    git(host.checkout, 'commit', '--allow-empty', '-m', 'Go on');
    map.add(1);
    assert.deepEqual((await map.tick()).started, []);
    assert.equal((await map.binding(1)).trouble, 'leftover');
    assert.equal(git(host.checkout, 'rev-parse', 'wayfinder-bakery-1'), earlier);
  });

  dispatchTest('says that a repository has no commit, and claims nothing', async (host, map) => {
    git(host.checkout, 'update-ref', '-d', 'HEAD');
    map.add(1);
    await assert.rejects(map.tick(), /has no commit yet.*Commit something first/);
    assert.equal(await map.binding(1), undefined);
  });
});

describe('Clean Up Worktrees', () => {
  dispatchTest('lets no terminal or retry into a session while it removes the worktree', async (host, map) => {
    map.add(1);
    await map.tick();
    const id = await map.idOf(1);
    await host.finishTurn(id);
    await host.stored(id).exclusively(async () => undefined, 30_000);
    map.resolve(1);
    const { remove } = Worktrees.prototype;
    Worktrees.prototype.remove = async function (workspace) {
      await assert.rejects(
        host.stored(id).exclusively(async () => undefined, 0),
        LockBusyError,
      );
      return remove.call(this, workspace);
    };
    const { removed, kept } = await map.cleanUp().finally(() => (Worktrees.prototype.remove = remove));
    assert.deepEqual([removed.length, kept], [1, []]);
  });

  dispatchTest('removes only those that are finished, clean and at rest, and keeps branches', async (host, map) => {
    const numbers = [1, 2, 3, 4];
    numbers.forEach((number) => map.add(number));
    await map.tick();
    const bindings = await Promise.all(numbers.map(map.binding));
    const [committed, dirty, unfinished, running] = bindings;
    for (const { agentId } of [committed, dirty, unfinished]) await host.finishTurn(agentId);
    await host.callOf(running.agentId);
    git(committed.directory, 'commit', '--allow-empty', '-m', 'Knead');
    writeFileSync(join(dirty.directory, 'notes.md'), 'Rye.');
    [1, 2, 4].forEach(map.resolve);

    const { removed, kept } = await map.cleanUp();
    assert.deepEqual(
      removed.map(({ branch }) => branch),
      [committed.branch],
    );
    assert.deepEqual(Object.fromEntries(kept.map(({ binding, reason }) => [binding.branch, reason])), {
      [dirty.branch]: 'It has uncommitted work: notes.md.',
      [running.branch]: 'Its session is still running.',
    });
    assert.deepEqual(
      bindings.map(({ directory }) => existsSync(directory)),
      [false, true, true, true],
    );
    assert.equal(git(host.checkout, 'log', '-1', '--format=%s', committed.branch), 'Knead');
    await map.tick();
    assert.equal((await map.binding(1)).phase, 'closed');
  });
});
