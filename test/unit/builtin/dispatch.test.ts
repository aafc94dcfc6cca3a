import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refused } from '../../../src/dispatch/runner';
import { runTick } from '../../../src/dispatch/tick';
import { cleanUpWorktrees } from '../../../src/runners/builtin/clean-up';
import { retryTurn, stopTurn } from '../../../src/runners/builtin/turns';
import { Worktrees } from '../../../src/runners/builtin/worktrees';
import { noteCopy } from '../../../src/system/kept-copies';
import { LockBusyError } from '../../../src/system/lock';
import { realDispatcher } from '../../support/dispatcher';
import { git } from '../paseo/daemon';
import { writeFiles } from '../worker/site';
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
    await map.tick();
    assert.match((await host.callOf(ids[1])).prompt, /^Your turn ended/);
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
  /** One finished ticket. `clean` gives the reason why its worktree was kept, if it was. */
  async function finished(host, map) {
    writeFiles(host.checkout, { '.gitignore': 'out/\nnode_modules/\n', 'old.md': 'Old.', 'menu.md': 'Bread.' });
    git(host.checkout, 'add', '.gitignore', 'old.md', 'menu.md');
    git(host.checkout, 'commit', '-m', 'Stock');
    map.add(1);
    await map.tick();
    const { agentId, directory, branch } = await map.binding(1);
    await host.finishTurn(agentId);
    map.resolve(1);
    const cite = (text) => map.edit(1, /(?:\n## Answer[^]*)?$/, `\n## Answer\n\nRye. See ${text}\n`);
    const clean = async () => (await map.cleanUp()).kept[0]?.reason;
    return { id: agentId, directory, branch, cite, clean };
  }

  dispatchTest('keeps ignored work, and a cache only while a ticket cites it', async (host, map) => {
    const { directory, cite, clean } = await finished(host, map);
    writeFiles(directory, { 'out/my_prices.csv': '1,2', 'node_modules/mill/trace.txt': 'Slow.' });
    assert.match(await clean(), /git-ignored files.*: out\/my_prices\.csv\.$/);
    writeFiles(host.checkout, { 'out/my_prices.csv': '1,2' });
    for (const cited of [join(directory, 'out', 'my_prices.csv'), `${join(directory, 'out')}.`]) {
      cite(cited);
      assert.match(await clean(), /: out\/my_prices\.csv\.$/);
    }
    cite('`node_modules/mill/trace.txt`');
    assert.match(await clean(), /: node_modules\/mill\/trace\.txt\.$/);
    cite('out/my_prices.csv');
    assert.deepEqual([await clean(), existsSync(directory)], [undefined, false]);
  });

  dispatchTest('removes a worktree once its changes are in the checkout or the tracker', async (host, map) => {
    const { directory, cite, clean } = await finished(host, map);
    writeFiles(directory, { 'menu.md': 'Staged.' });
    git(directory, 'add', 'menu.md');
    writeFiles(directory, { 'menu.md': 'Cake.', 'the notes.md': 'Rye.' });
    rmSync(join(directory, 'old.md'));
    writeFiles(host.checkout, { 'menu.md': 'Cake.', '.scratch/bakery/research/1/the notes.md': 'Wheat.' });
    cite('[notes](../research/1/the%20notes.md)');
    assert.equal(await clean(), 'It has uncommitted work: menu.md, old.md, the notes.md.');
    git(directory, 'reset', '--quiet');
    rmSync(join(host.checkout, 'old.md'));
    writeFiles(host.checkout, { '.scratch/bakery/research/1/the notes.md': 'Rye.' });
    assert.deepEqual([await clean(), existsSync(directory)], [undefined, false]);
  });

  dispatchTest(
    'removes a worktree whose file was posted, while the ticket cites that very version',
    async (host, map) => {
      const { directory, cite, clean } = await finished(host, map);
      const url = 'https://example.com/bakery/issues/1#issuecomment-7';
      writeFiles(directory, { 'notes.md': 'Rye.' });
      await noteCopy(directory, Buffer.from('Rye.'), url);
      assert.match(await clean(), /notes\.md/);
      cite(url);
      writeFiles(directory, { 'notes.md': 'Rye, and more.' });
      assert.match(await clean(), /notes\.md/);
      writeFiles(directory, { 'notes.md': 'Rye.' });
      assert.deepEqual([await clean(), existsSync(directory)], [undefined, false]);
    },
  );

  dispatchTest('can be undone for a session, which resumes at its path on its branch', async (host, map) => {
    const { id, directory, clean } = await finished(host, map);
    const runner = await host.connect();
    const [{ session }] = host.calls();
    git(directory, 'switch', '-c', 'rye');
    git(directory, 'commit', '--allow-empty', '-m', 'Knead');
    assert.deepEqual([await clean(), await host.stateOf(id)], [undefined, 'archived']);

    git(host.checkout, 'switch', 'rye');
    await assert.rejects(runner.revive(id), (error) => error instanceof Refused && /rye/.test(error.message));
    git(host.checkout, 'switch', 'main');
    await runner.revive(id);
    await runner.revive(id);
    assert.equal(git(directory, 'log', '-1', '--format=%s'), 'Knead');
    rmSync(directory, { recursive: true });
    await runner.revive(id);
    assert.equal(await clean(), undefined);
    git(host.checkout, 'branch', '-D', 'rye');
    await runner.revive(id);

    assert.equal((await runner.workspaces())[0].id, (await map.binding(1)).workspaceId);
    await runner.send(id, 'Go on.', 'm1');
    const again = await host.callOf(id);
    assert.deepEqual([again.mode, again.session, again.cwd], ['resume', session, directory]);
  });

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
