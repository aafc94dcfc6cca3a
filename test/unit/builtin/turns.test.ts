import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refused } from '../../../src/dispatch/runner';
import { leaveBrief } from '../../../src/runners/builtin/attended';
import { retryTurn, stopTurn } from '../../../src/runners/builtin/turns';
import { markOf } from '../../../src/system/processes';
import { eventually } from '../../support/eventually';
import { newSession, newWorkspace } from '../paseo/daemon';
import { describeRunnerContract } from '../paseo/runner-contract';
import { CLI, hostTest, openHost } from './host';

const ends = (pid) => eventually(() => assert.equal(markOf(pid), undefined));
/** On Windows an agent ends with its supervisor. */
const orphanTest = (title, work) => hostTest(title, work, { isSkipped: process.platform === 'win32' });

describeRunnerContract('built-in', openHost);

describe('a turn of the built-in runner', () => {
  hostTest('runs in the worktree, with the type’s model and the dispatch’s tools', async (host) => {
    const settings = { ...host.settings, models: { EVIDENCE: 'small', DECISION: 'large' } };
    const { id, workspace } = await host.start({}, { settings });
    const { cwd, mode, model, permissions, server } = await host.callOf(id);
    assert.deepEqual([cwd, mode, model, permissions], [workspace.directory, 'start', 'small', 'read']);
    assert.deepEqual(JSON.parse(server).args, ['mcp', '--dispatch', 'd1']);
  });

  hostTest('resumes the same conversation, also of an agent that never prints its id', async (host) => {
    host.setHabits({ isSilent: true });
    const { id, runner } = await host.start();
    const first = await host.callOf(id);
    await host.finishTurn(id);
    await runner.send(id, 'Go on.', 'm1');
    const second = await host.callOf(id);
    assert.deepEqual([second.mode, second.session, second.prompt], ['resume', first.session, 'Go on.']);
  });

  hostTest('repeats the first prompt to an agent that failed before it began', async (host) => {
    host.setHabits({ isSilent: true });
    const { id, runner } = await host.start();
    await host.failTurn(id, 'Not signed in');
    assert.match((await host.run(['session', id])).said, /nothing to open/);
    await runner.send(id, 'Go on.', 'm1');
    const { mode, prompt } = await host.callOf(id);
    assert.deepEqual([mode, prompt], ['start', 'Begin.\n\nGo on.']);
  });

  orphanTest('is running while its agent outlives the supervisor, and then failed', async (host) => {
    const { id, runner } = await host.start();
    const call = await host.callOf(id);
    process.kill(call.ppid, 'SIGKILL');
    await ends(call.ppid);
    assert.equal(await host.stateOf(id), 'running');
    await assert.rejects(runner.send(id, 'Too soon.', 'm1'), Refused);
    assert.match((await host.endTurn(id, { exit: 0 }, 'failed')).detail, /supervisor died/);
    await retryTurn(host.stored(id), CLI, undefined);
    const again = await host.callOf(id);
    assert.deepEqual([again.mode, again.session], ['resume', call.session]);
  });

  hostTest('fails when its supervisor cannot start, and can be retried', async (host) => {
    const { id } = await host.start({}, { cli: async () => join(host.root, 'missing.js') });
    assert.match((await host.becomes(id, 'failed')).detail, /supervisor did not start/);
    await retryTurn(host.stored(id), CLI, undefined);
    assert.deepEqual(await host.promptsOf(id), ['Begin.']);
  });

  hostTest('fails when its agent has been uninstalled', async (host) => {
    const { id } = await host.start({}, { settings: { ...host.settings, command: ['no-such-baker'] } });
    assert.match((await host.becomes(id, 'failed')).detail, /no-such-baker was not found/);
  });

  hostTest('is refused once the worktree is gone', async (host) => {
    const { id, runner, workspace } = await host.start();
    await host.finishTurn(id);
    rmSync(workspace.directory, { recursive: true });
    assert.equal(await host.stateOf(id), 'archived');
    await assert.rejects(runner.send(id, 'Go on.', 'm1'), Refused);
    assert.match((await host.run(['session', id])).said, /worktree has been removed/);
  });

  hostTest('keeps its log bounded as it runs, and remembers a refusal that was cut out', async (host) => {
    const { id } = await host.start();
    const { log } = host.stored(id);
    const filler = 'Kneading.\n'.repeat(150_000);
    host.order(await host.callOf(id), { say: `${filler}wayfinder-refused\n${filler}Nearly there.\n` });
    await eventually(() => assert.match(readFileSync(log, 'utf8'), /^wayfinder-session: [^]*\[…\][^]*Nearly there/));
    await eventually(() => assert.ok(statSync(log).size <= 1024 * 1024));
    assert.match((await host.endTurn(id, { say: 'Baked.\n', exit: 0 }, 'failed')).detail, /refused a permission/);
    assert.match(readFileSync(log, 'utf8'), /Baked\.\n$/);
  });

  hostTest('says that it was refused a permission, and Retry Turn runs it with the new ones', async (host) => {
    const { id } = await host.start();
    await assert.rejects(retryTurn(host.stored(id), CLI, undefined), /has not ended/);
    const first = await host.callOf(id);
    const { detail } = await host.endTurn(id, { say: 'wayfinder-refused\n', exit: 0 }, 'failed');
    assert.match(detail, /refused a permission.*Retry Turn/);
    await retryTurn(host.stored(id), CLI, { ...host.settings, permissions: 'edit' });
    const { session, prompt, permissions } = await host.callOf(id);
    assert.deepEqual([session, prompt, permissions], [first.session, 'Begin.', 'edit']);
    await host.finishTurn(id);
  });
});

describe('Stop Turn', () => {
  hostTest('ends the agent, and a child that ignores the request', async (host) => {
    host.setHabits({ hasStubbornChild: true });
    const { id } = await host.start();
    const { pid, child } = await host.callOf(id);
    await stopTurn(host.stored(id));
    const { state, detail } = await host.stored(id).observe();
    assert.deepEqual([state, detail, markOf(pid)], ['failed', 'You stopped its turn.', undefined]);
    await ends(child);
    await assert.rejects(stopTurn(host.stored(id)), /No turn is running/);
  });

  orphanTest('ends an agent whose supervisor has died', async (host) => {
    const { id } = await host.start();
    const { pid, ppid } = await host.callOf(id);
    process.kill(ppid, 'SIGKILL');
    await ends(ppid);
    await stopTurn(host.stored(id));
    assert.deepEqual([(await host.stored(id).observe()).detail, markOf(pid)], ['You stopped its turn.', undefined]);
  });

  hostTest('cancels a turn whose supervisor has not begun it', async (host) => {
    const { id, runner } = await host.start();
    await host.finishTurn(id);
    const slow = join(host.root, 'slow.cjs');
    writeFileSync(slow, `setInterval(() => require('fs').existsSync(__filename) || process.exit(), 20);`);
    const sent = (await host.connect({ cli: async () => slow })).send(id, 'Go on.', 'm1');
    try {
      await host.becomes(id, 'running');
      await stopTurn(host.stored(id));
      await sent;
    } finally {
      rmSync(slow);
    }
    assert.equal((await host.run(['turn', id, host.stored(id).read().turn.id])).code, 0);
    assert.deepEqual([(await runner.sessions())[0].detail, host.calls().length], ['You stopped its turn.', 1]);
  });
});

describe('one turn at a time', () => {
  hostTest('lets one of several racing sends through', async (host) => {
    const { id, runner } = await host.start();
    await host.finishTurn(id);
    const texts = ['One.', 'Two.', 'Three.', 'Four.', 'Five.'];
    const results = await Promise.allSettled(texts.map((text) => runner.send(id, text, text)));
    const sent = texts.filter((_, at) => results[at].status === 'fulfilled');
    assert.equal(results.filter(({ reason }) => reason instanceof Refused).length, 4);
    assert.deepEqual(await host.promptsOf(id), ['Begin.', ...sent]);
  });

  hostTest('starts one agent for a repeated start, and none for a repeated supervisor', async (host) => {
    const runner = await host.connect();
    const session = newSession(await runner.createWorkspace(newWorkspace('work-1')));
    await Promise.allSettled([runner.startSession(session), runner.startSession(session)]);
    const { id } = await runner.startSession(session);
    assert.equal((await host.run(['turn', id, host.stored(id).read().turn.id])).code, 0);
    assert.deepEqual(await host.promptsOf(id), ['Begin.']);
  });

  hostTest('opens a session with no prompt, only between turns, and delivers nothing meanwhile', async (host) => {
    const { id, runner } = await host.start();
    const first = await host.callOf(id);
    assert.match((await host.run(['session', id])).said, /A turn is running/);
    await host.finishTurn(id);

    const terminal = host.run(['session', id]);
    await host.becomes(id, 'running');
    const opened = await host.callOf(id);
    assert.deepEqual([opened.mode, opened.session, opened.prompt], ['open', first.session, '']);
    await assert.rejects(runner.send(id, 'Too soon.', 'm1'), Refused);
    await assert.rejects(stopTurn(host.stored(id)), /open in a terminal/);
    assert.match((await host.run(['session', id])).said, /A turn is running/);
    await host.finishTurn(id);
    assert.equal((await terminal).code, 0);

    await runner.send(id, 'Go on.', 'm2');
    assert.deepEqual(await host.promptsOf(id), ['Begin.', '', 'Go on.']);
  });

  hostTest('gives a brief to one of two terminals, and never again', async (host) => {
    const prompt = 'Ask about $(touch burnt) ovens.';
    const brief = await leaveBrief(host.state, { settings: host.settings, prompt, cwd: host.checkout });
    const terminals = [host.run(['agent', brief]), host.run(['agent', brief])];
    assert.match((await Promise.race(terminals)).said, /already been sent/);
    await eventually(() => assert.equal(host.calls().length, 1));
    host.order(host.calls()[0], { exit: 0 });
    assert.equal((await Promise.all(terminals)).filter(({ code }) => code === 0).length, 1);
    assert.match((await host.run(['agent', brief])).said, /already been sent/);
    assert.deepEqual(
      host.calls().map((call) => [call.mode, call.prompt]),
      [['interactive', prompt]],
    );
    assert.equal(existsSync(join(host.checkout, 'burnt')), false);
  });
});
